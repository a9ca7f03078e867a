import pickle
from dataclasses import replace
from functools import cache

import keras
import numpy as np
import pytest

import khasi_chunker
from khasi_chunker import InputError, Sentence, read_corpus
from khasi_chunker.bio import may_follow
from parsing_core.batching import pad
from parsing_core.vocabulary import IGNORED
from tests.support import KHASI_SAMPLE, WindowEncoder, numpy, tiny_chunker_settings

GOLD = read_corpus(KHASI_SAMPLE)
both_presets = pytest.mark.parametrize("preset", ["best", "paper"])


def train(preset, sentences=GOLD, **options):
    settings = tiny_chunker_settings(preset)
    return khasi_chunker.train(sentences, preset=settings, progress=False, **options)


overfitted = cache(train)


def tags(chunker, sentences=GOLD):
    return [s.tags for s in chunker.chunk_sentences(s.without_annotation(True) for s in sentences)]


@both_presets
def test_overfits_and_gives_the_same_after_saving(preset, tmp_path):
    overfitted(preset).save(tmp_path / "model")
    assert (tmp_path / "model/network.onnx").exists()
    saved = khasi_chunker.load(tmp_path / "model")
    saved.chunk("Ka miaw")  # so that it has something to remember when it is pickled
    for chunker in (overfitted(preset), saved, pickle.loads(pickle.dumps(saved))):
        assert tags(chunker) == [sentence.tags for sentence in GOLD]
        [sentence] = chunker.chunk("Ka miaw ka leit sha wah.")  # `paper` tags it by HMM first
        assert (sentence.pos, sentence.tags) == (GOLD[0].pos, GOLD[0].tags)


@both_presets
def test_random_weights_give_valid_tags_alone_as_in_a_batch(preset):
    chunker = overfitted(preset)
    trained, random = chunker.model.get_weights(), np.random.default_rng(0)
    chunker.model.set_weights([random.normal(0, 0.5, w.shape) for w in trained])
    try:
        longer = Sentence(GOLD[2].forms * 20, ["NEW", *GOLD[2].pos[1:]] * 20)
        sentences = [*GOLD[:3], longer, Sentence(["ka"], ["PR_PRP"])]
        batched = tags(chunker, sentences)
        assert batched == [tags(chunker, [sentence])[0] for sentence in sentences]
    finally:
        chunker.model.set_weights(trained)
    assert [*map(len, batched)] == [*map(len, sentences)]
    for row in batched:
        assert set(row) <= {"O", "B-NP", "I-NP", "B-VP", "I-VP"}
        assert all(map(may_follow, ["O", *row], row))


@both_presets
def test_padding_changes_no_loss(preset):
    tagger, model = overfitted(preset).tagger, overfitted(preset).model
    inputs = {**tagger.encode(GOLD[:1]), "mask": np.ones(7, bool)}
    losses = tagger.losses(model)
    wrong = {name: ids[::-1] for name, ids in tagger.targets(GOLD[:1]).items()}

    def loss(length):
        outputs = model({name: pad([array], 0, length) for name, array in inputs.items()})
        return sum(
            float(numpy(function(pad([wrong[name]], IGNORED, length), outputs[name])))
            for name, (function, _) in losses.items()
        )

    assert loss(7) > 1
    assert [loss(20), loss(100)] == pytest.approx([loss(7)] * 2, rel=1e-4)


def test_paper_pads_with_zeros_to_the_longest_sentence():
    tagger = overfitted("paper").tagger
    matrix = tagger.padded(GOLD)
    assert ((matrix > 0) == (np.arange(9) < np.c_[[len(s) for s in GOLD]])).all()
    assert tagger.padded(GOLD[:1], length=9).shape == (1, 9)
    assert tagger.padded([Sentence(["a"] * 12, ["IN"] * 12)], length=9).shape == (1, 12)


@both_presets
def test_own_layers_train_reload_and_score(preset, tmp_path):
    def embedding(sizes):
        return keras.layers.Embedding(sizes["pos_ids"], 8)

    own = {"word_layer": embedding} if preset == "paper" else {}
    train(preset, out=tmp_path / "model", encoder=WindowEncoder, **own)
    chunker = khasi_chunker.load(tmp_path / "model")
    holder = chunker.model.get_layer("tagger" if preset == "paper" else "encoder")
    assert isinstance(getattr(holder, "encoder", holder), WindowEncoder)
    assert khasi_chunker.evaluate(GOLD, chunker).f1 == 100


def test_given_pos_tags_are_used_and_scoring_hides_them_otherwise():
    same_words = [replace(sentence, forms=["a"] * len(sentence)) for sentence in GOLD]
    chunker = train("best", same_words, features="words+pos")
    assert khasi_chunker.evaluate(same_words, chunker).f1 == 100
    assert khasi_chunker.evaluate(same_words, chunker, predict_pos=True).f1 < 100
    assert khasi_chunker.evaluate(same_words, overfitted("best")).pos_accuracy < 50


def test_learns_from_pos_tags_alone():
    only_pos = [replace(sentence, tags=None) for sentence in GOLD]
    tagged = train("best", only_pos).chunk_sentences(s.without_annotation() for s in GOLD)
    assert khasi_chunker.score(only_pos, tagged).pos_accuracy == 100
    with pytest.raises(InputError, match="line 1: POS and chunk tags are both needed"):
        train("paper", only_pos)
