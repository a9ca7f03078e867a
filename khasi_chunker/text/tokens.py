"""Split a sentence into words."""

import regex

from parsing_core.running_text import Span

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


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]
