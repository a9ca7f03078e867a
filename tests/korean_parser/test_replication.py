import shutil

import pytest

import korean_parser
from korean_parser import Sentence, published
from korean_parser.features import pos_tags
from parsing_core.splits import Splits
from tests.support import KOREAN_SAMPLE


def test_table_1_has_each_combination_of_two_or_more_ends_and_the_baseline():
    parts = {name: row["preset"].parts for name, row in published.SYLLABLE_ROWS.items()}
    assert sorted(map(len, set(parts.values()))) == [0, *[2] * 6, *[3] * 4, 4]
    assert parts["W2 Wl"] == ("first_two", "last")
    assert parts["W1 Wl-1"] == ("first", "last_two")


@pytest.mark.parametrize("tagger", ["kiwi", pytest.param("kkma", marks=pytest.mark.slow)])
def test_a_taggers_morphemes_land_on_their_words(tagger):
    if tagger == "kkma" and not shutil.which("java"):
        pytest.skip("KKMA needs Java")
    text = "😀  고양이가\u3000 생선을 먹었다."
    sentence = Sentence.from_spans(text, [(0, 1), (3, 7), (9, 12), (13, 16), (16, 17)], start=40)
    _, cat, fish, ate, stop = pos_tags(sentence, tagger)
    assert (cat, fish, ate[0], stop) == (["NNG", "JKS"], ["NNG", "JKO"], "VV", ["SF"])


def test_replicate_fills_table_2_and_its_verdicts_and_resumes(tmp_path):
    gold = korean_parser.read_treebank(KOREAN_SAMPLE)
    corpus, options = Splits(gold, gold[:2], gold[2:]), {"quick": True, "epochs": 1, "table": 2}
    report = korean_parser.replicate(corpus, out=tmp_path, workers=2, **options)
    table = report.tables[2].to_frame()
    assert list(table.index) == list(published.TABLE_2)
    assert table["LAS, paper"].tolist() == [57.47, 86.13, 84.27]
    assert (table["tagger's MB"] > 0).tolist() == [False, True, False]
    runs = report.results.runs.set_index("row")
    for row, parts in {"baseline": 0, "kiwi": 0, published.END_TO_END: 4}.items():
        parser = korean_parser.load(runs.loc[row, "model"])
        assert len(parser.settings.parts) == parts
        assert korean_parser.evaluate(corpus.test, parser).las == pytest.approx(
            runs.loc[row, "LAS"]
        )
    verdicts = report.verdicts()
    assert len(verdicts) == 6
    assert verdicts.loc["POS tags add LAS", "ours"] == pytest.approx(table["LAS"].diff().iloc[1])
    assert "It saves memory" in (tmp_path / "report.md").read_text("utf-8")
    again = korean_parser.replicate(corpus, out=tmp_path, workers=2, **options)
    assert again.results.runs["training s"].equals(report.results.runs["training s"])


def test_the_claims_figures_follow_from_the_papers_tables():
    table_2 = zip(
        ("baseline", "kiwi", published.END_TO_END), published.TABLE_2.values(), strict=True
    )
    rows = published.TABLE_1 | dict(table_2)
    for claim in published.claims("kiwi"):
        figure = sum(weight * rows[row][name] for (row, name), weight in claim.terms.items())
        assert claim.paper == pytest.approx(figure, abs=0.11)  # Table 1 has one decimal
        assert claim.verdict(figure, 0) == "holds"
