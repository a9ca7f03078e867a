# %% [markdown]
# # Assignment: write a BiGRU chunker
#
# You will write the pipeline of Medari Janai Tham's *Bidirectional Gated Recurrent Unit for Shallow
# Parsing*, from the tags to the score, and train it to **an F1 of at least 88**. Allow two to three
# hours. You need Python and a little NumPy. Notebook 2 explains the ideas, with other code.
#
# The paper's Khasi corpus is unpublished. We use the English of the CoNLL-2000 shared task, which
# is for research use, so that you can read your model's mistakes. As in the paper, only noun
# phrases (NP) and verb phrases (VP) count.
#
# | Task | You write | Points |
# |---|---|---:|
# | 1 | The transformation, and its inverse | 10 |
# | 2 | Ids and padding | 15 |
# | 3 | The masked loss | 15 |
# | 4 | Chunks from tags | 15 |
# | 5 | The scorer | 10 |
# | 6 | The network, and prediction | 15 |
# | 7 | Nothing: you train | 5 |
# | 8 | Three short answers | 15 |
#
# Replace each `raise NotImplementedError` by your code. A task's cell ends with a check, which
# names the case that fails. Before you hand it in, restart the runtime and run all cells.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here


# %%
# @title The checks: run this cell, but there is no need to read it
def expect(case, found, expected):
    if isinstance(expected, float | np.ndarray):
        same = np.shape(found) == np.shape(expected) and np.allclose(found, expected, atol=0.005)
    else:
        same = found == expected
    if not same:
        raise AssertionError(f"{case}\n  should give {expected}\n  but gives {found}")


def check_1():
    cases = [
        (["DT", "NN"], ["B-NP", "I-NP"], ["DT.B-NP", "NN.I-NP"]),
        (["VBD", "."], ["B-VP", "O"], ["VBD.B-VP", "..O"]),
        ([], [], []),
    ]
    for pos, tags, labels in cases:
        expect(f"transform({pos}, {tags})", transform(pos, tags), labels)
        expect(f"restore({labels})", restore(labels), tags)
    print("Task 1 passes.")


def check_2():
    rows = [["NN", "DT"], ["DT", "VB", "IN"]]
    expect(f"index({rows}, 2)", index(rows, 2), {"DT": 2, "IN": 3, "NN": 4, "VB": 5})
    expect("index([['O']], 0)", index([["O"]], 0), {"O": 0})
    cases = [
        ([["a", "b"], ["b"]], 0, 1, [[2, 3], [3, 0]]),
        ([["b"], ["a", "new", "a"]], 0, 1, [[3, 0, 0], [2, 1, 2]]),
        ([["new"], ["a", "b"]], -1, -1, [[-1, -1], [2, 3]]),
    ]
    for rows, padding, unknown, matrix in cases:
        ids = {"a": 2, "b": 3}
        case = f"to_matrix({rows}, {ids}, {padding}, {unknown})"
        found = to_matrix(rows, ids, padding, unknown)
        expect(case, found, np.array(matrix))
        expect(f"The dtype of {case}", str(getattr(found, "dtype", "no array")), "int32")
    print("Task 2 passes.")


def check_3():
    even, sure, sharp = [0, 0], [math.log(3), 0], [1000, 0]
    cases = [
        ([[0]], [[even]], math.log(2)),
        ([[0, 1]], [[sure, sure]], math.log(4 / 3 * 4) / 2),
        ([[1, -1]], [[sure, even]], math.log(4)),
        ([[1, -1], [0, 0]], [[sure, sharp], [even, even]], math.log(4 * 2 * 2) / 3),
        ([[1]], [[sharp]], 1000.0),
    ]
    for targets, scores, loss in cases:
        found = masked_loss(ops.array(targets, "int32"), ops.array(scores, "float32"))
        case = f"masked_loss({targets}, {np.round(scores, 2).tolist()})"
        expect(case, ops.convert_to_numpy(found), loss)
    print("Task 3 passes.")


def check_4():
    cases = {
        "O O": [],
        "B-NP I-NP O": [("NP", 0, 2)],
        "O B-VP I-VP": [("VP", 1, 3)],
        "B-NP B-NP I-NP": [("NP", 0, 1), ("NP", 1, 3)],
        "I-NP I-NP": [("NP", 0, 2)],
        "B-NP O I-NP": [("NP", 0, 1), ("NP", 2, 3)],
        "B-NP I-VP I-VP": [("NP", 0, 1), ("VP", 1, 3)],
    }
    for tags, spans in cases.items():
        expect(f"chunks({tags.split()})", chunks(tags.split()), spans)
    print("Task 4 passes.")


def check_5():
    cases = [
        (["B-NP I-NP"], ["B-NP I-NP"], [100, 100, 100]),
        (["B-NP I-NP B-VP"], ["B-NP B-NP B-VP"], [100 / 3, 50, 40]),
        (["B-NP B-VP"], ["B-VP B-VP"], [50, 50, 50]),
        (["B-NP", "O"], ["O", "B-NP"], [0, 0, 0]),
        (["B-NP B-VP B-NP", "B-NP"], ["B-NP B-VP B-NP", "O"], [100, 75, 600 / 7]),
        (["B-NP"], ["O"], [0, 0, 0]),
    ]
    for gold, predicted, scores in cases:
        gold, predicted = [row.split() for row in gold], [row.split() for row in predicted]
        try:
            found = score(gold, predicted)
        except ZeroDivisionError:
            found = "a division by zero"
        expect(f"score({gold}, {predicted})", found, np.array(scores))
    print("Task 5 passes.")


def check_6():
    keras.utils.set_random_seed(0)
    for both_ways in (True, False):
        case, network = f"In tagger(5, 4, bidirectional={both_ways}),", tagger(5, 4, both_ways)
        network(np.array([[2, 3]]))
        network.set_weights([np.random.normal(0, 0.2, w.shape) for w in network.get_weights()])
        alone, padded, other = (
            ops.convert_to_numpy(network(np.array([ids]))) for ids in ([2, 3], [2, 3, 0, 0], [2, 4])
        )
        expect(f"{case} the shape of the scores for [[2, 3]]", alone.shape, (1, 2, 4))
        expect(f"{case} the real words of [[2, 3, 0, 0]], like [[2, 3]],", padded[:, :2], alone)
        looks_ahead = not np.allclose(alone[0, 0], other[0, 0], atol=1e-4)
        expect(f"{case} asking if word 1's scores depend on word 2", looks_ahead, both_ways)
        softmaxed = bool(np.allclose(alone.sum(axis=-1), 1, atol=1e-3))
        expect(f"{case} asking if a softmax was applied", softmaxed, False)

    def stand_in(ids):  # id 2 gives label 1, and any other id label 0
        return ops.one_hot(ops.cast(ops.equal(ids, 2), "int32"), 2)

    rows, labels = [["DT", "new"], ["DT"]], {"DT.B-NP": 1, "NN.I-NP": 0}
    found = predict(stand_in, rows, {"DT": 2}, labels)
    expect(f"predict(a model, {rows}, {{'DT': 2}}, {labels})", found, [["B-NP", "I-NP"], ["B-NP"]])
    print("Task 6 passes.")


def check_7(f1):
    if not f1 >= 88:
        raise AssertionError(f"The BiGRU's F1 on dev is {f1:.1f}, and should be at least 88.")
    print(f"Task 7 passes, with an F1 of {f1:.1f}.")


# %%
import math

import keras
import numpy as np
import pandas
from keras import ops
from keras.layers import GRU, Bidirectional, Dense, Embedding

import khasi_chunker
from parsing_core.layers.base import passing_mask

corpus = khasi_chunker.read_splits("conll2000", np_vp=True)
example = khasi_chunker.Sentence(
    forms="The old cat has eaten a fish .".split(),
    pos="DT JJ NN VBZ VBN DT NN .".split(),
    tags="B-NP I-NP I-NP B-VP I-VP B-NP I-NP O".split(),
)
print(example.forms, example.pos, example.tags, sep="\n")
khasi_chunker.draw(example)

# %% [markdown]
# ## Task 1: the transformation
#
# Each word has a part-of-speech (POS) tag and a chunk tag. `B-NP` begins a noun phrase, `I-NP`
# continues it, and `O` is outside any chunk. Tham's network reads only the POS tags, and predicts
# for each a **label** such as `NN.I-NP`: the two tags, joined by a dot.
#
# Write that, and the way back to the chunk tags. Look at the POS tag of the example's last word
# first.


# %%
def transform(pos, tags):
    """Two lists of tags -> a list of labels."""
    # BEGIN SOLUTION
    return [f"{pos_tag}.{tag}" for pos_tag, tag in zip(pos, tags, strict=True)]
    # END SOLUTION


def restore(labels):
    """A list of labels -> a list of chunk tags."""
    # BEGIN SOLUTION
    return [label.rsplit(".", 1)[1] for label in labels]
    # END SOLUTION


check_1()

# %% [markdown]
# ## Task 2: ids and padding
#
# Keras takes a rectangle of integers. `index` numbers the distinct strings, in sorted order, from
# `first` up. `to_matrix` looks them up, and pads each row on the right to the longest.
#
# We will number POS tags from 2, which keeps 0 for padding and 1 for an unknown tag. Labels are
# numbered from 0 and padded with -1, so that the network has no way to predict padding.


# %%
def index(rows, first):
    """Lists of strings -> {string: id}"""
    # BEGIN SOLUTION
    distinct = sorted({item for row in rows for item in row})
    return {item: number for number, item in enumerate(distinct, first)}
    # END SOLUTION


def to_matrix(rows, ids, padding, unknown):
    """Lists of strings -> an int32 array (rows, longest). A string not in `ids` gets `unknown`."""
    # BEGIN SOLUTION
    matrix = np.full((len(rows), max(map(len, rows))), padding, "int32")
    for number, row in enumerate(rows):
        matrix[number, : len(row)] = [ids.get(item, unknown) for item in row]
    return matrix
    # END SOLUTION


check_2()

# %% [markdown]
# ## Task 3: the masked loss
#
# The network gives each word a score $s_k$ for each label $k$. If the right label is $y$, the
# word's **cross-entropy** is
#
# $$-\log \frac{\exp s_y}{\sum_k \exp s_k}$$
#
# Return its mean over all the real words of the batch, as one number. A target of -1 counts neither
# in the sum nor in the number of words.
#
# Use `keras.ops`, so that Keras can differentiate it, and none of the ready-made losses.
# `ops.log_softmax` or `ops.logsumexp`, `ops.one_hot` or `ops.take_along_axis`, and `ops.cast` may
# help. Mind that `exp(1000)` overflows.


# %%
def masked_loss(targets, scores):
    """targets (sentences, words), scores (sentences, words, labels) -> a scalar"""
    targets = ops.cast(targets, "int32")  # Keras hands them over as floats
    # BEGIN SOLUTION
    real = ops.cast(targets >= 0, scores.dtype)
    right = ops.take_along_axis(scores, ops.maximum(targets, 0)[..., None], axis=-1)[..., 0]
    return ops.sum((ops.logsumexp(scores, axis=-1) - right) * real) / ops.sum(real)
    # END SOLUTION


check_3()

# %% [markdown]
# ## Task 4: chunks from tags
#
# A chunk is `(type, start, end)`, where `tags[start:end]` are its words. A network chooses each tag
# on its own, so it may break the rules, as in `O I-NP` or `B-NP I-VP`. Do as the shared task's
# scorer does: an `I-` that cannot continue the chunk just before it begins a new one.


# %%
def chunks(tags):
    """A list of chunk tags -> a list of tuples (type, start, end), from left to right."""
    # BEGIN SOLUTION
    found = []
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        kind = tag[2:]
        if tag.startswith("I-") and position > 0 and tags[position - 1][2:] == kind:
            found[-1] = (kind, found[-1][1], position + 1)
        else:
            found.append((kind, position, position + 1))
    return found
    # END SOLUTION


check_4()

# %% [markdown]
# ## Task 5: the scorer
#
# A predicted chunk is correct if the same sentence has a gold chunk of that type, start and end.
# Over the whole corpus, **precision** $P$ is the share of predicted chunks that are correct,
# **recall** $R$ is the share of gold chunks that are found, and $F_1 = 2PR / (P + R)$. With no
# correct chunk, all three are 0.


# %%
def score(gold, predicted):
    """Two lists, with a list of chunk tags for each sentence -> (P, R, F1), in percent."""
    # BEGIN SOLUTION
    expected = {(number, chunk) for number, tags in enumerate(gold) for chunk in chunks(tags)}
    found = {(number, chunk) for number, tags in enumerate(predicted) for chunk in chunks(tags)}
    correct = len(expected & found)
    if not correct:
        return 0, 0, 0
    precision, recall = 100 * correct / len(found), 100 * correct / len(expected)
    return precision, recall, 2 * precision * recall / (precision + recall)
    # END SOLUTION


check_5()

# %% [markdown]
# ## Task 6: the network, and prediction
#
# ![A BiGRU over four POS tags. Each embedding feeds a forward and a backward GRU, whose states are joined and classified.](../figures/bigru.png)
#
# Build the paper's network from an `Embedding` of width 32, a `GRU` of 64 units, and a `Dense`
# layer. With `bidirectional`, wrap the GRU in `Bidirectional`. You need a state for every word, and
# scores with no softmax. Padding must not change the real words' scores: read about `mask_zero` in
# the documentation of `Embedding`. Put `passing_mask(...)` around the recurrent layer, or some
# versions of Keras drop the mask after it, and warn.
#
# Then write `predict`, which goes all the way from POS tags to chunk tags. `ops.convert_to_numpy`
# turns a tensor into an array.


# %%
def tagger(symbols, labels, bidirectional):
    """A keras.Sequential from ids below `symbols` to scores (sentences, words, labels)."""
    # BEGIN SOLUTION
    gru = GRU(64, return_sequences=True)
    recurrent = passing_mask(Bidirectional(gru) if bidirectional else gru)
    return keras.Sequential([Embedding(symbols, 32, mask_zero=True), recurrent, Dense(labels)])
    # END SOLUTION


def predict(model, rows, pos_ids, label_ids):
    """A list of POS tags for each sentence -> a list of as many chunk tags for each."""
    # BEGIN SOLUTION
    best = ops.convert_to_numpy(model(to_matrix(rows, pos_ids, 0, 1))).argmax(axis=-1)
    names = {number: label for label, number in label_ids.items()}
    return [
        restore([names[k] for k in ids[: len(row)]]) for row, ids in zip(rows, best, strict=True)
    ]
    # END SOLUTION


check_6()

# %% [markdown]
# ## Task 7: train it
#
# This part is given, and uses all that you wrote. For speed, it trains on sentences of up to 30
# words. It takes about a minute on a CPU.

# %%
train = [sentence for sentence in corpus.train if len(sentence) <= 30]
inputs, outputs = [s.pos for s in train], [transform(s.pos, s.tags) for s in train]
pos_ids, label_ids = index(inputs, 2), index(outputs, 0)
x, y = to_matrix(inputs, pos_ids, 0, 1), to_matrix(outputs, label_ids, -1, -1)

gold = [sentence.tags for sentence in corpus.dev]
models, predicted, epochs = {}, {}, 5
for name, both_ways in {"GRU": False, "BiGRU": True}.items():
    keras.utils.set_random_seed(0)
    model = models[name] = tagger(len(pos_ids) + 2, len(label_ids), both_ways)
    rate = keras.optimizers.schedules.CosineDecay(0.02, epochs * math.ceil(len(x) / 64))
    model.compile(keras.optimizers.Adam(rate), masked_loss, jit_compile=False)
    model.fit(x, y, batch_size=64, epochs=epochs, verbose=0)
    predicted[name] = predict(model, [sentence.pos for sentence in corpus.dev], pos_ids, label_ids)

scores = {name: score(gold, rows) for name, rows in predicted.items()}
check_7(scores["BiGRU"][2])
table = pandas.DataFrame(scores, ["precision", "recall", "F1"]).T
table["tags right"] = [
    100 * np.mean(np.hstack(rows) == np.hstack(gold)) for rows in predicted.values()
]
table.round(1)

# %% [markdown]
# Here are both networks on two sentences whose POS tags begin alike:

# %%
sentences = {
    "We want to leave .": "PRP VBP TO VB .",
    "We walk to the river .": "PRP VBP TO DT NN .",
}
pictures = []
for model in models.values():
    for words, pos in sentences.items():
        [tags] = predict(model, [pos.split()], pos_ids, label_ids)
        pictures.append(khasi_chunker.Sentence(words.split(), pos.split(), tags))
khasi_chunker.draw(pictures, ["GRU", None, "BiGRU", None])

# %% [markdown]
# ## Task 8: three short answers
#
# **(a)** Could more training, or more units, make the one-way GRU get both of those sentences
# right? Explain.

# %% [markdown] tags=["solution"]
# No. At *to* it has read the same three POS tags in both, so it is in the same state and must give
# the same label. But *to* belongs to the verb phrase only when a verb follows. The backward GRU
# supplies that next tag.

# %% [markdown]
# **(b)** The share of tags that are right is higher than F1. Give two reasons.

# %% [markdown] tags=["solution"]
# One wrong tag spoils a whole chunk, and often two, as when it joins two chunks or splits one. And
# the many easy `O` tags, on prepositions and punctuation, raise the share of right tags and earn
# nothing in F1.

# %% [markdown]
# **(c)** The paper reports an F1 of 98.91, and 89.91 when the POS tags come from a tagger. Which of
# the two should a user with plain text expect? Can either be compared with your F1?

# %% [markdown] tags=["solution"]
# The second, since plain text has no gold POS tags. Neither compares with ours, which is on another
# language, tag set and corpus. What can carry over is a difference between models, such as the
# BiGRU's lead over the GRU.

# %% [markdown]
# ## If you want more
#
# - Predict the five bare chunk tags in place of `POS.CHUNK`. Does the transformation help a network
#   by more than a change of seed does?
# - Give the network the words too, through a second embedding.
# - Take away `mask_zero`, and skip the check. Which of the two networks suffers, and why only that
#   one?
