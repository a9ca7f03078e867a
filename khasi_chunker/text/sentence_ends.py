"""Find where sentences end in running text. No rule looks at capitals."""

import re

import regex

from khasi_chunker.text.tokens import ABBREVIATION
from parsing_core.running_text import short_line

_STOP = re.compile(
    r"""(?P<stop>(?<![.?!।॥])[.?!।॥]+["'”’)\]]*)(?=[\s\u200b\ufeff])"""
    r"|\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029|(?P<line>\r?\n|\r)"
)
# Looks back from the end of a stop, for a title, an initial or a list number.
_NOT_A_STOP = regex.compile(rf"(?<= {ABBREVIATION} | (?m:^)[^\S\n]*\d{{1,2}}\. )", regex.VERBOSE)
_SHORT_LINE = 40


def sentence_ends(text: str) -> list[int]:
    return [stop.end() for stop in _STOP.finditer(text) if _is_end(text, stop)]


def _is_end(text: str, stop: re.Match[str]) -> bool:
    start, end = stop.span()
    if stop["line"]:  # a title or a list item, unlike a wrapped line, is short
        line = short_line(text, start, _SHORT_LINE)
        return line is not None and not line.endswith(",")
    return not (stop[0] == "." and _NOT_A_STOP.match(text, end))
