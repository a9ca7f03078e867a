import pytest

import khasi_chunker
from khasi_chunker import published, replication
from parsing_core.splits import Splits
from tests.support import KHASI_SAMPLE


def test_replicate_fills_every_table_from_its_own_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(replication, "GRU_ROWS", {"BiGRU 256": published.GRU_ROWS["BiGRU 64"]})
    gold = khasi_chunker.read_corpus(KHASI_SAMPLE)
    corpus = Splits(gold[:6], gold[:6], gold[6:])
    report = khasi_chunker.replicate(corpus, out=tmp_path, epochs=6, progress=False, workers=1)
    models = report.results.runs.set_index("row")["model"]
    gold_pos = khasi_chunker.evaluate(corpus.test, models["BiGRU 256"])
    cascade = khasi_chunker.evaluate(corpus.test, models["BiGRU 256"], predict_pos=True)
    hmm = khasi_chunker.evaluate(corpus.test, khasi_chunker.HmmChunker(corpus.train))
    f1 = {number: table.to_frame()["F1"] for number, table in report.tables.items()}
    assert f1[1]["HMM"] == pytest.approx(hmm.f1)
    assert f1[2]["BiGRU 256"] == pytest.approx(gold_pos.f1)
    assert f1[3]["VP"] == pytest.approx(gold_pos.by_type["VP"].f1)
    assert f1[4]["BiGRU 256"] == pytest.approx(cascade.f1)
    assert f1[5]["NP"] == pytest.approx(cascade.by_type["NP"].f1)
    cost = report.verdicts().loc["A real tagger costs F1", "ours"]
    assert cost == pytest.approx(gold_pos.f1 - cascade.f1) != 0
    untransformed = khasi_chunker.load(models[published.UNTRANSFORMED])
    assert untransformed.model.output["labels"].shape[-1] == len(untransformed.tables.labels) <= 5
