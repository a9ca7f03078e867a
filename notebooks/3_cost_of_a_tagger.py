# %% [markdown]
# # 3. What a tagger's errors cost
#
# Tham's chunker reads POS tags, and new text has none. So a tagger has to run first, and its
# mistakes are passed on. In the paper, a tagger that is 95.68% right brings F1 down from 98.91 to
# 89.91. We find out why the fall is so steep, and then build a model that needs no tagger.
#
# We work on **Bengali**, from the LTRC shallow-parsing corpus. Its POS tags are of the same family as
# Khasi's, and people made both them and the chunks. As in the paper, only noun and verb phrases
# count. Our scores are not the paper's, and we come back to Khasi at the end.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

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
from parsing_core.notebook import assert_same, check, checked, published_runs
from parsing_core.plots import dot_chart, heat_map, line_chart

corpus = khasi_chunker.read_splits("ltrc-bengali", np_vp=True)
train = [sentence for sentence in corpus.train if len(sentence) <= 25]  # less padding, for speed
dev = corpus.dev
print(f"{sum(map(len, train)):,} words to learn from, and {sum(map(len, dev)):,} to score on")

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
bigru = khasi_chunker.train(train, dev, preset=small, epochs=4, out=WORK / "bigru", progress=False)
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
# The measured line lies between $k = 1$ and $k = 2$.
# The paper's own figures give $k = 2.2$.
#
# ## Which mistakes matter
#
# A real tagger does not err at random. `study_errors` gives a row for each word, so we can ask which
# of its mistakes go with a wrong chunk tag.

# %%
study = khasi_chunker.study_errors(dev, bigru, predict_pos=True)
mistagged = study.words[study.words["gold POS"] != study.words["predicted POS"]]
harm = mistagged.groupby(["gold POS", "predicted POS"])["right"].agg(
    mistakes="size", harmful=lambda right: (~right).sum()
)
harm.nlargest(6, "mistakes")

# %% [markdown]
# Common nouns (`N_NN`) and names (`N_NNP`) are mixed up most often, but that mostly does no harm, as
# both belong in a noun phrase. An adjective (`JJ`) taken for a noun, or the other way round, mostly
# does. Punctuation (`RD_PUNC`) taken for a conjunction (`CC_`) nearly always does.
#
# ### Exercise 1
#
# The chunker errs without the tagger's help too. Of the words whose POS tag is right, what
# percentage has a wrong chunk tag? Compare that with the words in `mistagged`.

# %% tags=["exercise"]
wrong_anyway = ...

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
pos_is_right = study.words["gold POS"] == study.words["predicted POS"]
ours = 100 * (~study.words["right"][pos_is_right]).mean()
check(wrong_anyway, ours, "the column `right` is about the chunk tag", 0.1)

# %% [markdown]
# Khasi invites the harmful kind, because its words do not inflect, and the same little word may come
# before a noun or a verb. Here is "The cat goes to the river", for a chunker trained on Khasi:

# %%
khasi = khasi_chunker.train("khasi", preset=small, epochs=4, progress=False)
words = "Ka miaw ka leit sha wah .".split()
right = "PR_PRP_M N_NN PR_PRP V_VM IN N_NN RD_PUNC".split()
wrong = "PR_PRP_M N_NN PR_PRP_M N_NN IN N_NN RD_PUNC".split()
glosses = {"Ka": "the", "miaw": "cat", "ka": "she/the", "leit": "go", "sha": "to", "wah": "river"}
titles = ["from the right tags", "if 'she goes' is tagged as 'the going'"]
draw([khasi.chunk_tokens(words, pos) for pos in (right, wrong)], titles, glosses=glosses)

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
# and shape. Suffixes say much in Bengali, and prefixes in Khasi, where *jing-* makes the noun
# *jingbam*, "food", from *bam*, "eat".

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

keras.utils.set_random_seed(0)
ids = keras.Input((None, AFFIX_COUNT), dtype="int32")
vectors = AffixEmbedding(len(affix_ids), width=32, units=96, rare_dropout=0.7)(ids)
states = BiLSTMEncoder(units=96, depth=1, dropout=0.3)(vectors)
crf = CRF()
outputs = {
    "chunks": crf(keras.layers.Dense(len(chunk_ids))(states)),
    "pos": keras.layers.Dense(len(pos_ids))(states),
}
targets = {
    "chunks": pad([chunk_ids.ids(sentence.tags) for sentence in train], IGNORED),
    "pos": pad([pos_ids.ids(sentence.pos) for sentence in train], IGNORED),
}
joint = keras.Model(ids, outputs)
epochs = 6
rate = keras.optimizers.schedules.CosineDecay(0.01, epochs * len(train) / 64)
pos_loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=IGNORED)
losses = {"chunks": CRFLoss(crf), "pos": pos_loss}
joint.compile(keras.optimizers.AdamW(rate, weight_decay=0.2), losses, jit_compile=False)
history = joint.fit(encode(train), targets, batch_size=64, epochs=epochs, verbose=0)

tags = chunk_ids.items
transitions = ops.convert_to_numpy(crf.transitions)
heat_map(transitions, tags, tags, "T", row_title="from", column_title="to", numbers=".1f")

# %% [markdown]
# Nobody told the CRF the rules of BIO, by which `I-NP` and `I-VP` may only follow a tag of their own
# type. The six steps that break them have all come to score well below zero. That discourages them and
# does not forbid them, and one legal but rare step, from `B-VP` to `B-VP`, scores as low.
#
# ### Exercise 2
#
# Write the sum in the CRF's formula, for a path of tag ids. `E` has a row for each word, and the rows
# of `T` are the tags that a step comes from.


# %% tags=["exercise"]
def your_score(E, T, path):
    return ...


# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here, and is used until yours is right.
def our_score(E, T, path):
    own = sum(E[word, tag] for word, tag in enumerate(path))
    return own + sum(T[a, b] for a, b in itertools.pairwise(path))


E = ops.convert_to_numpy(joint(encode(dev[:1]))["chunks"])[0, :3]
path_score = checked(your_score, our_score, "three of E and two of T", E, transitions, [1, 0, 2])

# %% [markdown]
# For three words we can list every path, and so turn a score into a probability. The layer gets the
# same from Viterbi's recurrence with a sum in place of the maximum: the **forward algorithm**.

# %%
every = [path_score(E, transitions, p) for p in itertools.product(range(len(tags)), repeat=3)]
log_probability = path_score(E, transitions, [1, 0, 2]) - np.logaddexp.reduce(every)
assert_same(log_probability, crf.log_likelihood(np.array([[1, 0, 2]]), ops.array(E[None]))[0])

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
# The fair comparison is between the lower two, since new text has no gold tags. The joint
# model wins back nearly all that the tagger lost.
#
# That was one seed and a short run. Here are our full runs, on the test sets, with three seeds each.
# The joint model is this project's `best` preset. CoNLL-2000 is English.

# %%
rows = {
    "BiGRU on gold tags": ("BiGRU 256", "F1"),
    "tagger, then BiGRU": ("BiGRU 256", "tagged F1"),
    "joint model, from words": ("joint", "F1"),
}
corpora = ["ltrc-bengali", "khasi-news", "ltrc-telugu", "conll2000"]
summaries = {name: published_runs(name).summary("F1", "tagged F1") for name in corpora}
pandas.DataFrame(
    {name: [cells.loc[key] for key in rows.values()] for name, cells in summaries.items()},
    list(rows),
)

# %% [markdown]
# Gold tags are no ceiling, because the BiGRU sees nothing but tags, and the words say more. The joint
# model reaches the gold-tag score on every corpus but Telugu, the smallest.
#
# On Khasi news the tagger costs little, but trust that column least. Its chunks are model-labelled,
# drafted by rules from the POS tags and not reviewed by a speaker. Only the test chunks were then
# corrected, and they no longer follow slips in the gold tags. On its dev part, which is still the
# draft, a tagger seems to cost over four times as much.
#
# The Korean paper starts from the same complaint about taggers. Notebook 4 shows its remedy.
#
# ## Further reading
#
# - Lafferty, McCallum and Pereira (2001), *Conditional Random Fields*.
# - Huang, Xu and Yu (2015), *Bidirectional LSTM-CRF Models for Sequence Tagging*.
# - Collobert et al. (2011), *Natural Language Processing (Almost) from Scratch*: one network for
#   several tasks.
