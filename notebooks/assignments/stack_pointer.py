# %% [markdown]
# # Assignment: write a stack-pointer parser
#
# You will write a dependency parser after Jeon, Choi and Park's *Deep Learning-based End-to-End
# Dependency Parsing without POS Tagging*, and train it on Korean to **at least 60% of heads
# right**. Allow two to three hours. You need Python and a little NumPy, and no Korean. Notebook 5
# explains the ideas, with other code.
#
# | Task | You write | Points |
# |---|---|---:|
# | 1 | The transitions | 10 |
# | 2 | The mask | 10 |
# | 3 | The oracle | 15 |
# | 4 | The training examples | 10 |
# | 5 | The pointer | 15 |
# | 6 | Batched decoding | 20 |
# | 7 | Nothing: you train | 5 |
# | 8 | Three short answers | 15 |
#
# Replace each `raise NotImplementedError` by your code. A task's cell ends with a check, which
# names the case that fails. Before you hand it in, restart the runtime and run all cells.
#
# **Conventions.** Words are numbered from 1, and position 0 is an artificial ROOT. A tree is a list
# of heads: `[3, 3, 0]` says that words 1 and 2 depend on word 3, and word 3 on ROOT. We leave out
# the arcs' labels.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The checks: run this cell, but there is no need to read it
import itertools


def expect(case, found, expected):
    if np.shape(found) != np.shape(expected) or not np.array_equal(found, expected):
        raise AssertionError(f"{case}\n  should give {expected}\n  but gives {found}")


def check_1():
    start, verb = State(3, (0,), ()), State(3, (0, 3), ((0, 3),))
    child, back = State(3, (0, 3, 1), ((0, 3), (3, 1))), State(3, (0, 3), ((0, 3), (3, 1)))
    second = State(3, (0, 3, 2), ((0, 3), (3, 1), (3, 2)))
    for state, pointed, after in [
        (start, 3, verb),
        (verb, 1, child),
        (child, 1, back),
        (back, 2, second),
    ]:
        expect(f"step({state}, {pointed})", repr(step(state, pointed)), repr(after))
    print("Task 1 passes.")


def check_2():
    cases = [
        (State(3, (0,), ()), "0111"),
        (State(3, (0, 3), ((0, 3),)), "0110"),
        (State(3, (0, 3, 1), ((0, 3), (3, 1))), "0110"),
        (State(3, (0, 3), ((0, 3), (3, 1))), "0010"),
        (State(3, (0, 3), ((0, 3), (3, 1), (3, 2))), "0001"),
        (State(1, (0, 1), ((0, 1),)), "01"),
    ]
    for state, mask in cases:
        expect(f"allowed({state})", allowed(state), [digit == "1" for digit in mask])
    states = [State(4, (0,), ())]
    for _ in range(8):
        states = [step(s, int(p)) for s in states for p in np.flatnonzero(allowed(s))]
    trees = {frozenset(state.arcs) for state in states}
    expect("Counting the trees that the allowed moves can build over 4 words", len(trees), 64)
    print("Task 2 passes.")


def check_3():
    cases = [
        ([0], [1, 1]),
        ([2, 0], [2, 1, 1, 2]),
        ([3, 3, 0], [3, 2, 2, 1, 1, 3]),
        ([0, 1, 1], [1, 2, 2, 3, 3, 1]),
        ([2, 0, 2], [2, 1, 1, 3, 3, 2]),
        ([3, 3, 0, 3, 3], [3, 2, 2, 1, 1, 4, 4, 5, 5, 3]),
        ([4, 3, 4, 0], [4, 3, 2, 2, 3, 1, 1, 4]),
        ([3, 4, 0, 3], [3, 1, 1, 4, 2, 2, 4, 3]),
    ]
    for heads, moves in cases:
        expect(f"oracle({heads})", oracle(heads), moves)
    print("Task 3 passes.")


def check_4():
    cases = [
        (State(4, (0,), ()), [0, -1, -1]),
        (State(4, (0, 3), ((0, 3),)), [3, 0, -1]),
        (State(4, (0, 3, 2), ((0, 3), (3, 2))), [2, 3, -1]),
        (State(4, (0, 3), ((0, 3), (3, 2), (3, 1))), [3, 0, 1]),
        (State(4, (0, 4), ((0, 4), (4, 3), (3, 2))), [4, 0, 3]),
    ]
    for state, three in cases:
        expect(f"context({state})", context(state), three)
    contexts, masks, moves = teacher_forcing([2, 0])
    case = "Of teacher_forcing([2, 0]), the"
    expect(f"{case} contexts", contexts, [[0, -1, -1], [2, 0, -1], [1, 2, -1], [2, 0, 1]])
    expect(f"{case} masks", masks, np.array([[0, 1, 1], [0, 1, 0], [0, 1, 0], [0, 0, 1]], bool))
    expect(f"{case} moves", moves, [2, 1, 1, 2])
    print("Task 4 passes.")


def check_5():
    random, layer = np.random.default_rng(0), Pointer(4)
    d, e = (random.normal(size=shape).astype("float32") for shape in [(2, 3, 6), (2, 5, 7)])
    masks = random.random((2, 3, 5)) < 0.7
    masks[1, 2] = False  # a step of padding
    expect(
        "For d (2, 3, 6) and e (2, 5, 7), the scores' shape",
        tuple(layer(d, e, masks).shape),
        (2, 3, 5),
    )
    layer.set_weights([random.normal(size=w.shape) for w in layer.get_weights()])
    scores, q, k, U, u = map(
        ops.convert_to_numpy, (layer(d, e, masks), layer.query(d), layer.key(e), layer.U, layer.u)
    )
    for b, t, i in np.ndindex(masks.shape):
        case, found = f"The score of position {i} at step {t} of sentence {b}", scores[b, t, i]
        if not masks[b, t, i]:
            expect(f"{case}, which is masked,", found, BLOCKED)
            continue
        terms = [q[b, t, m] * U[m, n] * k[b, i, n] / 2 for m, n in np.ndindex(4, 4)]
        if not np.isclose(found, right := sum(terms) + sum(u * k[b, i]), rtol=0.01, atol=0.05):
            expect(case, found, right)
    print("Task 5 passes.")


def check_6():
    """A stand-in for the network follows a script, but likes forbidden positions even better."""
    trees = {(3, 3, 0): [3, 2, 2, 1, 1, 3], (0,): [1, 1], (3, 4, 0, 3): [3, 1, 1, 4, 2, 2, 4, 3]}
    for batch in [*itertools.permutations(trees, 1), *itertools.permutations(trees, 3)]:
        lengths, calls = [len(tree) for tree in batch], []
        case = f"decode(scorer, {lengths})"

        def scorer(contexts, masks, batch=batch, calls=calls, case=case):
            shape = len(batch), max(map(len, batch)) + 1
            expect(f"In {case}, the shape of `contexts`", np.shape(contexts), (len(batch), 3))
            expect(f"In {case}, the shape of `masks`", np.shape(masks), shape)
            scores = np.where(masks, -2.0, 5.0)
            for row, tree in enumerate(batch):
                if len(calls) < 2 * len(tree):
                    where = f"In {case}, at step {len(calls) + 1}, row {row} of"
                    three, mask, _ = (array[len(calls)] for array in teacher_forcing(list(tree)))
                    expect(f"{where} `contexts`", contexts[row], three)
                    expect(f"{where} `masks`", masks[row], np.pad(mask, (0, shape[1] - len(mask))))
                    scores[row, trees[tree][len(calls)]] = -1
            calls.append(None)
            return scores

        try:
            found = [[int(head) for head in heads] for heads in decode(scorer, lengths)]
        except (IndexError, KeyError) as error:
            hint = "Did it make a forbidden move, or move a finished sentence?"
            raise AssertionError(f"{case} broke after {len(calls)} calls. {hint}") from error
        expect(case, repr(found), repr([list(tree) for tree in batch]))
        expect(f"In {case}, counting the calls of `scorer`", len(calls), 2 * max(lengths))
    print("Task 6 passes.")


def check_7(uas):
    if not uas >= 60:
        raise AssertionError(f"The UAS on dev is {uas:.1f}, and should be at least 60.")
    print(f"Task 7 passes, with a UAS of {uas:.1f}.")


# %%
from collections import Counter
from typing import NamedTuple

import keras
import numpy as np
from keras import ops
from keras.layers import Dense

import korean_parser
from korean_parser.features import syllable_parts
from korean_parser.layers import BiLSTMEncoder, PrependRoot, StackDecoder, WordRepresentation
from parsing_core.batching import collate, pad
from parsing_core.training import WordLoss
from parsing_core.vocabulary import Vocabulary

# %% [markdown]
# ## Task 1: the transitions
#
# The parser keeps a stack, which starts with ROOT alone. At each step it points at a position.
#
# - Pointing at the word on top of the stack **pops** it.
# - Pointing at another word **pushes** it, and adds an arc from the old top to it.
#
# A `State` is never changed: `step` returns a new one. Assume that the move is legal.


# %%
class State(NamedTuple):
    length: int  # the number of words
    stack: tuple = (0,)  # the top is last
    arcs: tuple = ()  # pairs (head, child), oldest first


def step(state, pointed):
    """The state after pointing at this position."""
    # BEGIN SOLUTION
    top = state.stack[-1]
    if pointed == top:
        return State(state.length, state.stack[:-1], state.arcs)
    return State(state.length, (*state.stack, pointed), (*state.arcs, (top, pointed)))
    # END SOLUTION


check_1()

# %% [markdown]
# ## Task 2: the mask
#
# Whatever the network prefers, $2n$ steps must end in a tree: every word has exactly one head, and
# ROOT has exactly one child. Work out which moves keep that possible, and allow all of those. Think
# about when a word may be pushed, and about what would go wrong if ROOT's child were popped early.
# ROOT itself is never pointed at.


# %%
def allowed(state):
    """A list of 1 + length booleans: may the pointer go to position 0, 1, ..., length?"""
    # BEGIN SOLUTION
    attached = {child for _, child in state.arcs}
    mask = [word > 0 and word not in attached for word in range(state.length + 1)]
    if state.stack[-1] != 0:
        mask[state.stack[-1]] = len(state.stack) > 2 or len(attached) == state.length
    return mask
    # END SOLUTION


check_2()

# %% [markdown]
# ## Task 3: the oracle
#
# The oracle gives the moves that build a known tree. A word's children are taken from the inside
# out: first those on its left, nearest first, and then those on its right, nearest first. Each
# child is finished, with all that is below it, before the next is begun. Arcs may cross.


# %%
def oracle(heads):
    """The 2n positions to point at. The head of word i is heads[i - 1]."""
    # BEGIN SOLUTION
    state, moves = State(len(heads)), []
    for _ in range(2 * len(heads)):
        top = state.stack[-1]
        waiting = [c for c, head in enumerate(heads, 1) if head == top and c not in moves]
        moves.append(min(waiting, key=lambda child: (child > top, abs(child - top)), default=top))
        state = step(state, moves[-1])
    return moves
    # END SOLUTION


check_3()

# %% [markdown]
# ## Task 4: the training examples
#
# At each step, the decoder of the paper's Eq. 4 is shown three positions: the top of the stack, the
# top's head (the next child's *grandparent*), and the child that the top got most recently (its
# *sibling*). One that does not exist is -1.
#
# In training, the oracle makes the moves, so every step's input is known beforehand. Record what
# the network sees **before** each move.


# %%
def context(state):
    """[top, grandparent, sibling]"""
    # BEGIN SOLUTION
    top = state.stack[-1]
    children = [child for head, child in state.arcs if head == top]
    return [top, state.stack[-2] if top else -1, children[-1] if children else -1]
    # END SOLUTION


def teacher_forcing(heads):
    """Three NumPy arrays: contexts (2n, 3), masks (2n, 1 + n) and moves (2n,)."""
    # BEGIN SOLUTION
    state, contexts, masks, moves = State(len(heads)), [], [], oracle(heads)
    for pointed in moves:
        contexts.append(context(state))
        masks.append(allowed(state))
        state = step(state, pointed)
    return np.array(contexts), np.array(masks), np.array(moves)
    # END SOLUTION


check_4()

# %% [markdown]
# ## Task 5: the pointer
#
# The pointer makes a query $q_t$ from the decoder's state $d_t$, and a key $k_i$ from each word's
# vector $e_i$. The paper's Eq. 6 compares them by a scaled dot product. We add the two learnt terms
# of Ma et al.'s *biaffine* pointer, a matrix $U$ and a vector $u$:
#
# $$s_{ti} = \frac{q_t^\top U k_i}{\sqrt{d_K}} + u^\top k_i$$
#
# Here $d_K$ is `self.units`. The second term says how ready word $i$ is to be pointed at, whoever
# asks. Where the mask is false, the score must be `BLOCKED`.
#
# Use `keras.ops` and no Python loop: `ops.matmul` or `ops.einsum`, `ops.swapaxes`, `ops.where`.
# Note each tensor's shape as you go. Return the scores, and leave the softmax to the loss.

# %%
BLOCKED = -1e4


class Pointer(keras.layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.units = units
        self.query, self.key = Dense(units, "elu"), Dense(units, "elu")
        self.U = self.add_weight((units, units), "identity")
        self.u = self.add_weight((units,), "zeros")

    def build(self, d_shape, e_shape):
        self.query.build(d_shape)
        self.key.build(e_shape)

    def call(self, d, e, masks):
        """d (sentences, steps, D), e (sentences, positions, E) -> (sentences, steps, positions)

        `masks` are booleans, shaped like the result.
        """
        # BEGIN SOLUTION
        q, k = self.query(d), self.key(e)
        fit = ops.matmul(ops.matmul(q, self.U), ops.swapaxes(k, 1, 2)) / self.units**0.5
        readiness = ops.sum(k * self.u, axis=-1)  # (sentences, positions)
        return ops.where(masks, fit + readiness[:, None, :], BLOCKED)
        # END SOLUTION


check_5()

# %% [markdown]
# ## Task 6: batched decoding
#
# A call to a network costs much the same for one sentence as for a hundred. So we parse a whole
# batch in step, with **one call of `scorer` for each step** of the longest sentence:
#
# ```python
# scores = scorer(contexts, masks)
# ```
#
# | NumPy array | Shape | Holds |
# |---|---|---|
# | `contexts` | (sentences, 3) | Each state's `context` |
# | `masks` | (sentences, 1 + longest) | Each state's `allowed`, padded on the right with `False` |
# | `scores` | (sentences, 1 + longest) | A score for each position |
#
# Each sentence then makes its best **allowed** move: do not count on `scorer` to obey the mask. The
# scorer keeps a memory for each row, so a short sentence keeps its row after it has finished. It
# just makes no more moves. `pad(list_of_arrays)` stacks arrays, and fills them up with zeros or
# `False`.


# %%
def decode(scorer, lengths):
    """Greedy decoding. Gives a list of heads for each sentence."""
    # BEGIN SOLUTION
    states = [State(length) for length in lengths]
    for done in range(2 * max(lengths)):
        contexts = np.array([context(state) for state in states])
        masks = pad([np.array(allowed(state)) for state in states])
        best = np.where(masks, scorer(contexts, masks), -np.inf).argmax(axis=-1)
        for row, state in enumerate(states):
            if done < 2 * state.length:
                states[row] = step(state, int(best[row]))
    return [[head for head, _ in sorted(state.arcs, key=lambda arc: arc[1])] for state in states]
    # END SOLUTION


check_6()

# %% [markdown]
# ## Task 7: train it
#
# The rest is given. It joins your pointer to the library's layers for Eqs. 7, 3 and 4, and trains
# on your examples. The data is Universal Dependencies' Korean GSD treebank (CC BY-SA 4.0), not the
# paper's Sejong corpus. It takes about a minute
# on a CPU.

# %%
corpus = korean_parser.read_splits("ud-korean-gsd")
train = sorted(corpus.train, key=len)  # so that a batch has little padding
dev = sorted(corpus.dev, key=len)

pieces = [syllable_parts(word.form) for sentence in train for word in sentence]
vocabularies = {name: Vocabulary() for name in [*pieces[0], "syllables"]}
for name, vocabulary in vocabularies.items():
    strings = (
        [s for p in pieces for s in p["word"]] if name == "syllables" else [p[name] for p in pieces]
    )
    vocabulary.grow(Counter(strings), min_count=3)
sizes = {name: len(vocabulary) for name, vocabulary in vocabularies.items()}


def ids_of(sentence):
    parts = [syllable_parts(word.form) for word in sentence]
    ids = {name: vocabularies[name].ids(p[name] for p in parts) for name in parts[0]}
    return {**ids, "syllables": pad([vocabularies["syllables"].ids(p["word"][-6:]) for p in parts])}


def batch_of(sentences):
    contexts, masks, moves = zip(
        *(teacher_forcing([w.head for w in s]) for s in sentences), strict=True
    )
    inputs = collate([ids_of(sentence) for sentence in sentences])
    return {**inputs, "contexts": pad(contexts, -1), "masks": pad(masks)}, pad(moves, -1)


batches = [batch_of(train[start : start + 32]) for start in range(0, len(train), 32)]
print(f"{len(train):,} sentences in {len(batches)} batches")

# %%
keras.utils.set_random_seed(0)
shapes = {name: (None, None) if name == "syllables" else (None,) for name in sizes}
ids = {name: keras.Input(shape, dtype="int32", name=name) for name, shape in shapes.items()}
contexts = keras.Input((None, 3), dtype="int32", name="contexts")
masks = keras.Input((None, None), dtype="bool", name="masks")

represent = WordRepresentation(sizes, width=32, units=96, dropout=0.1, rare_dropout=0.3)
w = represent(ids)  # Eq. 7
represent.initialize_by_frequency({n: np.hstack([x[n].ravel() for x, _ in batches]) for n in sizes})
e = PrependRoot()(BiLSTMEncoder(units=48, depth=2, dropout=0.1)(w))  # Eq. 3
decoder, pointer = StackDecoder(units=96, dropout=0.1), Pointer(64)  # Eq. 4, and yours
pointer.supports_masking = True  # `masks` covers the padding too, so Keras need not warn
d, _, _ = decoder(e, contexts)
model = keras.Model({**ids, "contexts": contexts, "masks": masks}, pointer(d, e, masks))
encoder = keras.Model(ids, e)

epochs = 8
rate = keras.optimizers.schedules.CosineDecay(0.008, epochs * len(batches))
model.compile(
    keras.optimizers.Adam(rate, beta_2=0.98, global_clipnorm=5.0), WordLoss(), jit_compile=False
)


def shuffled():
    yield from (batches[0], batches[-1])  # from these two, Keras learns which axes vary
    while True:
        yield from (batches[i] for i in np.random.permutation(len(batches)))


history = model.fit(
    shuffled(), steps_per_epoch=len(batches), epochs=epochs, shuffle=False, verbose=2
)

# %% [markdown]
# Now your `decode` parses the dev sentences. The **unlabelled attachment
# score** (UAS) is the percentage of words with the right head.


# %%
def parse(sentences):
    encoded = encoder(collate([ids_of(sentence) for sentence in sentences]))
    memory = None

    def scorer(contexts, masks):
        nonlocal memory
        d, *memory = decoder(encoded, contexts[:, None].astype("int32"), state=memory)
        return ops.convert_to_numpy(pointer(d, encoded, masks[:, None]))[:, 0]

    return decode(scorer, [len(sentence) for sentence in sentences])


found = np.concatenate(
    [heads for i in range(0, len(dev), 250) for heads in parse(dev[i : i + 250])]
)
gold = np.array([word.head for sentence in dev for word in sentence])
following = np.array([(word.id + 1) % (len(s) + 1) for s in dev for word in s])
print(f"Hanging each word on the next would give {100 * (following == gold).mean():.1f}.")
check_7(100 * (found == gold).mean())

# %%
# "My younger sibling met a friend at school." Put a sentence of your own here, if you have one.
glosses = {
    "내": "my",
    "동생이": "sibling-SUBJ",
    "학교에서": "school-at",
    "친구를": "friend-OBJ",
    "만났다": "met",
}
sentence = korean_parser.Sentence.from_tokens([*glosses, "."])
for word, head in zip(sentence, parse([sentence])[0], strict=True):
    word.head, word.label = head, ""
korean_parser.draw(sentence, glosses=glosses)

# %% [markdown]
# ## Task 8: three short answers
#
# **(a)** A sentence takes $2n$ steps, and the paper calls the parser's time linear. How many scores
# does your pointer compute for a sentence? When does the difference matter?

# %% [markdown] tags=["solution"]
# Each of the $2n$ steps scores $n + 1$ positions, so there are $2n(n + 1)$ scores: the work is
# quadratic, and only the number of steps that must run one after another is linear. For ordinary
# sentences those steps take most of the time. The scores take over for inputs of hundreds of words.

# %% [markdown]
# **(b)** `BLOCKED` is -10,000 and not minus infinity. Look at what `batch_of` puts into `masks`
# after a short sentence has ended. What would minus infinity do to training?

# %% [markdown] tags=["solution"]
# Such a step is padding, and its mask is all false. A softmax of nothing but minus infinity is 0/0,
# which is NaN. The loss multiplies that step by zero, but NaN times zero is still NaN, so the loss
# would be NaN, and the weights are at risk too.

# %% [markdown]
# **(c)** Suppose that the first move is wrong. At least how many heads are then wrong? Has the
# network met such a stack in training? Name one remedy.

# %% [markdown] tags=["solution"]
# At least two: the word that was wrongly made ROOT's child, and the true main word, which can no
# longer be. Teacher forcing shows only the oracle's stacks, so the network has never learnt how to
# go on after a mistake. Beam search keeps other first moves alive. Training on the parser's own
# moves, with an oracle that gives the best move from any state, would teach it to recover.

# %% [markdown]
# ## If you want more
#
# - Take the children from left to right in `oracle`, skip its check, and train again. Does the
#   order matter by more than a change of seed does?
# - Make `context` give -1 for the grandparent and the sibling. What are they worth?
# - Write beam search. A `State` is never changed, so several candidates can share their past.
