"""Make up labelled sentences from the rules in grammar.txt, which explains their notation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexicon import Lexicon

from khasi_chunker import Sentence

MARKERS = {"ka": 10, "ki": 6, "u": 4, "i": 0.3}
MOST_WORDS = 70


class Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.rng = lexicon, lexicon.rng
        self.rules: dict[str, dict[str, float]] = defaultdict(dict)
        for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                name, weight, items = line.split(maxsplit=2)
                self.rules[name][items] = float(weight)

    def sentence(self, rule: str = "Sentence") -> Sentence:
        forms, pos, tags, tag = [], [], [], "O"
        for item in self.expand(rule, self.choose(MARKERS)):
            if item in ("[NP", "[VP", "]"):
                tag = "O" if item == "]" else "B-" + item[1:]
            else:
                form, _, word_class = item.rpartition("/")
                forms.append(form)
                pos.append(word_class)
                tags.append(tag)
                tag = tag.replace("B-", "I-")
        return Sentence(forms, pos, tags) if len(forms) <= MOST_WORDS else self.sentence(rule)

    def expand(self, rule: str, marker: str) -> Iterator[str]:
        """Brackets, and words as FORM/POS."""
        for item in self.choose(self.rules[rule]).split():
            if chance := re.fullmatch(r"(.+)\?(\d+)", item):
                if self.rng.randrange(100) >= int(chance[2]):
                    continue
                item = chance[1]
            if item in self.rules:
                yield from self.expand(item, self.choose(MARKERS))
            elif item.startswith("%") and item[1:] in self.rules:
                yield from self.expand(item[1:], marker)
            elif "/" in item:
                forms, _, pos = item.rpartition("/")
                form = self.rng.choice(forms.split("|")).replace("%", marker)
                yield re.sub(r"<(\w+)>", lambda kind: self.lexicon.draw(kind[1]), form) + "/" + pos
            elif item in ("[NP", "[VP", "]"):
                yield item
            else:
                raise ValueError(f"{rule} names {item}, for which grammar.txt has no rule")

    def choose(self, weights: dict[str, float]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]
