"""Split running text into sentences and words. No rule looks at capitals."""

import re
from collections.abc import Iterable, Iterator

import regex

from khasi_chunker.sentence import Sentence
from parsing_core.running_text import Span, pieces, short_line

_LETTERS = r"[\p{L}\p{M}\p{N}]+"
_WORD = regex.compile(
    rf"""
    (?i:https?://|www\.)[!#-&*-;=?-~]*[\w/=]
  | \d+(?:[.,:]\d+)+
  | {_LETTERS}(?:(?:['’‘\-‑]|\p{{Cf}}+){_LETTERS})*    # khat-ar and i'u are one word each
  | \.{{2,}}
  | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE,
)
_STOP = re.compile(
    r"""(?P<stop>(?<![.?!।॥])[.?!।॥]+["'”’)\]]*)(?=[\s\u200b\ufeff])"""
    r"|\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029|(?P<line>\r?\n|\r)"
)
# A title, an initial or a list number. The letters u and i are pronouns, and do end sentences.
_NOT_A_STOP = re.compile(
    r"(?i)(?:(?<![\w'’\u0300-\u036f])(?:dr|mr|mrs|ms|prof|rev|fr|sr|st|smt|shri|rs|[a-hj-tv-z])"
    r"|\.[ui]|(?m:^)\s*\d{1,2})\.$"
)
_SHORT_LINE = 40


def split_sentences(chunks: Iterable[str]) -> Iterator[Sentence]:
    """Unchunked sentences of the joined chunks, with offsets into the text as given."""
    for text, spans, start in pieces(chunks, sentence_ends, word_spans):
        yield Sentence([text[a:b] for a, b in spans], None, None, text, spans, start)


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def sentence_ends(text: str) -> list[int]:
    return [stop.end() for stop in _STOP.finditer(text) if _is_end(text, stop)]


def _is_end(text: str, stop: re.Match[str]) -> bool:
    start, end = stop.span()
    if stop["line"]:  # a title or a list item, unlike a wrapped line, is short
        line = short_line(text, start, _SHORT_LINE)
        return line is not None and not line.endswith(",")
    return not (stop[0] == "." and _NOT_A_STOP.search(text, max(0, start - 5), end))
