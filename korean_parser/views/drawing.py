"""Draw a parse: as a tree for the terminal, or as arcs in SVG."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, chain, repeat

from korean_parser.word import Word
from parsing_core import svg
from parsing_core.svg import Drawing, Svg

_LEVEL_HEIGHT = 28
_ARC, _MARKED_ARC = "#2563a8", "#d1342b"


def terminal_tree(words: Sequence[Word], text: str) -> str:
    """The sentence, then each word under its head."""
    children: dict[int, list[Word]] = {}
    for word in words:
        children.setdefault(word.head or 0, []).append(word)
    lines = [" ".join(text.split())]
    waiting = [(word, "", "") for word in reversed(children.get(0, []))]
    while waiting:
        word, branch, indent = waiting.pop()
        lines.append(f"{branch}{word.form}  {word.label}")
        for from_last, child in enumerate(reversed(children.get(word.id, []))):
            fork, stem = ("├─ ", "│  ") if from_last else ("└─ ", "   ")
            waiting.append((child, indent + fork, indent + stem))
    return "\n".join(svg.CONTROL.sub("", line) for line in lines)


def picture(
    trees: Iterable[Sequence[Word]],
    titles: Iterable[str | None],
    glosses: Mapping[str, str],
    marked: Iterable[Collection[int]],
) -> Svg:
    pairs = zip(trees, chain(marked, repeat(())), strict=False)
    return svg.stacked((_arcs(words, glosses, red) for words, red in pairs), titles)


def _arcs(words: Sequence[Word], glosses: Mapping[str, str], marked: Collection[int]) -> Drawing:
    widths = [
        max(svg.word_width(w.form, "", glosses), svg.text_width(w.label, 12) + 24, 50) + 22
        for w in words
    ]
    edges = [8, *(8 + edge for edge in accumulate(widths))]
    centres = [0, *((left + right) // 2 for left, right in zip(edges, edges[1:], strict=False))]
    levels = _levels(words)
    top = max(levels.values(), default=0) + 1
    base = top * _LEVEL_HEIGHT + 34
    shapes, labels = [], []
    for word in words:
        x, colour = centres[word.id], _MARKED_ARC if word.id in marked else _ARC
        tag = word.upos if word.upos != "_" else word.xpos.replace("_", "").rpartition("+")[2]
        shapes.append(svg.word(x, base + 22, word.form, tag, glosses))
        if word.id in levels and word.head:
            y = base - levels[word.id] * _LEVEL_HEIGHT
            turn = 8 if word.head < word.id else -8
            source = centres[word.head] + turn
            path = (
                f"M{source} {base}V{y + 8}q0 -8 {turn} -8H{x - turn}q{turn} 0 {turn} 8V{base - 5}"
            )
            middle = (source + x) // 2
        elif word.head == 0:
            y, middle = base - top * _LEVEL_HEIGHT, x
            path = f"M{x} {y}V{base - 5}"
        else:
            continue
        shapes.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.3"/>')
        shapes.append(f'<path d="M{x} {base}l-4 -8h8z" fill="{colour}"/>')
        halo = ' stroke="#fff" stroke-width="3" paint-order="stroke"'
        labels.append(svg.text(middle, y - 4, word.label, 12, colour, halo))
    return Drawing(shapes + labels, edges[-1] + 8, base + (68 if glosses else 50))


def _levels(words: Sequence[Word]) -> dict[int, int]:
    """How high each word's arc runs: one level above the shorter arcs that it overlaps."""
    heights, levels = [0] * (len(words) + 1), {}
    arcs = [(w.id, *sorted((w.id, w.head))) for w in words if w.head and 0 < w.head <= len(words)]
    for word, left, right in sorted(arcs, key=lambda arc: arc[2] - arc[1]):
        levels[word] = max(heights[left:right], default=0) + 1
        heights[left:right] = [levels[word]] * (right - left)
    return levels
