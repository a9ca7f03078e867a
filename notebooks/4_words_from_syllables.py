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
# # 4. Korean words from syllables
#
# Korean parsers usually run a POS tagger first. In *Deep Learning-based End-to-End Dependency
# Parsing without POS Tagging*, Jeon, Choi and Park replace it with the syllables at each end of a
# word. We see why that can work, build their Eq. 7 part by part, and test it on words that it has
# never seen.
#
# The paper's Sejong corpus needs a licence, so we use Universal Dependencies' Korean GSD treebank
# (CC BY-SA 4.0). Our scores are not the paper's.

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
from collections import Counter

import keras
import pandas
from keras import ops

import korean_parser
from parsing_core.notebook import check, sized
from parsing_core.plots import dot_chart, heat_map

corpus = korean_parser.read_splits("ud-korean-gsd").sample(sized(5000, 100), sized(1000, 50))

# %% [markdown]
# ## Too many words
#
# Each block of Korean script is one syllable. What stands between two spaces is a stem followed by
# endings, which do the work of English prepositions and word order:
#
# | Word | Syllables | Meaning |
# |---|---|---|
# | 학교가 | hak gyo **ga** | school, as subject |
# | 학교를 | hak gyo **reul** | school, as object |
# | 학교의 | hak gyo **ui** | of the school |
# | 학교에서 | hak gyo **e seo** | at the school |
#
# Every combination is a new word, so a table of whole words is always short of some. The paper also
# looks up four pieces: the first syllable, the first two, the last two and the last.

# %%
from korean_parser.features import syllable_parts


def word_table(sentences):
    words = [word for sentence in sentences for word in sentence if word.upos != "PUNCT"]
    return pandas.DataFrame({**syllable_parts(w.form), "label": w.label} for w in words)


train, dev = word_table(corpus.train), word_table(corpus.dev)
pieces = ["word", "first_two", "last_two", "first", "last"]
print(syllable_parts("학교에서"))
unseen = {piece: 100 * (~dev[piece].isin(train[piece])).mean() for piece in pieces}
dot_chart(pandas.DataFrame({"Dev words whose piece is not in training, %": unseen}))

# %% [markdown]
# Nearly half of the words are new, but hardly any last syllable is. And the last syllable says a
# good deal about the word's label in the tree:

# %%
endings = {"가": "ga, subject", "이": "i, subject", "를": "reul, object", "을": "eul, object"}
endings |= {"의": "ui, of", "에": "e, at", "는": "neun, topic or 'who'", "다": "da, ends a verb"}
labels = ["nsubj", "obj", "det:poss", "obl", "acl:relcl", "root"]

shares = pandas.crosstab(train["last"], train["label"], normalize="index")
shares = shares.reindex(index=list(endings), columns=labels, fill_value=0)
rows = [f"{syllable} ({gloss})" for syllable, gloss in endings.items()]
heat_map(shares, rows, labels, "P(label | last syllable)", numbers=".2f")

# %% [markdown]
# The labels are subject, object, possessor, place or time, relative clause, and main verb. This is
# much of what a tagger would have told us. Note that 는 has two jobs, which only the rest of the
# word can tell apart.
#
# ## Eq. 7, part by part
#
# For a word $w$ of syllables $s_1 \dots s_l$, with $\circ$ for joining vectors end to end:
#
# $$w' = W_I \big( W_0 w \circ \text{CNN}(W_s s_1, \dots, W_s s_l) \circ W_1 s_1 \circ W_2 s_{1,2} \circ W_{l-1} s_{l-1,l} \circ W_l s_l \big)$$
#
# A matrix times a one-hot vector picks out one row, so every $W$ but $W_I$ is an `Embedding`. First
# the strings need ids. Those seen only once share the *unknown* id, 1, which gives that row
# something to learn from.

# %%
from parsing_core.batching import pad
from parsing_core.vocabulary import Labels, Vocabulary

vocabularies = {name: Vocabulary() for name in [*pieces, "syllables"]}
for name, vocabulary in vocabularies.items():
    strings = "".join(train["word"]) if name == "syllables" else train[name]
    vocabulary.grow(Counter(strings), min_count=2)
sizes = {name: len(vocabulary) for name, vocabulary in vocabularies.items()}


def encode(table):
    """Ids shaped (sentences, words, ...). In this notebook, each word is a sentence of its own."""
    ids = {name: vocabularies[name].ids(table[name]) for name in pieces}
    ids["syllables"] = pad([vocabularies["syllables"].ids(word[-8:]) for word in table["word"]])
    return {name: array[:, None] for name, array in ids.items()}


example = encode(pandas.DataFrame([syllable_parts("펭귄에게")]))  # "to the penguin"
{name: array.ravel().tolist() for name, array in example.items()}

# %% [markdown]
# The word is unknown, and so is its beginning. Its ending, 에게 (*ege*, "to"), is known.
#
# **The whole word, $W_0 w$.** One row of a table.

# %%
from keras.layers import Dense, Embedding

whole = Embedding(sizes["word"], 32)(example["word"])
whole.shape

# %% [markdown]
# **The CNN.** It embeds each syllable with $W_s$, slides filters over every three in a row, and
# keeps each filter's largest response. So a word of any length gives a vector of one size. That
# maximum forgets *where* the filter fired, which is the case for looking up the ends separately.

# %%
from korean_parser.layers import SyllableCNN

cnn = SyllableCNN(sizes["syllables"], width=32, filters=64)
spelt = cnn(example["syllables"])
print("ids      ", example["syllables"].shape)
print("embedded ", cnn.embedding(example["syllables"]).shape)
print("pooled   ", spelt.shape)

# %% [markdown]
# **The ends, and $W_I$.** Four more tables, and a dense layer that mixes all six parts.

# %%
ENDS = ["first", "first_two", "last_two", "last"]  # W1, W2, Wl-1 and Wl
ends = [Embedding(sizes[name], 32)(example[name]) for name in ENDS]
joined = ops.concatenate([whole, spelt, *ends], axis=-1)
print("joined", joined.shape, "  w'", Dense(64)(joined).shape)

# %% [markdown]
# `korean_parser.layers.WordRepresentation` is exactly this, with dropout. Leave a name out of
# `sizes`, and that part is switched off.
#
# ### Exercise 1
#
# How many numbers does $W_I$ take in, if embeddings are 32 wide, the CNN has 64 filters, and of the
# four ends only the last syllable is used?

# %% tags=["exercise"]
from korean_parser.layers import WordRepresentation

layer = WordRepresentation({name: sizes[name] for name in ("word", "syllables", "last")}, width=32)
layer(example)

width = ...
check(width, layer.integrate.kernel.shape[0], "three parts are joined")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# width = 32 + 64 + 32  # the word, the CNN, the last syllable
# ```
#
# </details>

# %% [markdown]
# ## Unknown words
#
# A parser takes minutes to train, so we use a **probe**: guess a word's label from its vector
# alone, with no sentence around it. It takes seconds, and shows what each part knows.

# %%
from parsing_core.training import WordLoss

label_ids = Labels()
label_ids.grow(Counter(train["label"]))
train_ids, dev_ids = encode(train), encode(dev)
known = dev["word"].isin(train["word"])


def probe(parts):
    """Train Eq. 7 with only these parts. Gives a model of its vectors, and its dev accuracy."""
    keras.utils.set_random_seed(0)
    ids, looked_up = {}, []
    for name in parts:
        spelling = name == "syllables"
        ids[name] = keras.Input((1, None) if spelling else (1,), dtype="int32", name=name)
        layer = SyllableCNN(sizes[name], 32, 64) if spelling else Embedding(sizes[name], 32)
        looked_up.append(layer(ids[name]))
    vectors = Dense(64)(ops.concatenate(looked_up, axis=-1))
    model = keras.Model(ids, Dense(len(label_ids))(vectors))
    model.compile(keras.optimizers.Adam(0.003), WordLoss(), jit_compile=False)
    inputs, targets = {name: train_ids[name] for name in parts}, label_ids.ids(train["label"])
    model.fit(inputs, targets[:, None], batch_size=128, epochs=2, verbose=0)

    logits = ops.convert_to_numpy(model({name: dev_ids[name] for name in parts}))
    right = 100 * (dev["label"] == label_ids.names(logits[:, 0].argmax(axis=-1)))
    accuracy = {"known words, %": right[known].mean(), "new words, %": right[~known].mean()}
    return keras.Model(ids, vectors), accuracy


variants = {
    "the word alone": ["word"],
    "word, W1 and W2": ["word", "first", "first_two"],
    "word, Wl-1 and Wl": ["word", "last_two", "last"],
    "word and CNN (the baseline)": ["word", "syllables"],
    "all of Eq. 7": ["word", "syllables", *ENDS],
}
probes = {name: probe(parts) for name, parts in variants.items()}
dot_chart(pandas.DataFrame({name: accuracy for name, (_, accuracy) in probes.items()}).T)

# %% [markdown]
# Look at the right-hand panel. With the word alone, all new words are the same word. Their
# beginnings add little, and their endings a great deal.
#
# The vectors show it too. None of these six words is in the training data, yet they pair up by
# role, and not by animal:

# %%
animals = {"펭귄이": "penguin-SUBJ", "낙타가": "camel-SUBJ", "펭귄을": "penguin-OBJ"}
animals |= {"낙타를": "camel-OBJ", "펭귄의": "penguin's", "낙타의": "camel's"}
print("in training:", [word for word in animals if word in set(train["word"])])

vectors_of = probes["all of Eq. 7"][0]
vectors = vectors_of(encode(pandas.DataFrame(map(syllable_parts, animals))))[:, 0]
unit = ops.convert_to_numpy(ops.normalize(vectors - ops.mean(vectors, axis=0)))
names = [f"{word} {gloss}" for word, gloss in animals.items()]
heat_map(unit @ unit.T, names, names, "Cosine similarity, after centring", numbers=".1f")

# %% [markdown]
# The subject ending is 이 after a consonant and 가 after a vowel, and the object ending 을 or 를.
# They look nothing alike, and the probe has learnt that they mean the same.
#
# ### Exercise 2
#
# A table can only help if it has the row. For what percentage of the new dev words has training
# seen the last two syllables? The new words are `dev[~known]`.

# %% tags=["exercise"]
covered = ...
check(covered, 100 - 100 * unseen["last_two"] / unseen["word"], "use `isin`, as we did for `known`")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# covered = 100 * dev[~known]["last_two"].isin(train["last_two"]).mean()
# ```
#
# For the others, the last syllable and the CNN have to do the work. Try `probe(["last"])` and
# `probe(["last_two"])` to see which is worth more on its own.
#
# </details>

# %% [markdown]
# ## The ablation
#
# An **ablation** takes parts out of the whole system and measures the loss. The paper's Table 1
# does so for the full parser. Every row has the word and the CNN, and its name lists the ends that
# it adds. LAS is the percentage of words with the right head and label.
#
# These are our own runs of all twelve rows, for 12 epochs each. Whiskers are the standard deviation
# of three seeds, for the rows on which a close verdict turns. Notebook 6 shows how to repeat them.

# %%
from korean_parser.published import TABLE_1
from parsing_core.notebook import published_runs
from parsing_core.report import Table

runs = published_runs("ud-korean-gsd").select({row: row for row in TABLE_1}, ["LAS"])
Table("Table 1", runs, TABLE_1, plotted="LAS").plot()

# %% [markdown]
# The order is much the same: the end of a word matters more than its beginning. But compare the two
# scales. Our baseline is far less weak than the paper's, as the probe led us to expect: a CNN finds
# most endings on its own. Trained for 32 epochs, it comes within two points of the full model.
#
# Notebook 5 turns these word vectors into a tree.
