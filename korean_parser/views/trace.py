"""A parse that a reader can step through in a notebook."""

from collections.abc import Mapping
from html import escape
from urllib.parse import quote

from korean_parser.paper.decoding import Step
from korean_parser.views.drawing import picture
from korean_parser.word import Word

MAX_WORDS = 60  # each step has a picture of the whole sentence
# The steps lie side by side. Where a notebook strips the slider's script, they still scroll.
_PAGE = """<div class="tex2jax_ignore mathjax_ignore" style="max-width:760px;font:14px sans-serif">
<input type="range" aria-label="step" value="0" max="{last}" style="width:100%" oninput="
const steps = this.nextElementSibling; steps.scrollLeft = steps.clientWidth * this.value">
<div style="display:flex;overflow-x:auto;scroll-snap-type:x mandatory">{steps}</div></div>"""
_STEP = """<div style="flex:0 0 100%;min-width:0;scroll-snap-align:start">
<p><b>{title}</b><br>Stack before it, top last: {stack}</p>{bars}
<img alt="The tree so far" style="max-width:100%" src="data:image/svg+xml,{tree}"></div>"""
_BAR = """<div><span style="display:inline-block;width:14em;text-align:right">{name}</span>
<span style="padding-left:{width:.1f}em;background:#2563a8"></span> {p:.2f}</div>"""


class Trace(list[Step]):
    def __init__(self, steps: list[Step], forms: list[str], glosses: Mapping[str, str]) -> None:
        super().__init__(steps)
        self.forms, self.glosses = forms, glosses

    def _repr_html_(self) -> str | None:
        if len(self.forms) > MAX_WORDS:
            return None
        names = [escape(f"{f} {self.glosses.get(f, '')}".strip()) for f in ["ROOT", *self.forms]]
        words, shown = [Word(i, form) for i, form in enumerate(self.forms, 1)], []
        for number, step in enumerate(self, 1):
            if step.label is not None:
                words[step.word - 1].head, words[step.word - 1].label = step.stack[-1], step.label
            chances = zip(names[1:], step.probabilities[1:], strict=True)
            bars = "".join(_BAR.format(name=name, p=p, width=20 * p) for name, p in chances)
            tree = quote(picture([words], (), self.glosses, [{step.word}]))
            stack = " › ".join(names[position] for position in step.stack)
            title = f"Step {number} of {len(self)}: {step.action} {names[step.word]}"
            shown.append(_STEP.format(title=title, stack=stack, bars=bars, tree=tree))
        return _PAGE.format(last=len(self) - 1, steps="".join(shown))
