"""Make texts as people type them out of tidy sentences, remembering where each word ended."""

import random
import re
from collections.abc import Sequence

from lexicon import Nouns

from korean_parser.text.segmenter import INSIDE_WORD, SENTENCE_END, WORD_END

STOPS = ". . . .. ... ... .... … …… ! !! !!! ~ ~~ ~! .!".split()
EMOTICONS = """ㅋ ㅋㅋ ㅋㅋㅋ ㅋㅋㅋㅋㅋ ㅎㅎ ㅎㅎㅎ ㅠㅠ ㅠ ㅜㅜ ㅠ.ㅠ ㄷㄷ
    ^^ ^^* ^_^ ;; ♥ ♡ 😀 😀😀 :) >_< ㅡㅡ""".split()
PAUSES = ".. ... ... … ……".split()
LIST_MARKS = "1. 2. 12. 1) (1) a. b. A. B. 가. 나. 다. 다. 다) Ⅰ. ① - * • ※ 1.1 ▶".split()
QUOTING = ("하고", "하고", "하며", "라고", "라며", "하는", "라는", "하면서", "고", "이라고")
PLAYFUL = {
    "요": "용 여 염 욤 유 영".split(),
    "다": ["당", "닷"],
    "죠": ["쥬", "죵"],
    "지": ["제", "징"],
}
# Notes and blogs end sentences in -음: 갔다 becomes 갔음, and 맛집이다 맛집임.
CLIPPED = {
    "(?<=[었았했였갔왔났됐겠있없좋같많])(?:다|어요|습니다|네요)$": "음",
    "(?:이다|입니다|이에요)$": "임",
    "(?:한다|하다|합니다|해요)$": "함",
    "(?:된다|됩니다)$": "됨",
}
FOOTNOTES = ["[1]", "[2]", "[12]", "[3][4]", "1)", "12)", "[출처 필요]"]
CAPTIONS = ["{}", "{}", "{}", "사진={}", "사진={} 제공", "자료={}", "출처: {}", "{} 참조"]
# A writer who uses stops leaves one out only where the end is plain without it.
PLAIN_END = re.compile("[다요죠까음임함됨]$")
NOUN_AND_PARTICLE = re.compile("(.{2,}?)(|[이가을를은는의에도로]|에서|으로)")


class Typist:
    """The habits of one writer, drawn at random."""

    def __init__(self, rng: random.Random, is_casual: bool, nouns: Nouns) -> None:
        self.rng, self.is_casual, self.nouns = rng, is_casual, nouns
        self.clips = self.chance(0.05)
        is_careless = is_casual or self.clips
        self.drops_stops = rng.choice([0, 0, 0.3, 0.6, 1, 1] if is_careless else [0] * 8 + [0.3, 1])
        self.drops_spaces = rng.choice([0, 0, 0, 0, 0.1, 0.15, 0.2, 0.3, 0.3, 0.4, 0.6, 0.8, 1])
        self.decorates = rng.choice([0, 0.1, 0.5] if is_casual else [0, 0, 0, 0.1])
        self.layout = rng.choices(["flowing", "lines", "wrapped"], [78, 15, 7])[0]
        self.swaps_nouns = rng.choice([0, 0, 0.3])
        self.makes_lists = self.chance(0.4 if self.layout == "lines" else 0.03)
        self.quotes = rng.choices([0.03, 0.9], [93, 7])[0]  # a dialogue is nearly all quotations

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def write(self, sentences: Sequence[str]) -> tuple[str, list[int]]:
        """A text, and the class of each of its characters but spaces."""
        text, classes, column = [], [], 0
        width = self.rng.randrange(12, 60) if self.layout == "wrapped" else None
        for sentence in sentences:
            sentence = self._in_latin_letters() if self.chance(0.005) else sentence
            is_title = self.layout == "lines" and self.chance(0.2)
            words = self._reworded(self._title() if is_title else self._ended(sentence)).split()
            if self.swaps_nouns:
                words = [self._other_noun(w) if self.chance(self.swaps_nouns) else w for w in words]
            for number, word in enumerate(words, 1):
                is_last = number == len(words)
                classes += [INSIDE_WORD] * (len(word) - 1) + [SENTENCE_END if is_last else WORD_END]
                column += len(word) + 1
                if (is_last and self.layout == "lines") or (width and column > width):
                    gap, column = "\n", 0
                else:
                    gap = self._gap(word, is_last)
                text.append(word + gap)
        return "".join(text).rstrip(), classes

    def _gap(self, word: str, is_last: bool) -> str:
        if word[-1].isalnum():
            lost = self.drops_spaces * (0.3 if is_last or word[-1].isascii() else 1)
        else:
            lost = max(self.drops_spaces / 2, 0.2 if self.is_casual or self.quotes > 0.5 else 0.03)
        return "" if self.chance(lost) else " "

    def _title(self) -> str:
        length = self.rng.choice([1, 1, 2, 2, 3])
        return " ".join(self.nouns.plain.draw(self.rng) for _ in range(length))

    def _in_latin_letters(self) -> str:
        """The segmenter reads every small letter as a, and every capital as A."""
        words = ["a" * self.rng.randint(2, 7) for _ in range(self.rng.randint(2, 8))]
        return " ".join(words).capitalize() + self.rng.choice("....?!")

    def _other_noun(self, word: str) -> str:
        """A noun that seems to end a word or a sentence, a compound, or a noun with an aside."""
        parts = NOUN_AND_PARTICLE.fullmatch(word)
        if not parts or self.nouns.counts.get(parts[1], 0) < 10:
            return word
        other = self.nouns.in_place_of(parts[1], self.rng)
        if len(other) == len(parts[1]) == 2 and self.chance(0.4):
            return other + word
        if self.chance(0.05):
            return f"{parts[1]}({self._title()}){parts[2]}"
        is_dropped = parts[2] in ("이", "가", "을", "를") and self.chance(0.4)
        return other if is_dropped else other + parts[2]

    def _ended(self, sentence: str) -> str:
        """The sentence with this writer's kind of ending."""
        rng = self.rng
        body = sentence.rstrip(".?!")
        stop = sentence[len(body) :]
        if not "가" <= body[-1:] <= "힣":
            return sentence
        for ending, clipped in CLIPPED.items() if self.clips else ():
            body = re.sub(ending, clipped, body)
        if self.is_casual and body[-1] in PLAYFUL and self.chance(0.03):
            body = body[:-1] + rng.choice(PLAYFUL[body[-1]])
        is_noun = body.rpartition(" ")[2] in self.nouns.counts
        may_drop = PLAIN_END.search(body) if self.drops_stops < 1 or is_noun else True
        if may_drop and self.chance(self.drops_stops):
            stop = ""
        elif self.chance(self.decorates) or not stop:
            stop = rng.choice(STOPS if self.is_casual else ".")
        if self.chance(self.decorates):
            stop += rng.choice(["", " "]) + rng.choice(EMOTICONS)
        elif self.chance(0.04):
            note = rng.choice(["({})", "({})", " ({})", "[{}]"])
            aside = note.format(rng.choice(CAPTIONS).format(self._title()))
            stop = rng.choice([aside + stop, stop + aside])
        elif stop and not self.is_casual and self.chance(0.06):
            stop += rng.choice(FOOTNOTES)
        elif self.chance(self.quotes):
            opening, closing = rng.choice(['""', '""', "“”", "''"])
            rest = f" {rng.choice(QUOTING)} 말했다." if self.chance(0.2) else ""
            return f"{opening}{body}{stop}{closing}{rest}"
        return body + stop

    def _reworded(self, sentence: str) -> str:
        """Add what looks like an end and is none: -다 for -다가, a pause, a list's mark."""
        if self.chance(0.7):
            sentence = re.sub("(?<=[^게에거 ])다가 ", "다 ", sentence)
        if self.chance(0.03 + self.decorates / 5):
            insert = self.rng.choice(PAUSES if self.is_casual else PAUSES + FOOTNOTES)
            places = [
                m.end() - 1 for m in re.finditer("[은는이가을를에도고며서만면과의] ", sentence)
            ]
            for place in self.rng.sample(places, min(1, len(places))):
                sentence = sentence[:place] + insert + sentence[place:]
        if self.chance(0.02):
            opening, closing = self.rng.choice(["<>", "[]", "''", "《》"])
            particle = self.rng.choice(["은", "는", "에서", "의", ""])
            kind = self.rng.choice(["", self._title() + " "])  # as 영화 before a film's name
            sentence = f"{kind}{opening}{self._title()}{closing}{particle} {sentence}"
        return f"{self.rng.choice(LIST_MARKS)} {sentence}" if self.makes_lists else sentence
