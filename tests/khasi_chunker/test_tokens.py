import unicodedata

import pytest

from khasi_chunker.sentence import split_sentences


@pytest.mark.parametrize("retype", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("U Prof. H. Lyngdoh u wan.", "U Prof. H. Lyngdoh u wan ."),
        ("U Dr.P.N.Syiem, M.A., u wan.", "U Dr. P. N. Syiem , M. A. , u wan ."),
        ("U Bah I. Marak u wan.", "U Bah I. Marak u wan ."),
        ("Ka Dr. U. Marak bad U. N. Sun.", "Ka Dr. U. Marak bad U. N. Sun ."),
        ("U H.\xa0I. Marak u wan.", "U H. I. Marak u wan ."),
        ("Ka kot jong u. Ka ïing jong i. Wan!", "Ka kot jong u . | Ka ïing jong i . | Wan !"),
        ("Nga ai i'u. Nga leit.", "Nga ai i'u . | Nga leit ."),
        ("Ai Rs. 2.50 ha u.", "Ai Rs. 2.50 ha u ."),
        ('"Bam vitamin C."', '" Bam vitamin C . "'),
        ("Ka Grade-A. Ka bha.", "Ka Grade-A . | Ka bha ."),
        ("U Dr... em", "U Dr ... | em"),
        ("1. Ka kot\n 12. Ka ïing 12. Wan", "1 . Ka kot | 12 . Ka ïing 12 . | Wan"),
        (
            unicodedata.normalize("NFD", "Ka aïn. Wan"),
            unicodedata.normalize("NFD", "Ka aïn . | Wan"),
        ),
    ],
)
def test_titles_and_initials_keep_their_stops(text, words, retype):
    sentences = split_sentences([retype(text)])
    assert " | ".join(" ".join(sentence.forms) for sentence in sentences) == retype(words)
