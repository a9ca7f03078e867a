"""Rebuild the shipped Khasi model from our model-labelled corpus, a dictionary and a grammar.

python recipes/khasi/build.py --out khasi_chunker/models/khasi

It reads nothing of `khasi-news`, which states no licence.
"""

import argparse
import random
from dataclasses import replace

from grammar import Grammar
from lexicon import OPEN_CLASSES, Lexicon

import khasi_chunker
from khasi_chunker import BEST, Sentence, read_corpus
from khasi_chunker.features import KHASI_FOLDING
from khasi_chunker.formats.standoff import khasi_meanings

PLAIN_COPIES, VARIED_COPIES, MADE_UP = 4, 10, 30_000
SETTINGS = replace(
    BEST,
    folding=KHASI_FOLDING,
    min_count=5,
    rare_dropout=0.25,
    schedule=replace(BEST.schedule, epochs=3, batch_words=1000),
)


def varied(sentence: Sentence, lexicon: Lexicon) -> Sentence:
    """A copy with other content words, so that the model learns a word's class from its place."""

    def vary(form: str, pos: str) -> str:
        if pos == "N_NNP":
            return lexicon.draw("name")
        return lexicon.draw(pos) if pos in OPEN_CLASSES and lexicon.rng.random() < 0.3 else form

    return Sentence(list(map(vary, sentence.forms, sentence.pos)), sentence.pos, sentence.tags)


def retyped(sentence: Sentence, rng: random.Random) -> Sentence:
    """Capitals help to find names, but the model must also manage with all capitals or none."""
    forms = []
    for index, word in enumerate(sentence):
        chance = 1 if index == 0 else 0.15 if word.pos == "N_NN" else 0.01
        forms.append(word.form[0].upper() + word.form[1:] if rng.random() < chance else word.form)
    [case] = rng.choices([str, str.lower, str.upper], [70, 22, 8])
    end = -1 if len(forms) > 1 and forms[-1] == "." and rng.random() < 0.1 else None
    return Sentence([case(form) for form in forms[:end]], sentence.pos[:end], sentence.tags[:end])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True)
    out = parser.parse_args().out
    rng, real = random.Random(0), read_corpus("khasi")
    lexicon = Lexicon(real, rng)
    grammar = Grammar(lexicon)
    sentences = real * PLAIN_COPIES + [varied(s, lexicon) for s in real * VARIED_COPIES]
    sentences += [grammar.sentence() for _ in range(MADE_UP)]
    dev = read_corpus("khasi", "dev") + [retyped(grammar.sentence(), rng) for _ in range(300)]
    meanings = khasi_meanings()  # the model keeps them, for the lists in its workbooks
    train = [replace(retyped(sentence, rng), meanings=meanings) for sentence in sentences]
    chunker = khasi_chunker.train(train, dev, preset=SETTINGS)
    table = chunker.model.get_layer("word_layer").table
    table.assign(table.numpy().astype("float16"))  # so that it is saved in half the room
    chunker.save(out)


if __name__ == "__main__":
    main()
