# %% [markdown]
# # 3. What a tagger's errors cost
#
# Tham's chunker reads POS tags, and new text has none. So a tagger has to run first, and its
# mistakes are passed on. In the paper, a tagger that is 95.68% right brings F1 down from 98.91 to
# 89.91. We find out why the fall is so steep, and then build a model that needs no tagger.
#
# The corpus is `khasi-news`, from the daily *U Rupang*, and about as large as Tham's. Its POS tags
# are its authors', in the scheme of Warjri et al., which we map to ours. Its chunks are
# model-labelled, drafted by rules from those tags, and not reviewed by a speaker. So "gold" below
# means those labels, and the scores are not the paper's.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The marking of the exercises: run it, but reading it spoils them
from parsing_core.notebook import check


def check_1(answer):
    check(answer, np.emath.logn(0.9568, 89.91 / 98.91), "take the logarithm of both sides", 0.05)


def check_2(function):
    answer = function([1, 0, 2])
    if answer is not ...:
        every = [function(list(path)) for path in itertools.product(range(len(tags)), repeat=3)]
        answer = answer - np.log(np.exp(np.array(every, float)).sum())
    expected = crf.log_likelihood(np.array([[1, 0, 2]]), ops.array(E[None]))[0]
    check(answer, float(expected), "three entries of E, and two of T, whose rows are `from`", 0.01)


# %%
import itertools
from collections import Counter
from dataclasses import replace

import keras
import numpy as np
import pandas
from keras import ops

import khasi_chunker
from khasi_chunker import Sentence, draw
from parsing_core.plots import dot_chart, heat_map, line_chart

corpus = khasi_chunker.read_splits("khasi-news")
train = [sentence for sentence in corpus.train if len(sentence) <= 64]  # less padding, for speed
dev = corpus.dev
print(
    f"{sum(map(len, train)):,} words to learn from, and {sum(map(len, dev)):,} to compare models on"
)

# %% [markdown]
# ## The cascade
#
# A **cascade** is two models in a row. The first picks tags $\hat t$ for the words $w$. The second
# picks chunks $\hat c$ for those tags, and never sees the words:
#
# $$\hat t = \arg\max_t P(t \mid w) \qquad \hat c = \arg\max_c P(c \mid \hat t)$$
#
# We train notebook 2's BiGRU, this time in one call. It comes with a tagger that has learnt from
# the same sentences. That is notebook 2's HMM again, with POS tags as its states and words as what
# they show.

# %%
small = replace(khasi_chunker.PAPER, units=64)
bigru = khasi_chunker.train(train, dev, preset=small, epochs=8, out=WORK / "bigru", progress=False)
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


random, measured = np.random.default_rng(0), {}
for rate in (0, 0.03, 0.06, 0.1, 0.15, 0.2):
    chunked = list(bigru.chunk_sentences(spoiled(sentence, rate, random) for sentence in dev))
    result = khasi_chunker.score(dev, chunked)
    measured[result.pos_accuracy] = result.f1

curves = pandas.DataFrame({"measured": measured}).rename_axis("tags that are right, %")
for k in (1, 2, 3):
    curves[f"k = {k}"] = with_gold.f1 * (curves.index / 100) ** k
line_chart(curves, "Chunk F1")

# %% [markdown]
# The measured line lies a little beyond $k = 2$: each point of tagging accuracy costs over two
# points of F1.
#
# ### Exercise 1
#
# Solve the formula for $k$ with the paper's figures: $p = 0.9568$, and F1 from 98.91 to 89.91.

# %% tags=["exercise"]
k = ...
check_1(k)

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
# Our real tagger cost far less than that line predicts, because it does not err at random.
# `study_errors` gives a row for each word, so we can ask which of its mistakes led to a wrong chunk
# tag.

# %%
study = khasi_chunker.study_errors(dev, bigru, predict_pos=True)
mistagged = study.words[study.words["gold POS"] != study.words["predicted POS"]]
harm = mistagged.groupby(["gold POS", "predicted POS"])["right"].agg(
    mistakes="size", harmful=lambda right: (~right).sum()
)
harm.nlargest(6, "mistakes")

# %% [markdown]
# Its commonest mistake, mixing up common nouns (`N_NN`) and names (`N_NNP`), does next to no harm,
# as both belong in a noun phrase. A verb (`V_VM`) taken for a noun mostly does, and so does a
# pronoun (`PR_PRP`) taken for the marker before a noun (`PR_PRP_M`). Khasi invites those mistakes,
# because words do not inflect, and the same little word may come before either. Here we make both
# by hand, in "The cat goes to the river":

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
    return affixes(form, use_capitals=True)


affix_ids, pos_ids, chunk_ids = Vocabulary(), Labels(), Labels()
affix_ids.grow(count_affixes((form for s in train for form in s.forms), features), min_count=2)
pos_ids.grow(Counter(tag for sentence in train for tag in sentence.pos))
chunk_ids.grow(Counter(tag for sentence in train for tag in sentence.tags))


def encode(sentences):
    return pad([np.stack([affix_ids.ids(features(form)) for form in s.forms]) for s in sentences])


print(features("jingbam"))
print("(sentences, words, features):", encode(train).shape)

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
    "chunks": pad([chunk_ids.ids(sentence.tags) for sentence in train], IGNORED),
    "pos": pad([pos_ids.ids(sentence.pos) for sentence in train], IGNORED),
}
joint = keras.Model(ids, outputs)
epochs = 12
rate = keras.optimizers.schedules.CosineDecay(0.008, epochs * len(train) / 32)
losses = {"chunks": CRFLoss(crf), "pos": WordLoss()}
joint.compile(keras.optimizers.AdamW(rate, weight_decay=0.2), losses, jit_compile=False)
history = joint.fit(encode(train), targets, batch_size=32, epochs=epochs, verbose=0)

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
# $T$ is only part of the score. `E` below holds the words' own scores for *U ksew bam*, "the dog
# eat", with a row for each word. Write the sum in the CRF's formula, for a path of three tag ids.
# The check turns your scores of all the paths into probabilities, and compares them with the
# layer's.

# %% tags=["exercise"]
E = ops.convert_to_numpy(joint(encode([Sentence(["U", "ksew", "bam"])]))["chunks"])[0]


def path_score(path):
    return ...


check_2(path_score)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# def path_score(path):
#     own = sum(E[word, tag] for word, tag in enumerate(path))
#     return own + sum(transitions[a, b] for a, b in itertools.pairwise(path))
# ```
#
# The layer does not list the paths to add them up. It runs Viterbi's recurrence with a sum in place
# of the maximum, which is called the forward algorithm.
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
# comparison is between the lower two. The joint model comes out ahead, though this is one seed.
#
# So here is the same comparison from our full runs, on four test sets, with three seeds each. The
# joint model is this project's `best` preset. CoNLL-2000 is English.

# %%
from parsing_core.notebook import published_runs

corpora = ["khasi-news", "ltrc-telugu", "ltrc-bengali", "conll2000"]
both = {"tagger, then BiGRU": "BiGRU 256", "joint model": "joint"}
runs = {name: published_runs(name).select(both, ["tagged F1"]) for name in corpora}
pandas.DataFrame({name: results.summary()["tagged F1"] for name, results in runs.items()})

# %% [markdown]
# The Korean paper starts from the same complaint about taggers. Notebook 4 shows its remedy.
#
# ## Further reading
#
# - Lafferty, McCallum and Pereira (2001), *Conditional Random Fields*.
# - Huang, Xu and Yu (2015), *Bidirectional LSTM-CRF Models for Sequence Tagging*.
# - Collobert et al. (2011), *Natural Language Processing (Almost) from Scratch*: one network for
#   several tasks.
