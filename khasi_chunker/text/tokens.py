"""Split a sentence into words."""

import regex

from parsing_core.running_text import Span

_TITLE = "adv|asst|capt|col|dr|dy|fr|gen|lt|mr|mrs|ms|mt|prof|rev|rs|shri|smt|sr|st"
# The letters u and i are also pronouns that end sentences, so as initials they need company.
ABBREVIATION = rf"""
    (?<![\w'’-])
    (?i: {_TITLE} | [a-hj-tv-z]
       | (?<= \b(?:(?:{_TITLE}|[a-z])\.\s?|(?:{_TITLE}|bah|kong|u|ka)\s) ) [ui]
       | [ui] (?=\.\s?[a-z]\.)
    ) \.
"""
_LETTERS = r"[\p{L}\p{M}\p{N}]+"
_WORD = regex.compile(
    rf"""
    (?i:https?://|www\.)[!#-&*-;=?-~]*[\w/=]
  | \d+(?:[.,:]\d+)+
  | (?=\w{{1,4}}\.(?!\.)\W*\w) {ABBREVIATION}          # after the last word, it is a full stop
  | {_LETTERS}(?:(?:['’‘\-‑]|\p{{Cf}}+){_LETTERS})*    # khat-ar and i'u are one word each
  | \.{{2,}}
  | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE,
)


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]
