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
# # 3. What a tagger's errors cost
#
# Tham's chunker reads POS tags, and new text has none. So a tagger has to run first, and its
# mistakes are passed on. In the paper, a tagger that is 95.68% right brings F1 down from 98.91 to
# 89.91. We find out why the fall is so steep, and then build a model that needs no tagger.
#
# Our Khasi corpus is model-labelled and not reviewed by a speaker, so "gold" below means those
# labels, and the scores are not the paper's.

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
from dataclasses import replace

import keras
import numpy as np
import pandas
from keras import ops

import khasi_chunker
from khasi_chunker import Sentence, draw
from parsing_core.notebook import check, sized
from parsing_core.plots import dot_chart, heat_map, line_chart

corpus = khasi_chunker.read_splits("khasi")
train, dev = corpus.train[: sized(None, 40)], corpus.dev

# %% [markdown]
# ## The cascade
#
# A **cascade** is two models in a row. The first picks tags $\hat t$ for the words $w$. The second
# picks chunks $\hat c$ for those tags, and never sees the words:
#
# $$\hat t = \arg\max_t P(t \mid w) \qquad \hat c = \arg\max_c P(c \mid \hat t)$$
#
# We train notebook 2's BiGRU, this time in one call. It comes with an HMM tagger that has learnt
# from the same sentences.

# %%
small = replace(khasi_chunker.PAPER, units=64)
bigru = khasi_chunker.train(
    train, dev, preset=small, epochs=sized(12, 1), out=WORK / "bigru", progress=False
)
with_gold = khasi_chunker.evaluate(dev, bigru)
cascade = khasi_chunker.evaluate(dev, bigru, predict_pos=True)
print(f"F1 from gold tags:     {with_gold.f1:.1f}")
print(f"F1 from the tagger's:  {cascade.f1:.1f}, with {cascade.pos_accuracy:.1f}% of tags right")

# %% [markdown]
# ## Why a few wrong tags do so much harm
#
# A chunk counts only if all of it is right. That takes the right tag on each of its words, and
# often on a neighbour. If a chunk rests on $k$ tags, each right with probability $p$, then roughly
#
# $$F_1 \approx F_1^{\text{gold}} \cdot p^k$$
#
# We can measure $k$, by spoiling a known share of the gold tags.

# %%
every_tag = [tag for sentence in train for tag in sentence.pos]


def spoiled(sentence, rate, random):
    """A copy in which each POS tag is redrawn with probability `rate`."""
    redrawn = [every_tag[i] for i in random.integers(len(every_tag), size=len(sentence))]
    pos = np.where(random.random(len(sentence)) < rate, redrawn, sentence.pos)
    return Sentence(sentence.forms, pos.tolist())


random, truth, measured = np.random.default_rng(0), list(dev) * 5, {}
for rate in (0, 0.03, 0.06, 0.1, 0.15, 0.2):
    chunked = list(bigru.chunk_sentences(spoiled(s, rate, random) for s in truth))
    result = khasi_chunker.score(truth, chunked)
    measured[result.pos_accuracy] = result.f1

curves = pandas.DataFrame({"measured": measured}).rename_axis("tags that are right, %")
for k in (1, 2, 3):
    curves[f"k = {k}"] = with_gold.f1 * (curves.index / 100) ** k
line_chart(curves, "Chunk F1")

# %% [markdown]
# The measured line lies near $k = 2$: each point of tagging accuracy costs about two points of F1.
#
# ### Exercise 1
#
# Solve the formula for $k$ with the paper's figures: $p = 0.9568$, and F1 from 98.91 to 89.91.

# %% tags=["exercise"]
k = ...
check(k, np.emath.logn(0.9568, 89.91 / 98.91), "take the logarithm of both sides")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# k = np.log(89.91 / 98.91) / np.log(0.9568)
# ```
#
# It is about 2.2. Each of Tham's chunks rests on a little over two tags.
#
# </details>

# %% [markdown]
# ## Which mistakes matter
#
# A real tagger does not err at random. `study_errors` gives a row for each word, so we can ask
# which of its mistakes led to a wrong chunk tag.

# %%
study = khasi_chunker.study_errors(dev, bigru, predict_pos=True)
mistagged = study.words[study.words["gold POS"] != study.words["predicted POS"]]
harm = mistagged.groupby(["gold POS", "predicted POS"])["right"].agg(
    mistakes="size", harmful=lambda right: (~right).sum()
)
harm.nlargest(6, "mistakes")

# %% [markdown]
# Mixing up two kinds of pronoun (`PR_PRQ`, `PR_PRI`) does no harm, as both stay outside any chunk.
# A verb (`V_VM`) taken for a noun (`N_NN`) is fatal. Khasi invites that mistake, because words do
# not inflect, and the same little word may come before either. Here we make it by hand, in "The cat
# goes to the river":

# %%
words = "Ka miaw ka leit sha wah .".split()
right = "PR_PRP_M N_NN PR_PRP V_VM IN N_NN RD_PUNC".split()
wrong = "PR_PRP_M N_NN PR_PRP_M N_NN IN N_NN RD_PUNC".split()
glosses = {"Ka": "the", "miaw": "cat", "ka": "she/the", "leit": "go", "sha": "to", "wah": "river"}
draw(
    [bigru.chunk_tokens(words, pos) for pos in (right, wrong)],
    ["from the right tags", "if 'she goes' is tagged as 'the going'"],
    glosses=glosses,
)

# %% [markdown]
# The chunker cannot recover, because it has no way to know that the word was *leit*, or that the
# tagger was unsure.
#
# ## The joint model
#
# So let one network read the words, and answer both questions from the same states $h$. POS tags
# become a second thing to predict, which helps training, and no decision about them is passed on:
#
# $$h = \text{BiLSTM}(w) \qquad \text{loss} = -\log P(c \mid h) - \log P(t \mid h)$$
#
# Most words are too rare to learn one by one, so a word is given as its form, prefixes, suffixes
# and shape. Prefixes say much in Khasi: *jing-* makes a noun of a verb, as in *jingbam*, "food",
# from *bam*, "eat".

# %%
from khasi_chunker.features import AFFIX_COUNT, affixes
from parsing_core.batching import pad
from parsing_core.vocabulary import IGNORED, Labels, Vocabulary, count_affixes


def features(form):
    return affixes(form, use_capitals=False)


short = [sentence for sentence in train if len(sentence) <= 40]  # less padding, for speed
affix_ids, pos_ids, chunk_ids = Vocabulary(), Labels(), Labels()
affix_ids.grow(count_affixes((form for s in short for form in s.forms), features), min_count=2)
pos_ids.grow(Counter(tag for sentence in short for tag in sentence.pos))
chunk_ids.grow(Counter(tag for sentence in short for tag in sentence.tags))


def encode(sentences):
    return pad([np.stack([affix_ids.ids(features(form)) for form in s.forms]) for s in sentences])


print(features("jingbam"))
print("(sentences, words, features):", encode(short).shape)

# %% [markdown]
# For $P(c \mid h)$ we use a **conditional random field** (CRF). It scores a whole sequence of tags:
# each word's own score $E$ for its tag, plus a learnt score $T$ for each step from one tag to the
# next.
#
# $$P(c \mid h) \propto \exp \sum_i \big( E_{i, c_i} + T_{c_{i-1}, c_i} \big)$$

# %%
from khasi_chunker.layers import CRF, AffixEmbedding, BiLSTMEncoder, CRFLoss
from parsing_core.training import WordLoss

keras.utils.set_random_seed(0)
ids = keras.Input((None, AFFIX_COUNT), dtype="int32")
vectors = AffixEmbedding(len(affix_ids), width=32, units=96, rare_dropout=0.7)(ids)
states = BiLSTMEncoder(units=96, depth=1, dropout=0.3)(vectors)
crf = CRF()
outputs = {
    "chunks": crf(keras.layers.Dense(len(chunk_ids))(states)),
    "pos": keras.layers.Dense(len(pos_ids))(states),
}
for name, tensor in {"ids": ids, "vectors": vectors, "states": states, **outputs}.items():
    print(f"{name:9}{tensor.shape}")

targets = {
    "chunks": pad([chunk_ids.ids(sentence.tags) for sentence in short], IGNORED),
    "pos": pad([pos_ids.ids(sentence.pos) for sentence in short], IGNORED),
}
joint = keras.Model(ids, outputs)
epochs = sized(30, 1)
rate = keras.optimizers.schedules.CosineDecay(0.008, epochs * len(short) / 32)
losses = {"chunks": CRFLoss(crf), "pos": WordLoss()}
joint.compile(keras.optimizers.AdamW(rate, weight_decay=0.2), losses, jit_compile=False)
history = joint.fit(encode(short), targets, batch_size=32, epochs=epochs, verbose=0)

# %% [markdown]
# Nobody told the CRF the rules of BIO. Look at what it has learnt about `I-NP` after `O`, or after
# a verb phrase:

# %%
tags = chunk_ids.items
transitions = ops.convert_to_numpy(crf.transitions)
heat_map(transitions, tags, tags, "T", row_title="from", column_title="to", numbers=".1f")

# %% [markdown]
# ### Exercise 2
#
# Read it off `transitions`: which tag does the CRF like best after `B-VP`?

# %% tags=["exercise"]
favourite = ...
check(favourite, pandas.DataFrame(transitions, tags, tags).loc["B-VP"].idxmax(), "rows are `from`")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# favourite = tags[transitions[tags.index("B-VP")].argmax()]
# ```
#
# $T$ is only part of the score. The word's own score $E$ usually outweighs it.
#
# </details>

# %% [markdown]
# ## Cascade against joint model
#
# `crf.decode` finds the best sequence by Viterbi's algorithm. We give the joint model nothing but
# words.

# %%
paths = crf.decode(joint(encode(dev))["chunks"], [len(sentence) for sentence in dev])
rows = zip(dev, chunk_ids.names(paths), strict=True)
predicted = [Sentence(sentence.forms, tags=row[: len(sentence)]) for sentence, row in rows]

f1 = {
    "BiGRU on gold tags (not available in use)": with_gold.f1,
    "tagger, then BiGRU": cascade.f1,
    "joint model, from words": khasi_chunker.score(dev, predicted).f1,
}
dot_chart(pandas.DataFrame({"F1 on dev": f1}))

# %% [markdown]
# Neither reaches the gold-tag score, because gold tags give away much of the answer. The fair
# comparison is between the lower two. With only 8,000 words to learn from, they are close, and
# either may come out ahead: the network has to learn its vocabulary from nothing.
#
# So here is the same comparison from our full runs, on four test sets with three seeds each. The
# joint model is this project's `best` preset. Bengali and English (CoNLL-2000) have ten to twenty
# times as many words.

# %%
from parsing_core.notebook import published_runs

corpora = ["khasi", "ltrc-telugu", "ltrc-bengali", "conll2000"]
both = {"tagger, then BiGRU": "BiGRU 256", "joint model": "joint"}
runs = {name: published_runs(name).select(both, ["tagged F1"]) for name in corpora}
pandas.DataFrame({name: results.summary()["tagged F1"] for name, results in runs.items()})

# %% [markdown]
# The Korean paper starts from the same complaint about taggers. Notebook 4 shows its remedy.
