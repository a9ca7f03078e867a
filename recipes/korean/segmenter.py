"""Train the segmenter, which finds sentence ends and missing spaces for every Korean model."""

import math
import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import keras
import numpy as np
from keras import ops
from lexicon import Nouns, count_nouns
from restyling import restyled
from sources import SEED, raw_sentences
from typed import Typist

from korean_parser.text.segmenter import GAP, STYLES, TABLE_ROWS, encode
from korean_parser.text.splitting import passages
from parsing_core.batching import Example
from parsing_core.training import WordLoss
from parsing_core.vocabulary import IGNORED

RESULT = "segmenter.keras"
WIDTH = 64
DILATIONS = (1, 1, 2, 4, 4)  # they add up to its REACH, and none may be over len(GAP)
EPOCHS, STEPS, ROW_LENGTH = 20, 2000, 12_000  # steps in each epoch
STRAY_PAIRS = 0.1
# The share of the texts that each source gives.
FORMAL = {"wikipedia": 26, "kaist": 5, "kornlu": 3, "law": 0.1, "joined": 7}
CASUAL = {"nsmc": 20, "petitions": 13, "klue": 11, "kqc": 2, "3i4k": 5, "chatbot": 3, "plain": 7}
# A casual line with one of these endings inside it is most likely two sentences, so it is left out.
INNER_END = re.compile(
    "(?:[어아해네워려라에예세데게까나]요|니다|[좋싶없있밌었았했]다) (?![라하고])"
)


def build_network() -> keras.Model:
    """It reads one row, in which all texts stand end to end."""
    inputs = {
        "features": keras.Input((None, 3), 1, dtype="int32", name="features"),
        "style": keras.Input((None, 1), 1, dtype="int32", name="style"),
        "in_text": keras.Input((None, 1), 1, name="in_text"),
    }
    ids = ops.concatenate([inputs["features"], TABLE_ROWS + inputs["style"]], axis=-1)
    small = keras.initializers.RandomNormal(stddev=0.05)
    vectors = keras.layers.Embedding(TABLE_ROWS + STYLES, 24, small, name="table")(ids)
    states = dense(vectors, WIDTH)
    for dilation in DILATIONS:
        states = states * inputs["in_text"]  # silences the gaps between texts
        states = states + convolution(states, dilation)
    return keras.Model(inputs, {"classes": dense(states, 3)})


def convolution(states: keras.KerasTensor, dilation: int) -> keras.KerasTensor:
    """Conv1D(WIDTH, 3, dilation_rate=dilation), spelt out, since that layer's export is slow."""
    padded = keras.layers.ZeroPadding1D(dilation)(states)
    before = keras.layers.Cropping1D((0, 2 * dilation))(padded)
    after = keras.layers.Cropping1D((2 * dilation, 0))(padded)
    return dense(keras.layers.concatenate([before, states, after]), WIDTH, "relu")


def dense(row: keras.KerasTensor, units: int, activation: str | None = None) -> keras.KerasTensor:
    """On a plain matrix, the product, the bias and the activation run as one operator."""
    matrix = ops.reshape(row, (-1, math.prod(row.shape[2:])))
    return ops.reshape(keras.layers.Dense(units, activation)(matrix), (1, -1, units))


def texts(sentences: dict[str, list[str]], nouns: Nouns, seed: int) -> Iterator[tuple[str, list]]:
    """Newly made passages without end, as the rules would cut them, and their classes."""
    rng, shares = random.Random(seed), FORMAL | CASUAL
    while True:
        [source] = rng.choices(list(shares), list(shares.values()))
        chosen = rng.choices(sentences[source], k=rng.choice([1, 1, 2, 2, 3, 4, 6]))
        if source in CASUAL and rng.random() < 0.4:  # short ones, for more ends to learn from
            short = sorted(rng.choices(sentences[source], k=16), key=len)[:8]
            chosen = rng.sample(short, rng.choice([2, 2, 3, 5, 8]))
        if source in CASUAL and rng.random() < 0.1:
            chosen.insert(0, rng.choice(sentences["nouns"]))
        text, classes = Typist(rng, source in CASUAL, nouns).write(chosen)
        if text.replace("\n", " ").isprintable():  # `encode` would skip the others
            remaining = iter(classes)
            for _, passage in passages([text]):
                yield passage, list(islice(remaining, len("".join(passage.split()))))


def batches(data: Path, work: Path, seed: int) -> Iterator[Example]:
    raw = raw_sentences(data, work)
    single = {
        name: [t for t in raw[name] if not INNER_END.search(t)] for name in {*CASUAL} & {*raw}
    }
    made = texts(raw | single | restyled(raw, work), Nouns(count_nouns(raw, work)), seed)
    noise = np.random.default_rng(seed)
    while True:
        row, classes = [], []
        while len(classes) < ROW_LENGTH:
            passage, own_classes = next(made)
            row.append(passage)
            classes += own_classes + [IGNORED] * len(GAP)
        inputs = encode(row)[0]
        assert len(inputs["features"]) == len(classes)
        # A pair of characters that training never saw lands on any row. Some known ones do too.
        strays = noise.random(len(classes)) < STRAY_PAIRS
        inputs["features"][strays, 1] = noise.integers(TABLE_ROWS, size=strays.sum())
        yield (
            {name: array[None, :ROW_LENGTH] for name, array in inputs.items()},
            {"classes": np.array([classes[:ROW_LENGTH]], np.int32)},
        )


def train_segmenter(data: Path, work: Path) -> None:
    """Train, or go on after the last whole epoch."""
    if (work / RESULT).exists():
        return
    keras.utils.set_random_seed(SEED)
    network, checkpoint = build_network(), work / "segmenter.weights.h5"
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, EPOCHS * STEPS - 200, alpha=0.01, warmup_target=4e-3, warmup_steps=200
    )
    optimizer = keras.optimizers.Adam(rate, beta_2=0.99, weight_decay=0.05)
    network.compile(optimizer, {"classes": WordLoss()})
    optimizer.build(network.trainable_variables)
    if checkpoint.exists():
        network.load_weights(checkpoint)
    for epoch in range(int(optimizer.iterations) // STEPS, EPOCHS):
        made = islice(batches(data, work, SEED + epoch), STEPS)
        loss = np.mean([network.train_on_batch(*batch) for batch in made])
        print(f"segmenter, epoch {epoch + 1}: loss {loss:.4f}", flush=True)
        network.save_weights(scratch := work / "next.weights.h5")
        scratch.replace(checkpoint)
    probabilities = keras.layers.Softmax(name="probabilities")(network.output["classes"])
    keras.Model(network.input, {"probabilities": probabilities}).save(work / RESULT)
