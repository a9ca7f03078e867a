"""Find the words and sentence ends of running text. No rule looks at capitals."""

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
# A stop that also occurs inside words and addresses needs a space after it. A danda needs none.
_STOP = regex.compile(
    r"""\p{Sentence_Terminal}++ (*SKIP)
        (?: ["'\p{Pf}\p{Pe}]*+ (?=[\s\u200b\ufeff])
          | (?<![?!\p{Sentence_Break=ATerm}]) [\p{Pf}\p{Pe}]*+ )
      | \n[^\S\n]*\n | \r[^\S\r]*\r | \u2029 | (?P<line>\r?\n|\r)""",
    regex.VERBOSE,
)
# Looks back from the end of a stop, for a title, an initial or a list number.
_NOT_A_STOP = regex.compile(rf"(?<= {ABBREVIATION} | (?m:^)[^\S\n]*\d{{1,2}}\. )", regex.VERBOSE)
_SHORT_LINE = 40


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]


def sentence_ends(text: str) -> list[int]:
    return [stop.end() for stop in _STOP.finditer(text) if _is_end(text, stop)]


def _is_end(text: str, stop: regex.Match[str]) -> bool:
    start, end = stop.span()
    if stop["line"]:  # a title or a list item, unlike a wrapped line, is short
        line = text[max(0, start - _SHORT_LINE - 1) : start].replace("\r", "\n").rpartition("\n")[2]
        return len(line) <= _SHORT_LINE and not line.rstrip().endswith(",")
    return not (stop[0] == "." and _NOT_A_STOP.match(text, end))
