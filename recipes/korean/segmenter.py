"""Rebuild the segmenter, which finds sentence ends and missing spaces for every Korean model.

python recipes/korean/segmenter.py DATA --work runs/korean --out runs/segmenter
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
from rounding import round_weights
from sources import raw_sentences, treebanks
from typed import Typist

from korean_parser.text.segmenter import GAP, TABLE_ROWS, encode
from parsing_core.batching import Example
from parsing_core.layers import AffixEmbedding
from parsing_core.runtime import saving
from parsing_core.runtime.network import Network
from parsing_core.training import WordLoss
from parsing_core.vocabulary import IGNORED

WIDTH = 64
DILATIONS = (1, 1, 2, 4, 4)  # each character sees 12 to either side; none may be over len(GAP)
STEPS, ROWS, ROW_LENGTH = 32_000, 24, 512
STRAY_PAIRS = 0.1
# The share of the texts that each source gives.
FORMAL = {"wikipedia": 34, "kaist": 4, "kornlu": 3, "law": 0.1, "다가": 0.7}
CASUAL = {"nsmc": 24, "petitions": 14, "klue": 10, "kqc": 3, "3i4k": 6, "chatbot": 4}
# A casual line with one of these endings inside it is most likely two sentences, so it is left out.
INNER_END = re.compile(
    "(?:[어아해네워려라에예세데게까나]요|니다|[좋싶없있밌었았했]다) (?![라하고])"
)


def build_network() -> keras.Model:
    features = keras.Input((None, 3), dtype="int32", name="features")
    in_text = keras.Input((None, 1), name="in_text")
    embed = AffixEmbedding(TABLE_ROWS, 24, WIDTH, dropout=0.0, mask_zero=False, name="characters")
    states = embed(features)
    for dilation in DILATIONS:
        states = keras.layers.Multiply()([states, in_text])  # silences the gaps between texts
        states = keras.layers.Add()([states, convolution(states, dilation)])
    classes = keras.layers.Dense(3, name="classes")(states)
    return keras.Model({"features": features, "in_text": in_text}, {"classes": classes})


def convolution(states: keras.KerasTensor, dilation: int) -> keras.KerasTensor:
    """Conv1D(WIDTH, 3, dilation_rate=dilation), spelt out, since that layer's export is slow."""
    padded = keras.layers.ZeroPadding1D(dilation)(states)
    before = keras.layers.Cropping1D((0, 2 * dilation))(padded)
    after = keras.layers.Cropping1D((2 * dilation, 0))(padded)
    return keras.layers.Dense(WIDTH, "relu")(keras.layers.concatenate([before, states, after]))


def batches(sentences: dict[str, list[str]], seed: int = 0) -> Iterator[Example]:
    """Newly made texts, without end."""
    rng, size = random.Random(seed), ROWS * ROW_LENGTH
    noise = np.random.default_rng(seed)
    shares = FORMAL | CASUAL
    # Typed as -다, this ending is the likeliest to be taken for a sentence's, so it is seen more.
    joined = [text for texts in sentences.values() for text in texts if "다가 " in text]
    single = {name: [t for t in sentences[name] if not INNER_END.search(t)] for name in CASUAL}
    sentences = {**sentences, **single, "다가": joined}
    words = (word for sentence in treebanks()[0]["ud"] for word in sentence)
    nouns = [word.form for word in words if word.xpos in ("NNG", "NNP", "NNG+NNG")]
    while True:
        texts, classes = [], []
        while len(classes) < size:
            [source] = rng.choices(list(shares), list(shares.values()))
            chosen = rng.choices(sentences[source], k=rng.randint(1, 6))
            if source in CASUAL and rng.random() < 0.5:  # short ones, for more ends to learn from
                chosen = sorted(rng.choices(sentences[source], k=16), key=len)[:8]
                rng.shuffle(chosen)
            text, text_classes = Typist(rng, source in CASUAL, nouns).write(chosen)
            if text.replace("\n", " ").isprintable():  # `encode` would skip the others
                texts.append(text)
                classes += text_classes + [IGNORED] * len(GAP)
        inputs = encode(texts)[0]
        assert len(inputs["features"]) == len(classes)
        # A pair of characters that training never saw lands on any row. Some known ones do too.
        strays = noise.random(len(classes)) < STRAY_PAIRS
        inputs["features"][strays, 1] = noise.integers(TABLE_ROWS, size=strays.sum())
        yield (
            {name: array[:size].reshape(ROWS, ROW_LENGTH, -1) for name, array in inputs.items()},
            {"classes": np.array(classes[:size], np.int32).reshape(ROWS, ROW_LENGTH)},
        )


def train(sentences: dict[str, list[str]], work: Path) -> keras.Model:
    keras.utils.set_random_seed(0)
    network = build_network()
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, STEPS - 200, alpha=0.01, warmup_target=4e-3, warmup_steps=200
    )
    optimizer = keras.optimizers.Adam(rate, beta_2=0.99, weight_decay=0.05)
    network.compile(optimizer, {"classes": WordLoss()}, jit_compile=False)
    network.fit(
        batches(sentences),
        epochs=20,
        steps_per_epoch=STEPS // 20,
        callbacks=[keras.callbacks.BackupAndRestore(work / "segmenter-backup")],
        shuffle=False,
        verbose=2,
    )
    round_weights(network)
    probabilities = keras.layers.Softmax(name="probabilities")(network.output["classes"])
    return keras.Model(network.input, {"probabilities": probabilities})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that the model card describes")
    parser.add_argument("--work", type=Path, required=True, help="keeps the finished stages")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    network = train(raw_sentences(args.data, args.work), args.work)
    saving.save(args.out, {}, Network("korean_parser", model=network))
