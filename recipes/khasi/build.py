"""Rebuild the shipped Khasi model from the training part of our model-labelled corpus.

python recipes/khasi/build.py --out khasi_chunker/models/khasi
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace

import khasi_chunker
from khasi_chunker import BEST, Sentence, Word, read_corpus
from khasi_chunker.features import fold

OPEN_CLASSES = ("N_NN", "N_NNP", "V_VM", "JJ", "RB")
VARIED_COPIES = 10
SETTINGS = replace(
    BEST, use_capitals=False, schedule=replace(BEST.schedule, epochs=10, batch_words=500)
)


def varied(sentences: list[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Copies with other content words, so that the model learns a word's class from its place.

    Ten thousand words leave most of the language unseen, and Khasi words do not inflect, so one
    form often serves as noun and as verb.
    """
    words = sorted({(w.pos, fold(w.form)) for s in sentences for w in s if w.pos in OPEN_CLASSES})
    same_class = {tag: [form for pos, form in words if pos == tag] for tag in OPEN_CLASSES}
    content = same_class["N_NN"] + same_class["V_VM"]

    def vary(form: str, pos: str) -> str:
        draw = rng.random() if pos in OPEN_CLASSES else 1
        if draw < 0.2 and pos in ("N_NN", "V_VM", "RB"):
            return rng.choice(content)
        return rng.choice(same_class[pos]) if draw < 0.4 else form

    adverbs = [word for s in sentences for word in s if word.pos == "RB"]
    verbs = [word for s in sentences for word in s if word[1:3] == ("V_VM", "B-VP")]
    for sentence in sentences * VARIED_COPIES:
        forms, pos, tags, _, _ = map(
            list, zip(*lengthened(sentence, sentences, adverbs, verbs, rng), strict=True)
        )
        yield Sentence(list(map(vary, forms, pos)), pos, tags)


def lengthened(
    sentence: Sentence,
    others: list[Sentence],
    adverbs: list[Word],
    verbs: list[Word],
    rng: random.Random,
) -> list[Word]:
    """Add what prose has more of than Tatoeba: runs of adverbs and verbs, and further clauses."""
    words = [rng.choice(adverbs)] if rng.random() < 0.1 else []
    for word in sentence:
        if word.pos == "RB" and rng.random() < 0.15:
            words.append(rng.choice(adverbs))
        words.append(word)
        if word.pos == "V_VM" and rng.random() < 0.08:
            words.append(rng.choice(verbs))
    if words[-1].form == "." and rng.random() < 0.25:
        words[-1:] = [words[-1]._replace(form=","), *rng.choice(others)]
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True)
    sentences = read_corpus("khasi")
    corpus = sentences * 2 + list(varied(sentences, random.Random(0)))
    khasi_chunker.train(corpus, "khasi", out=parser.parse_args().out, preset=SETTINGS)


if __name__ == "__main__":
    main()
