from itertools import product

import keras
import numpy as np
import pytest

from khasi_chunker.layers import CRF, BiGRUTagger, CRFLoss
from tests.support import check_layer, numpy

IDS = np.array([[2, 3, 4, 0], [5, 2, 2, 3]], "int32")


@pytest.mark.parametrize("bidirectional", [True, False])
def test_tagger_works_in_a_plain_model(bidirectional, tmp_path):
    check_layer(lambda: BiGRUTagger(6, 3, 5, bidirectional), [IDS], tmp_path)


@pytest.mark.parametrize("bidirectional", [True, False])
def test_only_two_directions_see_later_words_and_neither_sees_padding(bidirectional):
    tagger = BiGRUTagger(6, 3, 5, bidirectional)
    tagger(IDS)
    random = np.random.default_rng(0)
    tagger.set_weights([random.normal(0, 0.5, w.shape) for w in tagger.get_weights()])
    whole = numpy(tagger(IDS[:1, :3]))
    np.testing.assert_allclose(
        numpy(tagger(np.pad(IDS, ((0, 0), (0, 9)))))[:1, :3], whole, atol=1e-5
    )
    assert np.allclose(numpy(tagger(IDS[:1, :2])), whole[:, :2], atol=1e-5) != bidirectional


@pytest.mark.parametrize("seed", range(3))
def test_crf_agrees_with_brute_force(seed):
    random, lengths = np.random.default_rng(seed), [4, 1, 3]
    emissions = random.normal(0, 3, (3, 4, 3)).astype("float32")
    transitions = random.normal(0, 2, (3, 3)).astype("float32")
    tags = np.where(np.arange(4) < np.c_[lengths], random.integers(0, 3, (3, 4)), -1)
    crf = CRF()
    crf(emissions)
    crf.set_weights([transitions])
    likelihoods, decoded = (
        numpy(crf.log_likelihood(tags, emissions)),
        crf.decode(emissions, lengths),
    )
    for row, n in enumerate(lengths):
        scores = {
            path: emissions[row, range(n), path].sum() + transitions[path[:-1], path[1:]].sum()
            for path in product(range(3), repeat=n)
        }
        expected = scores[tuple(tags[row, :n])] - np.logaddexp.reduce(list(scores.values()))
        assert likelihoods[row] == pytest.approx(expected, abs=1e-3)
        assert tuple(decoded[row]) == max(scores, key=scores.get) + (-1,) * (4 - n)


def test_crf_learns_what_only_transitions_can_tell(tmp_path):
    keras.utils.set_random_seed(0)
    ids = np.array([[1, 2, 2, 2, 2], [1, 2, 2, 0, 0]])
    tags = np.array([[0, 1, 0, 1, 0], [0, 1, 0, -1, -1]])
    inputs, crf = keras.Input((None,), dtype="int32"), CRF(name="crf")
    model = keras.Model(inputs, crf(keras.layers.Embedding(3, 2, mask_zero=True)(inputs)))
    model.compile(keras.optimizers.Adam(0.2), CRFLoss(crf))
    model.fit(ids, tags, epochs=15, verbose=0)
    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras")
    with pytest.raises(ValueError, match="compile with CRFLoss"):
        again.loss(tags, again(ids))
    assert (again.get_layer("crf").decode(again(ids), [5, 3]) == tags).all()
