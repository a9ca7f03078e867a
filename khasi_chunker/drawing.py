"""Chunks in colour: as HTML, whose styles are inline for notebooks, or as an SVG picture."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import accumulate

from khasi_chunker.bio import chunk_spans
from khasi_chunker.word import Word
from parsing_core import svg
from parsing_core.svg import Drawing, Svg

PAGE_START = '<!DOCTYPE html>\n<html>\n<meta charset="utf-8">\n<title>Chunks</title>\n<body>\n'
PAGE_END = "</body>\n</html>\n"
_COLOURS = {"NP": "#cfe5ff", "VP": "#ffe0b8"}
_OTHER_COLOURS = ("#d5f0d0", "#ecdcf5", "#fff3b0", "#ffd6dd", "#d0f0ee")
_WORD = "display:inline-block;text-align:center;padding:2px 4px"
_CHUNK = "display:inline-block;margin:2px;padding:0 4px;border-radius:6px;color:#111"


def html(words: Sequence[Word], title: str | None = None) -> str:
    items = [
        f'<span style="{_WORD}">{escape(word.form)}'
        f'<small style="display:block;font-size:65%;opacity:.7">{escape(word.pos)}</small></span>'
        for word in words
    ]
    for kind, first, after in chunk_spans([word.chunk for word in words]):
        items[first] = f'<span style="{_CHUNK};background:{_colour(kind)}">{items[first]}'
        items[after - 1] += (
            f'<b style="font-size:70%;{_WORD};vertical-align:top">{escape(kind)}</b></span>'
        )
    if title is not None:
        items[0] = f'<i style="{_WORD};vertical-align:top">{escape(title)}</i>{items[0]}'
    return f'<p style="font-family:sans-serif">{" ".join(items)}</p>\n'


def picture(
    sentences: Iterable[Sequence[Word]], titles: Iterable[str | None], glosses: Mapping[str, str]
) -> Svg:
    return svg.stacked((_boxes(words, glosses) for words in sentences), titles)


def _boxes(words: Sequence[Word], glosses: Mapping[str, str]) -> Drawing:
    tagged = [(word.form, "" if word.pos == "_" else word.pos) for word in words]
    widths = [max(svg.word_width(form, pos, glosses), 16) + 18 for form, pos in tagged]
    edges, height = list(accumulate(widths, initial=4)), 78 if glosses else 60
    shapes = []
    for kind, first, after in chunk_spans([word.chunk for word in words]):
        left, right = edges[first] + 2, edges[after] - 2
        box = f'x="{left}" y="4" width="{right - left}" height="{height}" rx="6"'
        shapes.append(f'<rect {box} fill="{_colour(kind)}"/>')
        shapes.append(svg.text((left + right) // 2, 18, kind, 11, svg.INK, ' font-weight="bold"'))
    for (form, pos), left, right in zip(tagged, edges, edges[1:], strict=False):
        shapes.append(svg.word((left + right) // 2, 38, form, pos, glosses))
    return Drawing(shapes, edges[-1] + 4, height + 12)


def _colour(kind: str) -> str:
    return _COLOURS.get(kind, _OTHER_COLOURS[sum(kind.encode()) % len(_OTHER_COLOURS)])
