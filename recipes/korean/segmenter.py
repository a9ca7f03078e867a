"""Rebuild the segmenter, which finds sentence ends and missing spaces for every Korean model.

python recipes/korean/segmenter.py DATA --work runs/korean --out runs/segmenter
"""

import argparse
import random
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

WIDTH = 80
DILATIONS = (1, 1, 2, 4, 4)  # each character sees 12 to either side; none may be over len(GAP)
STEPS, ROWS, ROW_LENGTH = 19_000, 12, 512
# The share of the texts that each source gives.
FORMAL = {"wikipedia": 24, "kaist": 5, "kornlu": 4, "law": 0.1, "다가": 0.7}
CASUAL = {"nsmc": 24, "petitions": 14, "klue": 13, "kqc": 4, "3i4k": 7, "chatbot": 5}


def build_network() -> keras.Model:
    features = keras.Input((None, 3), dtype="int32", name="features")
    in_text = keras.Input((None, 1), name="in_text")
    embed = AffixEmbedding(TABLE_ROWS, 24, WIDTH, dropout=0.0, mask_zero=False, name="characters")
    states = embed(features)
    for dilation in DILATIONS:
        states = keras.layers.Multiply()([states, in_text])  # silences the gaps between texts
        convolution = keras.layers.Conv1D(
            WIDTH, 3, padding="same", dilation_rate=dilation, activation="relu"
        )
        states = keras.layers.Add()([states, convolution(states)])
    classes = keras.layers.Dense(3, name="classes")(states)
    return keras.Model({"features": features, "in_text": in_text}, {"classes": classes})


def batches(sentences: dict[str, list[str]], seed: int = 0) -> Iterator[Example]:
    """Newly made texts, without end."""
    rng, size = random.Random(seed), ROWS * ROW_LENGTH
    shares = FORMAL | CASUAL
    # Typed as -다, this ending is the likeliest to be taken for a sentence's, so it is seen more.
    joined = [text for texts in sentences.values() for text in texts if "다가 " in text]
    sentences = {**sentences, "다가": joined}
    words = (word for sentence in treebanks()[0]["ud"] for word in sentence)
    nouns = [word.form for word in words if word.xpos in ("NNG", "NNP", "NNG+NNG")]
    while True:
        texts, classes = [], []
        while len(classes) < size:
            [source] = rng.choices(list(shares), list(shares.values()))
            chosen = rng.choices(sentences[source], k=rng.randint(1, 6))
            text, text_classes = Typist(rng, source in CASUAL, nouns).write(chosen)
            if text.replace("\n", " ").isprintable():  # `encode` would skip the others
                texts.append(text)
                classes += text_classes + [IGNORED] * len(GAP)
        inputs = encode(texts)[0]
        assert len(inputs["features"]) == len(classes)
        yield (
            {name: array[:size].reshape(ROWS, ROW_LENGTH, -1) for name, array in inputs.items()},
            {"classes": np.array(classes[:size], np.int32).reshape(ROWS, ROW_LENGTH)},
        )


def train(sentences: dict[str, list[str]]) -> keras.Model:
    keras.utils.set_random_seed(0)
    network = build_network()
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, STEPS - 200, alpha=0.01, warmup_target=4e-3, warmup_steps=200
    )
    model = keras.Model(network.input, network.output)  # so that no optimiser is saved
    optimizer = keras.optimizers.Adam(rate, beta_2=0.99, weight_decay=0.03)
    model.compile(optimizer, {"classes": WordLoss()}, jit_compile=False)
    model.fit(batches(sentences), epochs=20, steps_per_epoch=STEPS // 20, shuffle=False, verbose=2)
    round_weights(network)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that the model card describes")
    parser.add_argument("--work", type=Path, required=True, help="keeps the sentences")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    network = train(raw_sentences(args.data, args.work))
    saving.save(args.out, {}, Network(network, "korean_parser.text.segmenter"))
