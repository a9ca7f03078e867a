# %% [markdown]
# # 5. The stack-pointer network
#
# Jeon, Choi and Park's parser builds a tree from the root down. It keeps a stack of words, and at
# each step **points** at the next child of the word on top. Here you build all of it:
#
# 1. **The machine**, in plain Python: a stack, its legal moves, and the moves that build a given
#    tree.
# 2. **The network** that chooses the moves, a layer for each equation.
# 3. **The loop** that joins them.
# 4. **Training**, of the very layers that you have read and written.
# 5. **Its failures**: ambiguity, greed, and mistakes that lead to others.
#
# Every part is held to the library's own as we go. Equation numbers are those of *Deep
# Learning-based End-to-End Dependency Parsing without POS Tagging*. The data is Universal
# Dependencies' Korean GSD treebank (CC BY-SA 4.0), not the paper's Sejong corpus.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
import random

import keras
import matplotlib.pyplot as plt
import numpy as np
import pandas
from IPython.display import display
from keras import ops

import korean_parser
from korean_parser import Sentence, draw
from parsing_core.batching import collate, pad
from parsing_core.notebook import assert_same, check, checked
from parsing_core.plots import heat_map, line_chart

corpus = korean_parser.read_splits("ud-korean-gsd")
parser = korean_parser.load("paper-demo")  # the paper's network, small and already trained
sentence = parser.parse("고양이가 작은 생선을 먹었다.")[0]  # "The cat ate a small fish."
glosses = {"고양이가": "cat-SUBJ", "작은": "small", "생선을": "fish-OBJ", "먹었다": "ate"}
names = ["ROOT", *(f"{word.form} {glosses.get(word.form, '')}".strip() for word in sentence)]
heads = [word.head for word in sentence]
print("heads:", heads)
draw(sentence, glosses=glosses)

# %% [markdown]
# Each arrow runs from a **head** to its **child**, and has a label, such as `nsubj` for a subject.
# Words are numbered from 1, and position 0 is an artificial ROOT above the main verb. So a tree is
# just a list of heads: word 1 hangs on word 4, word 2 on word 3, and so on.
#
# ## 1. The machine
#
# ### Two actions
#
# The stack starts with ROOT alone. There are only two things to do (Eq. 5), and both are done by
# pointing at a position:
#
# - **Push.** Point at a word that has no head yet. It becomes a child of the top word, and goes on
#   the stack.
# - **Pop.** Point at the top word itself, to say that it has no more children.
#
# So the stack is always the path from ROOT down to the word whose children we are collecting. Every
# word is pushed once and popped once, so $n$ words take exactly $2n$ steps.


# %%
class Stack:
    def __init__(self, length):
        self.length = length
        self.path = [0]  # from ROOT to the top
        self.heads = {}  # child -> head, in the order in which the arcs were made

    @property
    def top(self):
        return self.path[-1]

    def apply(self, pointed):
        if pointed == self.top:
            self.path.pop()
        else:
            self.heads[pointed] = self.top
            self.path.append(pointed)


def tree_of(forms, heads, labels=None):
    """A sentence to draw or to score, from {child: head} and perhaps {child: label}."""
    tree = Sentence.from_tokens(forms)
    for child, head in heads.items():
        tree[child - 1].head, tree[child - 1].label = head, labels[child] if labels else ""
    return tree


stack, log = Stack(5), {}
for step, pointed in enumerate([4, 3, 2, 2, 3, 1, 1, 5, 5, 4], 1):
    action = f"{'pop' if pointed == stack.top else 'push'} {names[pointed]}"
    log[step] = " | ".join(names[i] for i in stack.path), pointed, action
    stack.apply(pointed)
pandas.DataFrame(log, ["stack, top last", "points at", "action"]).T

# %% [markdown]
# ### The oracle
#
# A treebank gives trees, but to train we need the right move at each step. The function that finds
# them is called the **oracle**. Any order of a word's children would build the same tree, so we fix
# one, which gives the network a single habit to learn: from the inside out, the left ones first.
#
# ### Exercise 1
#
# Be the oracle, before you read its code. In 동생이 편지를 읽는다 ("sibling-SUBJ letter-OBJ reads"), words 1
# and 2 both depend on word 3. List the six positions that are pointed at.

# %% tags=["exercise"]
answer = ...

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
# Push "reads". Push and pop its nearer child, "letter", and then "sibling". Pop "reads".
check(answer, [3, 2, 2, 1, 1, 3], "begin with the verb; to pop a word, point at it again")

# %%
from korean_parser import transitions


def oracle(heads, word=0):
    """The moves that build everything below `word`."""
    children = [child for child, head in enumerate(heads, 1) if head == word]
    left = [child for child in children if child < word]
    right = [child for child in children if child > word]
    moves = []
    for child in [*reversed(left), *right]:
        moves += [child, *oracle(heads, child), child]  # push it, finish it, pop it
    return moves


treebank = [[word.head for word in gold] for gold in corpus.train]
assert all(oracle(tree) == transitions.oracle(tree) for tree in treebank)
print(oracle(heads), f"and the library's moves for all {len(treebank):,} training trees")

# %% [markdown]
# ### The mask
#
# A network can point anywhere, so we rule out the moves that would spoil the tree:
#
# - A word that has a head cannot be pushed again. So no word gets two heads, and there is no cycle.
# - While any word lacks a head, neither ROOT nor the main word just above it can be popped. So no
#   word is left out, and ROOT has only one child.


# %%
def allowed(stack):
    """For each position from 0 to n, whether the pointer may go there."""
    mask = [word > 0 and word not in stack.heads for word in range(stack.length + 1)]
    mask[stack.top] = len(stack.path) > 2 or len(stack.heads) == stack.length
    return mask


def random_tree(length):
    stack = Stack(length)
    for _ in range(2 * length):
        stack.apply(random.choice(np.flatnonzero(allowed(stack)).tolist()))
    return tuple(stack.heads[word] for word in range(1, length + 1))


random.seed(0)
print(len({random_tree(4) for _ in range(5000)}), "different results from 5,000 random walks")
english = "We met a student yesterday who sings".split()
stack = Stack(7)
for pointed in oracle([2, 0, 4, 2, 2, 7, 4]):
    stack.apply(pointed)
draw(tree_of(english, stack.heads), marked=[{5, 7}])

# %% [markdown]
# There are $n^{n-1}$ trees over $n$ words, which is 64 for four, and the walks found just so many.
# So the mask forbids all that is not a tree, and nothing that is. That includes trees whose arcs
# cross, as the red ones do, which are called **non-projective**. The classic shift-reduce parser
# joins only neighbours on its stack, and needs an extra kind of move for them.

# %% [markdown]
# ## 2. The network
#
# We want the best tree for the words $w$ (Eq. 1). A tree is a sequence of moves $a_1 \dots a_{2n}$,
# so the chain rule splits its probability into a factor for each step (Eq. 2, in our notation):
#
# $$\text{tree} = \arg\max_a P(a \mid w) \qquad P(a \mid w) = \prod_{t=1}^{2n} P(a_t \mid a_1, \dots, a_{t-1}, w)$$
#
# The network computes one factor. An **encoder** reads the sentence once, and gives a vector $e_i$
# for each position. A **decoder** sums up the moves so far in a vector $d_t$. The **pointer**
# compares the two.
#
# ![The parser at step 6. The encoder's vectors for the top, grandparent and sibling feed the decoder. The pointer scores the positions that are not masked, and the winner is pushed on the stack.](figures/stack-pointer.png)
#
# We write each as a Keras **layer**: a class that makes its parts in `__init__` and uses them in
# `call`. Then we lend it the weights of `paper-demo`, and require the library's numbers. A layer
# takes a **batch** of sentences, in which the shorter ones are padded on the right.
#
# ### Word vectors (Eq. 7)
#
# These two classes are notebook 4's, which explains them. They turn a word's spelling into a
# vector.

# %%
from keras.layers import LSTM, Conv2D, Dense, Embedding


class SyllableCNN(keras.layers.Layer):
    """ids (sentences, words, syllables) -> (sentences, words, filters)"""

    def __init__(self, syllables, width, filters):
        super().__init__()
        self.embedding = Embedding(syllables, width)  # Ws
        # A window of one word by three syllables, with zeros beyond the word's ends.
        self.convolution = Conv2D(filters, (1, 3), padding="same", activation="relu")

    def responses(self, ids):
        real = ops.cast(ops.not_equal(ids, 0), "float32")[..., None]  # padding must change nothing
        return self.convolution(self.embedding(ids) * real) * real

    def call(self, ids):
        return ops.max(self.responses(ids), axis=2)


class WordRepresentation(keras.layers.Layer):
    """Eq. 7: a dictionary of ids -> (sentences, words, units)"""

    def __init__(self, sizes, width, units):
        super().__init__()
        self.parts = {}
        if "syllables" in sizes:
            self.parts["syllables"] = SyllableCNN(sizes["syllables"], width, 2 * width)
        for name in sorted(set(sizes) - {"syllables"}):
            self.parts[name] = Embedding(sizes[name], width)  # W0, W1, W2, Wl-1 or Wl
        self.integrate = Dense(units)  # WI

    def call(self, ids):
        vectors = [part(ids[name]) for name, part in self.parts.items()]
        return self.integrate(ops.concatenate(vectors, axis=-1))


# %%
shipped = parser.model.get_layer


def ids_of(sentences):
    return collate([parser.features.encode([sentence]) for sentence in sentences])


def lend(layer, inputs, *sources):
    """Give our layer the weights of these layers of the shipped model."""
    layer(*inputs)  # a layer makes its weights when it is first called
    layer.set_weights([array for name in sources for array in shipped(name).get_weights()])
    return layer


ids = ids_of([sentence])
sizes = {name: len(vocabulary) for name, vocabulary in parser.features.vocabularies.items()}
represent = lend(WordRepresentation(sizes, width=32, units=128), [ids], "word_layer")
w = represent(ids)
assert_same(w, shipped("word_layer")(ids))

# %% [markdown]
# ### The encoder (Eq. 3)
#
# An **LSTM** reads vectors one at a time, and keeps what it has read in a state. It is a cousin of
# notebook 2's GRU, with a state of two vectors: an output, and a memory cell $c$. One LSTM reads
# from the left and one from the right, so that each $e_i$ knows its whole sentence. With $\circ$
# for joining end to end:
#
# $$e_i = \overrightarrow{\text{LSTM}}(w_1, \dots, w_i) \circ \overleftarrow{\text{LSTM}}(w_n, \dots, w_i) \qquad (3)$$
#
# We do that twice over. `real` makes the LSTMs pass over padding. ROOT is no word, so its $e_0$ is
# simply a vector that is learnt. **Dropout** zeroes random entries, in training only, so that the
# network cannot lean on any one of them.


# %%
class Encoder(keras.layers.Layer):
    """w (sentences, words, features) -> e (sentences, 1 + words, 2 * units)"""

    def __init__(self, units):
        super().__init__()
        self.root = self.add_weight((2 * units,), "random_normal")
        self.lstms = [LSTM(units, return_sequences=True, go_backwards=i % 2) for i in range(4)]
        self.dropout = keras.layers.Dropout(0.3)
        for lstm in self.lstms:
            lstm.supports_masking = True  # it does, but Keras 3.16 warns unless it is told

    def call(self, w, real, training=False):
        for rightwards, leftwards in (self.lstms[:2], self.lstms[2:]):
            w = self.dropout(w, training=training)
            last_word_first = leftwards(w, mask=real)
            w = ops.concatenate([rightwards(w, mask=real), ops.flip(last_word_first, 1)], axis=-1)
        return ops.concatenate([ops.zeros_like(w[:, :1]) + self.root, w], axis=1)


encode = lend(Encoder(units=64), [w, ids["word"] > 0], "root", "encoder")
e = encode(w, ids["word"] > 0)
assert_same(e, shipped("root")(shipped("encoder")(w)))

# %% [markdown]
# ### The decoder (Eq. 4)
#
# The decoder is an LSTM over steps, not words. At each step it is shown three words: the top of the
# stack, and two relatives of the child that it is looking for. The **grandparent** is the top's own
# head, and the **sibling** is the top's latest child.
#
# $$d_t, c_t = \text{LSTM}(e_{\text{top}} + e_{\text{grandparent}} + e_{\text{sibling}},\ d_{t-1},\ c_{t-1}) \qquad (4)$$
#
# The sibling matters most when a word returns to the top. At steps 2, 6, 8 and 10 the top is *ate*,
# and each needs another answer. `replay` follows the oracle, and notes what the network is given at
# every step:


# %%
def context(stack):
    """The positions of the top, grandparent and sibling. -1 means that there is none."""
    children = [child for child, head in stack.heads.items() if head == stack.top]
    return [stack.top, stack.heads.get(stack.top, -1), children[-1] if children else -1]


def replay(heads):
    """Every step's context (steps, 3), mask (steps, 1 + words) and move (steps,)."""
    stack, contexts, masks = Stack(len(heads)), [], []
    for pointed in oracle(heads):
        contexts.append(context(stack))
        masks.append(allowed(stack))
        stack.apply(pointed)
    return np.array(contexts), np.array(masks), np.array(oracle(heads))


contexts, masks, moves = (array[None] for array in replay(heads))  # a batch of one
frame = pandas.DataFrame(contexts[0], range(1, 11), ["top", "grandparent", "sibling"])
frame.map(lambda i: names[i] if i >= 0 else "")

# %% [markdown]
# ### Exercise 2
#
# Write Eq. 4. `e` is (sentences, positions, features), and `contexts` is (sentences, steps, 3).
# Return `lstm(..., initial_state=state)`, whose input is (sentences, steps, features). A row of
# `ops.one_hot` times `e` picks out one position, and the row for -1 is all zeros. In training the
# number of positions is not known beforehand, so ask `ops.shape(e)` for it.


# %% tags=["exercise"]
def your_eq_4(lstm, e, contexts, state):
    return ...


# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here, and is used until yours is right.
def our_eq_4(lstm, e, contexts, state):
    one_hot = ops.one_hot(contexts, ops.shape(e)[1])  # (sentences, steps, 3, positions)
    return lstm(ops.sum(one_hot, axis=2) @ e, initial_state=state)


lstm = LSTM(4, return_sequences=True, return_state=True)
example = lstm, ops.concatenate([e, -e]), contexts.repeat(2, axis=0), [ops.ones((2, 4))] * 2
eq_4 = checked(your_eq_4, our_eq_4, "add three vectors for each sentence and step", *example)


# %%
class Decoder(keras.layers.Layer):
    """e and contexts -> d (sentences, steps, units), and the state after the last step"""

    def __init__(self, units):
        super().__init__()
        self.lstm = LSTM(units, return_sequences=True, return_state=True)

    def call(self, e, contexts, state=None):
        d, output, cell = eq_4(self.lstm, e, contexts, state)
        return d, [output, cell]


decode = lend(Decoder(units=128), [e, contexts], "decoder")
d, _ = decode(e, contexts)
assert_same(d, shipped("decoder")(e, contexts)[0])

# %% [markdown]
# ### The pointer (Eq. 6)
#
# An ordinary classifier has a fixed list of answers, and ours are the words of this sentence,
# however many. **Attention** solves that. It makes a query $Q$ from $d_t$ ("I want a subject") and
# a key $K$ from each $e_i$ ("I could be one"), and scores each position by how well the two agree:
#
# $$\text{softmax}\left(\frac{Q K^\top}{\sqrt{d_K}}\right) V \qquad (6)$$
#
# A sum of $d_K$ random products grows as $\sqrt{d_K}$, so the division keeps the softmax from
# starting out nearly one-hot.
#
# ### Exercise 3
#
# Write Eq. 6. `Q` is (sentences, steps, $d_K$), and `K` and `V` have a row for each position. Where
# `masks`, (sentences, steps, positions), is false, give the softmax a score of -10,000. `@`,
# `ops.swapaxes`, `ops.where` and `ops.softmax` are all that you need.


# %% tags=["exercise"]
def your_eq_6(Q, K, V, masks):
    return ...


# %% tags=["answer"]
# @title Check Exercise 3. Our answer is folded in here, and is used until yours is right.
def our_eq_6(Q, K, V, masks):
    scores = Q @ ops.swapaxes(K, 1, 2) / K.shape[-1] ** 0.5
    return ops.softmax(ops.where(masks, scores, -1e4)) @ V


example = 3 * d[..., :9], 3 * e[..., :9], e, masks
eq_6 = checked(
    your_eq_6, our_eq_6, "scale by the width of K, and mask before the softmax", *example
)

# %% [markdown]
# In the paper, the values $V$ are the keys again. Its attention is **multi-head**: the vectors are
# cut into four slices, and each slice attends on its own. These heads have nothing to do with a
# word's head.
#
# Eq. 6 ends in a vector, but a pointer must name a word, and the paper does not say how. In our
# reading, the four results refine the query, which then scores the keys once more.


# %%
class Pointer(keras.layers.Layer):
    """d, e and the masks -> a score for each position at each step"""

    def __init__(self, units):
        super().__init__()
        self.query, self.key = Dense(units, "elu"), Dense(units, "elu")
        self.join_heads = Dense(units)

    def slices(self, queries, keys):
        return zip(ops.split(queries, 4, axis=-1), ops.split(keys, 4, axis=-1), strict=True)

    def call(self, d, e, masks):
        queries, keys = self.query(d), self.key(e)
        attended = [eq_6(Q, K, K, masks) for Q, K in self.slices(queries, keys)]
        refined = queries + self.join_heads(ops.concatenate(attended, axis=-1))
        return ops.where(masks, refined @ ops.swapaxes(keys, 1, 2) / keys.shape[-1] ** 0.5, -1e4)


point = lend(Pointer(units=128), [d, e, masks], "attention")
scores = point(d, e, masks)
assert_same(scores, shipped("attention")(d, e, masks))

steps = [f"{step}. top: {names[top]}" for step, top in enumerate(contexts[0, :, 0], 1)]
_, panels = plt.subplots(1, 4, figsize=(10, 3.8), sharey=True, layout="constrained")
for number, (Q, K) in enumerate(point.slices(point.query(d), point.key(e))):
    weights = eq_6(Q, K, ops.eye(len(names)), masks)  # with V = I, Eq. 6 gives its weights
    panels[number].imshow(weights[0], "Blues", vmin=0, vmax=1, aspect="auto")
    panels[number].set(title=f"Head {number + 1}", yticks=range(10), yticklabels=steps)
    panels[number].set_xticks(range(len(names)), names, rotation=90)
display(heat_map(ops.softmax(scores)[0], steps, names, "The pointer", numbers=".2f"))

# %% [markdown]
# On so easy a sentence the pointer is sure at every step. A row whose dark cell is its own top word
# is a pop. The heads need not agree with it, or with each other: they only gather what the last
# comparison uses.
#
# ### The labels
#
# The paper scores labels, and does not say how it finds them. We classify each arc from its two
# ends: the decoder's $d_t$, which stands for the head, and the $e_i$ of the child. Their product
# lets the classifier see how the two fit together.


# %%
class Labeller(keras.layers.Layer):
    """d, e and the positions pointed at (sentences, steps) -> a score for each label at each step"""

    def __init__(self, labels, units):
        super().__init__()
        self.head, self.child = Dense(units, "leaky_relu"), Dense(units, "leaky_relu")
        self.classify = Dense(labels)

    def call(self, d, e, pointed):
        head, child = self.head(d), self.child(ops.one_hot(pointed, ops.shape(e)[1]) @ e)
        return self.classify(ops.concatenate([head, child, head * child], axis=-1))


label_names = parser.scheme.labels.items
label = lend(Labeller(len(label_names), units=64), [d, e, moves], "labeller")
assert_same(label(d, e, moves), shipped("labeller")(d, e, moves, scores))

# %% [markdown]
# ## 3. The loop
#
# An ordinary `keras.Model` holds the five layers. Its `call` is for training, where the right
# moves are known, and so is the stack at every step. So it scores all the steps at once, which is
# called **teacher forcing**.
#
# A new sentence has no oracle, and far too many trees to try. So `parse` is **greedy**: it takes
# the likeliest move, updates the stack, and never looks back. All its sentences step together.


# %%
class Network(keras.Model):
    def __init__(self):
        super().__init__()
        self.represent = WordRepresentation(sizes, width=32, units=128)
        self.encode, self.decode, self.point = Encoder(64), Decoder(128), Pointer(128)
        self.label = Labeller(len(label_names), units=64)
        self.dropout = keras.layers.Dropout(0.3)

    def call(self, x, training=False):
        e = self.encode(self.represent(x), x["word"] > 0, training=training)  # Eqs. 7 and 3
        e = self.dropout(e, training=training)
        d, _ = self.decode(e, x["contexts"])  # Eq. 4
        return self.point(d, e, x["masks"]), self.label(d, e, x["moves"])  # Eq. 6


def parse(network, sentences):
    ids, state = ids_of(sentences), None
    e = network.encode(network.represent(ids), ids["word"] > 0)  # once
    stacks, labels = [Stack(len(s)) for s in sentences], [{} for _ in sentences]
    not_root = np.where(np.array(label_names) == "root", -1e4, 0)
    while any(len(stack.heads) < stack.length for stack in stacks):  # then only pops are left
        d, state = network.decode(e, np.array([[context(s)] for s in stacks]), state=state)
        scores = network.point(d, e, pad([np.array([allowed(s)]) for s in stacks]))
        best = np.argmax(scores, axis=-1)  # (sentences, 1 step)
        votes = np.argmax(np.array(network.label(d, e, best)) + not_root, axis=-1)
        for stack, found, [pointed], [vote] in zip(stacks, labels, best, votes, strict=True):
            if len(stack.heads) < stack.length:
                found.setdefault(pointed, label_names[vote] if stack.top else "root")
                stack.apply(int(pointed))  # Eq. 5
    rows = zip(sentences, stacks, labels, strict=True)
    return [tree_of([word.form for word in s], stack.heads, found) for s, stack, found in rows]


borrowed = Network()
borrowed.represent, borrowed.encode, borrowed.decode = represent, encode, decode
borrowed.point, borrowed.label = point, label
for ours in parse(borrowed, corpus.dev[:8]):
    theirs = parser.parse_tokens([word.form for word in ours])
    assert [(w.head, w.label) for w in ours] == [(w.head, w.label) for w in theirs]
print("With the library's weights, our loop gives the library's trees for eight dev sentences.")

# %% [markdown]
# ## 4. Training
#
# Now we start from random weights. The loss is the cross-entropy with the oracle's moves, plus that
# with the labels at the pushes. A target of -1 marks padding or a pop, and is left out. The
# optimiser, Muon, is a relative of Adam that needs fewer steps.


# %%
def batch_of(sentences):
    contexts, masks, moves = zip(*(replay([w.head for w in s]) for s in sentences), strict=True)
    contexts, masks, moves = pad(contexts, -1), pad(masks), pad(moves, -1)
    of_words = pad([np.array([0, *(label_names.index(w.label) for w in s)]) for s in sentences])
    labels = np.where(moves == contexts[..., 0], -1, np.take_along_axis(of_words, moves, axis=1))
    x = {**ids_of(sentences), "contexts": contexts, "masks": masks, "moves": moves}
    return x, (moves, labels)


def endless(batches):
    yield from (batches[0], batches[-1])  # from these two, Keras learns which axes vary
    while True:
        yield from random.sample(batches, len(batches))


train = sorted(corpus.train, key=len)  # so that a batch has little padding
batches = [batch_of(train[start : start + 48]) for start in range(0, len(train), 48)]
EPOCHS, curve = 8, {}


def score_dev(epoch, logs):
    curve[epoch + 1] = korean_parser.score(corpus.dev[::8], parse(yours, corpus.dev[::8])).las
    print(f"epoch {epoch + 1}: loss {logs['loss']:.2f}, dev LAS {curve[epoch + 1]:.1f}")


keras.utils.set_random_seed(0)
yours = Network()
rate = keras.optimizers.schedules.PolynomialDecay(0.016, EPOCHS * len(batches), 0.0)
muon = keras.optimizers.Muon(rate, momentum=0.9, ns_steps=3, weight_decay=0.2, adam_lr_ratio=0.7)
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-1)
yours.compile(muon, [loss, loss], jit_compile=False)
watch = {"callbacks": [keras.callbacks.LambdaCallback(on_epoch_end=score_dev)], "verbose": 0}
_ = yours.fit(endless(batches), epochs=EPOCHS, steps_per_epoch=len(batches), shuffle=False, **watch)

# %% [markdown]
# **LAS** is the percentage of words with the right head and label. Here is the library's `train`,
# with the same sizes, sentences and epochs:

# %%
library = korean_parser.train(
    train, corpus.dev, preset=parser.settings, epochs=EPOCHS, progress=False
)
parsed = parse(yours, corpus.dev)
print(f"Yours, by your loop: {korean_parser.score(corpus.dev, parsed).las:.1f} LAS on all of dev")
print(f"The library's:       {korean_parser.evaluate(corpus.dev, library).las:.1f}")
line_chart(pandas.Series(curve).rename_axis("epoch"), "Your LAS on an eighth of the dev sentences")

# %% [markdown]
# ## 5. Where it fails
#
# ### Two readings
#
# In "I met the pretty friend's sibling", is the friend pretty, or the sibling? The Korean is as
# ambiguous as the English. `trace` shows the shipped model's steps: move the slider, or scroll
# sideways. At step 4, the pointer hesitates. Pushing *pretty* gives it to the friend, and popping
# leaves it for the sibling.

# %%
glosses = {"예쁜": "pretty", "친구의": "friend's", "동생을": "sibling-OBJ", "만났다": "met"}
parser.trace("예쁜 친구의 동생을 만났다.", glosses)

# %% [markdown]
# ### What greed costs
#
# This review says "I saw a comment saying that it is tasty, and ordered". The first word belongs to
# *comment*. But at step 3 the pointer slightly prefers to pop *comment*, and a greedy parser cannot
# take a move back. It must then hang *tasty* somewhere else. (The treebank makes the first of two
# joined verbs the root.)

# %%
glosses = {
    "맛있다는": "tasty-saying",
    "댓글": "comment",
    "보고": "saw-and",
    "주문했는데요": "ordered",
}
parser.trace(Sentence.from_tokens([*glosses]), glosses)

# %% [markdown]
# **Beam search** keeps the few likeliest sequences of moves, by Eq. 2's product, and chooses among
# them at the end. So the later doubt can overturn the earlier choice. The paper keeps one
# candidate, for speed.

# %%
beams = {width: korean_parser.load("paper-demo", beam=width) for width in (1, 4)}
las = {width: korean_parser.evaluate(corpus.dev, model).las for width, model in beams.items()}
titles = [f"A beam of {width}, which scores {las[width]:.1f} LAS on dev" for width in beams]
draw([model.parse_tokens([*glosses]) for model in beams.values()], titles, glosses=glosses)

# %% [markdown]
# ### Exercise 4
#
# Does one mistake lead to another? `gold` and `found` are lists of trees, each a list of heads.
# Leave out the roots, and sort the other words into two groups: those whose gold head was itself
# attached rightly, and those whose gold head was not. Return the percentage of right heads in each.

# %% tags=["exercise"]
gold = [[word.head for word in tree] for tree in corpus.dev]
found = [[word.head for word in tree] for tree in parsed]


def your_analysis(gold, found):
    return ...


# %% tags=["answer"]
# @title Check Exercise 4. Our answer is folded in here, and is used until yours is right.
def our_analysis(gold, found):
    groups = {True: [], False: []}
    for right, guessed in zip(gold, found, strict=True):
        for head, guess in zip(right, guessed, strict=True):
            if head != 0:
                groups[guessed[head - 1] == right[head - 1]].append(guess == head)
    return 100 * np.mean(groups[True]), 100 * np.mean(groups[False])


analysis = checked(your_analysis, our_analysis, "word i's head is at index i - 1", gold, found)
print(
    "Under a right head, {:.0f}% are right. Under a wrong one, {:.0f}%.".format(
        *analysis(gold, found)
    )
)

# %% [markdown]
# Mistakes come together. Some of that is the top-down order, and some is just hard sentences.
#
# The project's default parser, `best`, drops the stack: every word points at its own head, all in
# one pass, as notebook 1 showed. It needs a separate algorithm to make sure of a tree, but it has
# no loop over steps, which makes it faster.
#
# In the assignment `stack_pointer.ipynb`, you write a parser with another oracle, another
# pointer and a beam.
#
# ## Further reading
#
# - Ma, Hu, Liu, Peng, Neubig and Hovy (2018), *Stack-Pointer Networks for Dependency Parsing*: the
#   parser that this paper builds on. It compares orders of children.
# - Vinyals, Fortunato and Jaitly (2015), *Pointer Networks*: attention as the output.
# - Vaswani et al. (2017), *Attention Is All You Need*: Eq. 6.
# - Dozat and Manning (2017), *Deep Biaffine Attention for Neural Dependency Parsing*: the family of
#   `best`.
# - Jurafsky and Martin, *Speech and Language Processing*, the chapter on dependency parsing:
#   shift-reduce and graph-based parsers.
