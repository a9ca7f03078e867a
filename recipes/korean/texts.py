"""The unlabelled sentences that the teacher labels for the shipped models."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sources import HeldOut, kiwi

from korean_parser import Sentence
from korean_parser.text.tokens import token_spans

# The sentences that each source gives to a shard, and the GSD sentences remixed for it.
SHARE = {
    "nsmc": 850, "klue": 500, "petitions": 450, "wikipedia": 1100, "kaist": 200,
    "kornlu": 150, "kqc": 80, "3i4k": 150, "chatbot": 120,
}  # fmt: skip
REMIXED = 900
SPOKEN_ENDINGS = (
    "습니다 습니다 어요 어요 어요 네요 네요 음 어 죠 더라구요 고요 는데요 나요 지 거든요".split()
)
STOPS = (".", ".", ".", ".", "", "", "", "!", "..", "~", "?")


class Texts:
    def __init__(self, raw: dict[str, list[str]], gsd: list[Sentence], held_out: HeldOut) -> None:
        self.raw, self.gsd, self.held_out = raw, gsd, held_out
        self.forms_by_tag = defaultdict(list)
        for word in (word for sentence in self.gsd for word in sentence):
            self.forms_by_tag[word.xpos].append(word.form)

    def shard(self, index: int) -> list[str]:
        """The same index always gives the same sentences."""
        rng = random.Random(index)
        texts = []
        for name, count in SHARE.items():
            for text in self.raw[name][index * count : (index + 1) * count]:
                is_written = name in ("wikipedia", "kaist", "kornlu")
                texts.append(
                    self._as_spoken(text, rng) if is_written and rng.random() < 0.2 else text
                )
        texts += [self._remixed(sentence, rng) for sentence in rng.sample(self.gsd, REMIXED)]
        return list(self._usable(texts))

    def _usable(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            korean = len(re.findall("[가-힣]", text)) > len(text) / 3
            if korean and 2 <= len(token_spans(text)) <= 45 and text not in self.held_out:
                yield " ".join(text.split())

    def _as_spoken(self, text: str, rng: random.Random) -> str:
        """Swap the written ending -다 for one from speech, which an encyclopaedia never shows."""
        found = re.search(r"[가-힣]+다\.$", text)
        *stem, ending, _ = kiwi().tokenize(found[0]) if found else (None, None)
        if not (found and stem and ending.tag == "EF"):
            return text
        word = kiwi().join([*stem, (rng.choice(SPOKEN_ENDINGS), "EF")])
        return text[: found.start()] + word + rng.choice(STOPS)

    def _remixed(self, sentence: Sentence, rng: random.Random) -> str:
        """A GSD sentence in which some words give way to others with the same tags."""
        pieces = []
        for word in sentence:
            swap = word.upos != "PUNCT" and rng.random() < 0.35
            pieces.append(rng.choice(self.forms_by_tag[word.xpos]) if swap else word.form)
            pieces.append(" " * ("SpaceAfter=No" not in word.misc))
        return "".join(pieces).strip()
