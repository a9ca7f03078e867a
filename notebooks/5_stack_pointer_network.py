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
# # 5. The stack-pointer network
#
# Jeon, Choi and Park's parser builds a tree from the root down. It keeps a stack of words, and at
# each step **points** at the next child of the word on top. We follow it through one sentence,
# build it from layers, and train one. Equation numbers are the paper's.
#
# The data is Universal Dependencies' Korean GSD treebank (CC BY-SA 4.0), not the paper's Sejong
# corpus.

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
from dataclasses import replace

import keras
import pandas
from keras import ops

import korean_parser
from korean_parser import draw
from parsing_core.notebook import check, sized
from parsing_core.plots import heat_map, line_chart

parser = korean_parser.load("paper-demo")  # the paper's network at half the width
sentence = parser.parse("고양이가 작은 생선을 먹었다.")[0]  # "The cat ate a small fish."
glosses = {"고양이가": "cat-SUBJ", "작은": "small", "생선을": "fish-OBJ", "먹었다": "ate"}
draw(sentence, glosses=glosses)

# %% [markdown]
# ## Two actions
#
# The stack starts with an artificial ROOT, at position 0. There are only two things to do (Eq. 5):
#
# - **Push.** Point at a word that has no head yet. It becomes a child of the top word, and goes on
#   the stack.
# - **Pop.** Point at the top word itself, to say that it has no more children.
#
# Every word is pushed once and popped once, so $n$ words take $2n$ steps. `trace` shows them.

# %%
steps = parser.trace(sentence)
names = ["ROOT", *(f"{word.form} {glosses.get(word.form, '')}".strip() for word in sentence)]
pandas.DataFrame(
    {
        "stack, top last": " | ".join(names[i] for i in step.stack),
        "action": step.action,
        "word": names[step.word],
        "label": step.label or "",
    }
    for step in steps
).rename(index=lambda step: step + 1)

# %% [markdown]
# Each push adds one arc, drawn here in red. The parser finishes *fish*, with its child *small*,
# before it goes back for *cat*.


# %%
def tree_after(count):
    """The sentence with only the arcs of the first `count` steps."""
    partial = sentence.without_annotation()
    for step in steps[:count]:
        if step.action == "push":
            word = partial[step.word - 1]
            word.head, word.label = step.stack[-1], step.label
    return partial


pushes = {count: step for count, step in enumerate(steps, 1) if step.action == "push"}
draw(
    [tree_after(count) for count in pushes],
    [
        f"step {n}, from the stack {' | '.join(names[i] for i in s.stack)}"
        for n, s in pushes.items()
    ],
    glosses=glosses,
    marked=[{step.word} for step in pushes.values()],
)

# %% [markdown]
# ### Exercise 1
#
# To train, we need the right pointer at each step, which is called the **oracle**. Children are
# taken from the inside out, the left ones first. In 동생이 편지를 읽는다 ("sibling-SUBJ letter-OBJ
# reads"), words 1 and 2 both depend on word 3. List the six positions that are pointed at.

# %% tags=["exercise"]
from korean_parser.transitions import oracle

pointed = ...
check(pointed, oracle([3, 3, 0]), "begin with the verb; to pop a word, point at it again")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# pointed = [3, 2, 2, 1, 1, 3]
# ```
#
# Push *reads*. Push and pop its nearer child, *letter*, and then *sibling*. Pop *reads*.
#
# </details>

# %% [markdown]
# ## The pointer
#
# At each step, the network gives a probability to every position. It takes the likeliest and never
# looks back, so only one candidate tree is ever built (Eqs. 1 and 2).


# %%
def plot_pointer(probabilities, title):
    rows = [f"{n}. top: {names[step.stack[-1]]}" for n, step in enumerate(steps, 1)]
    return heat_map(probabilities, rows, names, title, column_title="pointed at", numbers=".2f")


plot_pointer([step.probabilities for step in steps], "The pointer at each step")

# %% [markdown]
# A row whose dark cell is its own top word is a pop. Words that already have a head are ruled out,
# and so is popping the main verb while any word is left. That is why the result is always a tree.
#
# ## Where the probabilities come from
#
# **The encoder** reads notebook 4's word vectors in both directions, so that each $e_i$ knows its
# whole sentence:
#
# $$e_i = \overrightarrow{\text{LSTM}}(w_1, \dots, w_i) \circ \overleftarrow{\text{LSTM}}(w_n, \dots, w_i) \qquad (3)$$
#
# **The decoder** is an LSTM over steps, not words. It reads the top word, with the grandparent and
# the latest sibling of the child that it is looking for:
#
# $$d_t = \text{LSTM}(e_{\text{top}} + e_{\text{grandparent}} + e_{\text{sibling}},\ d_{t-1}) \qquad (4)$$
#
# **Attention** compares a query $Q$, made from $d_t$, with a key $K$ made from each $e_i$:
#
# $$\text{softmax}\left(\frac{Q K^\top}{\sqrt{d_K}}\right) V \qquad (6)$$
#
# Eq. 6 ends in a vector, but a pointer must name a word, and the paper does not say how. In our
# reading, the attention heads' vectors refine the query, which then scores the keys once more.
#
# If the right actions are known, so is the stack at every step, and all steps can be computed at
# once. This is **teacher forcing**. Here are its inputs for our sentence:

# %%
from parsing_core.batching import collate

features = parser.features.encode([sentence])
inputs, targets = (collate([arrays]) for arrays in parser.decoder.example(sentence, features))
context = pandas.DataFrame(inputs["context"][0], columns=["top", "grandparent", "sibling"])
context.map(lambda i: names[i] if i >= 0 else "").rename(index=lambda step: step + 1)

# %% [markdown]
# Now the network, an equation to a line, with new and untrained layers.

# %%
from korean_parser import layers

keras.utils.set_random_seed(0)
sizes = {name: len(vocabulary) for name, vocabulary in parser.features.vocabularies.items()}
given = {
    name: keras.Input(inputs[name].shape[1:], dtype=inputs[name].dtype.name, name=name)
    for name in [*sizes, "context", "allowed"]
}

w = layers.WordRepresentation(sizes, width=16, units=32)({n: given[n] for n in sizes})  # Eq. 7
e = layers.PrependRoot()(layers.BiLSTMEncoder(units=16, depth=1)(w))  # Eq. 3
d, _, _ = layers.StackDecoder(units=32)(e, given["context"])  # Eq. 4
pointer = layers.PointerAttention(units=32, heads=4)(d, e, given["allowed"])  # Eq. 6
toy = keras.Model(given, pointer)

for name, tensor in {"w": w, "e": e, "d": d, "pointer": pointer}.items():
    print(f"{name:9}{tensor.shape}")
x = {name: inputs[name] for name in given}
plot_pointer(ops.softmax(toy(x))[0], "Before training")

# %% [markdown]
# Five words have become six positions with ROOT, and ten steps. Untrained, the pointer is spread
# evenly over whatever is allowed. The loss is the cross-entropy with the oracle. A sound network
# should be able to learn one sentence by heart, which is a good first test of any model:

# %%
from parsing_core.training import WordLoss

toy.compile(keras.optimizers.Adam(0.02), WordLoss(), jit_compile=False)
toy.fit(x, targets["pointer"], epochs=sized(150, 2), verbose=0)
plot_pointer(ops.softmax(toy(x))[0], "After learning this one sentence")

# %% [markdown]
# ### Exercise 2
#
# Write the heart of Eq. 6: the weights $\text{softmax}(QK^\top / \sqrt{d_K})$, for 10 steps and 6
# positions.

# %% tags=["exercise"]
Q, K = keras.random.normal((10, 8), seed=1), keras.random.normal((6, 8), seed=2)
attention = keras.layers.Attention()
_, expected = attention([Q[None] / 8**0.5, K[None]], return_attention_scores=True)

weights = ...
check(weights, expected[0], "use ops.matmul, ops.transpose and ops.softmax; here d_K is 8")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# weights = ops.softmax(ops.matmul(Q, ops.transpose(K)) / 8**0.5)
# ```
#
# A product of $d_K$ random terms grows as $\sqrt{d_K}$. Without the division, the softmax would
# start out nearly one-hot, and learn slowly.
#
# </details>

# %% [markdown]
# ## Train one
#
# `train` builds the same layers, adds one that labels each arc, and keeps the epoch that parses the
# dev sentences best. If the runtime drops, run the cell again, and it goes on from its last epoch.

# %%
corpus = korean_parser.read_splits("ud-korean-gsd").sample(sized(5000, 20), sized(300, 10))
settings = replace(parser.settings, encoder_depth=sized(2, 1))
mine = korean_parser.train(
    corpus.train, corpus.dev, preset=settings, epochs=sized(8, 1), out=WORK / "stack-pointer"
)

# %%
history = pandas.DataFrame(mine.history).rename(index=lambda epoch: epoch + 1)
line_chart(history["dev_score"].rename_axis("epoch"), "Dev words with the right head and label, %")

# %% [markdown]
# UAS is the percentage of words with the right head, and LAS with the right label too. The shipped
# model is the same network after 32 epochs. Both find long arcs the hardest:

# %%
scores = {
    name: korean_parser.evaluate(corpus.dev, model)
    for name, model in {"yours": mine, "shipped": parser}.items()
}
for name, score in scores.items():
    print(f"{name:8} UAS {score.uas:.1f}  LAS {score.las:.1f}")

by_length = {
    name: {length: matches.f1 for length, matches in score.uas_by_length.items()}
    for name, score in scores.items()
}
frame = pandas.DataFrame(by_length).drop("root").rename_axis("words from head to dependent")
line_chart(frame, "F1 of heads")

# %% [markdown]
# The project's default parser, `best`, drops the stack: every word points at its own head, all in
# one pass, as notebook 1 showed. On this treebank that is both faster and more accurate. Notebook 6
# shows how to test such a claim.
