"""The treebanks and raw sentences that the recipes learn from, less every dev and test sentence."""

import lzma
import random
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

from kiwipiepy import Kiwi, Token

from korean_parser import Sentence, read_treebank
from korean_parser.text.splitting import enclosure_test
from parsing_core.files.writing import write_text

SEED = 0
# Each source's file in the data folder, and the most lines to take from it.
FILES = {
    "wikipedia": ("korean-wikipedia/paragraphs.txt.xz", 240_000),
    "nsmc": ("korean-informal/nsmc.txt.xz", 130_000),
    "petitions": ("korean-informal/petitions.txt.xz", 2_500),
    **{
        name: (f"korean-informal/{name}.txt.xz", 60_000)
        for name in ("klue", "kqc", "3i4k", "kornlu", "chatbot", "law")
    },
}
UNEDITED = ("nsmc", "petitions")  # these lack many spaces and stops
CONTENT_TAGS = ("NNG", "NNP", "NP", "NR", "VV", "VA", "VCN", "MAG", "MAJ", "MM", "XR")


class HeldOut:
    """Recognises dev and test sentences, and edited copies that share five words in a row."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.runs = {run for text in texts for run in self._runs(text)}

    def __contains__(self, text: str) -> bool:
        return not self.runs.isdisjoint(self._runs(text))

    @staticmethod
    def _runs(text: str) -> list[str]:
        words = re.findall(r"\w+", text)
        return ["".join(words[i : i + 5]) for i in range(max(1, len(words) - 4))]


@cache
def treebanks() -> tuple[dict[str, list[Sentence]], dict[str, list[Sentence]], HeldOut]:
    """Training and dev sentences, and a filter for what must never be trained on.

    KLUE's dev file is our test set, so 100 of its training sentences serve as dev. GSD's train
    file repeats 113 of its test sentences, so the treebanks are filtered like any other text.
    """
    klue = read_treebank("klue-dp:first-1000")
    dev = {"ud": read_treebank("ud-korean-gsd:dev"), "sejong": klue[900:]}
    others = ("ud-korean-gsd:test", "ud-korean-kaist:dev", "ud-korean-kaist:test", "klue-dp:test")
    held_out = HeldOut(s.text for s in chain(*dev.values(), *map(read_treebank, others)))
    whole = {
        "ud": read_treebank("ud-korean-gsd"),
        "sejong": klue[:900],
        "kaist": read_treebank("ud-korean-kaist"),
    }
    train = {task: [s for s in whole[task] if s.text not in held_out] for task in whole}
    return train, dev, held_out


@cache
def kiwi() -> Kiwi:
    return Kiwi(num_workers=1, load_multi_dict=False)  # no morpheme may span two words


def raw_sentences(data: Path, work: Path) -> dict[str, list[str]]:
    """Each source's sentences, shuffled. They are kept in `work`, as Kiwi takes two minutes."""
    train, _, held_out = treebanks()
    split_by_others = (data / "korean-sentences").glob("*.txt")
    lines = [line for path in split_by_others for line in path.read_text("utf-8").splitlines()]
    also_held_out = HeldOut(lines + [s.text for s in train["sejong"]])  # the segmenter's dev data
    kaist = (re.sub(r" ([.,?!)])", r"\1", s.text).replace("( ", "(") for s in train["kaist"])
    found = {}
    for name in ("kaist", *FILES):
        path = work / "sentences" / f"{name}.txt"
        if not path.exists():
            texts = kaist if name == "kaist" else _read(data, name)
            kept = [text for text in texts if text not in held_out and text not in also_held_out]
            random.Random(SEED).shuffle(kept)
            write_text(path, "\n".join(kept))
        found[name] = path.read_text("utf-8").split("\n")
    return found


def _read(data: Path, name: str) -> Iterator[str]:
    file, most = FILES[name]
    with lzma.open(data / file, "rt", encoding="utf-8") as stream:
        lines = [" ".join(line.split()) for line in stream]
    random.Random(SEED).shuffle(lines)
    for line in lines[:most]:
        for text in _between(
            line, (m.end() for m in re.finditer(r"[가-힣)][.?!] (?=[\w\"“‘'《])(?![ㄱ-ㅣ])", line))
        ):
            if "**" not in text:  # a name that was blanked out
                yield from _tidied(text) if name in UNEDITED else [text]


def _between(text: str, ends: Iterable[int]) -> list[str]:
    is_enclosed = enclosure_test(text)
    cuts = [0, *(end for end in ends if not is_enclosed(end)), len(text)]
    return [text[a:b].strip() for a, b in pairwise(cuts) if re.search("[가-힣]", text[a:b])]


def _tidied(text: str) -> list[str]:
    """The sentences in unedited text, with the spaces that Kiwi's tags leave no doubt about."""
    pieces, ends, done = [], [], 0
    words = [
        m
        for m in kiwi().tokenize(text)
        if m.len and re.search("[가-힣0-9A-Za-z]", text[m.start : m.end])
    ]
    for left, right in pairwise(words):
        between = text[left.end : right.start]
        starts_word = right.tag.startswith(CONTENT_TAGS) and left.end <= right.start
        is_quoted = right.form in ("하", "싶", "생각", "보", "이렇", "그렇", "이런", "그런")
        has_stop = bool(re.search(r"[.?!…]", between)) and not re.search("[(\"'“‘]", between)
        after_noun = has_stop and left.tag.startswith(("NN", "XSN", "ETN"))
        is_final = left.tag == "EF" and "," not in between and (has_stop or not is_quoted)
        if (starts_word or right.tag in ("IC", "SN")) and (is_final or after_noun):
            pieces.append(text[done : right.start])
            ends.append(sum(map(len, pieces)))
            done = right.start
        elif starts_word and not between and _needs_space(left, right):
            pieces.append(text[done : right.start] + " ")
            done = right.start
    sentences = _between("".join(pieces) + text[done:], ends)
    # A longer run of syllables still lacks a space.
    return [sentence for sentence in sentences if not re.search("[가-힣]{9}", sentence)]


def _needs_space(left: Token, right: Token) -> bool:
    """Whether a space must come before a content word. Nouns may be joined, and so may 안 좋다."""
    if left.tag.startswith(("MAG", "MAJ", "MM")):
        return left.form not in ("안", "못", "잘") and left.len + right.len > 2
    if left.tag.startswith(("NN", "NP", "XSN")):
        is_light_verb = right.form in "없 있 같 받 하 되 나 들 치 내 주 보".split()
        return right.tag.startswith(("V", "M")) and left.len > 1 and not is_light_verb
    return left.tag.startswith(("J", "E"))
