"""Cut running text of any length into sentences, holding only a little of it at a time."""

import re
from collections.abc import Callable, Iterable, Iterator

BUFFER_CHARACTERS = 1 << 15
UNSETTLED_CHARACTERS = 4000  # at the end of the buffer, where what follows may still move a cut
PIECE_WORDS = 200
# Words are counted, and not characters, of which decomposed text has more.
_ENDLESS = re.compile(r"(?:\s*+\S++){500}(?:[^\S\r\n]++\S++){0,500}")
Span = tuple[int, int]
Splitter = Callable[[str], list[int]]  # text -> the offsets at which its sentences end


def sentence_texts(chunks: Iterable[str], ends: Splitter) -> Iterator[tuple[int, str]]:
    """Each sentence of the joined chunks, with its offset and without the space around it."""
    buffer, offset, wanted = "", 0, BUFFER_CHARACTERS
    for chunk in chunks:
        for start in range(0, len(chunk), BUFFER_CHARACTERS):
            buffer += chunk[start : start + BUFFER_CHARACTERS]
            if len(buffer) >= wanted:
                settled = len(buffer) - UNSETTLED_CHARACTERS
                cuts = [cut for cut in _cuts(buffer, ends) if cut <= settled]
                yield from _between(buffer, cuts, offset)
                done = cuts[-1] if cuts else 0
                buffer, offset = buffer[done:], offset + done
                wanted = max(BUFFER_CHARACTERS, 2 * len(buffer))  # an endless word is kept whole
    yield from _between(buffer, _cuts(buffer, ends), offset)


def _cuts(text: str, ends: Splitter) -> list[int]:
    """Where 500 words pass with no end, the line's end will do, or else 500 more words."""
    cuts = [0]
    for end in [*ends(text), len(text)]:
        while endless := _ENDLESS.match(text, cuts[-1], end):
            cuts.append(endless.end())
        cuts.append(end)
    return cuts[1:]


def _between(text: str, cuts: list[int], offset: int) -> Iterator[tuple[int, str]]:
    for start, end in zip([0, *cuts], cuts, strict=False):
        piece = text[start:end].lstrip()
        if piece:
            yield offset + end - len(piece), piece.rstrip()


def short_pieces(
    text: str, spans: list[Span], offset: int
) -> Iterator[tuple[str, list[Span], int]]:
    """One sentence from its first token to its last, in several pieces if it is endless."""
    for first in range(0, len(spans), PIECE_WORDS):
        piece = spans[first : first + PIECE_WORDS]
        start, end = piece[0][0], piece[-1][1]
        if start:
            piece = [(a - start, b - start) for a, b in piece]
        yield text[start:end], piece, offset + start
