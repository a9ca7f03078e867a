"""The unlabelled sentences that the teacher labels for the shipped models."""

import lzma
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from kiwipiepy import Kiwi

from korean_parser import Sentence
from korean_parser.sentence import split_sentences
from korean_parser.text.tokens import token_spans

MOST_PARAGRAPHS = 1_000_000
# Sentences in each shard. Raw text brings the words, and the other two bring other genres.
RAW, KAIST, REMIXED = 3000, 600, 1400
SPOKEN_ENDINGS = (
    "습니다 습니다 어요 어요 어요 네요 네요 음 어 죠 더라구요 고요 는데요 나요 지 거든요".split()
)
STOPS = (".", ".", ".", ".", "", "", "", "!", "..", "~", "?")


class HeldOut:
    """Recognises dev and test sentences, and edited copies that share five words in a row."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.runs = {run for sentence in sentences for run in self._runs(sentence.text)}

    def __contains__(self, text: str) -> bool:
        return not self.runs.isdisjoint(self._runs(text))

    @staticmethod
    def _runs(text: str) -> list[str]:
        words = re.findall(r"\w+", text)
        return ["".join(words[i : i + 5]) for i in range(max(1, len(words) - 4))]


class Texts:
    def __init__(
        self, raw: Path, gsd: list[Sentence], kaist: list[Sentence], held_out: HeldOut
    ) -> None:
        with (lzma.open if raw.suffix == ".xz" else open)(raw, "rt", encoding="utf-8") as file:
            self.paragraphs = list(islice(file, MOST_PARAGRAPHS))
        self.kaist = [re.sub(r" ([.,?!)])", r"\1", s.text).replace("( ", "(") for s in kaist]
        for texts in (self.paragraphs, self.kaist):
            random.Random(0).shuffle(texts)
        self.gsd, self.held_out = gsd, held_out
        self.forms_by_tag = defaultdict(list)
        for word in (word for sentence in self.gsd for word in sentence):
            self.forms_by_tag[word.xpos].append(word.form)
        self.kiwi = Kiwi(num_workers=0)

    def shard(self, index: int) -> list[str]:
        """The same index always gives the same sentences."""
        rng = random.Random(index)
        raw = islice(self._usable(self._raw_sentences(index)), RAW)
        kaist = self._usable(self.kaist[index * KAIST : (index + 1) * KAIST])
        texts = [
            self._as_spoken(text, rng) if rng.random() < 0.3 else text for text in (*raw, *kaist)
        ]
        texts += [self._remixed(sentence, rng) for sentence in rng.sample(self.gsd, REMIXED)]
        return list(self._usable(texts))

    def _raw_sentences(self, index: int) -> Iterator[str]:
        for paragraph in self.paragraphs[index * RAW // 2 : (index + 1) * RAW // 2]:
            yield from (sentence.text for sentence in split_sentences([paragraph]))

    def _usable(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            korean = len(re.findall("[가-힣]", text)) > len(text) / 3
            if korean and 2 <= len(token_spans(text)) <= 45 and text not in self.held_out:
                yield " ".join(text.split())

    def _as_spoken(self, text: str, rng: random.Random) -> str:
        """Swap the written ending -다 for one from speech, which an encyclopaedia never shows."""
        found = re.search(r"[가-힣]+다\.$", text)
        *stem, ending, _ = self.kiwi.tokenize(found[0]) if found else (None, None)
        if not (found and stem and ending.tag == "EF"):
            return text
        word = self.kiwi.join([*stem, (rng.choice(SPOKEN_ENDINGS), "EF")])
        return text[: found.start()] + word + rng.choice(STOPS)

    def _remixed(self, sentence: Sentence, rng: random.Random) -> str:
        """A GSD sentence in which some words give way to others with the same tags."""
        pieces = []
        for word in sentence:
            swap = word.upos != "PUNCT" and rng.random() < 0.35
            pieces.append(rng.choice(self.forms_by_tag[word.xpos]) if swap else word.form)
            pieces.append(" " * ("SpaceAfter=No" not in word.misc))
        return "".join(pieces).strip()
