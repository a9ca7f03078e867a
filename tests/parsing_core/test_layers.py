import numpy as np
import pytest

from parsing_core.layers.rare_dropout import RareDropout
from parsing_core.vocabulary import UNKNOWN
from tests.support import numpy

# Each word has padding, a common feature, a middling one and the rarest.
IDS = np.tile([0, 5, 800, 6399], (40, 100, 1))


@pytest.mark.parametrize(("rate", "training"), [(0.7, False), (0.0, True)])
def test_rare_dropout_is_off_outside_training_and_at_rate_0(rate, training):
    assert (numpy(RareDropout(6400, rate)(IDS, training=training)) == IDS).all()


def test_rare_dropout_takes_a_words_rare_features_together():
    ids = numpy(RareDropout(6400, 0.6)(IDS, training=True))
    dropped = ids != IDS
    assert (ids[dropped] == UNKNOWN).all()
    # The cut-off is even on a log scale from 100 to 6,400, and 800 is its middle.
    assert dropped.mean(axis=(0, 1)) == pytest.approx([0, 0, 0.3, 0.6], abs=0.04)
    assert dropped[..., 3][dropped[..., 2]].all()
