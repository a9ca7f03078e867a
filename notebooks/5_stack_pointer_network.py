# %% [markdown]
# # 5. The stack-pointer network
#
# Jeon, Choi and Park's parser builds a tree from the root down. It keeps a stack of words, and at
# each step **points** at the next child of the word on top. Here you build all of it:
#
# 1. **The machine**, in plain Python: a stack, its legal moves, and the moves that build a given
#    tree.
# 2. **The network** that chooses the moves, a layer for each equation.
# 3. **The loop** that joins them. With the weights of a shipped model, your code parses Korean.
# 4. **Training.**
#
# Every part is held to the library's own as we go. Equation numbers are those of *Deep
# Learning-based End-to-End Dependency Parsing without POS Tagging*. The data is Universal
# Dependencies' Korean GSD treebank (CC BY-SA 4.0), not the paper's Sejong corpus.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The marking of the exercises: run it, but reading it spoils them
from parsing_core.notebook import check


def check_1(answer):
    check(answer, [3, 2, 2, 1, 1, 3], "begin with the verb; to pop a word, point at it again")


def check_2(function):
    trees = [[2, 0, 2], [0], [3, 3, 0], [3, 4, 0, 3], [2, 0, 4, 2, 2, 4], [3, 0, 2], [0, 1, 2, 3]]
    expected = [False, False, False, True, True, True, False]
    for tree, right in zip(trees, expected, strict=True):
        if (answer := function(tree)) is ... or answer != right:
            break
    check(answer, right, f"for the heads {tree}, the answer is {right}")


def check_3(function):
    for tree in ([4, 3, 4, 0, 4], [4, 4, 4, 0, 4]):
        logits = ops.convert_to_numpy(point(*teacher_forced(tree)))[0]
        losses = ops.sparse_categorical_crossentropy(
            np.array(oracle(tree)), logits, from_logits=True
        )
        answer, right = function(tree), -float(ops.sum(losses))
        if answer is ... or abs(answer - right) > 0.01:
            break
    check(answer, right, "take log_softmax, and add up one entry from each step", 0.01)


def teacher_forced(tree):
    context, legal = replay(tree)
    return decode(e, context)[0], e, legal


# %%
import random

import keras
import numpy as np
import pandas
from keras import ops

import korean_parser
from korean_parser import Sentence, draw
from parsing_core.notebook import assert_same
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


moves = [4, 3, 2, 2, 3, 1, 1, 5, 5, 4]
stack, log = Stack(5), {}
for step, pointed in enumerate(moves, 1):
    log[step] = {
        "stack, top last": " | ".join(names[i] for i in stack.path),
        "points at": pointed,
        "action": f"{'pop' if pointed == stack.top else 'push'} {names[pointed]}",
    }
    stack.apply(pointed)
pandas.DataFrame(log).T

# %% [markdown]
# Each push adds one arc, drawn here in red. The parser finishes *fish*, with its child *small*,
# before it goes back for *cat*.


# %%
def tree_of(forms, heads, labels=None):
    """A sentence to draw, from {child: head} and perhaps {child: label}."""
    tree = Sentence.from_tokens(forms)
    for child, head in heads.items():
        tree[child - 1].head, tree[child - 1].label = head, labels[child] if labels else ""
    return tree


forms, arcs = [word.form for word in sentence], list(stack.heads.items())
draw(
    [tree_of(forms, dict(arcs[:count])) for count in range(1, 6)],
    [f"step {step}: {row['action']}" for step, row in log.items() if "push" in row["action"]],
    glosses=glosses,
    marked=[{child} for child, _ in arcs],
)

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
check_1(answer)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# answer = [3, 2, 2, 1, 1, 3]
# ```
#
# Push *reads*. Push and pop its nearer child, *letter*, and then *sibling*. Pop *reads*.
#
# </details>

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
draw(tree_of(forms, dict(enumerate(random_tree(5), 1))), ["one random walk"], glosses=glosses)

# %% [markdown]
# Even pointing at random gives a tree, if a silly one. There are $n^{n-1}$ trees over $n$ words,
# which is 64 for four, and the walks found every one. So the mask forbids all that is not a tree,
# and nothing that is.
#
# ### Crossing arcs
#
# That includes trees whose arcs **cross**, which are called *non-projective*. The classic
# shift-reduce parser joins only neighbours on its stack, and cannot build them without an extra
# kind of move. A pointer reaches any word, so it needs nothing extra:

# %%
english = "We met a student yesterday who sings".split()
crossed = [2, 0, 4, 2, 2, 7, 4]
stack = Stack(len(english))
for pointed in oracle(crossed):
    stack.apply(pointed)
draw(tree_of(english, stack.heads), [f"built by {oracle(crossed)}"], marked=[{5, 7}])

# %% [markdown]
# ### Exercise 2
#
# Write `has_crossing(heads)`. Two arcs cross if one of them has one end strictly inside the other,
# and its other end strictly outside. Count the arc from ROOT too. Then find out how much of
# `treebank` has a crossing.


# %% tags=["exercise"]
def has_crossing(heads):
    return ...


check_2(has_crossing)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# def has_crossing(heads):
#     spans = [sorted(arc) for arc in enumerate(heads, 1)]
#     return any(a < c < b < d for a, b in spans for c, d in spans)
# ```
#
# `np.mean([has_crossing(tree) for tree in treebank])` is about 0.16: one sentence in six.
#
# </details>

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
# `call`. Then we lend it the weights of `paper-demo`, and require the library's numbers. Our layers
# take one sentence at a time, so the first axis is always 1, and there is no padding to mask.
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


def ids_of(sentence):
    return {name: ids[None] for name, ids in parser.features.encode([sentence]).items()}


def lend(layer, inputs, *sources):
    """Give our layer the weights of these layers of the shipped model."""
    layer(*inputs)  # a layer makes its weights when it is first called
    layer.set_weights([array for name in sources for array in shipped(name).get_weights()])
    return layer


ids = ids_of(sentence)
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
# We do that twice over. ROOT is no word, so its $e_0$ is simply a vector that is learnt.


# %%
class Encoder(keras.layers.Layer):
    """w (1, words, features) -> e (1, 1 + words, 2 * units)"""

    def __init__(self, units, depth):
        super().__init__()
        self.root = self.add_weight((2 * units,), "random_normal")
        self.levels = [
            [LSTM(units, return_sequences=True, go_backwards=back) for back in (False, True)]
            for _ in range(depth)
        ]

    def call(self, w):
        for rightwards, leftwards in self.levels:
            last_word_first = leftwards(w)
            w = ops.concatenate([rightwards(w), ops.flip(last_word_first, axis=1)], axis=-1)
        return ops.concatenate([ops.reshape(self.root, (1, 1, -1)), w], axis=1)


encode = lend(Encoder(units=64, depth=2), [w], "root", "encoder")
e = encode(w)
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
    """Every step's context (1, steps, 3) and mask (1, steps, 1 + words)."""
    stack, contexts, masks = Stack(len(heads)), [], []
    for pointed in oracle(heads):
        contexts.append(context(stack))
        masks.append(allowed(stack))
        stack.apply(pointed)
    return np.array([contexts], "int32"), np.array([masks])


for gold in corpus.train[:200]:
    contexts, masks = replay([word.head for word in gold])
    theirs, _ = parser.decoder.example(gold, {})
    assert (contexts == theirs["context"]).all() and (masks == theirs["allowed"]).all()

contexts, masks = replay(heads)
frame = pandas.DataFrame(contexts[0], range(1, 11), ["top", "grandparent", "sibling"])
frame.map(lambda i: names[i] if i >= 0 else "")


# %%
class Decoder(keras.layers.Layer):
    """e (1, positions, features), contexts (1, steps, 3) -> d (1, steps, units), the last state"""

    def __init__(self, units):
        super().__init__()
        self.lstm = LSTM(units, return_sequences=True, return_state=True)

    def call(self, e, contexts, state=None):
        # A one-hot row times e picks out one position. For -1, the row is all zeros.
        three_hot = ops.sum(ops.one_hot(contexts, e.shape[1]), axis=2)  # (1, steps, positions)
        d, output, cell = self.lstm(three_hot @ e, initial_state=state)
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
# starting out nearly one-hot. A masked position gets a huge negative score, and so a probability of
# zero. The values $V$ are the keys again. Attention is **multi-head**: the vectors are cut into
# four slices, and each slice attends on its own. These heads have nothing to do with a word's head.
#
# Eq. 6 ends in a vector, but a pointer must name a word, and the paper does not say how. In our
# reading, the four results refine the query, which then scores the keys once more.


# %%
def match(queries, keys, masks):
    """QKᵀ / √dK, shaped (1, steps, positions)"""
    scores = queries @ ops.swapaxes(keys, 1, 2) / keys.shape[-1] ** 0.5
    return ops.where(masks, scores, -1e4)


class Pointer(keras.layers.Layer):
    """d, e and the masks -> a score for each position at each step"""

    def __init__(self, units):
        super().__init__()
        self.query, self.key = Dense(units, "elu"), Dense(units, "elu")
        self.join_heads = Dense(units)

    def call(self, d, e, masks):
        queries, keys = self.query(d), self.key(e)
        slices = zip(ops.split(queries, 4, axis=-1), ops.split(keys, 4, axis=-1), strict=True)
        attended = [ops.softmax(match(q, k, masks)) @ k for q, k in slices]  # Eq. 6
        refined = queries + self.join_heads(ops.concatenate(attended, axis=-1))
        return match(refined, keys, masks)


def plot_pointer(scores, title):
    rows = [f"{step}. top: {names[top]}" for step, top in enumerate(contexts[0, :, 0], 1)]
    probabilities = ops.convert_to_numpy(ops.softmax(scores))[0]
    return heat_map(probabilities, rows, names, title, column_title="pointed at", numbers=".2f")


point = lend(Pointer(units=128), [d, e, masks], "attention")
scores = point(d, e, masks)
assert_same(scores, shipped("attention")(d, e, masks))
plot_pointer(scores, "The pointer at each step")

# %% [markdown]
# A row whose dark cell is its own top word is a pop.
#
# ### The labels
#
# The paper scores labels, and does not say how it finds them. We classify each arc from its two
# ends: the decoder's $d_t$, which stands for the head, and the $e_i$ of the child. Their product
# lets the classifier see how the two fit together.


# %%
class Labeller(keras.layers.Layer):
    """d, e and the positions pointed at (1, steps) -> a score for each label at each step"""

    def __init__(self, labels, units):
        super().__init__()
        self.head, self.child = Dense(units, "leaky_relu"), Dense(units, "leaky_relu")
        self.classify = Dense(labels)

    def call(self, d, e, pointed):
        head, child = self.head(d), self.child(ops.one_hot(pointed, e.shape[1]) @ e)
        return self.classify(ops.concatenate([head, child, head * child], axis=-1))


label_names = parser.scheme.labels.items
gold_moves = np.array([oracle(heads)], "int32")
label = lend(Labeller(len(label_names), units=64), [d, e, gold_moves], "labeller")
assert_same(label(d, e, gold_moves), shipped("labeller")(d, e, gold_moves, scores))

# %% [markdown]
# ## 3. The loop
#
# So far the oracle has made the moves. For a new sentence there is no oracle, and far too many
# trees to try. So the parser is **greedy**: it takes the likeliest move, updates the stack, and
# never looks back. Only one candidate tree is ever built.


# %%
def parse(sentence):
    e = encode(represent(ids_of(sentence)))  # Eqs. 7 and 3, once
    stack, state, labels = Stack(len(sentence)), None, {}
    for _ in range(2 * len(sentence)):
        d, state = decode(e, np.array([[context(stack)]]), state=state)  # Eq. 4, one step
        scores = point(d, e, np.array([[allowed(stack)]]))  # Eq. 6
        pointed = int(ops.argmax(scores[0, 0]))
        if stack.top == 0:
            labels[pointed] = "root"
        elif pointed != stack.top:
            votes = ops.convert_to_numpy(label(d, e, np.array([[pointed]])))[0, 0]
            labels[pointed] = pandas.Series(votes, label_names).drop("root").idxmax()
        stack.apply(pointed)  # Eq. 5
    return tree_of([word.form for word in sentence], stack.heads, labels)


for gold in [sentence, *corpus.dev[:8]]:
    ours, theirs = parse(gold), parser.parse_tokens([word.form for word in gold])
    assert [(w.head, w.label) for w in ours] == [(w.head, w.label) for w in theirs]
print("The library's trees, for our sentence and for eight from the treebank.")

# "My younger sibling met a friend at school."
new = {
    "내": "my",
    "동생이": "sibling-SUBJ",
    "학교에서": "school-at",
    "친구를": "friend-OBJ",
    "만났다": "met",
}
draw(parse(Sentence.from_tokens([*new, "."])), glosses=new)

# %% [markdown]
# That tree came from your stack, your layers and your loop. The library only looked up the ids and
# lent the weights. Its own loop does the same for many sentences at once, and
# `parser.trace(sentence)` lists its steps.
#
# ### Exercise 3
#
# Compute Eq. 2 for any tree over our first sentence: the sum, over its steps, of the log of the
# probability of the oracle's move. Use `replay`, `decode`, `point`, and the `e` that we have. Then
# compare the right tree with `[4, 4, 4, 0, 4]`, in which *small* hangs on *ate*.


# %% tags=["exercise"]
def log_probability(heads):
    return ...


check_3(log_probability)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# def log_probability(heads):
#     contexts, masks = replay(heads)
#     d, _ = decode(e, contexts)
#     logs = ops.log_softmax(point(d, e, masks))[0]
#     return sum(float(logs[step, pointed]) for step, pointed in enumerate(oracle(heads)))
# ```
#
# Minus this number, for the treebank's tree, is the loss that we are about to train on.
#
# </details>

# %% [markdown]
# ## 4. Training
#
# In training the right moves are known, and so is the stack at every step. So there is no loop:
# `replay` prepares all the steps, and the network scores them in one call. This is **teacher
# forcing**. The loss is the cross-entropy with the oracle's moves, plus that with the labels at the
# pushes.
#
# Here are our classes again, small and untrained, joined into one model with an equation to a line.

# %%
x = {**ids, "contexts": contexts, "masks": masks, "moves": gold_moves}
given = {
    name: keras.Input(batch_shape=a.shape, dtype=a.dtype.name, name=name) for name, a in x.items()
}

keras.utils.set_random_seed(0)
words = WordRepresentation(sizes, width=16, units=32)({name: given[name] for name in ids})  # Eq. 7
encoded = Encoder(units=16, depth=1)(words)  # Eq. 3
decoded, _ = Decoder(units=32)(encoded, given["contexts"])  # Eq. 4
outputs = {
    "pointer": Pointer(units=32)(decoded, encoded, given["masks"]),  # Eq. 6
    "labels": Labeller(len(label_names), units=16)(decoded, encoded, given["moves"]),
}
toy = keras.Model(given, outputs)
plot_pointer(toy(x)["pointer"], "Before training")

# %% [markdown]
# Untrained, the pointer is spread evenly over whatever is allowed, so this is also a picture of the
# mask. A sound network should be able to learn one sentence by heart, which is a good first test of
# any model:

# %%
from parsing_core.training import WordLoss  # cross-entropy that skips targets of -1

pushes = gold_moves != contexts[..., 0]
arc_labels = np.array([label_names.index(word.label) for word in sentence])
y = {"pointer": gold_moves, "labels": np.where(pushes, arc_labels[gold_moves - 1], -1)}

toy.compile(keras.optimizers.Adam(0.02), {name: WordLoss() for name in y}, jit_compile=False)
toy.fit(x, y, epochs=150, verbose=0)
plot_pointer(toy(x)["pointer"], "After learning this one sentence")

# %% [markdown]
# ### A whole treebank
#
# `train` does the same with padded batches and dropout, and keeps the epoch that parses the dev
# sentences best. If you stop the cell and run it again, it goes on from its last epoch. Colab wipes
# its disk when a runtime ends, so to resume after that, set `DRIVE_FOLDER` in the first cell before
# you begin.

# %%
dev = corpus.dev[::3]
mine = korean_parser.train(
    corpus.train, dev, preset=parser.settings, epochs=8, out=WORK / "stack-pointer"
)

# %%
history = pandas.DataFrame(mine.history).rename(index=lambda epoch: epoch + 1)
line_chart(history["dev_score"].rename_axis("epoch"), "Dev words with the right head and label, %")

# %% [markdown]
# **UAS** is the percentage of words with the right head, and **LAS** with the right label too. The
# shipped model is the same network after 32 epochs. Both find long arcs harder than short ones:

# %%
models = {"yours": mine, "shipped": parser}
results = {name: korean_parser.evaluate(dev, model) for name, model in models.items()}
for name, result in results.items():
    print(f"{name:8} UAS {result.uas:.1f}  LAS {result.las:.1f}")

by_length = {
    name: {length: matches.f1 for length, matches in result.uas_by_length.items()}
    for name, result in results.items()
}
frame = pandas.DataFrame(by_length).drop("root").rename_axis("words from head to child")
line_chart(frame, "F1 of heads")

# %% [markdown]
# ### What greed costs
#
# Teacher forcing shows the network only right stacks. In use it meets its own mistakes, and a
# greedy parser cannot take one back: a wrong first move fixes the wrong root. **Beam search** keeps
# the few best sequences of moves at each step, by the score of Exercise 3, and chooses among them
# at the end. The paper keeps one, for speed. Here is what more would buy:

# %%
beams = {width: korean_parser.load("paper-demo", beam=width) for width in (1, 4, 8)}
las = {width: korean_parser.evaluate(dev, model).las for width, model in beams.items()}
pandas.DataFrame({"dev LAS": las}).rename_axis("candidates kept").round(1)

# %% [markdown]
# About a point, for several times the work.
#
# The project's default parser, `best`, drops the stack: every word points at its own head, all in
# one pass, as notebook 1 showed. It needs a separate algorithm to make sure of a tree, but it has
# no loop over steps, which makes it faster.
#
# In the assignment `stack_pointer.ipynb`, you write a parser that works in batches, with another
# pointer, and train it yourself.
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
