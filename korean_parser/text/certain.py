"""What is certain about where sentences end. The segmenter decides the rest."""

import re
from bisect import bisect_right
from collections.abc import Callable

from korean_parser.text.tokens import ABBREVIATION, URL

_LONG_PASSAGE = 2000  # characters without a stop, after which a line break will do for one
_END = re.compile(
    r"\.(?<=[가-힣]{2}\.)(?=\s+[가-힣A-Z0-9])|[。？！]+(?=\s*\w)"
    r"|(?P<blank>\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029)|(?P<line>\n)"
)
# A quotation mark opens a quotation only at the start of a word, so 32" does not.
_ENCLOSED = re.compile(
    r""""(?<![\w.?!]")(?=\S)[^"\n]{1,400}(?<=\S)"|'(?<![\w.?!]')(?=\S)[^'\n]{1,200}(?<=\S)'"""
    r"|“[^“”\n]{1,400}”|‘[^‘’\n]{1,200}’|「[^「」\n]{1,200}」|『[^『』\n]{1,200}』"
    r"|《[^《》\n]{1,200}》|〈[^〈〉\n]{1,200}〉|<(?=\w)[^<>\n]{1,200}>|\[[^\[\]\n]{1,200}\]"
    rf"|\((?:[^()\n]|\([^()\n]{{1,200}}\)){{1,400}}\)|{URL}"
)
_NOT_A_STOP = re.compile(
    rf"(?:(?<![\w.])(?:\d{{1,4}}\.)+|(?<![A-Za-z])(?:{ABBREVIATION}|(?:[a-z]|pp|cf|al)\.))$"
)
_PAGE = re.compile(r"(?<=\w) pp?\. ?\d")


def certain_ends(text: str) -> list[int]:
    """Offsets after blank lines, and after full stops that stand between words."""
    is_enclosed = enclosure_test(text)
    ends = [0]
    for match in _END.finditer(text):
        is_early = match.lastgroup == "line" and match.end() - ends[-1] < _LONG_PASSAGE
        if not is_early and not is_enclosed(match.end()):
            ends.append(match.end())
    return ends[1:]


def enclosure_test(text: str) -> Callable[[int], bool]:
    """A function that says whether an offset lies inside a quotation, brackets or an address."""
    edges = [edge for m in _ENCLOSED.finditer(text) for edge in (m.start() + 1, m.end())]
    return lambda offset: bisect_right(edges, offset) % 2 == 1


def is_at_abbreviation(text: str, offset: int) -> bool:
    """As after Dr., a.m. or the parts of a date, or before p. 35, unless the line ends there."""
    if text[offset : offset + 1] in "\r\n":
        return False
    is_after = _NOT_A_STOP.search(text, max(0, offset - 12), offset)
    return bool(is_after or _PAGE.match(text, offset))
