# %% [markdown]
# # 4. Korean words from syllables
#
# Korean parsers usually run a POS tagger first. In *Deep Learning-based End-to-End Dependency
# Parsing without POS Tagging*, Jeon, Choi and Park replace it with the syllables at each end of a
# word. We see why that can work, build their Eq. 7 part by part, and test it on words that it has
# never seen.
#
# The paper's Sejong corpus needs a licence, so we use Universal Dependencies' Korean GSD treebank
# (CC BY-SA 4.0). Our scores are not the paper's.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
from collections import Counter

import keras
import numpy as np
import pandas
from keras import ops

import korean_parser
from parsing_core.notebook import assert_same, check, checked
from parsing_core.plots import dot_chart, heat_map

corpus = korean_parser.read_splits("ud-korean-gsd")

# %% [markdown]
# ## Too many words
#
# Each block of Korean script is one syllable. What stands between two spaces is a stem followed by
# endings, which do the work of English prepositions and word order:
#
# | Word | Syllables | Meaning |
# |---|---|---|
# | 학교가 | hak gyo **ga** | school, as subject |
# | 학교를 | hak gyo **reul** | school, as object |
# | 학교의 | hak gyo **ui** | of the school |
# | 학교에서 | hak gyo **e seo** | at the school |
#
# Every combination is a new word, so a table of whole words is always short of some. The paper also
# looks up four pieces: the first syllable, the first two, the last two and the last.

# %%
from korean_parser.features import syllable_parts


def word_table(sentences):
    words = [word for sentence in sentences for word in sentence if word.upos != "PUNCT"]
    return pandas.DataFrame({**syllable_parts(w.form), "label": w.label} for w in words)


train, dev = word_table(corpus.train), word_table(corpus.dev)
pieces = ["word", "first_two", "last_two", "first", "last"]
print(syllable_parts("학교에서"))
unseen = {piece: 100 * (~dev[piece].isin(train[piece])).mean() for piece in pieces}
dot_chart(pandas.DataFrame({"Dev words whose piece is not in training, %": unseen}))

# %% [markdown]
# Nearly half of the words are new, but hardly any last syllable is. And the last syllable says a
# good deal about the word's label in the tree:

# %%
endings = {"가": "ga, subject", "이": "i, subject", "를": "reul, object", "을": "eul, object"}
endings |= {"의": "ui, of", "에": "e, at", "는": "neun, topic or 'who'", "다": "da, ends a verb"}
labels = ["nsubj", "obj", "det:poss", "obl", "acl:relcl", "root"]

shares = pandas.crosstab(train["last"], train["label"], normalize="index")
shares = shares.reindex(index=list(endings), columns=labels, fill_value=0)
rows = [f"{syllable} ({gloss})" for syllable, gloss in endings.items()]
heat_map(shares, rows, labels, "P(label | last syllable)", numbers=".2f")

# %% [markdown]
# The labels are subject, object, possessor, place or time, relative clause, and main verb. This is
# much of what a tagger would have told us. Note that 는 has two jobs, which only the rest of the
# word can tell apart.
#
# ## Eq. 7, part by part
#
# For a word $w$ of syllables $s_1 \dots s_l$, with $\circ$ for joining vectors end to end:
#
# $$w' = W_I \big( W_0 w \circ \text{CNN}(W_s s_1, \dots, W_s s_l) \circ W_1 s_1 \circ W_2 s_{1,2} \circ W_{l-1} s_{l-1,l} \circ W_l s_l \big) \qquad (7)$$
#
# ![Eq. 7. The whole word, a CNN over its syllables, and its four ends each give a vector. These are joined and mixed by a dense layer.](figures/word-vector.png)
#
# A matrix times a one-hot vector picks out one row, so every $W$ but $W_I$ is an `Embedding`: a
# table with a vector for each id. So first the strings need ids. Id 0 is padding. Strings seen only
# once share the *unknown* id, 1, which gives that row something to learn from.

# %%
from parsing_core.batching import pad
from parsing_core.vocabulary import Labels, Vocabulary

vocabularies = {name: Vocabulary() for name in [*pieces, "syllables"]}
for name, vocabulary in vocabularies.items():
    strings = "".join(train["word"]) if name == "syllables" else train[name]
    vocabulary.grow(Counter(strings), min_count=2)
sizes = {name: len(vocabulary) for name, vocabulary in vocabularies.items()}


def encode(table):
    """Ids shaped (sentences, words, ...). In this notebook, each word is a sentence of its own."""
    ids = {name: vocabularies[name].ids(table[name]) for name in pieces}
    ids["syllables"] = pad([vocabularies["syllables"].ids(word[-8:]) for word in table["word"]])
    return {name: array[:, None] for name, array in ids.items()}


example = encode(pandas.DataFrame([syllable_parts("펭귄에게")]))  # "to the penguin"
{name: array.ravel().tolist() for name, array in example.items()}

# %% [markdown]
# The word is unknown, and so is its beginning. Its ending, 에게 (*ege*, "to"), is known.
#
# ### The CNN
#
# Words differ in length, and the network needs a vector of one size. So we embed each syllable with
# $W_s$, slide **filters** over every three in a row, and keep each filter's largest response. For
# filter $k$, with weights $F_k$:
#
# $$\text{CNN}_k = \max_j \ \text{ReLU}\big(F_k \cdot (W_s s_{j-1} \circ W_s s_j \circ W_s s_{j+1}) + b_k\big)$$
#
# In Keras, a **layer** is a class that makes its parts in `__init__` and uses them in `call`.

# %%
from keras.layers import Conv2D, Dense, Embedding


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


# %% [markdown]
# The project ships a small trained copy of the paper's parser, `paper-demo`. If our class is right,
# then with that model's weights it must give that model's numbers.

# %%
demo = korean_parser.load("paper-demo")
shipped = demo.model.get_layer("word_layer")
sentence = demo.parse("학교에서 친구를 만났다.")[0]  # "(I) met a friend at school."
demo_ids = {name: ids[None] for name, ids in demo.features.encode([sentence]).items()}

trained_cnn = SyllableCNN(shipped.sizes["syllables"], width=32, filters=64)
trained_cnn(demo_ids["syllables"])  # a layer makes its weights when it is first called
trained_cnn.set_weights(shipped.cnn.get_weights())
assert_same(trained_cnn(demo_ids["syllables"]), shipped.cnn(demo_ids["syllables"]))

responses = ops.convert_to_numpy(trained_cnn.responses(demo_ids["syllables"]))[0, 0, :4]
strongest = np.sort(responses.max(axis=0).argsort()[-10:])
responses = responses[:, strongest]
rows = ["_ 학 교", "학 교 에", "교 에 서", "에 서 _", "maximum"]
heat_map(
    [*responses, responses.max(axis=0)],
    rows,
    strongest,
    "The ten filters that fire most on 학교에서, 'at the school'",
    row_title="window",
    column_title="filter",
    numbers=".1f",
)

# %% [markdown]
# Only the bottom row goes on. It says how strongly each filter fired, and no longer *where*. A
# filter can learn to spot the blank after a word's end, but a table of last syllables is handed
# that for nothing. That is the case for looking up the ends separately.
#
# ### The whole equation
#
# Eq. 7 has five tables, the CNN, and a dense layer that mixes them.
#
# ### Exercise 1
#
# Write Eq. 7. `parts` maps each name to its layer, and `ids` maps it to that layer's input. Each
# part gives (sentences, words, features). Join them in the order of `parts` with `ops.concatenate`,
# and apply `W_I`.


# %% tags=["exercise"]
def your_eq_7(parts, W_I, ids):
    return ...


# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here, and is used until yours is right.
def our_eq_7(parts, W_I, ids):
    return W_I(ops.concatenate([part(ids[name]) for name, part in parts.items()], axis=-1))


two = {"syllables": trained_cnn, "last": shipped.tables["last"]}
eq_7 = checked(your_eq_7, our_eq_7, "join along the last axis", two, Dense(5), demo_ids)

# %% [markdown]
# In the layer, `sizes` names the parts, with the number of rows in each table, so leaving a name out
# switches that part off.


# %%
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
        return eq_7(self.parts, self.integrate, ids)


# %%
mine = WordRepresentation(shipped.sizes, width=32, units=128)
mine(demo_ids)
mine.set_weights(shipped.get_weights())
assert_same(mine(demo_ids), shipped(demo_ids))

# %% [markdown]
# The parts are joined in another order than in the equation, which only reorders the rows of $W_I$.
#
# ### Where the tables start
#
# A row of a table moves only when its string occurs. So a rare string keeps most of its random
# starting values, which are noise to the layers above. The paper starts its tables from a Bernoulli
# distribution, that is from coin tosses, by word frequency, and gives no formula. In our reading,
# each entry for a string seen $f$ times is
#
# $$\pm 0.2 \text{ with probability } \frac{f}{f + 5}, \text{ and otherwise } 0$$
#
# Common strings then start well apart, and rare ones near zero.


# %%
def bernoulli_table(counts, width, random):
    chance = counts / (counts + 5)
    kept = random.random((len(counts), width)) < chance[:, None]
    return kept * random.choice([-0.2, 0.2], kept.shape)


train_ids, dev_ids = encode(train), encode(dev)
counts = np.bincount(train_ids["word"].ravel())
table = bernoulli_table(counts, 32, np.random.default_rng(0))
chosen = np.geomspace(2, len(counts) - 1, 8).astype(int)  # ids run from common to rare
heat_map(
    table[chosen], [f"seen {n} times" for n in counts[chosen]], title="Eight rows of W0, untrained"
)

# %% [markdown]
# ## Unknown words
#
# A parser takes minutes to train, so we use a **probe**: guess a word's label from its vector
# alone, with no sentence around it. It takes seconds, and shows what each part knows.

# %%
label_ids = Labels()
label_ids.grow(Counter(train["label"]))
known = dev["word"].isin(train["word"])


def probe(parts):
    """Train our Eq. 7 with only these parts. Gives the layer, and its dev accuracy."""
    keras.utils.set_random_seed(0)
    layer = WordRepresentation({name: sizes[name] for name in parts}, width=32, units=64)
    shapes = {name: (1, None) if name == "syllables" else (1,) for name in parts}
    ids = {name: keras.Input(shape, dtype="int32", name=name) for name, shape in shapes.items()}
    model = keras.Model(ids, Dense(len(label_ids))(layer(ids)))
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.003), loss, jit_compile=False)
    inputs, targets = {name: train_ids[name] for name in parts}, label_ids.ids(train["label"])
    model.fit(inputs, targets[:, None], batch_size=128, epochs=2, verbose=0)

    logits = ops.convert_to_numpy(model({name: dev_ids[name] for name in parts}))
    right = 100 * (dev["label"] == label_ids.names(logits[:, 0].argmax(axis=-1)))
    return layer, {"known words, %": right[known].mean(), "new words, %": right[~known].mean()}


variants = {
    "the word alone": ["word"],
    "word, W1 and W2": ["word", "first", "first_two"],
    "word, Wl-1 and Wl": ["word", "last_two", "last"],
    "word and CNN (the baseline)": ["word", "syllables"],
    "all of Eq. 7": list(sizes),
}
probes = {name: probe(parts) for name, parts in variants.items()}
dot_chart(pandas.DataFrame({name: accuracy for name, (_, accuracy) in probes.items()}).T)

# %% [markdown]
# Look at the right-hand panel. With the word alone, all new words are the same word. Their
# beginnings add little, and their endings a great deal.
#
# The vectors show it too. None of these six words is in the training data, yet they pair up by
# role, and not by animal:

# %%
animals = {"펭귄이": "penguin-SUBJ", "낙타가": "camel-SUBJ", "펭귄을": "penguin-OBJ"}
animals |= {"낙타를": "camel-OBJ", "펭귄의": "penguin's", "낙타의": "camel's"}
print("in training:", [word for word in animals if word in set(train["word"])])

vectors_of = probes["all of Eq. 7"][0]
vectors = vectors_of(encode(pandas.DataFrame(map(syllable_parts, animals))))[:, 0]
unit = ops.convert_to_numpy(ops.normalize(vectors - ops.mean(vectors, axis=0)))
names = [f"{word} {gloss}" for word, gloss in animals.items()]
heat_map(unit @ unit.T, names, names, "Cosine similarity, after centring", numbers=".1f")

# %% [markdown]
# The subject ending is 이 after a consonant and 가 after a vowel, and the object ending 을 or 를.
# They look nothing alike, and the probe has learnt that they mean the same.
#
# ### Exercise 2
#
# The maximum loses something. Find two different strings to which the CNN must give the same
# vector, whatever its weights. They need not be real words: make them of 가 and 나.

# %% tags=["exercise"]
pair = ...  # two strings


# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here.
# "가가가" and "가가가가" both have the windows _가가, 가가가 and 가가_, and no others. The CNN sees the
# set of windows, and neither their order nor their number.
def are_twins(first, second):
    spelt = pad([vocabularies["syllables"].ids(word) for word in (first, second)])[None]
    one, other = vectors_of.parts["syllables"](spelt)[0]
    return first != second and (spelt != 1).all() and np.allclose(one, other, atol=1e-4)


assert are_twins("가가가", "가가가가")
check(pair if pair is ... else are_twins(*pair), True, "both need the same windows of three")

# %% [markdown]
# ## The ablation
#
# An **ablation** takes parts out of the whole system and measures the loss. The paper's Table 1
# does so for the full parser. Every row has the word and the CNN, and its name lists the ends that
# it adds. LAS is the percentage of words with the right head and label.
#
# These are our own runs of all twelve rows, each trained to the end of its schedule. Whiskers are
# the standard deviation of three seeds. Notebook 6 runs a quick version.

# %%
from korean_parser.published import TABLE_1
from parsing_core.notebook import published_runs
from parsing_core.report import Table

runs = published_runs("ud-korean-gsd").select({row: row for row in TABLE_1}, ["LAS"])
Table("Table 1", runs, TABLE_1, plotted="LAS").plot()

# %% [markdown]
# All four ends are best here too, and every row with the last syllable, `Wl`, leads every row
# without it. But compare the two scales: the ends add 1.3 LAS here, and 26.7 there. A CNN finds most
# endings on its own, as the probe led us to expect, and the longer it trains, the less the ends
# add: 3.9 LAS after 3 epochs of a narrow network, 1.3 after these 20, and 0.2 after 40, which is
# within chance. Notebook 6 returns to that gap.
#
# Notebook 5 turns these word vectors into a tree.
#
# ## Further reading
#
# - Kim, Jernite, Sontag and Rush (2016), *Character-Aware Neural Language Models*: word vectors
#   from a CNN over letters.
# - Na, Li, Shin and Kim (2018), *Transition-Based Korean Dependency Parsing Using Hybrid Word
#   Representations of Syllables and Morphemes with LSTMs*: syllables beside a tagger's morphemes.
# - Stratos (2017), *A Sub-Character Architecture for Korean Language Processing*: below the
#   syllable, in its letters.
