# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#       jupytext_version: 1.19.8
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. The chunker, step by step
#
# We rebuild the network of Medari Janai Tham's *Bidirectional Gated Recurrent Unit for Shallow
# Parsing*, from the tags to the score. Equation numbers are the paper's.
#
# Tham's corpus is unpublished, so we use this project's small Khasi corpus. It is model-labelled
# and not reviewed by a speaker: a score on it is agreement with those labels, and not the paper's
# result.
#
# In this and the later notebooks, `sized(a, b)` is simply `a`. The project's tests use `b`.

# %%
# Run this cell first. It installs the project, unless that is done already.
DRIVE_FOLDER = ""  # name a folder of your Google Drive, and checkpoints outlive the runtime
SOURCE = ""  # where pip finds the project; if empty, upload its wheel or checkout to Files

import importlib.metadata
import importlib.util
import subprocess
import sys
from pathlib import Path

if not importlib.util.find_spec("parsing_data"):
    nearby = [Path(".."), Path(), *Path().iterdir()]
    checkouts = [path for path in nearby if (path / "korean_parser" / "cli.py").exists()]
    archives = [path for path in nearby if path.match("korean*.whl") or path.match("korean*.zip")]
    sources = [path.resolve() for path in checkouts + archives] + [SOURCE]
    if not sources[0]:
        raise FileNotFoundError("Upload the project's wheel or checkout, and run this cell again.")
    # Pinned as they are, since replacing one of these would mean restarting the runtime.
    loaded = ("tensorflow", "keras", "numpy", "pandas", "matplotlib")
    installed = {d.name for d in importlib.metadata.distributions()}
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in loaded if name in installed]
    command = [sys.executable, "-m", "pip", "install", "--quiet", sources[0], *pins]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(pip.stderr)
    importlib.invalidate_caches()

from parsing_core.notebook import start

WORK = start(DRIVE_FOLDER)

# %%
import keras
import numpy as np
import pandas
from keras import ops

import khasi_chunker
from khasi_chunker import Sentence, draw
from parsing_core.notebook import check, sized
from parsing_core.plots import dot_chart, heat_map, line_chart

corpus = khasi_chunker.read_splits("khasi")
train = [s for s in corpus.train if len(s) <= 25][: sized(None, 64)]  # short ones, for speed
dev = corpus.dev
print(len(train), "sentences to learn from, and", len(dev), "to compare models on")

# %% [markdown]
# ## Chunks as tags
#
# A chunk covers several words, but a network is simplest when it makes one choice for each word.
# **BIO tags** bridge the two: `B-NP` begins a noun phrase, `I-NP` continues it, and `O` is outside
# any chunk. With verb phrases too, that makes five tags.
#
# Here is "The children went to school". Each word also has a part-of-speech (POS) tag: `PR_PRP_M`
# is the marker before a noun, `N_NN` a noun, `PR_PRP` a pronoun, `V_VAUX` an auxiliary, `V_VM` a
# main verb and `IN` a preposition.

# %%
example = Sentence(
    forms="Ki khynnah ki la leit sha skul .".split(),
    pos="PR_PRP_M N_NN PR_PRP V_VAUX V_VM IN N_NN RD_PUNC".split(),
    tags="B-NP I-NP O B-VP I-VP O B-NP O".split(),
)
glosses = dict(zip(example.forms, "the children they PAST go to school".split(), strict=False))
draw(example, glosses=glosses)

# %% [markdown]
# ### Exercise 1
#
# Write the BIO tags of *[NP U ksew] u [VP bam] [NP ja] .* ("the dog he eat rice").

# %% tags=["exercise"]
tags = ...
check(tags, khasi_chunker.load().chunk("U ksew u bam ja.")[0].tags, "a list of six, with the stop")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# tags = ["B-NP", "I-NP", "O", "B-VP", "B-NP", "O"]
# ```
#
# Without `B-`, two noun phrases side by side would run together.
#
# </details>

# %% [markdown]
# ## The POS transformation
#
# Tham's network never sees a word. Its input is the POS tag alone, and its output is the POS tag
# and the chunk tag, joined by a dot. A few thousand sentences leave most words rare, whereas every
# POS tag is common.

# %%
labels = khasi_chunker.transform(example.pos, example.tags)
pandas.DataFrame({"input": example.pos, "output": labels}, example.forms).T

# %% [markdown]
# How much does a POS tag settle on its own? Each row below shows how one POS tag's words are shared
# among the chunk tags.

# %%
words = pandas.concat([sentence.to_frame() for sentence in train], ignore_index=True)
shares = pandas.crosstab(words["pos"], words["chunk"], normalize="index")
shares = shares.loc[words["pos"].value_counts().index[:10]]
heat_map(shares, shares.index, shares.columns, "P(chunk tag | POS tag)", numbers=".2f")

# %% [markdown]
# Pronouns, prepositions and punctuation are settled at once. Nouns, verbs and auxiliaries are split
# between columns, and need their neighbours. That is the recurrent layer's job.
#
# ## Indexing, padding and masks
#
# Keras takes a rectangle of integers. So each tag gets an id, and each sentence is padded on the
# right with zeros, up to the longest. Id 0 is kept for padding, and 1 for a tag that training never
# saw. Targets are padded with -1, which our loss skips.

# %%
from collections import Counter

from parsing_core.batching import pad
from parsing_core.vocabulary import IGNORED, Labels, Vocabulary

outputs = [khasi_chunker.transform(sentence.pos, sentence.tags) for sentence in train]
pos_ids, label_ids = Vocabulary(), Labels()
pos_ids.grow(Counter(tag for sentence in train for tag in sentence.pos))
label_ids.grow(Counter(label for row in outputs for label in row))


def encode(sentences):
    return pad([pos_ids.ids(sentence.pos) for sentence in sentences])


x = encode(train)
y = pad([label_ids.ids(row) for row in outputs], IGNORED)
print("x", x.shape, "  y", y.shape, "  output labels:", len(label_ids))
heat_map(
    x[:: len(x) // 8][:8],
    range(8),
    title="POS ids",
    row_title="sentence",
    column_title="word",
    numbers=".0f",
)

# %% [markdown]
# The empty cells are zeros. A **mask**, `x != 0`, tells the layers to pass over them. It matters
# twice. A GRU that reads from the right would otherwise begin with a long run of zeros, and a score
# that counted padding would flatter any model.
#
# ### Exercise 2
#
# Suppose padding were a label like any other. What accuracy, from 0 to 1, would a model get by
# answering "padding" in every cell of `x`?

# %% tags=["exercise"]
accuracy = ...
check(accuracy, 1 - sum(map(len, train)) / x.size, "what share of the cells is zero?")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# accuracy = (x == 0).mean()
# ```
#
# About 0.7, without finding a single chunk. That is why we mask, and score whole chunks.
#
# </details>

# %% [markdown]
# ## One GRU step by hand
#
# A gated recurrent unit reads one input $x_t$ at a time, and keeps what it has read in a vector
# $h$. Two gates, each between 0 and 1, control the change. The **update gate** $u$ says how much of
# $h$ to overwrite, and the **reset gate** $r$ how much of the old $h$ the new content may look at.
#
# $$u_t = \sigma(W_{uh} h_{t-1} + W_{ux} x_t + b_u) \qquad (4)$$
#
# $$r_t = \sigma(W_{rh} h_{t-1} + W_{rx} x_t + b_r) \qquad (6)$$
#
# $$\tilde h_t = \tanh(W_{hx} x_t + W_{hh} (r_t \otimes h_{t-1}) + b_h) \qquad (5)$$
#
# $$h_t = u_t \otimes \tilde h_t + (1 - u_t) \otimes h_{t-1} \qquad (3)$$
#
# Here $\otimes$ multiplies element by element. We try it with random weights, 4 numbers for each
# POS tag and 6 units.

# %%
random = np.random.default_rng(0)
W_ux, W_rx, W_hx = random.normal(size=(3, 4, 6)).astype("float32")
W_uh, W_rh, W_hh = random.normal(size=(3, 6, 6)).astype("float32")
b_u, b_r, b_h = random.normal(size=(3, 6)).astype("float32")


def gru_step(x_t, h):
    u = ops.sigmoid(h @ W_uh + x_t @ W_ux + b_u)  # Eq. 4
    r = ops.sigmoid(h @ W_rh + x_t @ W_rx + b_r)  # Eq. 6
    candidate = ops.tanh(x_t @ W_hx + (r * h) @ W_hh + b_h)  # Eq. 5
    return u * candidate + (1 - u) * h  # Eq. 3


keras.utils.set_random_seed(0)
vectors = keras.layers.Embedding(len(pos_ids), 4)(encode([example])) * 20  # (1, words, 4)
states = [ops.zeros((1, 6))]
for t in range(len(example)):
    states.append(gru_step(vectors[:, t], states[-1]))
by_hand = ops.convert_to_numpy(ops.concatenate(states[1:]))  # (words, 6)

names = [f"{form} ({glosses.get(form, 'stop')})" for form in example.forms]
heat_map(by_hand, names, range(6), "The state h after each word", column_title="unit")

# %% [markdown]
# Read down a column. Where the colour holds, the update gate was shut and the unit remembered.
#
# ### How Keras's GRU differs
#
# 1. Its update gate $z$ is the share to **keep**, so $z = 1 - u$. Since
#    $\sigma(-a) = 1 - \sigma(a)$, negating the gate's weights turns one into the other.
# 2. By default it applies the reset gate **after** the matrix: $r \otimes (W_{hh} h)$. The fast GPU
#    kernel needs that order. `reset_after=False` gives Eq. 5.
#
# With both undone, Keras should give our numbers:

# %%
kernel, recurrent = np.hstack([-W_ux, W_rx, W_hx]), np.hstack([-W_uh, W_rh, W_hh])
bias = np.hstack([-b_u, b_r, b_h])

gru = keras.layers.GRU(6, return_sequences=True, reset_after=False)
gru.build(vectors.shape)
gru.set_weights([kernel, recurrent, bias])
print("largest difference:", np.abs(ops.convert_to_numpy(gru(vectors))[0] - by_hand).max())

# %% [markdown]
# ### Exercise 3
#
# Now match Keras's default. Write the candidate of Eq. 5 with the reset gate applied after
# $W_{hh}$.

# %% tags=["exercise"]
x_t, h = vectors[:, 1], states[1]
u = ops.sigmoid(h @ W_uh + x_t @ W_ux + b_u)
r = ops.sigmoid(h @ W_rh + x_t @ W_rx + b_r)
default = keras.layers.GRUCell(6)
default.build(x_t.shape)
default.set_weights([kernel, recurrent, np.stack([bias, 0 * bias])])  # it has a second bias

new_h = ...  # Eq. 3, with your candidate
check(new_h, default(x_t, [h])[0], "only the brackets around `r * h` move")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# candidate = ops.tanh(x_t @ W_hx + r * (h @ W_hh) + b_h)
# new_h = u * candidate + (1 - u) * h
# ```
#
# </details>

# %% [markdown]
# ## The network
#
# An embedding turns each id into a vector, the GRU adds context, and a dense layer scores every
# label. A **BiGRU** runs a second GRU from the right and joins the two states, so that each word
# also knows what follows it.

# %%
from parsing_core.layers.base import passing_mask

ids = keras.Input((None,), dtype="int32", name="pos_ids")
embedded = keras.layers.Embedding(len(pos_ids), 64)(ids)
bigru = keras.layers.Bidirectional(keras.layers.GRU(64, return_sequences=True))
context = passing_mask(bigru)(embedded, mask=ops.not_equal(ids, 0))  # later layers get it too
logits = keras.layers.Dense(len(label_ids))(context)

stages = {"ids": ids, "embedded": embedded, "context": context, "logits": logits}
for name, tensor in stages.items():
    print(f"{name:10}{tensor.shape}")

# %% [markdown]
# The two `None` are the number of sentences and of words. `BiGRUTagger` is these three layers in
# one. We train it twice, reading one way and both ways. Keras uses a GPU if there is one.

# %%
from khasi_chunker.layers import BiGRUTagger
from parsing_core.training import WordLoss

models, losses = {}, {}
for name, both_ways in {"GRU": False, "BiGRU": True}.items():
    keras.utils.set_random_seed(0)
    tagger = BiGRUTagger(len(pos_ids), len(label_ids), units=64, bidirectional=both_ways)
    model = models[name] = keras.Model(ids, tagger(ids))
    model.compile(keras.optimizers.Adam(0.005), WordLoss(), jit_compile=False)
    losses[name] = model.fit(x, y, batch_size=32, epochs=sized(15, 2), verbose=0).history["loss"]

curves = pandas.DataFrame(losses).rename(index=lambda epoch: epoch + 1).rename_axis("epoch")
line_chart(curves[1:], "Training loss for each word, after the first epoch")

# %% [markdown]
# The GRU levels off higher. More epochs would not help, as some answers depend on words that it has
# not yet read.
#
# ## GRU, BiGRU and HMM
#
# The paper's baseline is a hidden Markov model over the same joined labels $y$. It only counts how
# often each label follows two others, and then finds the likeliest whole sequence:
#
# $$\hat y = \arg\max_y \prod_t P(y_t \mid y_{t-2}, y_{t-1}) \, P(x_t \mid y_t)$$
#
# A chunk is correct if its type and both of its ends are. Precision $P$ is the share of predicted
# chunks that are correct, recall $R$ the share of true chunks that are found, and
# $F_1 = 2PR / (P + R)$.


# %%
def chunk_with(model, sentences):
    best = ops.convert_to_numpy(model(encode(sentences))).argmax(axis=-1)
    tags = [khasi_chunker.restore(row)[1] for row in label_ids.names(best)]
    return [Sentence(s.forms, s.pos, row[: len(s)]) for s, row in zip(sentences, tags, strict=True)]


scores = {name: khasi_chunker.score(dev, chunk_with(model, dev)) for name, model in models.items()}
scores["HMM"] = khasi_chunker.evaluate(dev, khasi_chunker.HmmChunker(train))
dot_chart(pandas.DataFrame({"F1 on dev": {name: score.f1 for name, score in scores.items()}}))

# %% [markdown]
# The HMM does look ahead, since it chooses the whole sequence at once. Only the GRU has to decide
# at each word. Here is a case in which that hurts: "I have only just come". The auxiliary *dang*
# begins a verb phrase only if a verb comes right after it, and here an adverb is in the way.

# %%
hard = Sentence(
    "Nga dang shu wan .".split(),
    "PR_PRP V_VAUX RB V_VM RD_PUNC".split(),
    "O O O B-VP O".split(),
)
draw(
    [hard, *(chunk_with(model, [hard])[0] for model in models.values())],
    ["as our guideline has it", *models],
    glosses={"Nga": "I", "dang": "just", "shu": "only", "wan": "come"},
)

# %% [markdown]
# This is one seed on a small dev set, so a gap of under a point means little. Notebook 6 repeats
# the comparison with several seeds and corpora.
#
# `khasi_chunker.train(train, preset="paper")` does all of the above in one call. But we have
# cheated in one way: the POS tags were given. Notebook 3 takes them away.
