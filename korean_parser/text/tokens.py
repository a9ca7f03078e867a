"""Split a sentence into tokens as the treebanks do, and a syllable into its letters."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from parsing_core.running_text import Span

# Zero-width characters belong to the word that they sit in, and are never a token themselves.
INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff"
INVISIBLE_CHARACTER = re.compile(f"[{INVISIBLE}]")
_MARKS = "\u0300-\u036f\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff"  # accents and emoji modifiers
_LETTER = r"[^\W_ㆍ²³]"  # Python counts these three as letters or digits; GSD splits them off
_LETTERS = rf"{_LETTER}+(?:[{_MARKS}{INVISIBLE}]+{_LETTER}+)*[{_MARKS}]*"
_JOINER = r"""
    (?<=[0-9])[.,:](?=[0-9])            # 3.5  1,000  3:2
  | (?<=[A-Za-z0-9])[.@_](?=[A-Za-z])   # example.com
  | (?<=[A-Za-z])\.(?=[0-9])            # No.1
  | [~∼](?=[0-9]) | [-&]                # 3~4일  K-리그  R&D
"""
URL = r"(?:https?://|www\.)[!#-&*-;=?-~]*[A-Za-z0-9/=]"
ABBREVIATION = r"(?:Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Inc|Co|Corp|Ltd|Mt|No|vs|[A-Z])\."

_TOKEN = re.compile(
    rf"""(?=\S)(?:
    [가-힣]++(?![^\s.,?!"'()])          # most words, found without trying what follows
  | {URL}
  | (?:[A-Z]\.)*{ABBREVIATION}(?=\s+\S)
  | {_LETTERS}(?:(?:{_JOINER}){_LETTERS})*
  | \.{{2,}} | `` | '' | \^\^+ | --+
  | [\U0001f1e6-\U0001f1ff]{{2}}        # a flag
  | [^\s{INVISIBLE}](?:[{_MARKS}]|\u200d[^\s\w{INVISIBLE}])*
    )""",
    re.VERBOSE,
)
_EOJEOL = re.compile(rf"[^\s{INVISIBLE}](?:\S*[^\s{INVISIBLE}])?")

_EMOTICON = re.compile(r"[ㅋㅎㅠㅜㄷㅡ][ㄱ-ㅣ]*")


def token_spans(text: str) -> list[Span]:
    """GSD's tokens: punctuation is split off, except inside numbers, names and addresses."""
    return [match.span() for match in _TOKEN.finditer(text)]


def eojeol_spans(text: str) -> list[Span]:
    """Sejong's and KLUE's tokens: whatever stands between spaces."""
    return [match.span() for match in _EOJEOL.finditer(text)]


def emoticon_edges(text: str) -> list[int]:
    """Where ㅋㅋ or ㅠㅠ touches a word, so that it needs a cut to be a token of its own."""
    edges = []
    for match in _EMOTICON.finditer(text):
        start, end = match.span()
        if re.search(r"[^\W_ㄱ-ㅣ][.,?!~…^;]*$", text[max(0, start - 12) : start]):
            edges.append(start)
        if re.match("[가-힣]", text[end : end + 1]) and end - start > 1:  # but ㅎ은 is a word
            edges.append(end)
    return edges


def cut_spans(spans: list[Span], cuts: Sequence[int]) -> list[Span]:
    """The same tokens, parted at each of these sorted offsets that falls inside one."""
    if not cuts:
        return spans
    parts: list[Span] = []
    for start, end in spans:
        parts += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    return parts


TOKENIZERS = {"ud": token_spans, "eojeol": eojeol_spans}


def final_consonant(syllable: str) -> int:
    """0 for an open syllable, 1 to 27 for its final consonant, and -1 if it is not Hangul."""
    return (ord(syllable) - ord("가")) % 28 if "가" <= syllable <= "힣" else -1
