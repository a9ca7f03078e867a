"""What both packages' pictures share: escaped text, a word with its notes, and the page."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

from parsing_core import InputError

MAX_SENTENCES = 1000
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # a terminal obeys them, XML forbids them
INK = "#1a1a1a"
_FORM_SIZE, _TAG_SIZE, _GLOSS_SIZE = 17, 10, 12
Glosses = Mapping[str, str] | None  # a translation for each form that is to have one


class Svg(str):
    """The text of an SVG file, which shows as a picture in a notebook."""

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("<picture>")


class Drawing(NamedTuple):
    shapes: list[str]
    width: int
    height: int


def stacked(drawings: Iterable[Drawing], titles: Iterable[str | None]) -> Svg:
    """One picture, with each drawing below its title."""
    groups: list[str] = []
    width, height, names = 1, 1, iter(titles)
    for drawing in drawings:
        if len(groups) == MAX_SENTENCES:
            raise InputError(f"one picture holds {MAX_SENTENCES:,} sentences; give fewer")
        heading = ""
        if title := next(names, None):
            heading = text(6, 0, title, 13, INK, ' text-anchor="start"')
            width, height = max(width, text_width(title, 13) + 12), height + 26
        groups.append(
            f'<g transform="translate(0 {height})">{heading}{"".join(drawing.shapes)}</g>'
        )
        width, height = max(width, drawing.width), height + drawing.height
    return Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(groups)}</svg>\n'
    )


def word(x: int, y: int, form: str, tag: str, glosses: Mapping[str, str]) -> str:
    """A word, with its tag below it, and its gloss below that."""
    shapes = text(x, y, form, _FORM_SIZE, INK) + text(x, y + 17, tag, _TAG_SIZE, "#666")
    if form in glosses:
        shapes += text(x, y + 34, glosses[form], _GLOSS_SIZE, "#444", ' font-style="italic"')
    return shapes


def word_width(form: str, tag: str, glosses: Mapping[str, str]) -> int:
    gloss = glosses.get(form, "")
    return max(
        text_width(form, _FORM_SIZE), text_width(tag, _TAG_SIZE), text_width(gloss, _GLOSS_SIZE)
    )


def text_width(content: str, size: int) -> int:
    composed = unicodedata.normalize("NFC", content)
    narrow = sum(unicodedata.east_asian_width(character) not in "WF" for character in composed)
    return round(size * (len(composed) - 0.4 * narrow))


def text(x: int, y: int, content: str, size: int, colour: str, extra: str = "") -> str:
    # Notebooks would typeset $x$ as mathematics unless told to leave it.
    ignore = ' class="tex2jax_ignore mathjax_ignore"' if "$" in content else ""
    shown = escape(CONTROL.sub("", content))
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{extra}{ignore}>{shown}</text>'
