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
import math
from collections import Counter

import keras
import matplotlib.pyplot as plt
import numpy as np
import pandas
from keras import ops

import khasi_chunker
from khasi_chunker import Sentence, draw
from parsing_core.notebook import assert_same, check, checked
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

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
# Without B-, two noun phrases side by side would run together.
check(tags, ["B-NP", "I-NP", "O", "B-VP", "B-NP", "O"], "a list of six, with the stop")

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
# right with zeros. Id 0 is kept for padding, and 1 for a tag that training never saw. Targets are
# padded with -1, which our loss will skip.
#
# Tham pads every sentence, in testing too, to a **fixed length**: that of the longest training
# sentence. The paper does not say what becomes of a longer test sentence, which would have to be
# cut. But a GRU uses the same weights at every word, and so takes any length. We pad each batch to
# its own longest sentence, and cut nothing.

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
# The empty cells are zeros, and they fill some 70% of `x`. A **mask**, `x != 0`, tells the layers to
# pass over them. It matters twice. A GRU that reads from the right would otherwise begin with a long
# run of zeros, and a model that answered "padding" everywhere would be 70% right.
#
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
# For $f$ we take tanh in Eq. 1 and a softmax in Eq. 2, which is then an ordinary dense layer. The
# same weights serve at each word.
#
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
#
# In Keras, a **layer** is a class that holds weights and uses them in `call`. A **cell** is a layer
# for one step, and `keras.layers.RNN` runs it along each sentence. This cell has the nine weights of
# the equations, and leaves the step itself to you.

# %%
from keras.layers import RNN, Dense, Embedding


class GRUCell(keras.layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.state_size = units

    def build(self, x_shape):
        units, width = self.state_size, x_shape[-1]
        self.W_ux, self.W_rx, self.W_hx = (self.add_weight((width, units)) for _ in "urh")
        self.W_uh, self.W_rh, self.W_hh = (self.add_weight((units, units)) for _ in "urh")
        self.b_u, self.b_r, self.b_h = (self.add_weight((units,), "zeros") for _ in "urh")

    def call(self, x_t, states):
        _, _, h = gru_step(self, x_t, states[0])
        return h, [h]  # the output, and the state for the next word


# %% [markdown]
# ### Exercise 2
#
# Write Eqs. 3 to 6, and return $u_t$, $r_t$ and $h_t$. Each sentence of the batch is a row of `x_t`
# and of `h`, so $W_{uh} h$ is written `h @ cell.W_uh`. Use `ops.sigmoid` and `ops.tanh`.


# %% tags=["exercise"]
def your_step(cell, x_t, h):
    return ...


# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here, and is used until yours is right.
def our_step(cell, x_t, h):
    u = ops.sigmoid(h @ cell.W_uh + x_t @ cell.W_ux + cell.b_u)  # Eq. 4
    r = ops.sigmoid(h @ cell.W_rh + x_t @ cell.W_rx + cell.b_r)  # Eq. 6
    candidate = ops.tanh(x_t @ cell.W_hx + (r * h) @ cell.W_hh + cell.b_h)  # Eq. 5
    return u, r, u * candidate + (1 - u) * h  # Eq. 3


cell, vectors = GRUCell(4), keras.random.normal((2, 8, 3), seed=0)
cell.build(vectors.shape)
cell.set_weights([np.random.normal(size=weight.shape) for weight in cell.weights])
hint = "r scales h before W_hh does, and u is the share of the candidate"
gru_step = checked(your_step, our_step, hint, cell, vectors[:, 0], vectors[:, :4, 1])

# %% [markdown]
# Keras's own GRU differs in two ways. Its update gate is the share to **keep**, $1 - u$, and since
# $\sigma(-a) = 1 - \sigma(a)$, negating the gate's weights turns one into the other. And by default
# it applies the reset gate after $W_{hh}$, as the fast GPU kernel needs. With both undone, it should
# give our numbers:

# %%
gru, weights = keras.layers.GRU(4, return_sequences=True, reset_after=False), cell.get_weights()
gru.build(vectors.shape)
gru.set_weights([np.hstack([-weights[i], weights[i + 1], weights[i + 2]]) for i in (0, 3, 6)])
assert_same(RNN(cell, return_sequences=True)(vectors), gru(vectors))

# %% [markdown]
# ## The BiGRU tagger
#
# A GRU knows only the words so far. A **BiGRU** runs a second GRU from the right and joins the two
# states, so that each word also knows what follows it.
#
# ![A BiGRU over four POS tags. Each embedding feeds a forward and a backward GRU, whose states are joined and classified.](figures/bigru.png)


# %%
class Tagger(keras.Model):
    """POS ids (sentences, words) -> a score for each label (sentences, words, labels)"""

    def __init__(self, both_ways, units=32):
        super().__init__()
        self.embedding = Embedding(len(pos_ids), 32)
        self.rightwards = RNN(GRUCell(units), return_sequences=True)
        self.rightwards.supports_masking = True  # it does, but Keras 3.16 warns unless it is told
        if both_ways:
            self.leftwards = RNN(GRUCell(units), return_sequences=True, go_backwards=True)
            self.leftwards.supports_masking = True
        self.classify = Dense(len(label_ids))  # Eq. 2, with its softmax left to the loss
        self.both_ways = both_ways

    def call(self, ids):
        x, mask = self.embedding(ids), ops.not_equal(ids, 0)  # x is (sentences, words, 32)
        h = self.rightwards(x, mask=mask)  # (sentences, words, units)
        if self.both_ways:
            last_word_first = self.leftwards(x, mask=mask)
            h = ops.concatenate([h, ops.flip(last_word_first, axis=1)], axis=-1)
        return self.classify(h)


# %% [markdown]
# ### Exercise 3
#
# The loss is the **cross-entropy**: minus the log of the probability that the softmax gives to the
# right label, averaged over the real words only. Write it for `targets`, (sentences, words), and
# `scores`, (sentences, words, labels). `ops.log_softmax` helps, and so does `ops.one_hot`, which
# gives a row of zeros for -1.


# %% tags=["exercise"]
def your_loss(targets, scores):
    targets = ops.cast(targets, "int32")  # Keras hands them over as floats
    return ...


# %% tags=["answer"]
# @title Check Exercise 3. Our answer is folded in here, and is used until yours is right.
def our_loss(targets, scores):
    right = ops.one_hot(ops.cast(targets, "int32"), scores.shape[-1])
    return -ops.sum(right * ops.log_softmax(scores)) / ops.sum(right)


scores = keras.random.normal((*y[:8].shape, len(label_ids)), seed=0)
masked_loss = checked(your_loss, our_loss, "divide by the number of real words", y[:8], scores)

# %% [markdown]
# Now that cell and that loss are trained, reading one way and then both ways.

# %%
models, losses = {}, {}
for name, both_ways in {"GRU": False, "BiGRU": True}.items():
    keras.utils.set_random_seed(0)
    model = models[name] = Tagger(both_ways)
    model.compile(keras.optimizers.Adam(0.01), masked_loss, jit_compile=False)
    losses[name] = model.fit(x, y, batch_size=32, epochs=15, verbose=0).history["loss"]

curves = pandas.DataFrame(losses).rename(index=lambda epoch: epoch + 1).rename_axis("epoch")
line_chart(curves[1:], "Training loss for each word, after the first epoch")

# %% [markdown]
# The GRU levels off higher, as some answers depend on words that it has not yet read.
#
# ### What the gates have learnt
#
# We step the trained one-way cell through our example, and look at the eight units whose update
# gates vary most.

# %%
model, h, steps = models["GRU"], ops.zeros((1, 32)), []
for x_t in ops.unstack(model.embedding(encode([example])), axis=1):
    u, r, h = gru_step(model.rightwards.cell, x_t, h)
    steps.append(ops.concatenate([r, u, h]))
r, u, h = np.stack(steps, axis=1)  # each (words, units)
units = np.sort(u.std(axis=0).argsort()[-8:])

names = [f"{word.form} {word.pos}" for word in example]
_, panels = plt.subplots(1, 3, figsize=(11, 3.2), sharey=True, layout="constrained")
for panel, title, values in zip(
    panels, ["reset gate r", "update gate u", "state h"], [r, u, h], strict=True
):
    panel.imshow(values[:, units], "RdBu", vmin=-1.6, vmax=1.6, aspect="auto")
    panel.set(title=title, xlabel="unit", xticks=range(8), xticklabels=units)
    panel.set_yticks(range(len(names)), names)
    for (word, unit), value in np.ndenumerate(values[:, units]):
        panel.text(unit, word, f"{value:.1f}", ha="center", va="center", size=9)

# %% [markdown]
# Untrained gates are all near 0.5. These open and shut with the POS tag. Find a small number in the
# middle panel: that unit's update gate was nearly shut, and on the right its state stays close to
# what it was one row up. That is how a unit carries a fact past a word.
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
# Those are the states that each tag allows. Every further noun or verb multiplies the number of
# sequences, so we cannot try them all.
#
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
