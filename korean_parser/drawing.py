"""Draw a parse: as a tree for the terminal, or as arcs in SVG."""

import re
import unicodedata
from collections.abc import Iterable
from html import escape
from itertools import accumulate

from korean_parser.sentence import Sentence, Word
from parsing_core.errors import InputError

MAX_SVG_SENTENCES = 1000
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # a terminal obeys them, XML forbids them
_FONT_SIZE, _LEVEL_HEIGHT = 17, 28
_INK, _ARC = "#1a1a1a", "#2563a8"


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
    return "\n".join(_CONTROL.sub("", line) for line in lines)


def arcs_svg(sentences: Iterable[Sentence], titles: Iterable[str | None] = ()) -> str:
    """One picture, with the sentences one below another. Arrows run from head to dependent."""
    groups: list[str] = []
    width, height, names = 1, 1, iter(titles)
    for sentence in sentences:
        if len(groups) == MAX_SVG_SENTENCES:
            raise InputError(f"one picture holds {MAX_SVG_SENTENCES:,} sentences; give fewer")
        shapes, own_width, own_height = _sentence_shapes(sentence)
        if title := next(names, None):
            shapes.append(_text(4, 14, title, 12, _INK, ' text-anchor="start"'))
        groups.append(f'<g transform="translate(0 {height})">{"".join(shapes)}</g>')
        width, height = max(width, own_width), height + own_height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(groups)}</svg>\n'
    )


def _sentence_shapes(sentence: Sentence) -> tuple[list[str], int, int]:
    widths = [max(_width(w.form, _FONT_SIZE), _width(w.label, 12) + 24, 50) + 22 for w in sentence]
    edges = [8, *(8 + edge for edge in accumulate(widths))]
    centres = [0, *((left + right) // 2 for left, right in zip(edges, edges[1:], strict=False))]
    levels = _levels(sentence)
    top = max(levels.values(), default=0) + 1
    base = top * _LEVEL_HEIGHT + 34
    shapes, labels = [], []
    for word in sentence:
        x = centres[word.id]
        shapes.append(_text(x, base + 22, word.form, _FONT_SIZE, _INK))
        tag = word.upos if word.upos != "_" else word.xpos.replace("_", "").rpartition("+")[2]
        shapes.append(_text(x, base + 39, tag, 10, "#666"))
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
        shapes.append(f'<path d="{path}" fill="none" stroke="{_ARC}" stroke-width="1.3"/>')
        shapes.append(f'<path d="M{x} {base}l-4 -8h8z" fill="{_ARC}"/>')
        halo = ' stroke="#fff" stroke-width="3" paint-order="stroke"'
        labels.append(_text(middle, y - 4, word.label, 12, _ARC, halo))
    return shapes + labels, edges[-1] + 8, base + 50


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


def _width(text: str, size: int) -> int:
    narrow = [
        unicodedata.east_asian_width(c) not in "WF" for c in unicodedata.normalize("NFC", text)
    ]
    return round(size * (len(narrow) - 0.4 * sum(narrow)))


def _text(x: int, y: int, text: str, size: int, colour: str, extra: str = "") -> str:
    # Notebooks would typeset $x$ as mathematics unless told to leave it.
    ignore = ' class="tex2jax_ignore mathjax_ignore"' * ("$" in text)
    shown = escape(_CONTROL.sub("", text))
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{extra}{ignore}>{shown}</text>'
