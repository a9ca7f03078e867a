# %% [markdown]
# # 2. The chunker, step by step
#
# We build the network of Medari Janai Tham's *Bidirectional Gated Recurrent Unit for Shallow
# Parsing*, and the hidden Markov model that it is measured against. Each part goes from an equation
# to a few lines of code, which we then hold to the library's own. Equation numbers are the paper's.
#
# Tham's corpus is unpublished, so we use this project's small Khasi corpus. It is model-labelled
# and not reviewed by a speaker: a score on it is agreement with those labels, and not the paper's
# result.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The marking of the exercises: run it, but reading it spoils them
from parsing_core.notebook import check


def check_1(answer):
    check(answer, "B-NP I-NP O B-VP B-NP O".split(), "a list of six, with the stop")


def check_2(answer):
    check(answer, 1 - sum(map(len, train)) / x.size, "what share of the cells is zero?", 0.01)


def check_3(step):
    default, x_t, h = keras.layers.GRUCell(4), vectors[:, 1], ops.ones((1, 4))
    default.build(x_t.shape)
    kernel, recurrent, bias = gru.get_weights()
    default.set_weights([kernel, recurrent, np.stack([bias, 0 * bias])])  # it has a second bias
    check(step(x_t, h), default(x_t, [h])[0], "only the brackets around `r * h` move", 0.005)


def check_4(answer):
    ways = Counter(label.rpartition(".")[0] for label in label_ids.items)
    check(answer, math.prod(ways[tag] for tag in example.pos), "the words' choices multiply")


# %%
import math
from collections import Counter

import keras
import matplotlib.pyplot as plt
import numpy as np
import pandas
from keras import ops

import khasi_chunker
from khasi_chunker import Sentence, draw
from parsing_core.notebook import assert_same
from parsing_core.plots import dot_chart, heat_map, line_chart

corpus = khasi_chunker.read_splits("khasi")
train = [sentence for sentence in corpus.train if len(sentence) <= 25]  # short ones, for speed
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
check_1(tags)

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
# and the chunk tag, joined by a dot. A few thousand sentences leave most words rare, whereas there
# are only a few dozen POS tags. Why the output repeats the input will become clear when we build
# the hidden Markov model.


# %%
def transform(sentence):
    return [f"{pos}.{tag}" for pos, tag in zip(sentence.pos, sentence.tags, strict=True)]


def chunk_tags(labels):
    return [label.rpartition(".")[2] for label in labels]


assert transform(example) == khasi_chunker.transform(example.pos, example.tags)
pandas.DataFrame({"input": example.pos, "output": transform(example)}, example.forms).T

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
# saw. Targets are padded with -1, which our loss will skip.

# %%
from parsing_core.batching import pad
from parsing_core.vocabulary import Labels, Vocabulary

pos_ids, label_ids = Vocabulary(), Labels()
pos_ids.grow(Counter(tag for sentence in train for tag in sentence.pos))
label_ids.grow(Counter(label for sentence in train for label in transform(sentence)))


def encode(sentences):
    return pad([pos_ids.ids(sentence.pos) for sentence in sentences])


x = encode(train)
y = pad([label_ids.ids(transform(sentence)) for sentence in train], -1)
print("x", x.shape, "  y", y.shape, "  output labels:", len(label_ids))
some = x[:: len(x) // 8][:8]
heat_map(some, range(8), title="POS ids", row_title="sentence", column_title="word", numbers=".0f")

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
check_2(accuracy)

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
# ## A plain recurrent network
#
# An **embedding** is a table with a vector $x_t$ for each id. A recurrent network reads those
# vectors one at a time, and keeps what it has read in a **state** $h$. The answer $y_t$ for each
# word is read off the state:
#
# $$h_t = f(W_{hh} h_{t-1} + W_{hx} x_t + b_h) \qquad (1)$$
#
# $$y_t = f(W_{yh} h_t + b_y) \qquad (2)$$
#
# For $f$ we take tanh in Eq. 1 and a softmax in Eq. 2, which is then an ordinary dense layer. Here
# is Eq. 1, with random weights, 3 numbers for each POS tag, and 4 units. Our vectors are rows, so
# $Wh$ is written `h @ W`.

# %%
random = np.random.default_rng(0)
W_ux, W_rx, W_hx = random.normal(size=(3, 3, 4)).astype("float32")  # u and r are for the GRU
W_uh, W_rh, W_hh = random.normal(size=(3, 4, 4), scale=0.4).astype("float32")
b_u, b_r, b_h = random.normal(size=(3, 4), scale=0.4).astype("float32")
embedding = random.normal(size=(len(pos_ids), 3)).astype("float32")
vectors = ops.convert_to_tensor(embedding[encode([example])])  # (1 sentence, words, 3)


def rnn_step(x_t, h):
    return ops.tanh(h @ W_hh + x_t @ W_hx + b_h)  # Eq. 1


def unroll(step, vectors):
    """Every state, (1, words, 4). The same weights serve at each word."""
    h, states = ops.zeros((1, 4)), []
    for x_t in ops.unstack(vectors, axis=1):
        h = step(x_t, h)
        states.append(h)
    return ops.stack(states, axis=1)


rnn = keras.layers.SimpleRNN(4, return_sequences=True)
rnn.build(vectors.shape)
rnn.set_weights([W_hx, W_hh, b_h])
assert_same(unroll(rnn_step, vectors), rnn(vectors))

# %% [markdown]
# ## The gated recurrent unit
#
# Eq. 1 rewrites the whole state at every word, so an early word's trace soon fades, and with it the
# gradient that would teach the network to use that word. A **GRU** can leave its state alone. Two
# gates, each between 0 and 1, control the change. The **update gate** $u$ says how much of $h$ to
# overwrite, and the **reset gate** $r$ how much of the old $h$ the new content may look at.
#
# ![A GRU cell. The old state runs along the top to the new one, scaled by 1 - u, and the candidate, scaled by u, is added to it.](figures/gru-cell.png)
#
# $$u_t = \sigma(W_{uh} h_{t-1} + W_{ux} x_t + b_u) \qquad (4)$$
#
# $$r_t = \sigma(W_{rh} h_{t-1} + W_{rx} x_t + b_r) \qquad (6)$$
#
# $$\tilde h_t = \tanh(W_{hx} x_t + W_{hh} (r_t \otimes h_{t-1}) + b_h) \qquad (5)$$
#
# $$h_t = u_t \otimes \tilde h_t + (1 - u_t) \otimes h_{t-1} \qquad (3)$$
#
# Here $\sigma$ is the sigmoid, and $\otimes$ multiplies element by element.


# %%
def gates(x_t, h):
    u = ops.sigmoid(h @ W_uh + x_t @ W_ux + b_u)  # Eq. 4
    r = ops.sigmoid(h @ W_rh + x_t @ W_rx + b_r)  # Eq. 6
    return u, r


def gru_step(x_t, h):
    u, r = gates(x_t, h)
    candidate = ops.tanh(x_t @ W_hx + (r * h) @ W_hh + b_h)  # Eq. 5
    return u * candidate + (1 - u) * h  # Eq. 3


states = unroll(gru_step, vectors)
before = ops.concatenate([ops.zeros((1, 4)), states[0, :-1]])  # the state that each word meets
u, r = gates(vectors[0], before)

names = [f"{form} ({glosses.get(form, 'stop')})" for form in example.forms]
shown = {"reset gate r": r, "update gate u": u, "state h": states[0]}
_, panels = plt.subplots(1, 3, figsize=(9, 3.2), sharey=True)
for panel, (title, values) in zip(panels, shown.items(), strict=True):
    values = ops.convert_to_numpy(values)
    panel.imshow(values, "RdBu", vmin=-1.6, vmax=1.6, aspect="auto")
    panel.set(title=title, xlabel="unit", xticks=range(4), yticks=range(8), yticklabels=names)
    for (word, unit), value in np.ndenumerate(values):
        panel.text(unit, word, f"{value:.2f}", ha="center", va="center", size=9)

# %% [markdown]
# Find a small number in the middle panel. That unit's update gate was nearly shut, and on the right
# its state stays close to what it was one row up. Where $u$ is large, the state moves most of the
# way to the candidate, which may or may not differ from the old state.
#
# Do the gates really make a longer memory? Change the first of ten random inputs, and see how
# far each later state moves:

# %%
inputs = random.normal(size=(1, 10, 3)).astype("float32")
changed = inputs.copy()
changed[0, 0] += 1

moved = {}
for name, step in {"plain RNN": rnn_step, "GRU": gru_step}.items():
    difference = ops.convert_to_numpy(unroll(step, changed) - unroll(step, inputs))
    moved[name] = np.linalg.norm(difference[0], axis=-1)
frame = pandas.DataFrame(moved).rename_axis("words later")
plot = line_chart(frame, "How far the state moves when the first word changes")
plot.axes[0].set_yscale("log")
plot.axes[0].yaxis.set_major_formatter("{x:g}")
plot

# %% [markdown]
# Both forget, but the GRU more slowly, and these gates are random. Training can shut a gate for
# as long as a fact is needed.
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
gru = keras.layers.GRU(4, return_sequences=True, reset_after=False)
gru.build(vectors.shape)
gru.set_weights(
    [np.hstack([-W_ux, W_rx, W_hx]), np.hstack([-W_uh, W_rh, W_hh]), np.hstack([-b_u, b_r, b_h])]
)
assert_same(states, gru(vectors))

# %% [markdown]
# ### Exercise 3
#
# Now match Keras's default. Write the step again, with the reset gate applied after $W_{hh}$.


# %% tags=["exercise"]
def keras_step(x_t, h):
    return ...


check_3(keras_step)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# def keras_step(x_t, h):
#     u, r = gates(x_t, h)
#     candidate = ops.tanh(x_t @ W_hx + r * (h @ W_hh) + b_h)
#     return u * candidate + (1 - u) * h
# ```
#
# </details>

# %% [markdown]
# ## The BiGRU tagger
#
# A GRU knows only the words so far. A **BiGRU** runs a second GRU from the right and joins the two
# states, so that each word also knows what follows it.
#
# ![A BiGRU over four POS tags. Each embedding feeds a forward and a backward GRU, whose states are joined and classified.](figures/bigru.png)
#
# In Keras, a **layer** is a class that makes its parts in `__init__` and uses them in `call`. From
# here on we use Keras's GRU, which is our loop, only faster.

# %%
from keras.layers import GRU, Dense, Embedding

from parsing_core.layers.base import passing_mask  # without it, Keras drops the mask and warns


class BiGRUTagger(keras.layers.Layer):
    """POS ids (sentences, words) -> a score for each label (sentences, words, labels)"""

    def __init__(self, symbols, labels, units=64, bidirectional=True):
        super().__init__()
        self.embedding = Embedding(symbols, 64)
        self.rightwards = passing_mask(GRU(units, return_sequences=True))
        self.leftwards = None
        if bidirectional:
            self.leftwards = passing_mask(GRU(units, return_sequences=True, go_backwards=True))
        self.classify = Dense(labels)  # Eq. 2, with its softmax left to the loss

    def call(self, ids):
        mask = ops.not_equal(ids, 0)
        x = self.embedding(ids)  # (sentences, words, 64)
        h = self.rightwards(x, mask=mask)  # (sentences, words, units)
        if self.leftwards:
            last_word_first = self.leftwards(x, mask=mask)
            h = ops.concatenate([h, ops.flip(last_word_first, axis=1)], axis=-1)
        return self.classify(h)


mine = BiGRUTagger(len(pos_ids), len(label_ids))
library = khasi_chunker.layers.BiGRUTagger(len(pos_ids), len(label_ids), units=64)
mine(some), library(some)  # a layer makes its weights when it is first called
mine.set_weights(library.get_weights())
assert_same(mine(some)[some != 0], library(some)[some != 0])  # at the real words

# %% [markdown]
# The loss is the **cross-entropy**: minus the log of the probability that the softmax gives to the
# right label, averaged over the real words only.

# %%
from parsing_core.training import WordLoss


def masked_loss(targets, scores):
    right = ops.one_hot(ops.cast(targets, "int32"), scores.shape[-1])  # -1 gives a row of zeros
    return -ops.sum(right * ops.log_softmax(scores)) / ops.sum(right)


assert_same(masked_loss(y[:8], mine(x[:8])), WordLoss()(y[:8], mine(x[:8])))

# %% [markdown]
# We train our layer twice, reading one way and both ways. Keras uses a GPU if there is one.

# %%
models, losses = {}, {}
for name, both_ways in {"GRU": False, "BiGRU": True}.items():
    keras.utils.set_random_seed(0)
    tagger = BiGRUTagger(len(pos_ids), len(label_ids), bidirectional=both_ways)
    model = models[name] = keras.Sequential([keras.Input((None,), dtype="int32"), tagger])
    model.compile(keras.optimizers.Adam(0.005), masked_loss, jit_compile=False)
    losses[name] = model.fit(x, y, batch_size=32, epochs=15, verbose=0).history["loss"]

curves = pandas.DataFrame(losses).rename(index=lambda epoch: epoch + 1).rename_axis("epoch")
line_chart(curves[1:], "Training loss for each word, after the first epoch")

# %% [markdown]
# The GRU levels off higher, as some answers depend on words that it has not yet read.
#
# ## The hidden Markov model
#
# The paper's baseline has no weights to train. It counts how often each **state** $y_t$ follows two
# others, and how often each state shows itself as the POS tag $x_t$. Then it seeks the likeliest
# whole sequence:
#
# $$\hat y = \arg\max_y \prod_t P(y_t \mid y_{t-2}, y_{t-1}) \, P(x_t \mid y_t)$$
#
# Many triples never occur in training, so the first factor mixes in the counts of pairs and of
# single states. We add logarithms, since a long product would round to zero.

# %%
EDGE = ""  # the state before and after a sentence


class Hmm:
    def __init__(self, sentences, states_of):
        self.seen, self.contexts, self.shown = Counter(), Counter(), {}
        for sentence in sentences:
            states = states_of(sentence)
            padded = (EDGE, EDGE, *states, EDGE)
            for end in range(3, len(padded) + 1):
                for n in (1, 2, 3):
                    self.seen[padded[end - n : end]] += 1
                    self.contexts[padded[end - n : end - 1]] += 1
            for symbol, state in zip(sentence.pos, states, strict=True):
                self.shown.setdefault(symbol, Counter())[state] += 1

    def transition_score(self, *triple):
        """log P(third | first, second)"""
        weights = {triple: 0.6, triple[1:]: 0.3, triple[2:]: 0.1}
        shares = [
            w * self.seen[n] / self.contexts[n[:-1]] for n, w in weights.items() if self.seen[n]
        ]
        return math.log(sum(shares))

    def emission_scores(self, symbol):
        """log P(symbol | state), for each state that can show it. A new tag counts as a stop."""
        counts = self.shown.get(symbol, self.shown["RD_PUNC"])
        return {state: math.log(n / self.seen[(state,)]) for state, n in counts.items()}


hmm = Hmm(train, transform)
{tag: list(hmm.emission_scores(tag)) for tag in example.pos}

# %% [markdown]
# ### Exercise 4
#
# Those are the states that each tag allows. How many sequences of states would we have to score for
# `example`, if we tried them all?

# %% tags=["exercise"]
sequences = ...
check_4(sequences)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# sequences = math.prod(len(hmm.emission_scores(tag)) for tag in example.pos)
# ```
#
# Few enough here, but every further noun or verb multiplies it.
#
# </details>

# %% [markdown]
# ### Viterbi's algorithm
#
# What comes next depends only on the last two states. So of all the paths that end in the same
# pair, only the best can ever win, and we may drop the others. With $\delta_t(b, c)$ for the score
# of the best path that ends in $b, c$ at word $t$:
#
# $$\delta_t(b, c) = \max_a \big[ \delta_{t-1}(a, b) + \log P(c \mid a, b) \big] + \log P(x_t \mid c)$$
#
# The work now grows with the length of the sentence, and not exponentially.


# %%
def viterbi(hmm, symbols):
    best = {(EDGE, EDGE): (0.0, [])}  # the last two states -> the best score, and its path
    for candidates in [*map(hmm.emission_scores, symbols), {EDGE: 0.0}]:
        extended = {}
        for (a, b), (score, path) in best.items():
            for c, emission in candidates.items():
                total = score + hmm.transition_score(a, b, c) + emission
                if (b, c) not in extended or total > extended[b, c][0]:
                    extended[b, c] = (total, [*path, c])
        best = extended
    _, path = max(best.values())
    return path[:-1]  # without the closing EDGE


counted = khasi_chunker.HmmChunker(train).hmm  # the library's counts, which it mixes more cleverly
assert viterbi(counted, example.pos) == counted.decode(example.pos)
same = sum(viterbi(counted, sentence.pos) == counted.decode(sentence.pos) for sentence in dev)
print(f"The library's path for {same} of {len(dev)} dev sentences")
viterbi(hmm, example.pos)

# %% [markdown]
# ## The race
#
# A chunk is correct if its type and both of its ends are. Precision $P$ is the share of predicted
# chunks that are correct, recall $R$ the share of true chunks that are found, and
# $F_1 = 2PR / (P + R)$.
#
# We enter the HMM twice: with Tham's `POS.CHUNK` labels as its states, and with the five bare chunk
# tags.


# %%
def by_network(model, sentences):
    best = label_ids.names(ops.convert_to_numpy(model(encode(sentences))).argmax(axis=-1))
    rows = zip(sentences, best, strict=True)
    return [Sentence(s.forms, s.pos, chunk_tags(labels[: len(s)])) for s, labels in rows]


def by_hmm(hmm, sentences):
    return [Sentence(s.forms, s.pos, chunk_tags(viterbi(hmm, s.pos))) for s in sentences]


chunked = {name: by_network(model, dev) for name, model in models.items()}
chunked["HMM over POS.CHUNK"] = by_hmm(hmm, dev)
chunked["HMM over chunk tags"] = by_hmm(Hmm(train, lambda sentence: sentence.tags), dev)
f1 = {name: khasi_chunker.score(dev, guesses).f1 for name, guesses in chunked.items()}
dot_chart(pandas.DataFrame({"F1 on dev": f1}))

# %% [markdown]
# **That is why the output is `POS.CHUNK`.** An HMM remembers nothing but its last two states. If
# those are bare chunk tags, it knows that the last word was `B-NP`, but not whether it was a
# marker, which a noun must follow, or a noun that may stand alone. Joining the POS tag to the state
# puts it into the memory. The network took the format over from Tham's earlier HMM. It has less
# need of it, since its state $h$ can hold the POS tags anyway.
#
# The HMM also looks ahead, since it chooses the whole sequence at once. Only the GRU has to decide
# at each word. Here is a case in which that hurts: "I have only just come". The auxiliary *dang*
# begins a verb phrase only if a verb comes right after it, and here an adverb is in the way.

# %%
hard = Sentence(
    "Nga dang shu wan .".split(),
    "PR_PRP V_VAUX RB V_VM RD_PUNC".split(),
    "O O O B-VP O".split(),
)
draw(
    [hard, *(by_network(model, [hard])[0] for model in models.values())],
    ["as our guideline has it", *models],
    glosses={"Nga": "I", "dang": "just", "shu": "only", "wan": "come"},
)

# %% [markdown]
# This is one seed on a small dev set, so a gap of under a point means little. Notebook 6 repeats
# the comparison with several seeds.
#
# `khasi_chunker.train(train, preset="paper")` trains this network in one call. But we have cheated
# in one way: the POS tags were given. Notebook 3 takes them away. In the assignment
# `chunker.ipynb`, you write the pipeline and the scorer yourself, for English.
#
# ## Further reading
#
# - Ramshaw and Marcus (1995), *Text Chunking using Transformation-Based Learning*: chunks as tags.
# - Cho et al. (2014), *On the Properties of Neural Machine Translation*, and Chung et al. (2014),
#   *Empirical Evaluation of Gated Recurrent Neural Networks on Sequence Modeling*: the GRU, and how
#   it compares with the LSTM.
# - Tham (2018), *Khasi Shallow Parser*: the HMM, and the transformation.
# - Brants (2000), *TnT: A Statistical Part-of-Speech Tagger*: the library's way of mixing counts.
