"""The shipped Korean models on text as people type it: sentence ends, lost spaces and lemmas.

python benchmarks/korean_typed.py SENTENCES [--dev]
"""

import argparse
import random
import re
from itertools import accumulate, pairwise
from pathlib import Path

import korean_parser
from korean_parser import Parser, Sentence, read_treebank, score
from korean_parser.text.lemmas import treebank_lemma
from korean_parser.text.splitting import Splitter


def stretches(sentences: list[str]) -> set[tuple[int, int]]:
    """Where each sentence starts and ends, with white space left out."""
    return set(pairwise([0, *accumulate(len("".join(text.split())) for text in sentences)]))


def splitting(parser: Parser, folder: Path) -> dict[str, float]:
    right = expected = found = 0
    for path in sorted(folder.glob("*.txt")):
        for document in re.split(r"\n\s*\n", path.read_text("utf-8")):
            lines = [line for line in document.split("\n") if line.strip()]
            ours = [sentence.text for sentence in parser.split("".join(lines))]
            right += len(stretches(lines) & stretches(ours))
            expected, found = expected + len(lines), found + len(ours)
    return {
        "Sentences exactly right": 100 * right / expected,
        "Their F1": 200 * right / (expected + found),
    }


def from_lines(parser: Parser, gold: list[Sentence], lost: float) -> float:
    """LAS as by `--input lines`, once this share of the spaces between syllables is lost."""
    rng = random.Random(0)
    lines = [
        re.sub("(?<=[가-힣]) (?=[가-힣])", lambda _: "" if rng.random() < lost else " ", s.text)
        for s in gold
    ]
    sentences = map(Sentence.from_spans, lines, Splitter(parser.scheme.tokenizer).lines(lines))
    return score(gold, list(parser.parse_sentences(sentences))).las


def from_tokens(parser: Parser, gold: list[Sentence]) -> dict[str, float]:
    parsed = list(parser.parse_sentences(sentence.without_annotation() for sentence in gold))
    lemmas = [
        word.lemma == lemma
        for ours, theirs in zip(parsed, gold, strict=True)
        for word, given in zip(ours, theirs, strict=True)
        if re.fullmatch("[가-힣]+", word.form)
        and (lemma := treebank_lemma(given.lemma, given.xpos))
    ]
    return {
        "LAS, gold tokens": score(gold, parsed).las,
        "Lemmas of all-Hangul words": 100 * sum(lemmas) / len(lemmas),
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("sentences", type=Path, help="a folder of files with a sentence a line")
    options.add_argument("--dev", action="store_true", help="score on dev data, for tuning")
    for name in ("ud", "sejong"):
        options.add_argument(f"--{name}", default=name, help="a model in the shipped one's place")
    args = options.parse_args()
    gsd = read_treebank("ud-korean-gsd:dev" if args.dev else "ud-korean-gsd:test")
    klue = read_treebank("klue-dp:first-1000")[900:] if args.dev else read_treebank("klue-dp:test")
    ud, sejong = korean_parser.load(args.ud), korean_parser.load(args.sejong)

    rows = splitting(ud, args.sentences)
    for title, parser, gold in (("GSD", ud, gsd), ("KLUE", sejong, klue)):
        rows |= {f"{title}: {name}": value for name, value in from_tokens(parser, gold).items()}
        for name, lost in (("no", 0), ("a quarter of the", 0.25), ("all", 1)):
            rows[f"{title}: LAS from lines, {name} spaces lost"] = from_lines(parser, gold, lost)
    print("| Measure | % |\n|---|---:|")
    for name, value in rows.items():
        print(f"| {name} | {value:.2f} |")


if __name__ == "__main__":
    main()
