import keras
import numpy as np
import pytest

from korean_parser import layers
from tests.support import check_layer, numpy

RANDOM = np.random.default_rng(0)
SYLLABLES = np.array(
    [[[2, 3, 4], [5, 0, 0], [0, 0, 0]], [[6, 2, 0], [3, 3, 3], [4, 0, 0]]], "int32"
)
IDS = SYLLABLES[..., 0]
WORDS = RANDOM.normal(size=(2, 3, 8)).astype("float32")
STEPS = RANDOM.normal(size=(2, 4, 6)).astype("float32")
CONTEXT = RANDOM.integers(-1, 3, (2, 4, 3)).astype("int32")
POINTER = RANDOM.normal(size=(2, 4, 3)).astype("float32")


@pytest.mark.parametrize(
    ("make", "arrays"),
    [
        (lambda: layers.SyllableCNN(7, 4, 5), [SYLLABLES]),
        (lambda: layers.AffixEmbedding(7, 4, 6), [SYLLABLES]),
        (lambda: layers.BiLSTMEncoder(4, 2, residual=True), [WORDS]),
        (lambda: layers.PrependRoot(), [WORDS]),
        (lambda: layers.StackDecoder(5), [WORDS, CONTEXT]),
        (lambda: layers.PointerAttention(8, 2), [STEPS, WORDS]),
        (lambda: layers.ArcScorer(4), [WORDS]),
        (lambda: layers.LabelScorer(3, 4), [STEPS, WORDS, CONTEXT[..., 0], POINTER]),
    ],
)
def test_layer_works_in_a_plain_model(make, arrays, tmp_path):
    check_layer(make, arrays, tmp_path)


def test_word_representation_works_in_a_plain_model(tmp_path):
    names = ("syllables", "word", "last")
    check_layer(
        lambda: layers.WordRepresentation(dict.fromkeys(names, 7), 4, 6),
        [SYLLABLES, IDS, IDS],
        tmp_path,
        lambda layer, inputs: layer(dict(zip(names, inputs, strict=True))),
    )


@pytest.mark.parametrize("part", ["first", "first_two", "last_two", "last"])
def test_a_part_of_equation_7_counts_only_when_switched_on(part):
    ids = {"word": IDS, "syllables": SYLLABLES, part: IDS}
    for names, matters in ((ids, True), (("word", "syllables"), False)):
        layer = layers.WordRepresentation(dict.fromkeys(names, 7), 4, 6)
        changed = numpy(layer({**ids, part: IDS * 0 + 1}))
        assert np.allclose(numpy(layer(ids)), changed) != matters


def test_rare_strings_start_nearer_zero():
    keras.utils.set_random_seed(0)
    layer = layers.WordRepresentation({"word": 5, "syllables": 5}, width=400)
    layer({"word": IDS * 0, "syllables": SYLLABLES * 0})
    seen = np.array([2] * 95 + [3] * 5)
    layer.initialize_by_frequency({"word": seen, "syllables": seen})
    filled = (layer.tables["word"].get_weights()[0] != 0).mean(axis=1)
    np.testing.assert_allclose(filled[2:], [0.95, 0.5, 0], atol=0.08)


def test_padding_changes_no_word():
    cnn, encoder, scorer = layers.SyllableCNN(7, 4, 5), layers.BiLSTMEncoder(4), layers.ArcScorer(4)
    scorer(encoder(cnn(SYLLABLES)))
    for layer in (
        cnn,
        scorer,
    ):  # biases and the bilinear map start at zero, which would hide a leak
        layer.set_weights([RANDOM.normal(size=w.shape) for w in layer.get_weights()])
    alone = numpy(scorer(encoder(cnn(SYLLABLES[:1, :2]))))
    padded = numpy(scorer(encoder(cnn(np.pad(SYLLABLES, ((0, 0), (0, 4), (0, 5)))))))
    np.testing.assert_allclose(padded[:1, :2, :2], alone, atol=1e-4)
    assert (padded[0, :, 2:] < -1000).all()


def test_pointer_ignores_masked_and_forbidden_words():
    cnn, attention = layers.SyllableCNN(7, 4, 8), layers.PointerAttention(8, 2)
    masked = numpy(attention(STEPS, cnn(SYLLABLES)))
    alone = numpy(attention(STEPS[:1], cnn(SYLLABLES[:1, :2])))
    np.testing.assert_allclose(masked[:1, :, :2], alone, atol=1e-5)
    assert (masked[0, :, 2] < -1000).all()
    allowed = POINTER > 0
    assert ((numpy(attention(STEPS, WORDS, allowed)) > -1000) == allowed).all()


def test_decoder_adds_the_three_words_and_can_go_step_by_step():
    decoder = layers.StackDecoder(5)
    whole = numpy(decoder(WORDS, CONTEXT)[0])
    with_zero_row = np.pad(WORDS, ((0, 0), (0, 1), (0, 0)))
    summed = with_zero_row[np.arange(2)[:, None, None], CONTEXT].sum(axis=2)
    np.testing.assert_allclose(whole, numpy(decoder.lstm(summed)[0]), atol=1e-5)
    _, *state = decoder(WORDS, CONTEXT[:, :3])
    np.testing.assert_allclose(
        numpy(decoder(WORDS, CONTEXT[:, 3:], state)[0]), whole[:, 3:], atol=1e-5
    )
