"""Real sentences with other endings, for the kinds that the segmenter would too seldom see."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from kiwipiepy import Token
from sources import SEED, kiwi

from parsing_core.files.writing import write_text

SOURCES = {"klue": 30_000, "chatbot": 20_000, "3i4k": 20_000, "kornlu": 20_000, "nsmc": 30_000}
SOURCES |= {"petitions": 15_000, "wikipedia": 25_000, "kaist": 10_000}
OF_ANY = "었+다 겠+다 네 구나 어요 습니다 었+어요 었+습니다 네요".split()
OF_VERBS, OF_ADJECTIVES = ["는다", "는다", "어야지", "자"], ["다"] * 8
VERBS, ADJECTIVES = ("VV", "XSV"), ("VA", "XSA")


def restyled(raw: dict[str, list[str]], work: Path) -> dict[str, list[str]]:
    """Sentences that are `joined` by what looks like an end, `plain` ones, and `nouns` alone."""
    kinds = {"joined": _joined, "plain": _plain, "nouns": _up_to_a_noun}
    paths = {kind: work / "sentences" / f"{kind}.txt" for kind in kinds}
    if not all(path.exists() for path in paths.values()):
        rng, made = random.Random(SEED), {kind: [] for kind in kinds}
        for text in (text for name, count in SOURCES.items() for text in raw[name][:count]):
            words = list(_words(text))
            for kind, restyle in kinds.items():
                made[kind] += restyle(words, rng) if len(words) == len(text.split()) else []
        for kind, path in paths.items():
            write_text(path, "\n".join(made[kind]))
    return {kind: path.read_text("utf-8").split("\n") for kind, path in paths.items()}


Words = list[tuple[str, list[Token]]]


def _words(text: str) -> Iterator[tuple[str, list[Token]]]:
    morphemes = kiwi().tokenize(text)
    for word in re.finditer(r"\S+", text):
        if own := [m for m in morphemes if word.start() <= m.start < word.end()]:
            yield word[0], own


def _stem(morphemes: list[Token]) -> list[Token]:
    """What stands before a verb's or an adjective's endings. Other words have none."""
    first = next((i for i, m in enumerate(morphemes) if m.tag.startswith("E")), 0)
    is_plain = first and morphemes[first - 1].tag.startswith(VERBS + ADJECTIVES)
    return morphemes[:first] if is_plain else []


def _with(words: Words, place: int, word: str) -> str:
    return " ".join(word if i == place else form for i, (form, _) in enumerate(words))


def _joined(words: Words, rng: random.Random) -> Iterator[str]:
    """-다 and -어 also join clauses: 하다 잠들었다, 추워 못 잤다."""
    for place, (_, own) in enumerate(words[:-2]):
        if (stem := _stem(own)) and own[-1].form in ("고", "며", "면서", "다가", "어서", "는데"):
            is_verb = stem[-1].tag.startswith(VERBS) and stem[-1].form not in ("있", "없")
            ending = rng.choice(["다", "다", "어"]) if is_verb else "어"
            if not words[place + 1][1][0].tag.startswith("VX"):
                yield _with(words, place, kiwi().join([*stem, (ending, "EC")]))


def _plain(words: Words, rng: random.Random) -> Iterator[str]:
    if 1 < len(words) < 9 and (stem := _stem(words[-1][1])):
        endings = OF_ANY + (OF_VERBS if stem[-1].tag.startswith(VERBS) else OF_ADJECTIVES)
        *middle, last = rng.choice(endings).split("+")
        word = kiwi().join([*stem, *((form, "EP") for form in middle), (last, "EF")])
        yield _with(words, len(words) - 1, word + ".")


def _up_to_a_noun(words: Words, rng: random.Random) -> Iterator[str]:
    """A review often opens with a described noun and a pause: 정말 좋은 숙소..."""
    for place, (_, own) in enumerate(words[1:5], 1):
        if words[place - 1][1][-1].tag == "ETM" and own[0].tag == "NNG" and own[0].len > 1:
            pause = rng.choice(["..", "...", "...", "....", "…", "!", "."])
            yield _with(words[: place + 1], place, own[0].form + pause)
