"""One chunker in one process, on sentences stored as JSON lists of [words, POS tags, chunk tags].

chunking_systems.py train MODEL SENTENCES     train CRFsuite; the file's name says which model
chunking_systems.py SYSTEM FOLDER SENTENCES   print each sentence's chunk tags, and the time
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

Sentences = list[list[list[str]]]
Chunk = Callable[[Sentences], list[list[str]]]


def around(items: list[str]) -> list[tuple[str, ...]]:
    padded = ["<", "<", *items, ">", ">"]
    return list(zip(*(padded[start:] for start in range(5)), strict=False))


def shape(word: str) -> str:
    kinds = ["X" if c.isupper() else "d" if c.isdigit() else "x" if c > "`" else c for c in word]
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def word_features(words: list[str]) -> list[list[str]]:
    """The word half of CRFsuite's CoNLL-2000 template, with affixes and shapes added."""
    shapes = around([shape(word) for word in words])
    return [
        [
            "a" + a, "b" + b, "c" + c, "d" + d, "e" + e, f"f{b}|{c}", f"g{c}|{d}",
            "h" + c[:1], "i" + c[:2], "j" + c[:3], "k" + c[:4],
            "l" + c[-1:], "m" + c[-2:], "n" + c[-3:], "o" + c[-4:],
            "p" + b[-2:], "q" + b[-3:], "r" + d[-2:], "s" + d[-3:],
            "t" + s[1], "u" + s[2], "v" + s[3],
        ]
        for (a, b, c, d, e), s in zip(around([word.lower() for word in words]), shapes, strict=True)
    ]  # fmt: skip


def with_pos(features: list[list[str]], pos: list[str]) -> list[list[str]]:
    """Add the template's other half: 1- to 3-grams of the POS tags within two words."""
    return [
        [
            *own, "A" + a, "B" + b, "C" + c, "D" + d, "E" + e,
            f"F{a}|{b}", f"G{b}|{c}", f"H{c}|{d}", f"I{d}|{e}",
            f"J{a}|{b}|{c}", f"K{b}|{c}|{d}", f"L{c}|{d}|{e}",
        ]
        for own, (a, b, c, d, e) in zip(features, around(pos), strict=True)
    ]  # fmt: skip


def train_crfsuite(model: Path, sentences: Sentences) -> None:
    import pycrfsuite

    settings = {"c1": 0.05, "c2": 0.2, "max_iterations": 100, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for words, pos, chunks in sentences:
        features = word_features(words)
        features = with_pos(features, pos) if model.stem == "words+pos" else features
        trainer.append(features, pos if model.stem == "tagger" else chunks)
    trainer.train(str(model))


def crfsuite(system: str, folder: Path) -> Chunk:
    import pycrfsuite

    tagger, chunker = pycrfsuite.Tagger(), pycrfsuite.Tagger()
    tagger.open(str(folder / "tagger.crfsuite"))
    chunker.open(str(folder / ("words.crfsuite" if system == "words" else "words+pos.crfsuite")))

    def chunk(words: list[str], pos: list[str]) -> list[str]:
        features = word_features(words)  # made once, for both stages of the cascade
        if system != "words":
            features = with_pos(features, tagger.tag(features) if system == "cascade" else pos)
        return chunker.tag(features)

    return lambda sentences: [chunk(words, pos) for words, pos, _ in sentences]


def ours(folder: Path) -> Chunk:
    from khasi_chunker import Sentence, load

    chunker = load(folder)
    return lambda given: [s.tags for s in chunker.chunk_sentences(Sentence(w) for w, _, _ in given)]


def main(system: str, path: str, data: str) -> None:
    sentences = json.loads(Path(data).read_text("utf-8"))
    if system == "train":
        train_crfsuite(Path(path), sentences)
        return
    chunk = ours(Path(path)) if system == "ours" else crfsuite(system, Path(path))
    chunk([[["warm", "up"], ["X", "X"], []]])
    started = time.perf_counter()
    tags = chunk(sentences)
    print(json.dumps({"seconds": time.perf_counter() - started, "tags": tags}))


if __name__ == "__main__":
    main(*sys.argv[1:])
