# %% [markdown]
# # Assignment: write a BiGRU chunker
#
# You will write the pipeline of Medari Janai Tham's *Bidirectional Gated Recurrent Unit for Shallow
# Parsing*, from the tags to the score, and train it. Allow three hours. You need Python and a little
# NumPy. Notebook 2 explains the ideas, but this chunker has other labels and another loss.
#
# The paper's Khasi corpus is unpublished. We use the English of the CoNLL-2000 shared task, which
# is for research use, so that you can read your model's mistakes. As in the paper, only noun
# phrases (NP) and verb phrases (VP) count.
#
# | Task | You write | Points |
# |---|---|---:|
# | 1 | Labels that mark a chunk's end | 15 |
# | 2 | Ids and padding | 10 |
# | 3 | A masked loss with label smoothing | 15 |
# | 4 | Chunks from tags | 15 |
# | 5 | The scorer | 10 |
# | 6 | The network, and prediction | 20 |
# | 7 | Three short answers | 15 |
#
# Replace each `raise NotImplementedError()` by your code. The cell after a task checks it, names
# the case that fails, and gives your total so far. The teacher's marking tries further cases, and
# uses the teacher's code for the other tasks, so a fault costs only the points of its own task.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here


# %%
# @title The checks: run this cell, but there is no need to read it
from notebooks.tools.checking import TEACHER, Marks, expect, like_the_teachers, np, require


def check_1():
    cases = [
        ("DT JJ NN", "B-NP I-NP I-NP", "DT.B-NP JJ.I-NP NN.E-NP"),
        ("VBD .", "B-VP O", "VBD.S-VP ..O"),
        ("PRP DT NN VB", "B-NP B-NP I-NP B-VP", "PRP.S-NP DT.B-NP NN.E-NP VB.S-VP"),
        ("", "", ""),
    ]
    for pos, tags, labels in (map(str.split, case) for case in cases):
        expect(f"transform({pos}, {tags})", transform(pos, tags), labels)
        expect(f"restore({labels})", restore(labels), tags)


def check_2():
    rows = [["NN", "DT"], ["DT", "VB", "IN"]]
    expect(f"index({rows}, 2)", index(rows, 2), {"DT": 2, "IN": 3, "NN": 4, "VB": 5})
    cases = [
        ([["a", "b"], ["b"]], {"a": 2, "b": 3}, 0, 1, [[2, 3], [3, 0]]),
        ([["b"], ["a", "new", "a"]], {"a": 2, "b": 3}, 0, 1, [[3, 0, 0], [2, 1, 2]]),
        ([["new"], ["a", "b"]], {"a": 0, "b": 1}, -1, -1, [[-1, -1], [0, 1]]),
    ]
    for rows, ids, padding, unknown, matrix in cases:
        case = f"to_matrix({rows}, {ids}, {padding}, {unknown})"
        expect(case, found := to_matrix(rows, ids, padding, unknown), np.array(matrix))
        expect(f"The dtype of {case}", str(found.dtype), "int32")


def loss_of(targets, scores, function=None):
    tensors = ops.array(targets, "float32"), ops.array(scores, "float32")
    return float((function or masked_loss)(*tensors))


def check_3():
    ready_made = [name for name in masked_loss.__code__.co_names if "entropy" in name.lower()]
    require(not ready_made, f"Write the formula yourself, without {ready_made}.")
    even, sure, sharp = [0, 0], [math.log(3), 0], [1000, 0]
    right, wrong = math.log(4 / 3), math.log(4)
    cases = [
        ([[0]], [[even]], math.log(2)),
        ([[0]], [[sure]], 0.95 * right + 0.05 * wrong),
        ([[1, -1]], [[sure, even]], 0.95 * wrong + 0.05 * right),
        (
            [[0, -1], [0, 0]],
            [[even, sharp], [even, sure]],
            (wrong + 0.95 * right + 0.05 * wrong) / 3,
        ),
        ([[1]], [[sharp]], 950.0),
    ]
    for targets, scores, loss in cases:
        case = f"masked_loss({targets}, {np.round(scores, 2).tolist()})"
        expect(case, loss_of(targets, scores), loss)
    try:
        masked_loss(keras.Input((None,)), keras.Input((None, 2)))
    except Exception:
        require(False, "Keras cannot differentiate this loss, so use keras.ops: no NumPy, no loop.")


def check_4():
    cases = {
        "O O": [],
        "B-NP I-NP O": [("NP", 0, 2)],
        "O B-VP I-VP": [("VP", 1, 3)],
        "B-NP B-NP I-NP": [("NP", 0, 1), ("NP", 1, 3)],
        "I-NP I-NP": [("NP", 0, 2)],
        "B-NP O I-NP": [("NP", 0, 1), ("NP", 2, 3)],
        "B-NP I-VP I-VP": [("NP", 0, 1), ("VP", 1, 3)],
    }
    for tags, spans in cases.items():
        expect(f"chunks({tags.split()})", chunks(tags.split()), spans)


def check_5():
    cases = [
        (["B-NP I-NP"], ["B-NP I-NP"], [100, 100, 100]),
        (["B-NP I-NP B-VP"], ["B-NP B-NP B-VP"], [100 / 3, 50, 40]),
        (["B-NP B-VP"], ["B-VP B-VP"], [50, 50, 50]),
        (["B-NP", "O"], ["O", "B-NP"], [0, 0, 0]),
        (["B-NP B-VP B-NP", "B-NP"], ["B-NP B-VP B-NP", "O"], [100, 75, 600 / 7]),
        (["B-NP"], ["O"], [0, 0, 0]),
    ]
    for gold, predicted, scores in cases:
        gold, predicted = [row.split() for row in gold], [row.split() for row in predicted]
        try:
            found = score(gold, predicted)
        except ZeroDivisionError:
            found = "a division by zero"
        expect(f"score({gold}, {predicted})", found, [*map(float, scores)])


def check_6():
    keras.utils.set_random_seed(0)
    for both_ways in (True, False):
        case, network = f"In tagger(5, 4, bidirectional={both_ways}),", tagger(5, 4, both_ways)
        network(np.array([[2, 3]]))
        network.set_weights([np.random.normal(0, 0.2, w.shape) for w in network.get_weights()])
        alone, padded, other = (
            ops.convert_to_numpy(network(np.array([ids]))) for ids in ([2, 3], [2, 3, 0, 0], [2, 4])
        )
        expect(f"{case} the shape of the scores for [[2, 3]]", alone.shape, (1, 2, 4))
        expect(f"{case} the real words of [[2, 3, 0, 0]], like [[2, 3]],", padded[:, :2], alone)
        looks_ahead = not np.allclose(alone[0, 0], other[0, 0], atol=1e-4)
        expect(f"{case} asking if word 1's scores depend on word 2", looks_ahead, both_ways)
        require((padded < 0).any(), f"{case} no score is negative. Leave out the last activation.")
        shapes = [tuple(weight.shape) for weight in network.weights]
        require((5, 32) in shapes, f"{case} there is no embedding of width 32.")
        require((64, 192) in shapes, f"{case} there is no GRU of 64 units.")

    def stand_in(ids):  # id 2 gives label 1, and any other id label 0
        expect("In `predict`, the ids for the model", np.array(ids), np.array([[2, 1], [2, 0]]))
        return ops.one_hot(ops.cast(ops.equal(ids, 2), "int32"), 2)

    rows, labels = [["DT", "new"], ["DT"]], {"DT.B-NP": 1, "NN.E-NP": 0}
    found = predict(stand_in, rows, {"DT": 2}, labels)
    expect(f"predict(a model, {rows}, {{'DT': 2}}, {labels})", found, [["B-NP", "I-NP"], ["B-NP"]])


### BEGIN HIDDEN TESTS
def random_rows(seed, items, count=30):
    random = np.random.default_rng(seed)
    return [random.choice(items.split(), 1 + row % 9).tolist() for row in range(count)]


CHUNK_TAGS, POS_TAGS = "B-NP I-NP I-NP B-VP I-VP B-ADJP O", "DT NN VB . , PRP$"
### END HIDDEN TESTS


# %%
import math

import keras
import pandas
from keras import ops
from keras.layers import GRU, Bidirectional, Dense, Embedding

import khasi_chunker
from parsing_core.layers.base import passing_mask

marks = Marks(total=85)
example = khasi_chunker.Sentence(
    forms="The old cat has eaten a fish .".split(),
    pos="DT JJ NN VBZ VBN DT NN .".split(),
    tags="B-NP I-NP I-NP B-VP I-VP B-NP I-NP O".split(),
)
print(example.forms, example.pos, example.tags, sep="\n")
khasi_chunker.draw(example)

# %% [markdown]
# ## Task 1: labels that mark a chunk's end
#
# Each word has a part-of-speech (POS) tag and a chunk tag. `B-NP` begins a noun phrase, `I-NP`
# continues it, and `O` is outside any chunk. Tham's network reads only the POS tags, and predicts
# for each a **label**: the two tags, joined by a dot.
#
# Ours will say more, in the scheme called **BIOES**. The last word of a chunk gets `E-` in place of
# `I-`, and a chunk of a single word gets `S-` in place of `B-`. So the example begins `DT.B-NP
# JJ.I-NP NN.E-NP`. Write that, for tags that obey the rules of BIO, and the way back. Look at the
# POS tag of the example's last word first.


# %%
def transform(pos, tags):
    """A list of POS tags and a list of BIO tags -> a list of labels."""
    ### BEGIN SOLUTION
    labels = []
    for pos_tag, tag, following in zip(pos, tags, [*tags[1:], "O"], strict=False):
        if tag != "O" and not following.startswith("I-"):
            tag = {"B": "S", "I": "E"}[tag[0]] + tag[1:]
        labels.append(f"{pos_tag}.{tag}")
    return labels
    ### END SOLUTION


def restore(labels):
    """A list of labels -> a list of BIO tags."""
    ### BEGIN SOLUTION
    tags = [label.rsplit(".", 1)[1] for label in labels]
    return [{"S": "B", "E": "I"}.get(tag[0], tag[0]) + tag[1:] for tag in tags]
    ### END SOLUTION


# %%
marks.check(1, check_1, points=15)
### BEGIN HIDDEN TESTS
check_1()
pairs = zip(random_rows(1, POS_TAGS), random_rows(2, CHUNK_TAGS), strict=True)
pairs = [(pos, khasi_chunker.bio.repaired(tags)) for pos, tags in pairs]
like_the_teachers("transform", pairs)
like_the_teachers("restore", [(TEACHER["transform"](*pair),) for pair in pairs])
### END HIDDEN TESTS

# %% [markdown]
# ## Task 2: ids and padding
#
# Keras takes a rectangle of integers. `index` numbers the distinct strings, in sorted order, from
# `first` up. `to_matrix` looks them up, and pads each row on the right to the longest.
#
# We will number POS tags from 2, which keeps 0 for padding and 1 for an unknown tag. Labels are
# numbered from 0 and padded with -1, so that the network has no way to predict padding.


# %%
def index(rows, first):
    """Lists of strings -> {string: id}"""
    ### BEGIN SOLUTION
    distinct = sorted({item for row in rows for item in row})
    return {item: number for number, item in enumerate(distinct, first)}
    ### END SOLUTION


def to_matrix(rows, ids, padding, unknown):
    """Lists of strings -> an int32 array (rows, longest). A string not in `ids` gets `unknown`."""
    ### BEGIN SOLUTION
    matrix = np.full((len(rows), max(map(len, rows))), padding, "int32")
    for number, row in enumerate(rows):
        matrix[number, : len(row)] = [ids.get(item, unknown) for item in row]
    return matrix
    ### END SOLUTION


# %%
marks.check(2, check_2, points=10)
### BEGIN HIDDEN TESTS
check_2()
rows = random_rows(3, POS_TAGS)
like_the_teachers("index", [(rows[:count], count % 3) for count in range(1, 9)])
ids = TEACHER["index"](rows[:3], 0)
like_the_teachers("to_matrix", [(rows[start : start + 4], ids, -1, 7) for start in range(20)])
### END HIDDEN TESTS

# %% [markdown]
# ## Task 3: a masked loss with label smoothing
#
# The network gives each word a score $s_k$ for each of $K$ labels, and the softmax turns them into
# probabilities $p_k$. Plain cross-entropy asks for all of the probability on the right label $y$.
# **Label smoothing** asks for a tenth to be shared among all the labels, which keeps a network from
# growing too sure of itself:
#
# $$\text{loss} = -0.9 \log p_y - \frac{0.1}{K} \sum_k \log p_k$$
#
# Return its mean over all the real words of the batch, as one number. A target of -1 counts neither
# in the sum nor in the number of words.
#
# Use `keras.ops`, so that Keras can differentiate it, and none of the ready-made losses.
# `ops.log_softmax` or `ops.logsumexp`, `ops.one_hot` or `ops.take_along_axis`, and `ops.cast` may
# help. Mind that `exp(1000)` overflows.


# %%
def masked_loss(targets, scores):
    """targets (sentences, words), scores (sentences, words, labels) -> a scalar"""
    targets = ops.cast(targets, "int32")  # Keras hands them over as floats
    ### BEGIN SOLUTION
    real = ops.cast(targets >= 0, scores.dtype)
    logs = ops.log_softmax(scores)
    right = ops.sum(ops.one_hot(targets, scores.shape[-1]) * logs, axis=-1)
    return -ops.sum((0.9 * right + 0.1 * ops.mean(logs, axis=-1)) * real) / ops.sum(real)
    ### END SOLUTION


# %%
marks.check(3, check_3, points=15)
### BEGIN HIDDEN TESTS
check_3()
random = np.random.default_rng(4)
for labels in range(2, 9):
    targets, scores = random.integers(-1, labels, (4, 6)), random.normal(0, 3, (4, 6, labels))
    expected = loss_of(targets, scores, TEACHER["masked_loss"])
    expect(f"The loss of a random batch with {labels} labels", loss_of(targets, scores), expected)
### END HIDDEN TESTS

# %% [markdown]
# ## Task 4: chunks from tags
#
# A chunk is `(type, start, end)`, where `tags[start:end]` are its words. A network chooses each tag
# on its own, so it may break the rules, as in `O I-NP` or `B-NP I-VP`. Do as the shared task's
# scorer does: an `I-` that cannot continue the chunk just before it begins a new one.


# %%
def chunks(tags):
    """A list of chunk tags -> a list of tuples (type, start, end), from left to right."""
    ### BEGIN SOLUTION
    found = []
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        kind = tag[2:]
        if tag.startswith("I-") and position > 0 and tags[position - 1][2:] == kind:
            found[-1] = (kind, found[-1][1], position + 1)
        else:
            found.append((kind, position, position + 1))
    return found
    ### END SOLUTION


# %%
marks.check(4, check_4, points=15)
### BEGIN HIDDEN TESTS
check_4()
like_the_teachers("chunks", [(tags,) for tags in random_rows(5, CHUNK_TAGS, 200)])
### END HIDDEN TESTS

# %% [markdown]
# ## Task 5: the scorer
#
# A predicted chunk is correct if the same sentence has a gold chunk of that type, start and end.
# Over the whole corpus, **precision** $P$ is the share of predicted chunks that are correct,
# **recall** $R$ is the share of gold chunks that are found, and $F_1 = 2PR / (P + R)$. With no
# correct chunk, all three are 0.


# %%
def score(gold, predicted):
    """Two lists, with a list of chunk tags for each sentence -> (P, R, F1), in percent."""
    ### BEGIN SOLUTION
    expected = {(number, chunk) for number, tags in enumerate(gold) for chunk in chunks(tags)}
    found = {(number, chunk) for number, tags in enumerate(predicted) for chunk in chunks(tags)}
    correct = len(expected & found)
    if not correct:
        return 0.0, 0.0, 0.0
    precision, recall = 100 * correct / len(found), 100 * correct / len(expected)
    return precision, recall, 2 * precision * recall / (precision + recall)
    ### END SOLUTION


# %%
marks.check(5, check_5, points=10)
### BEGIN HIDDEN TESTS
check_5()
corpora = [random_rows(seed, CHUNK_TAGS) for seed in range(6, 26)]
like_the_teachers("score", zip(corpora, corpora[1:], strict=False))
### END HIDDEN TESTS

# %% [markdown]
# ## Task 6: the network, and prediction
#
# ![A BiGRU over four POS tags. Each embedding feeds a forward and a backward GRU, whose states are joined and classified.](../figures/bigru.png)
#
# Build the paper's network from an `Embedding` of width 32, a `GRU` of 64 units, and a `Dense`
# layer. With `bidirectional`, wrap the GRU in `Bidirectional`. You need a state for every word, and
# scores with no softmax. Padding must not change the real words' scores: read about `mask_zero` in
# the documentation of `Embedding`. Put `passing_mask(...)` around the recurrent layer, or some
# versions of Keras drop the mask after it, and warn.
#
# Then write `predict`, which goes all the way from POS tags to chunk tags. `ops.convert_to_numpy`
# turns a tensor into an array.


# %%
def tagger(symbols, labels, bidirectional):
    """A keras.Sequential from ids below `symbols` to scores (sentences, words, labels)."""
    ### BEGIN SOLUTION
    gru = GRU(64, return_sequences=True)
    recurrent = passing_mask(Bidirectional(gru) if bidirectional else gru)
    return keras.Sequential([Embedding(symbols, 32, mask_zero=True), recurrent, Dense(labels)])
    ### END SOLUTION


def predict(model, rows, pos_ids, label_ids):
    """A list of POS tags for each sentence -> a list of as many chunk tags for each."""
    ### BEGIN SOLUTION
    best = ops.convert_to_numpy(model(to_matrix(rows, pos_ids, 0, 1))).argmax(axis=-1)
    names = {number: label for label, number in label_ids.items()}
    return [
        restore([names[k] for k in ids[: len(row)]]) for row, ids in zip(rows, best, strict=True)
    ]
    ### END SOLUTION


# %%
marks.check(6, check_6, points=20)
### BEGIN HIDDEN TESTS
check_6()
rows = random_rows(7, POS_TAGS)
pos_ids, label_ids = TEACHER["index"](rows[:3], 2), {"NN.S-NP": 2, "..O": 0, "VB.E-VP": 1}
network = TEACHER["tagger"](len(pos_ids) + 2, 3, True)
like_the_teachers("predict", [(network, rows, pos_ids, label_ids)])
### END HIDDEN TESTS

# %% [markdown]
# ## Train it
#
# This part is given, and earns no points. It uses all that you wrote, and for speed trains on
# sentences of up to 30 words, which takes about a minute on a CPU. The picture shows both networks on
# two sentences whose POS tags begin alike.


# %%
def experiment(epochs=5):
    corpus = khasi_chunker.read_splits("conll2000", np_vp=True)
    train = [sentence for sentence in corpus.train if len(sentence) <= 30]
    inputs, outputs = [s.pos for s in train], [transform(s.pos, s.tags) for s in train]
    pos_ids, label_ids = index(inputs, 2), index(outputs, 0)
    x, y = to_matrix(inputs, pos_ids, 0, 1), to_matrix(outputs, label_ids, -1, -1)
    gold = [sentence.tags for sentence in corpus.dev]
    pair = {"We want to leave .": "PRP VBP TO VB .", "We go to the river .": "PRP VBP TO DT NN ."}
    table, pictures = {}, []
    for name, both_ways in {"GRU": False, "BiGRU": True}.items():
        keras.utils.set_random_seed(0)
        model = tagger(len(pos_ids) + 2, len(label_ids), both_ways)
        rate = keras.optimizers.schedules.CosineDecay(0.02, epochs * math.ceil(len(x) / 64))
        model.compile(keras.optimizers.Adam(rate), masked_loss, jit_compile=False)
        model.fit(x, y, batch_size=64, epochs=epochs, verbose=0)
        predicted = predict(model, [sentence.pos for sentence in corpus.dev], pos_ids, label_ids)
        right = 100 * np.mean(np.hstack(predicted) == np.hstack(gold))
        table[name] = [*score(gold, predicted), right]
        for words, pos in pair.items():
            [tags] = predict(model, [pos.split()], pos_ids, label_ids)
            pictures.append(khasi_chunker.Sentence(words.split(), pos.split(), tags))
    print(pandas.DataFrame(table, ["precision", "recall", "F1", "tags right"]).T.round(1))
    return khasi_chunker.draw(pictures, ["GRU", None, "BiGRU", None])


marks.then(experiment)

# %% [markdown]
# ## Task 7: three short answers
#
# **(a)** Could more training, or more units, make the one-way GRU get both of those sentences
# right? Explain.

# %% [markdown] tags=["solution"]
# No. At *to* it has read the same three POS tags in both, so it is in the same state and must give
# the same label. But *to* belongs to the verb phrase only when a verb follows. The backward GRU
# supplies that next tag.
#
# *Rubric: 1 point for "no", 3 for the same state at that word, and 1 for what the BiGRU adds.*

# %% [markdown]
# **(b)** The share of tags that are right is higher than F1. Give two reasons.

# %% [markdown] tags=["solution"]
# One wrong tag spoils a whole chunk, and often two, as when it joins two chunks or splits one. And
# the many easy `O` tags, on prepositions and punctuation, raise the share of right tags and earn
# nothing in F1.
#
# *Rubric: 3 points for the first reason, and 2 for the second.*

# %% [markdown]
# **(c)** The paper reports an F1 of 98.91, and 89.91 when the POS tags come from a tagger. Which of
# the two should a user with plain text expect? Can either be compared with your F1?

# %% [markdown] tags=["solution"]
# The second, since plain text has no gold POS tags. Neither compares with ours, which is on another
# language, tag set and corpus. What can carry over is a difference between models, such as the
# BiGRU's lead over the GRU.
#
# *Rubric: 2 points for the second figure with its reason, and 3 for why corpora do not compare.*

# %% [markdown]
# ## If you want more
#
# - Keep to BIO in `transform`, and call `experiment()`. Which network gains from the ends, and why?
# - Give the network the words too, through a second embedding.
# - Take away `mask_zero`. Which of the two networks suffers, and why only that one?
