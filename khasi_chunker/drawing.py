"""Chunks as coloured HTML. Styles are inline, so that it shows the same in a notebook."""

from html import escape

from khasi_chunker.bio import chunk_spans
from khasi_chunker.sentence import Sentence

PAGE_START = '<!DOCTYPE html>\n<html>\n<meta charset="utf-8">\n<title>Chunks</title>\n<body>\n'
PAGE_END = "</body>\n</html>\n"
_COLOURS = {"NP": "#cfe5ff", "VP": "#ffe0b8"}
_OTHER_COLOURS = ("#d5f0d0", "#ecdcf5", "#fff3b0", "#ffd6dd", "#d0f0ee")
_WORD = "display:inline-block;text-align:center;padding:2px 4px"
_CHUNK = "display:inline-block;margin:2px;padding:0 4px;border-radius:6px;color:#111"


def sentence_html(sentence: Sentence, title: str | None = None) -> str:
    items = [
        f'<span style="{_WORD}">{escape(word.form)}'
        f'<small style="display:block;font-size:65%;opacity:.7">{escape(word.pos)}</small></span>'
        for word in sentence.words
    ]
    for kind, first, after in chunk_spans(sentence.tags or []):
        colour = _COLOURS.get(kind, _OTHER_COLOURS[sum(kind.encode()) % len(_OTHER_COLOURS)])
        items[first] = f'<span style="{_CHUNK};background:{colour}">{items[first]}'
        items[after - 1] += (
            f'<b style="font-size:70%;{_WORD};vertical-align:top">{escape(kind)}</b></span>'
        )
    if title is not None:
        items[0] = f'<i style="{_WORD};vertical-align:top">{escape(title)}</i>{items[0]}'
    return f'<p style="font-family:sans-serif">{" ".join(items)}</p>\n'
