"""Draw a parse: as a tree for the terminal, or as arcs in SVG."""

from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate, chain, repeat

from korean_parser.sentence import Sentence, Word
from parsing_core import svg
from parsing_core.svg import Drawing, Glosses, Svg

_LEVEL_HEIGHT = 28
_ARC, _MARKED_ARC = "#2563a8", "#d1342b"


def terminal_tree(sentence: Sentence) -> str:
    """The sentence, then each word under its head."""
    children: dict[int, list[Word]] = {}
    for word in sentence:
        children.setdefault(word.head or 0, []).append(word)
    lines = [" ".join(sentence.text.split())]
    waiting = [(word, "", "") for word in reversed(children.get(0, []))]
    while waiting:
        word, branch, indent = waiting.pop()
        lines.append(f"{branch}{word.form}  {word.label}")
        for from_last, child in enumerate(reversed(children.get(word.id, []))):
            fork, stem = ("├─ ", "│  ") if from_last else ("└─ ", "   ")
            waiting.append((child, indent + fork, indent + stem))
    return "\n".join(svg.CONTROL.sub("", line) for line in lines)


def draw(
    sentences: Sentence | Iterable[Sentence],
    titles: Iterable[str | None] = (),
    *,
    glosses: Glosses = None,
    marked: Iterable[Collection[int]] = (),
) -> Svg:
    """One picture, with the sentences one below another. Arrows run from head to dependent.

    `glosses` puts translations under the forms that it has. `marked` gives, for each sentence, the
    ids of words whose arcs are to be red.
    """
    sentences = [sentences] if isinstance(sentences, Sentence) else sentences
    pairs = zip(sentences, chain(marked, repeat(())), strict=False)
    return svg.stacked((_sentence_shapes(s, glosses or {}, red) for s, red in pairs), titles)


def _sentence_shapes(
    sentence: Sentence, glosses: Mapping[str, str], marked: Collection[int]
) -> Drawing:
    widths = [
        max(svg.word_width(w.form, "", glosses), svg.text_width(w.label, 12) + 24, 50) + 22
        for w in sentence
    ]
    edges = [8, *(8 + edge for edge in accumulate(widths))]
    centres = [0, *((left + right) // 2 for left, right in zip(edges, edges[1:], strict=False))]
    levels = _levels(sentence)
    top = max(levels.values(), default=0) + 1
    base = top * _LEVEL_HEIGHT + 34
    shapes, labels = [], []
    for word in sentence:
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


def _levels(sentence: Sentence) -> dict[int, int]:
    """How high each word's arc runs: one level above the shorter arcs that it overlaps."""
    heights, levels = [0] * (len(sentence) + 1), {}
    arcs = [
        (w.id, *sorted((w.id, w.head))) for w in sentence if w.head and 0 < w.head <= len(sentence)
    ]
    for word, left, right in sorted(arcs, key=lambda arc: arc[2] - arc[1]):
        levels[word] = max(heights[left:right], default=0) + 1
        heights[left:right] = [levels[word]] * (right - left)
    return levels
