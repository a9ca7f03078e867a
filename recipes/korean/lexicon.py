"""The nouns of the raw text, and among them those that a small model misreads."""

import json
import random
import re
import zlib
from collections import Counter
from itertools import accumulate
from pathlib import Path

from sources import kiwi

from korean_parser.text.tokens import final_consonant
from parsing_core.files.writing import write_text

SENTENCES = 150_000  # the most that are read of each source
# The last syllables of particles and of verbs' endings: 해상도, 목걸이, 사이다, 담요.
LIKE_A_PARTICLE = tuple("이가도은는을를의에로과와만나랑서들")
LIKE_A_VERB = tuple("고다지게면요기네자죠음임함까니라어아해며")
SHARES = (5, 2, 2, 1)  # of those two kinds, of long nouns, and of any


def is_held_out(lemma: str) -> bool:
    """A tenth of all verbs and nouns are in no lesson, so that they can test what was learnt."""
    return zlib.crc32(lemma.encode()) % 10 == 0


def count_nouns(raw: dict[str, list[str]], work: Path) -> dict[str, int]:
    """How often each noun stands before a particle that leaves no doubt about where it ends."""
    path = work / "nouns.json"
    if not path.exists():
        counts = Counter[str]()
        for text in (text for texts in raw.values() for text in texts[:SENTENCES]):
            morphemes = kiwi().tokenize(text)
            for match in re.finditer(
                "(?<!\\S)([가-힣]{2,9})(?:[가를을는은에의이]|에서)(?= )", text
            ):
                *noun, last = [m for m in morphemes if match.start() <= m.start < match.end()] or [
                    0
                ]
                is_noun = noun and all(m.tag in ("NNG", "NNP", "XSN", "XPN") for m in noun)
                if is_noun and last.tag.startswith("J") and noun[-1].form != "들":
                    counts[text[match.start() : last.start]] += 1
        write_text(path, json.dumps(dict(counts.most_common()), ensure_ascii=False))
    return json.loads(path.read_bytes())


class Words:
    """Draws words. Common ones come more often, but far less so than in a text."""

    def __init__(self, counts: dict[str, int], least: int = 3, power: float = 0.5) -> None:
        self.words = [word for word, n in counts.items() if n >= least and not is_held_out(word)]
        self.weights = list(accumulate(min(counts[word], 400) ** power for word in self.words))

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self.words, cum_weights=self.weights)[0]


class Nouns:
    def __init__(self, counts: dict[str, int]) -> None:
        self.counts = counts = {noun: n for noun, n in counts.items() if len(noun) > 1}
        self.plain = Words(counts)
        self.like_a_particle = Words(
            {w: n for w, n in counts.items() if w.endswith(LIKE_A_PARTICLE)}
        )
        self.like_a_verb = Words({w: n for w, n in counts.items() if w.endswith(LIKE_A_VERB)})
        self.long = Words({w: n for w, n in counts.items() if len(w) > 3}, least=1)

    def in_place_of(self, noun: str, rng: random.Random) -> str:
        """A hard noun that ends in the same kind of sound, so that the same particles fit it."""
        [kind] = rng.choices(
            [self.like_a_particle, self.like_a_verb, self.long, self.plain], SHARES
        )
        for words in [kind] * 20 + [self.long] * 200:
            if _last_sound(other := words.draw(rng)) == _last_sound(noun):
                return other
        return noun


def _last_sound(noun: str) -> str:
    return {0: "vowel", 8: "ㄹ"}.get(final_consonant(noun[-1]), "consonant")
