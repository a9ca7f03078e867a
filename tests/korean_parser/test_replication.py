import shutil

import pytest

from korean_parser import Sentence, published
from korean_parser.features import pos_tags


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
