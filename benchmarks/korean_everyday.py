"""The shipped Korean models on sentences that a teacher types: verbs, nouns and sentence ends.

Every other item of each list in `everyday/` is dev data, and the rest are for testing.
"""

import argparse
import re
import sys
from collections.abc import Iterator

from harness import HERE, markdown

import korean_parser
from korean_parser import Parser, read_treebank
from korean_parser.text.tokens import final_consonant

sys.path.append(str(HERE.parent / "recipes" / "korean"))
from lexicon import is_held_out  # noqa: E402
from sources import kiwi  # noqa: E402

ENDINGS = ("습니다", "어요", "었 습니다", "었 어요", "었 다")
BARE = ("{} 좋아요.", "{} 있어요?", "{} 정말 마음에 들어요.")
Case = tuple[str, str]  # a sentence, and a lemma that it must give


def lines(name: str) -> list[str]:
    text = (HERE / "everyday" / f"{name}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


def verb_cases(half: slice) -> Iterator[Case]:
    for phrase in ", ".join(lines("verbs")).split(", ")[half]:
        argument, verb = phrase.split()
        stem = [
            (m.form, m.tag) for m in kiwi().tokenize(phrase[:-1] + "고")[:-1] if m.word_position
        ]
        for *past, last in map(str.split, ENDINGS):
            ending = [(form, "EP") for form in past] + [(last, "EF")]
            yield f"{argument} {kiwi().join(stem + ending)}.", verb


def noun_cases(half: slice) -> Iterator[Case]:
    for kind, *nouns in map(str.split, lines("nouns")):
        for noun in nouns[half]:
            yield from ((frame.format(noun), noun) for frame in BARE)
            if kind == "long:":
                particle = "을" if final_consonant(noun[-1]) else "를"
                yield f"언니가 {noun}{particle} 좋아한다.", noun


def lemma_scores(parser: Parser, name: str, cases: list[Case], show: bool) -> dict[str, float]:
    right, held_out = [], []
    for (text, lemma), parses in zip(cases, parser.parse_many(t for t, _ in cases), strict=True):
        lemmas = [word.lemma for sentence in parses for word in sentence]
        right.append(lemma in lemmas)
        held_out += right[-1:] * is_held_out(lemma)
        if show and not right[-1]:
            print(text, *lemmas)
    return {name: share(right), f"{name} that no lesson had": share(held_out)}


def splitting_scores(parser: Parser, dev: bool, show: bool) -> dict[str, float]:
    def splits_into(parts: list[str]) -> bool:
        found = [sentence.text for sentence in parser.split("".join(parts))]
        is_right = found == [part.strip() for part in parts]
        if show and not is_right:
            print(*found, sep=" ‖ ")
        return is_right

    texts = [line.replace("\\n", "\n").split("|") for line in lines("texts")[not dev :: 2]]
    kaist = read_treebank("ud-korean-kaist:dev" if dev else "ud-korean-kaist:test")
    news = read_treebank("klue-dp:first-1000") if dev else read_treebank("klue-dp:test")[:1000]
    # Kaist's text has a space before each mark, and KLUE's a backslash before a quotation mark.
    edited = {
        "Kaist": [re.sub(r" ([.,?!])", r"\1", sentence.text) for sentence in kaist],
        "KLUE's news": [sentence.text.replace("\\", "") for sentence in news],
    }
    scores = {"Texts that are split exactly right": share([*map(splits_into, texts)])}
    for name, sentences in edited.items():
        scores[f"Sentences of {name} that are cut"] = share(
            [not splits_into([s]) for s in sentences]
        )
    return scores


def share(outcomes: list[bool]) -> float:
    return 100 * sum(outcomes) / len(outcomes)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("models", nargs="*", default=["ud", "sejong"])
    options.add_argument("--dev", action="store_true", help="score dev data, and show the errors")
    args = options.parse_args()
    half = slice(not args.dev, None, 2)
    table = {}
    for model in args.models:
        parser = korean_parser.load(model)
        table[model] = {
            **lemma_scores(parser, "Lemmas of verbs", list(verb_cases(half)), args.dev),
            **lemma_scores(parser, "Lemmas of nouns", list(noun_cases(half)), args.dev),
            **splitting_scores(parser, args.dev, args.dev),
        }
    print(markdown({row: {m: table[m][row] for m in table} for row in table[args.models[0]]}))


if __name__ == "__main__":
    main()
