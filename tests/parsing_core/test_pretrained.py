"""Pretrained vectors, from a tiny random encoder that the tests make."""

import json
import pickle
import shutil
import sys

import numpy as np
import pytest

import khasi_chunker
import korean_parser
from khasi_chunker import cli as khasi_cli
from parsing_core import InputError, pretrained
from parsing_core.pretrained import Pretrained
from tests.support import (
    KHASI_SAMPLE,
    KOREAN_SAMPLE,
    run_python,
    tiny_chunker_settings,
    tiny_parser_settings,
)

WINDOW = 18  # pieces, each of one letter


def make_encoder(folder, seed=0):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted({*KHASI_SAMPLE.read_text("utf-8"), *KOREAN_SAMPLE.read_text("utf-8")})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": WINDOW + 2}
    torch.manual_seed(seed)
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=3, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    pretrained._open.cache_clear()
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


def test_a_vector_depends_on_its_own_sentence_and_on_no_other(encoder):
    model = Pretrained.named(encoder)
    short, other, long = ("ka", "kot"), ("ka", "miaw"), ("u", "ksew", "u", "bam")
    together = model.vectors([short, long, other]).astype(float)
    assert together.shape == (8, 16)
    np.testing.assert_allclose(together.mean(axis=0), 0, atol=0.01)
    np.testing.assert_allclose(model.vectors([short]), together[:2], atol=0.01)
    assert not np.array_equal(together[0], together[6])  # "ka", in two contexts


def test_windows_lose_no_word_of_a_long_sentence(encoder):
    [rows] = Pretrained.named(encoder)._encode([("ka", "miaw", "\u200b", "a" * 90) * 20])
    assert [bool(row.any()) for row in rows] == [True, True, False, True] * 20


@pytest.mark.parametrize(
    ("package", "settings", "sample", "measure"),
    [
        (khasi_chunker, tiny_chunker_settings("best"), KHASI_SAMPLE, "f1"),
        (korean_parser, tiny_parser_settings("best"), KOREAN_SAMPLE, "las"),
        (korean_parser, tiny_parser_settings("paper"), KOREAN_SAMPLE, "las"),
    ],
    ids=["chunker", "best", "paper"],
)
def test_a_model_learns_from_them_and_keeps_its_encoder(
    encoder, tmp_path, monkeypatch, package, settings, sample, measure
):
    encoded, encode = [], Pretrained._encode
    monkeypatch.setattr(Pretrained, "_encode", lambda s, new: encoded.extend(new) or encode(s, new))
    package.train(sample, preset=settings, pretrained=encoder, out=tmp_path, progress=False)
    assert len(encoded) == len(set(encoded)) > 5

    saved = json.loads((tmp_path / "model.json").read_bytes())["model"]["pretrained"]
    assert saved["name"] == str(encoder) and len(saved["revision"]) == 64
    model = pickle.loads(pickle.dumps(package.load(tmp_path)))
    assert not model.network.takes_padding  # so it has an export
    assert getattr(package.evaluate(sample, model), measure) == 100

    def analysis():
        [sentence] = model.analyse(model.split("Ka miaw"))
        return getattr(sentence, "confidence", None) or [word.confidence for word in sentence]

    before, model.pretrained.mean = analysis(), [5.0] * 16
    assert analysis() != before  # so it does read them


@pytest.fixture
def main():
    return khasi_cli.main


def test_the_command_uses_them_and_says_what_is_missing(run, tmp_path, monkeypatch):
    folder, model = make_encoder(tmp_path / "encoder"), tmp_path / "model"
    run("train", KHASI_SAMPLE, "--pretrained", folder, "--epochs", 2, "--out", model)
    run("train", KHASI_SAMPLE, "--from", model, "--epochs", 1, "--out", tmp_path / "tuned")
    chunking = ("chunk", "--text", "Ka miaw", "--model", tmp_path / "tuned")
    assert "miaw" in run(*chunking)

    make_encoder(folder, seed=1)
    assert "is not the encoder that the model was trained with" in run(*chunking, status=1)
    shutil.rmtree(folder)
    assert "put that folder back" in run(*chunking, status=1)
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "pip install torch transformers" in run(*chunking, status=1)


def test_an_encoder_with_code_of_its_own_is_refused(tmp_path):
    folder = make_encoder(tmp_path / "encoder")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="cannot open the encoder"):
        Pretrained.named(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"start_from": "khasi"}])
def test_a_network_that_cannot_take_them_refuses_them(encoder, options):
    with pytest.raises(InputError, match="pretrained"):
        khasi_chunker.train(KHASI_SAMPLE, pretrained=encoder, **options)


def test_nothing_else_imports_torch():
    code = "import sys, khasi_chunker as k; k.load().chunk('Ka'); print('torch' in sys.modules)"
    assert run_python("-c", code, check=True).stdout.strip() == b"False"
