"""Cut text into sentences and words: by rule where that is certain, and else by the segmenter.

Rules first cut running text into passages. The segmenter reads each passage on its own, so that
the result depends neither on the batch nor on how a file was read. It only ever cuts.
"""

import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np

from korean_parser.text import segmenter, tokens
from korean_parser.text.tokens import ABBREVIATION, INVISIBLE, INVISIBLE_CHARACTER, TOKENIZERS, URL
from parsing_core.batching import in_groups, windows
from parsing_core.running_text import Span, sentence_texts, short_pieces

BATCH_CHARACTERS = 2000
# Tuned on dev data: the probabilities that make a cut, and the evidence that a sentence lacks
# spaces, in nats. Each space that was typed speaks against that.
SENTENCE_END, LIKELY_SPACE = 0.4, 0.5
LEAST_EVIDENCE, EVIDENCE_PER_SPACE = 0.5, 0.4
_LETTER = re.compile(rf"(?s)(?:[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|.)[{INVISIBLE}]*")
_STARTS_WORD = re.compile(r"""[^\W_ㄱ-ㅣㆍ]|["'“‘(\[<《〈「『]\w""")
_PAUSE = re.compile(r"(?:\.\.|…)(?=[가-힣]{2})")  # as in 진하고..면은
_SYLLABLE = re.compile("[가-힣]")
Passage = tuple[int, str]  # an offset, and the text that begins there
Piece = tuple[str, list[Span], int]  # a sentence's text, its tokens, and its offset
Guess = tuple[int, float, float]  # an offset, and how likely a word and a sentence are to end there
_END = re.compile(
    r"\.(?<=[가-힣]{2}\.)(?=\s+[가-힣A-Z0-9])|[。？！]+(?=\s*\w)|\n[^\S\n]*\n|\u2029"
    r"|(?P<latin>[.?!](?<=[a-z]{2}.)(?=\s+[A-Z]))"
    # A line that begins a list's item. One that begins with 다. may end a wrapped sentence.
    r"|\n(?=[^\S\n]*[가나라마바사아자차카타파하a-z][.)] )"
)
_LIST_MARK = re.compile(r"\s*[가나다라마바사아자차카타파하][.)]")
# A quotation mark opens a quotation only at the start of a word, so 32" does not.
# In the news, a straight mark is often closed by a curly one.
_ENCLOSED = re.compile(
    r""""(?<![\w.?!]")(?=\S)(?:[^"\n]{1,400}(?<=\S)"|[^"“”\n]{1,400}”)"""
    r"|'(?<![\w.?!]')(?=\S)(?:[^'\n]{1,200}(?<=\S)'|[^'‘’\n]{1,200}’)"
    r"""|“[^“”\n]{1,400}”|‘[^‘’\n]{1,200}’|“[^"“\n]{1,400}"|‘[^'‘\n]{1,200}'|"""
    r"「[^「」\n]{1,200}」|『[^『』\n]{1,200}』"
    r"|《[^《》\n]{1,200}》|〈[^〈〉\n]{1,200}〉|<(?=\w)[^<>\n]{1,200}>|\[[^\[\]\n]{1,200}\]"
    rf"|\((?:[^()\n]|\([^()\n]{{1,200}}\)){{1,400}}\)|{URL}"
)
_NOT_A_STOP = re.compile(
    rf"(?:(?<![\w.])(?:\d{{1,4}}\.)+|(?<![A-Za-z])(?:{ABBREVIATION}|(?:[a-z]|pp|cf|al)\.))$"
)
_PAGE = re.compile(r"(?<=\w) pp?\. ?\d")


def passages(chunks: Iterable[str]) -> Iterator[Passage]:
    return sentence_texts(chunks, certain_ends)


@dataclass(frozen=True)
class Splitter:
    tokenizer: str = "ud"
    keep_spacing: bool = False

    def sentences(self, given: Iterable[Passage]) -> Iterator[list[Piece]]:
        """The sentences of each passage."""
        for (offset, text), (ends, spaces) in self._segmented(given, find_ends=True):
            pieces: list[Piece] = []
            for start, end in pairwise([0, *ends, len(text)]):
                sentence = text[start:end]
                inner = spaces[bisect_right(spaces, start) : bisect_left(spaces, end)]
                spans = self._tokens(sentence, [at - start for at in inner])
                pieces += short_pieces(sentence, spans, offset + start)
            yield pieces

    def texts(self, texts: Iterable[str]) -> Iterator[list[Piece]]:
        """The sentences of each text."""
        by_text = (list(passages([text])) for text in texts)
        return (list(chain(*results)) for results in in_groups(self.sentences, by_text))

    def lines(self, lines: Iterable[str]) -> Iterator[list[Span]]:
        """The tokens of each line, which stays one sentence."""
        if self.keep_spacing:
            yield from map(TOKENIZERS[self.tokenizer], lines)
            return
        for (_, line), (_, spaces) in self._segmented(((0, line) for line in lines), False):
            yield self._tokens(line, spaces)

    def _tokens(self, sentence: str, spaces: list[int]) -> list[Span]:
        spans = TOKENIZERS[self.tokenizer](sentence)
        return spans if self.keep_spacing else tokens.cut_spans(spans, spaces)

    def _segmented(
        self, given: Iterable[Passage], find_ends: bool
    ) -> Iterator[tuple[Passage, tuple[list[int], list[int]]]]:
        """Each passage, with the offsets of its inner sentence ends and of its missing spaces."""
        for window in windows(given, lambda passage: len(passage[1]), BATCH_CHARACTERS):
            cleaned = [_clean(text) for _, text in window]
            guesses = _guesses([text for text, _ in cleaned])
            for passage, (text, offsets), own in zip(window, cleaned, guesses, strict=True):
                ends = self._ends(text, own) if find_ends else []
                certain = tokens.emoticon_edges(text) + [m.end() for m in _PAUSE.finditer(text)]
                spaces = sorted({*_missing_spaces(text, own, ends), *certain})
                yield passage, ([offsets[at] for at in ends], [offsets[at] for at in spaces])

    def _ends(self, text: str, guesses: list[Guess]) -> list[int]:
        ends = [at for at, _, probability in guesses if probability > SENTENCE_END]
        if self.keep_spacing:
            ends = [at for at in ends if not text[at - 1 : at + 1].isalnum()]
        if not ends:
            return ends
        is_enclosed = enclosure_test(text)
        return [
            at
            for before, at in pairwise([0, *ends])
            if not (is_enclosed(at) or _is_at_abbreviation(text, at))
            and not _LIST_MARK.fullmatch(text, before, at)
        ]


def _guesses(texts: Sequence[str]) -> list[list[Guess]]:
    """For each text, the places inside it where a sentence may end or a space may be missing."""
    offsets, has_space, classes = segmenter.probabilities(texts)
    word_end = 1 - classes[:, segmenter.INSIDE_WORD]
    sentence_end = classes[:, segmenter.SENTENCE_END]
    chosen = np.where(has_space, sentence_end > SENTENCE_END, word_end > LIKELY_SPACE)
    starts = [0, *accumulate(len(text) + len(segmenter.GAP) for text in texts)]
    guesses: list[list[Guess]] = [[] for _ in texts]
    columns = (column[chosen].tolist() for column in (offsets, word_end, sentence_end))
    for offset, word, sentence in zip(*columns, strict=True):
        index = bisect_right(starts, offset - 1) - 1
        if _can_cut(texts[index], offset - starts[index]):
            guesses[index].append((offset - starts[index], word, sentence))
    return guesses


def _can_cut(text: str, at: int) -> bool:
    """Where no space was typed, a cut must come before a word, and in Korean."""
    if at >= len(text) or text[at].isspace():
        return at < len(text)
    return bool(_STARTS_WORD.match(text, at) and _SYLLABLE.search(text, max(0, at - 4), at + 1))


def _missing_spaces(text: str, guesses: list[Guess], ends: list[int]) -> Iterator[int]:
    """Most writers leave no space out, so one doubtful place in a sentence is let be."""
    gaps = {at: word for at, word, _ in guesses if not text[at].isspace()}
    places = list(gaps)
    for start, end in pairwise([0, *ends, len(text)]) if gaps else ():
        own = places[bisect_right(places, start) : bisect_left(places, end)]
        evidence = sum(-math.log(max(1 - gaps[at], 1e-9)) for at in own)
        if evidence > LEAST_EVIDENCE + EVIDENCE_PER_SPACE * (len(text[start:end].split()) - 1):
            yield from own


def _clean(text: str) -> tuple[str, Sequence[int]]:
    """The text in whole syllables and without invisible characters, and where each one began."""
    text = text.replace("\r\n", "\n ").replace("\r", "\n")
    if unicodedata.is_normalized("NFC", text) and not INVISIBLE_CHARACTER.search(text):
        return text, range(len(text) + 1)
    letters = _LETTER.findall(text)
    clean = "".join(unicodedata.normalize("NFC", letter)[0] for letter in letters)
    return clean, [0, *accumulate(map(len, letters))]


def certain_ends(text: str) -> list[int]:
    """Offsets after blank lines, before a list's items, and after stops between words."""
    text, offsets = _clean(text)
    found = [
        match.end()
        for match in _END.finditer(text)
        if not (match["latin"] and _is_at_abbreviation(text, match.end()))
    ]
    if not found:
        return found
    is_enclosed = enclosure_test(text)
    return [offsets[end] for end in found if not is_enclosed(end)]


def enclosure_test(text: str) -> Callable[[int], bool]:
    """A function that says whether an offset lies inside a quotation, brackets or an address."""
    edges = [edge for m in _ENCLOSED.finditer(text) for edge in (m.start() + 1, m.end())]
    return lambda offset: bisect_right(edges, offset) % 2 == 1


def _is_at_abbreviation(text: str, offset: int) -> bool:
    """As after Dr., a.m. or the parts of a date, or before p. 35, unless the line ends there."""
    if text[offset : offset + 1] in ("\n", ""):
        return False
    is_after = _NOT_A_STOP.search(text, max(0, offset - 12), offset)
    return bool(is_after or _PAGE.match(text, offset))
