import unicodedata

import numpy as np
import pytest

import korean_parser
from korean_parser import InputError, read_treebank
from tests.support import KOREAN_SAMPLE, tiny_parser_settings

GOLD = read_treebank(KOREAN_SAMPLE)
FEATURES = {
    "jamo": lambda word: list(unicodedata.normalize("NFD", word)),
    "length": lambda word: str(len(word)),
    "vector": lambda word: np.random.default_rng([*map(ord, word)]).normal(size=12),
}
WORDS_ONLY = tiny_parser_settings("paper", parts=(), cnn=False)


def test_strings_and_vectors_train_save_and_load(tmp_path):
    parser = korean_parser.train(
        GOLD, preset=WORDS_ONLY, word_features=FEATURES, out=tmp_path / "model", progress=False
    )
    assert set(parser.model.input) >= set(FEATURES) and "syllables" not in parser.model.input
    saved = korean_parser.load(tmp_path / "model", word_features=FEATURES)
    assert not saved.network.takes_padding
    assert korean_parser.evaluate(GOLD, saved).las == korean_parser.evaluate(GOLD, parser).las > 95

    def pointer(parser):
        return np.array([step.probabilities for step in parser.trace(GOLD[0])])

    for name, constant in {"jamo": ["?"], "length": "?", "vector": np.zeros(12)}.items():
        other = {**FEATURES, name: lambda word, constant=constant: constant}
        changed = korean_parser.load(tmp_path / "model", word_features=other)
        assert not np.array_equal(pointer(changed), pointer(saved)), name
    with pytest.raises(InputError, match="pass word_features={'jamo': function, 'length'"):
        korean_parser.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("settings", "features", "message"),
    [
        (WORDS_ONLY, {"length": len}, "'length' gave 2 for '비가'"),
        (WORDS_ONLY, {"codes": lambda word: [*map(ord, word)]}, "of one length"),
        (WORDS_ONLY, {"last": str}, "cannot name a word feature"),
        (korean_parser.BEST, FEATURES, 'need features="syllables"'),
    ],
)
def test_a_feature_that_cannot_work_is_refused(settings, features, message):
    with pytest.raises(InputError, match=message):
        korean_parser.train(GOLD, preset=settings, word_features=features)
