# %% [markdown]
# # Assignment: write a stack-pointer parser
#
# You will write a dependency parser after Jeon, Choi and Park's *Deep Learning-based End-to-End
# Dependency Parsing without POS Tagging*, and train it on Korean. Allow three hours. You need
# Python and a little NumPy, and no Korean. Notebook 5 explains the ideas, but this parser has
# another oracle, another pointer and another search.
#
# | Task | You write | Points |
# |---|---|---:|
# | 1 | The transitions | 10 |
# | 2 | The mask | 10 |
# | 3 | An oracle that takes small subtrees first | 15 |
# | 4 | The training examples | 10 |
# | 5 | A biaffine pointer | 15 |
# | 6 | Beam search | 25 |
# | 7 | Three short answers | 15 |
#
# Replace each `raise NotImplementedError()` by your code. The cell after a task checks it, names
# the case that fails, and gives your total so far. The teacher's marking tries further cases, and
# uses the teacher's code for the other tasks, so a fault costs only the points of its own task.
#
# **Conventions.** Words are numbered from 1, and position 0 is an artificial ROOT. A tree is a list
# of heads: `[3, 3, 0]` says that words 1 and 2 depend on word 3, and word 3 on ROOT. We leave out
# the arcs' labels.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The checks: run this cell, but there is no need to read it
from notebooks.tools.checking import TEACHER, Marks, expect, like_the_teachers, np, require


def check_1():
    start, verb = State(3, (0,), ()), State(3, (0, 3), ((0, 3),))
    child, back = State(3, (0, 3, 2), ((0, 3), (3, 2))), State(3, (0, 3), ((0, 3), (3, 2)))
    deep = State(3, (0, 3, 2, 1), ((0, 3), (3, 2), (2, 1)))
    for state, pointed, after in [
        (start, 3, verb),
        (verb, 2, child),
        (child, 2, back),
        (back, 1, State(3, (0, 3, 1), ((0, 3), (3, 2), (3, 1)))),
        (deep, 1, State(3, (0, 3, 2), deep.arcs)),
    ]:
        expect(f"step({state}, {pointed})", repr(step(state, pointed)), repr(after))


def check_2():
    cases = [
        (State(3, (0,), ()), "0111"),
        (State(3, (0, 3), ((0, 3),)), "0110"),
        (State(3, (0, 3, 1), ((0, 3), (3, 1))), "0110"),
        (State(3, (0, 3), ((0, 3), (3, 1))), "0010"),
        (State(3, (0, 3), ((0, 3), (3, 1), (3, 2))), "0001"),
        (State(3, (0, 3, 2, 1), ((0, 3), (3, 2), (2, 1))), "0100"),
        (State(1, (0, 1), ((0, 1),)), "01"),
    ]
    for state, mask in cases:
        expect(f"allowed({state})", list(allowed(state)), [digit == "1" for digit in mask])


def check_3():
    cases = [
        ([0], [1, 1]),
        ([3, 3, 0], [3, 1, 1, 2, 2, 3]),
        ([2, 3, 0, 3], [3, 4, 4, 2, 1, 1, 2, 3]),
        ([3, 4, 0, 3], [3, 1, 1, 4, 2, 2, 4, 3]),
        ([2, 3, 7, 6, 6, 7, 0], [7, 3, 2, 1, 1, 2, 3, 6, 4, 4, 5, 5, 6, 7]),
        ([2, 3, 6, 5, 6, 0], [6, 5, 4, 4, 5, 3, 2, 1, 1, 2, 3, 6]),
    ]
    for heads, moves in cases:
        expect(f"oracle({heads})", oracle(heads), moves)


def check_4():
    cases = [
        (State(4, (0,), ()), [0, -1, -1]),
        (State(4, (0, 3), ((0, 3),)), [3, 0, -1]),
        (State(4, (0, 3, 2), ((0, 3), (3, 2))), [2, 3, -1]),
        (State(4, (0, 3), ((0, 3), (3, 2), (3, 1))), [3, 0, 1]),
        (State(4, (0, 3), ((0, 3), (3, 1), (3, 4))), [3, 0, 4]),
        (State(4, (0, 4), ((0, 4), (4, 3), (3, 2))), [4, 0, 3]),
    ]
    for state, three in cases:
        expect(f"context({state})", context(state), three)
    contexts = np.array([[0, -1, -1], [2, 0, -1], [1, 2, -1], [2, 0, 1]])
    masks = np.array([[0, 1, 1], [0, 1, 0], [0, 1, 0], [0, 0, 1]], bool)
    expected = {"contexts": contexts, "masks": masks, "moves": np.array([2, 1, 1, 2])}
    for name, found in zip(expected, teacher_forcing([2, 0]), strict=True):
        expect(f"Of teacher_forcing([2, 0]), the NumPy array of {name}", found, expected[name])


def check_5(units=9, seed=0):
    random, layer = np.random.default_rng(seed), Pointer(units)
    d, e = (random.normal(size=shape).astype("float32") for shape in [(2, 3, 6), (2, 5, 7)])
    masks = random.random((2, 3, 5)) < 0.7
    expect("For d (2, 3, 6) and e (2, 5, 7), the shape", tuple(layer(d, e, masks).shape), (2, 3, 5))
    layer.set_weights([random.normal(size=w.shape) for w in layer.get_weights()])
    tensors = layer(d, e, masks), layer.query(d), layer.key(e), layer.U, layer.u
    scores, q, k, U, u = map(ops.convert_to_numpy, tensors)
    require((scores[~masks] == BLOCKED).all(), "A masked position should score BLOCKED.")

    def fits(matrix=U, scale=units**0.5, vector=u):
        terms = np.einsum("btm,mn,bin->bti", q, matrix, k) / scale + (k @ vector)[:, None]
        return np.allclose(scores[masks], terms[masks], rtol=0.01, atol=0.05)

    require(not fits(scale=1), "The first term is not divided by the root of `self.units`.")
    require(not fits(scale=2), "The first term is divided by 2, and not by the root of the units.")
    require(not fits(matrix=U.T), "U is transposed: its rows belong to the query.")
    require(not fits(vector=0 * u), "The second term, with u, is missing.")
    require(fits(), "The scores are not those of the formula. Work one out by hand.")
    try:
        layer(
            keras.Input((None, 6)), keras.Input((None, 7)), keras.Input((None, None), dtype="bool")
        )
    except Exception:
        require(False, "Training does not know the sizes, so use keras.ops: no NumPy, and no loop.")


def stand_in(length, seed):
    """A scorer with random likes. It likes forbidden positions best."""
    table = np.random.default_rng(seed).normal(0, 1.5, [length + 2] * 3 + [length + 1])

    def scorer(contexts, masks):
        for name, given in {"contexts": contexts, "masks": masks}.items():
            require(isinstance(given, np.ndarray), f"`{name}` should be a NumPy array.")
        expect("The shape of `masks`", masks.shape, (len(contexts), length + 1))
        scorer.rows.append(len(contexts))
        return np.where(masks, table[tuple(contexts.T)], 9.0)

    scorer.rows = []
    return scorer


def check_6():
    cases = [
        (1, 0, 1, ([0], 0.0)),
        (5, 6, 1, ([4, 1, 2, 0, 1], -2.992)),
        (5, 6, 2, ([5, 1, 4, 0, 4], -2.978)),
        (5, 6, 4, ([4, 5, 5, 0, 1], -2.513)),
        (3, 1, 50, ([3, 1, 0], -0.683)),
    ]
    for length, seed, width, expected in cases:
        case, scorer = f"beam_search(scorer {seed}, {length}, {width})", stand_in(length, seed)
        heads, log_probability = beam_search(scorer, length, width)
        expect(f"In {case}, counting the calls of `scorer`", len(scorer.rows), 2 * length)
        require(max(scorer.rows) <= width, f"{case} keeps more than {width} candidates.")
        expect(f"The heads of {case}", heads, expected[0])
        expect(f"The log-probability of {case}", float(log_probability), expected[1])


### BEGIN HIDDEN TESTS
def random_states(seed):
    """Every state of some random walks."""
    random = np.random.default_rng(seed)
    for length in [*range(1, 10)] * 3:
        state = State(length)
        for _ in range(2 * length):
            pointed = int(random.choice(np.flatnonzero(TEACHER["allowed"](state))))
            yield state
            state = State(*TEACHER["step"](state, pointed))


def random_trees(seed):
    whole = (s for s in random_states(seed) if len(s.arcs) == s.length and len(s.stack) == 2)
    return [([head for head, _ in sorted(s.arcs, key=lambda arc: arc[1])],) for s in whole]


### END HIDDEN TESTS


# %%
from dataclasses import replace
from typing import NamedTuple

import keras
from keras import ops
from keras.layers import Dense

import korean_parser
from korean_parser.layers import BiLSTMEncoder, PrependRoot, WordRepresentation
from parsing_core.batching import collate, pad

BLOCKED = -1e4
marks = Marks(total=85)


class State(NamedTuple):
    length: int  # the number of words
    stack: tuple = (0,)  # the top is last
    arcs: tuple = ()  # pairs (head, child), oldest first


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
def step(state, pointed):
    """The state after pointing at this position."""
    ### BEGIN SOLUTION
    top = state.stack[-1]
    if pointed == top:
        return State(state.length, state.stack[:-1], state.arcs)
    return State(state.length, (*state.stack, pointed), (*state.arcs, (top, pointed)))
    ### END SOLUTION


# %%
marks.check(1, check_1, points=10)
### BEGIN HIDDEN TESTS
check_1()
for order in np.random.default_rng(1).permuted([range(1, 8)] * 20, axis=1).tolist():
    chain = State(7, (0, *order[:4]), tuple(zip((0, *order), order[:4], strict=False)))
    like_the_teachers("step", [(chain, order[3]), (chain, order[4])])
### END HIDDEN TESTS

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
    ### BEGIN SOLUTION
    attached = {child for _, child in state.arcs}
    mask = [word > 0 and word not in attached for word in range(state.length + 1)]
    if state.stack[-1] != 0:
        mask[state.stack[-1]] = len(state.stack) > 2 or len(attached) == state.length
    return mask
    ### END SOLUTION


# %%
marks.check(2, check_2, points=10)
### BEGIN HIDDEN TESTS
check_2()
for state in random_states(2):
    expect(f"allowed({state})", list(allowed(state)), TEACHER["allowed"](state))
### END HIDDEN TESTS

# %% [markdown]
# ## Task 3: the oracle
#
# The oracle gives the moves that build a known tree. Each child is finished, with all that is below
# it, before the next is begun. Notebook 5 takes a word's children from the inside out. Here, take
# first the child whose **subtree has the fewest words**, and of equals the leftmost, so that the
# easy ones come first. Arcs may cross.


# %%
def oracle(heads):
    """The 2n positions to point at. The head of word i is heads[i - 1]."""

    ### BEGIN SOLUTION
    def below(word):
        children = [child for child, head in enumerate(heads, 1) if head == word]
        subtrees = sorted(([child, *below(child), child] for child in children), key=len)
        return [move for subtree in subtrees for move in subtree]

    return below(0)
    ### END SOLUTION


# %%
marks.check(3, check_3, points=15)
### BEGIN HIDDEN TESTS
check_3()
like_the_teachers("oracle", random_trees(3))
### END HIDDEN TESTS

# %% [markdown]
# ## Task 4: the training examples
#
# At each step, the network is shown three positions, as in Eq. 4: the top of the stack, the
# top's head (the next child's *grandparent*), and the child that the top got most recently (its
# *sibling*). One that does not exist is -1.
#
# In training, the oracle makes the moves, so every step's input is known beforehand. Record what
# the network sees **before** each move.


# %%
def context(state):
    """[top, grandparent, sibling]"""
    ### BEGIN SOLUTION
    top = state.stack[-1]
    children = [child for head, child in state.arcs if head == top]
    return [top, state.stack[-2] if top else -1, children[-1] if children else -1]
    ### END SOLUTION


def teacher_forcing(heads):
    """Three NumPy arrays: contexts (2n, 3), masks (2n, 1 + n) and moves (2n,)."""
    ### BEGIN SOLUTION
    state, contexts, masks, moves = State(len(heads)), [], [], oracle(heads)
    for pointed in moves:
        contexts.append(context(state))
        masks.append(allowed(state))
        state = step(state, pointed)
    return np.array(contexts), np.array(masks), np.array(moves)
    ### END SOLUTION


# %%
marks.check(4, check_4, points=10)
### BEGIN HIDDEN TESTS
check_4()
like_the_teachers("context", [(state,) for state in random_states(4)])
like_the_teachers("teacher_forcing", random_trees(4))
### END HIDDEN TESTS

# %% [markdown]
# ## Task 5: the pointer
#
# The pointer makes a query $q_t$ from the step's vector $d_t$, and a key $k_i$ from each word's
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
        ### BEGIN SOLUTION
        q, k = self.query(d), self.key(e)
        fit = ops.matmul(ops.matmul(q, self.U), ops.swapaxes(k, 1, 2)) / self.units**0.5
        readiness = ops.sum(k * self.u, axis=-1)  # (sentences, positions)
        return ops.where(masks, fit + readiness[:, None, :], BLOCKED)
        ### END SOLUTION


# %%
marks.check(5, check_5, points=15)
### BEGIN HIDDEN TESTS
check_5()
check_5(units=25, seed=5)
### END HIDDEN TESTS

# %% [markdown]
# ## Task 6: beam search
#
# A greedy parser can never take a move back. **Beam search** keeps the `width` likeliest states
# instead. At each step it tries every allowed move in every state, and keeps the best `width` of the
# results. A state's score is the sum of the log-probabilities of its moves.
#
# Call `scores = scorer(contexts, masks)` **once for each step**, for all your states together:
#
# | NumPy array | Shape | Holds |
# |---|---|---|
# | `contexts` | (states, 3) | Each state's `context` |
# | `masks` | (states, 1 + length) | Each state's `allowed` |
# | `scores` | (states, 1 + length) | A score for each position |
#
# A move's probability is the softmax of the scores over the **allowed** moves. Do not count on
# `scorer` to obey the mask.


# %%
def beam_search(scorer, length, width):
    """The best tree that was found, as a list of heads, and the log-probability of its moves."""
    ### BEGIN SOLUTION
    beam = [(0.0, State(length))]
    for _ in range(2 * length):
        contexts = np.array([context(state) for _, state in beam])
        masks = np.array([allowed(state) for _, state in beam])
        scores = np.where(masks, scorer(contexts, masks), -np.inf)
        logs = scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)
        moves = [(beam[row][0] + logs[row, to], row, to) for row, to in np.argwhere(masks).tolist()]
        best = sorted(moves, reverse=True)[:width]
        beam = [(total, step(beam[row][1], to)) for total, row, to in best]
    total, state = beam[0]
    return [head for head, _ in sorted(state.arcs, key=lambda arc: arc[1])], float(total)
    ### END SOLUTION


# %%
marks.check(6, check_6, points=25)
### BEGIN HIDDEN TESTS
check_6()
for seed in range(100, 140):
    length, width = 1 + seed % 7, 1 + seed % 5
    like_the_teachers("beam_search", [(stand_in(length, seed), length, width)])
### END HIDDEN TESTS

# %% [markdown]
# ## Train it
#
# The rest is given, and earns no points. It joins your pointer to the library's layers for Eqs. 7
# and 3. In place of Eq. 4's LSTM, $d_t$ comes from the three context words alone, so that a `State`
# is all that a candidate needs. The data is Universal Dependencies' Korean GSD treebank (CC BY-SA
# 4.0), not the paper's Sejong corpus. It takes about a minute on a CPU.
#
# The **unlabelled attachment score** (UAS) is the percentage of words with the right head.


# %%
def network(sizes):
    ids = {name: keras.Input((None,), dtype="int32", name=name) for name in sizes}
    contexts = keras.Input((None, 3), dtype="int32", name="contexts")
    masks = keras.Input((None, None), dtype="bool", name="masks")
    w = WordRepresentation(sizes, width=32, units=96, dropout=0.1, rare_dropout=0.5)(ids)  # Eq. 7
    e = PrependRoot()(BiLSTMEncoder(units=48, depth=2, dropout=0.1)(w))  # Eq. 3
    decoder = Decoder()
    model = keras.Model({**ids, "contexts": contexts, "masks": masks}, decoder(e, contexts, masks))
    return model, keras.Model(ids, e), decoder


class Decoder(keras.layers.Layer):
    def build(self, e_shape):
        self.mix, self.pointer = Dense(128, "elu"), Pointer(64)

    def compute_mask(self, e, mask=None):
        return None  # a mask of words does not fit steps

    def call(self, e, contexts, masks):
        three = [ops.one_hot(contexts[..., i], ops.shape(e)[1]) @ e for i in range(3)]
        return self.pointer(self.mix(ops.concatenate(three, axis=-1)), e * 1, masks)


def experiment(epochs=8):
    corpus = korean_parser.read_splits("ud-korean-gsd")
    train = sorted(corpus.train, key=len)  # so that a batch has little padding
    features = korean_parser.Parser(replace(korean_parser.PAPER, cnn=False)).features
    features.learn(train)

    def batch_of(sentences):
        examples = [teacher_forcing([word.head for word in sentence]) for sentence in sentences]
        contexts, masks, moves = zip(*examples, strict=True)
        ids = collate([features.encode([sentence]) for sentence in sentences])
        return {**ids, "contexts": pad(contexts, -1), "masks": pad(masks)}, pad(moves, -1)

    def shuffled():
        yield from (batches[0], batches[-1])  # from these two, Keras learns which axes vary
        while True:
            yield from (batches[i] for i in np.random.permutation(len(batches)))

    batches = [batch_of(train[start : start + 32]) for start in range(0, len(train), 32)]
    keras.utils.set_random_seed(0)
    model, encoder, decoder = network(features.sizes)
    rate = keras.optimizers.schedules.CosineDecay(0.008, epochs * len(batches))
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=-1)
    model.compile(keras.optimizers.Adam(rate, global_clipnorm=5.0), loss, jit_compile=False)
    model.fit(shuffled(), steps_per_epoch=len(batches), epochs=epochs, shuffle=False, verbose=2)

    def parse(sentence, width):
        e = encoder.predict_on_batch(collate([features.encode([sentence])]))

        def scorer(contexts, masks):  # the states take the place of one sentence's steps
            return ops.convert_to_numpy(decoder(e, contexts[None], masks[None]))[0]

        return beam_search(scorer, len(sentence), width)

    dev = corpus.dev[::8]
    gold = [word.head for sentence in dev for word in sentence]
    for width in (1, 4):
        trees, logs = zip(*(parse(sentence, width) for sentence in dev), strict=True)
        uas = 100 * np.mean(np.concatenate(trees) == gold)
        print(f"width {width}: UAS {uas:.1f}, mean log-probability {np.mean(logs):.2f}")

    # "My younger sibling met a friend at school."
    glosses = {"내": "my", "동생이": "sibling-SUBJ", "학교에서": "school-at"}
    glosses |= {"친구를": "friend-OBJ", "만났다": "met"}
    sentence = korean_parser.Sentence.from_tokens([*glosses, "."])
    for word, head in zip(sentence, parse(sentence, 4)[0], strict=True):
        word.head, word.label = head, ""
    return korean_parser.draw(sentence, glosses=glosses)


marks.then(experiment)

# %% [markdown]
# ## Task 7: three short answers
#
# **(a)** A sentence takes $2n$ steps, and the paper calls the parser's time linear. How many scores
# does your pointer compute for a sentence? When does the difference matter?

# %% [markdown] tags=["solution"]
# Each of the $2n$ steps scores $n + 1$ positions, so there are $2n(n + 1)$ scores: the work is
# quadratic, and only the number of steps that must run one after another is linear. For ordinary
# sentences those steps take most of the time. The scores take over for inputs of hundreds of words.
#
# *Rubric: 3 points for a quadratic count, and 2 for saying that it matters on long sentences.*

# %% [markdown]
# **(b)** `BLOCKED` is -10,000 and not minus infinity. Look at what `batch_of` puts into `masks`
# after a short sentence has ended. What would minus infinity do to training?

# %% [markdown] tags=["solution"]
# Such a step is padding, and its mask is all false. A softmax of nothing but minus infinity is 0/0,
# which is NaN. The loss multiplies that step by zero, but NaN times zero is still NaN, so the loss
# would be NaN, and the weights are at risk too.
#
# *Rubric: 2 points for the mask that is all false, 2 for the NaN, and 1 for why masking the loss
# does not remove it.*

# %% [markdown]
# **(c)** Compare the two widths above. Does a wider beam have to find a likelier sequence of
# moves? If it does find one, does the tree have to be more correct?

# %% [markdown] tags=["solution"]
# Neither. A wider beam usually finds a likelier sequence, but other candidates can push the greedy
# one out early, and then end worse. And the search only maximises the model's score: where the model
# prefers a wrong tree, a better search finds that tree more surely.
#
# *Rubric: 2 points for how the greedy path can be lost, and 3 for telling a search error from a
# model error.*

# %% [markdown]
# ## If you want more
#
# - Take the children from the inside out in `oracle`, and call `experiment()`. Does the order matter
#   by more than a change of seed does?
# - Make `context` give -1 for the grandparent and the sibling. What are they worth?
