"""The shipped Khasi model: against our labels, Warjri et al.'s tags, and corrections."""

import argparse
import re
from pathlib import Path

from harness import markdown

import khasi_chunker
from khasi_chunker import Chunker, Sentence, evaluate, read_corpus

NOUNS = ("CMN", "ABN", "MTN", "PPN")
MAIN_VERBS = ("TRV", "ITV", "DTV", "CAV", "CO")
WARJRI_LINES = 41


def warjri(chunker: Chunker, path: Path) -> dict[str, float]:
    """Their sample has POS tags only, and splits the fused forms that running text keeps whole."""
    placed: dict[str, list[bool]] = {"NP": [], "VP": []}
    for line in path.read_text("utf-8").splitlines()[:WARJRI_LINES]:
        forms, tags = [], []
        for form, tag in re.findall(r"(\S+?)/([A-Z0-9]+(?:od|eg|aV)?|\.)", line):
            relative = form == "ba" and forms and forms[-1].lower() in ("u", "ka", "i", "ki")
            if forms and (form in ("n", "m") or relative):
                forms[-1] += form
            else:
                forms.append(form)
                tags.append(tag)
        for tag, chunk in zip(tags, chunker.chunk_tokens(forms).tags if forms else [], strict=True):
            if kind := "NP" if tag in NOUNS else "VP" if tag in MAIN_VERBS else None:
                placed[kind].append(chunk.endswith(kind))
    names = {"NP": "nouns inside an NP", "VP": "main verbs inside a VP"}
    return {f"Warjri's {len(v)} {names[k]}, %": 100 * sum(v) / len(v) for k, v in placed.items()}


def corrections(chunker: Chunker, other_text: list[Sentence]) -> dict[str, float]:
    """Stand in for a speaker: correct 30 dev sentences, first those that the model gets wrong."""
    dev = read_corpus("khasi", "dev")
    guesses = chunker.chunk_sentences(sentence.without_annotation() for sentence in dev)
    pairs = zip(dev, guesses, strict=True)
    fixes = [gold for gold, _ in sorted(pairs, key=lambda pair: pair[0] == pair[1])][:30]
    tuned = khasi_chunker.train(fixes, start_from=chunker, progress=False)
    return {
        f"F1 on {len(fixes)} corrected sentences, before": evaluate(fixes, chunker).f1,
        "F1 on them, after `--from khasi`": evaluate(fixes, tuned).f1,
        "Test F1 after that": evaluate(other_text, tuned).f1,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warjri", type=Path, help="`Khasi Corpus.txt` of sunitawarjri/Khasi-Corpus")
    args = parser.parse_args()
    chunker, test = khasi_chunker.load(), read_corpus("khasi", "test")
    scores = evaluate(test, chunker)
    figures = {
        "Test F1: agreement with model-labelled chunks": scores.f1,
        "Test POS: agreement with model-labelled tags, %": scores.pos_accuracy,
        **corrections(chunker, test),
        **warjri(chunker, args.warjri),
    }
    print(markdown({name: {"`khasi`": value} for name, value in figures.items()}))


if __name__ == "__main__":
    main()
