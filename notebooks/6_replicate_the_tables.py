# %% [markdown]
# # 6. Replicate the tables
#
# To **replicate** a table is to train every row again and see whether the same conclusions follow.
# We run every row of both papers with small budgets, ask which differences are real, compare our
# longer runs, and add rows of our own.
#
# Neither paper's corpus is open, so our figures are on others, and cannot be expected to equal
# theirs. What can carry over is the differences between rows.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
from dataclasses import replace

import keras
import pandas
from IPython.display import display
from keras import ops

import khasi_chunker
import korean_parser
from parsing_core.notebook import check, published_runs
from parsing_core.plots import dot_chart

# If you hold Tham's corpus or Sejong, name its file or folder here, and set QUICK to False.
CHUNK_CORPUS, TREEBANK, QUICK = "khasi-news", "ud-korean-gsd", True

# %% [markdown]
# ## Tham's tables
#
# `replicate` trains each row on the training part, picks its best epoch on the dev part, and scores
# it once on the test part. A quick run trains on a sample for a few epochs. Finished runs are kept
# in `out`, so if you stop the cell and run it again, it goes on where it stopped. On Colab, they
# outlive the runtime only if you set `DRIVE_FOLDER`.

# %%
chunks = khasi_chunker.read_splits(CHUNK_CORPUS)
tham = khasi_chunker.replicate(chunks, out=WORK / "tham", quick=QUICK, progress=False)
tham

# %% [markdown]
# Read the last table first. Looking ahead matters, as in the paper, but the BiGRU only ties the
# HMM. Mind that rules drafted these chunks from the POS tags, which makes them easy for any model
# that reads those tags. The folder now holds all this as `report.md`, with a CSV file and a plot for
# each table.
#
# ## Is a difference real?
#
# Chance enters twice. Other test sentences would give other scores, and so would another **seed**,
# from which training draws its random weights. A difference between two rows is uncertain by its
# **standard error**, which adds up both:
#
# $$\text{SE} = \sqrt{\text{SE}_\text{sentences}^2 + \frac{s_a^2}{n} + \frac{s_b^2}{n}}$$
#
# The first term comes from how the difference varies from sentence to sentence. $s_a$ and $s_b$ are
# the rows' standard deviations over $n$ seeds, which a single seed cannot show. Every verdict here
# follows one rule: **a difference under two standard errors is within chance.**
#
# ### A row of your own
#
# `compare` is the loop behind the tables. A row is a name with the arguments for `train`, and can
# hold a Keras layer of yours. Does chunking need a recurrent network at all? A convolution sees only
# a window of tags, here two on each side. We try it on Bengali, whose chunks people made.
#
# $$h_t = \text{ReLU}\big(W [x_{t-2}, \dots, x_{t+2}] + b\big)$$


# %%
@keras.saving.register_keras_serializable(package="notebook")
class Window(keras.layers.Layer):
    def build(self, shape):
        self.convolution = keras.layers.Conv1D(128, 5, padding="same", activation="relu")
        self.convolution.build(shape)
        self.supports_masking = True

    def call(self, tags, mask):
        return self.convolution(tags * ops.cast(mask, tags.dtype)[..., None])  # blank the padding


bengali = khasi_chunker.read_splits("ltrc-bengali", np_vp=True).sample(2000, 600)
rows = {"BiGRU 64": khasi_chunker.published.GRU_ROWS["BiGRU 64"]}
rows["window of 5"] = {"preset": "paper", "encoder": Window}
mine = khasi_chunker.compare(rows, bengali, seeds=3, epochs=4, progress=False)
lead, error = mine.difference({("BiGRU 64", "F1"): 1, ("window of 5", "F1"): -1})
print(f"The BiGRU leads by {lead:.2f} F1, with a standard error of {error:.2f}.")
mine.plot("F1", "dev score", "training s")

# %% [markdown]
# That is within chance, and the window trains in a fraction of the time. So on this sample, what the
# BiGRU has over the GRU is a look at the next tag or two, and not a long memory.
#
# Choose among rows of your own by `dev score`, which is F1 on the dev part. If you choose by the test
# score, it no longer tells you how the winner will do on new text.
#
# ### Exercise 1
#
# More seeds shrink only the last two terms. What would `error` be with endless seeds?
# `mine.spread["F1"]` has $s_a$ and $s_b$.

# %% tags=["exercise"]
with_endless_seeds = ...

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
# That is the sentences' term, which only a larger test set can shrink.
of_seeds = (mine.spread["F1"].fillna(0) ** 2).sum() / 3
check(with_endless_seeds, (error**2 - of_seeds) ** 0.5, "subtract before you take the root", 0.01)

# %% [markdown]
# ## The Korean tables
#
# Table 1 adds the syllable ends to a baseline, in eleven combinations. Table 2 compares that
# baseline, the same behind a POS tagger, and the paper's full model, and times each in a new
# process. The quick run trains all thirteen networks, at a narrow width. It takes about three
# minutes on two cores, so in a lecture, read the saved output.

# %%
treebank = korean_parser.read_splits(TREEBANK)
jeon = korean_parser.replicate(treebank, out=WORK / "jeon", quick=QUICK, progress=False)
display(jeon, jeon.tables[1].plot())

# %% [markdown]
# The large effects show even at this size. The syllable ends help, and a tagger costs time and
# memory. The paper's main claim fails here, as the tagger keeps a clear lead.
#
# ### What longer training changes
#
# A short run favours the rows that learn fast. Here are our runs of the full network, for 20 epochs
# and with three seeds. They include the paper's own tagger, KKMA, which needs Java.

# %%
gsd = published_runs("ud-korean-gsd")
rows = {"no POS": "baseline", "end to end": "W1 W2 Wl-1 Wl", "KKMA": "kkma", "Kiwi": "kiwi"}
gsd.select(rows, ["UAS", "LAS"])

# %% [markdown]
# Two thirds of the quick run's gain from the ends is gone: they add 1.3 LAS. After 40 epochs they add
# 0.2, with a standard error of 0.3. So here the ends make a parser learn sooner, more than better.
#
# The paper's claim is that a tagger leads by under 2 LAS. For these runs, `replicate` put KKMA's lead
# at 0.67, with a standard error of 0.34, so against that tagger the claim holds. Kiwi leads by 2.21,
# with an error of 0.38, which is within chance of 2. So it depends on the tagger.
#
# ### Exercise 2
#
# In the paper, the ends recover 94% of the LAS that KKMA adds to the baseline. What percentage do
# they recover here? `gsd.mean["LAS"]` has the rows `baseline`, `kkma` and `W1 W2 Wl-1 Wl`.

# %% tags=["exercise"]
recovered = ...

# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here.
gain = gsd.mean["LAS"] - gsd.mean.loc["baseline", "LAS"]
check(recovered, 100 * gain["W1 W2 Wl-1 Wl"] / gain["kkma"], "divide one gain by the other", 0.5)

# %% [markdown]
# ### Why is the paper's gain so much larger?
#
# Its syllable ends add 26.7 LAS. Our baseline's CNN finds most endings alone, as notebook 4's probe
# showed. What if a baseline's CNN had learnt nothing? We can switch it off.

# %%
preset, sample = korean_parser.PAPER, treebank
if QUICK:  # the same network and sentences as above
    preset = korean_parser.replication.QUICK
    sample = replace(treebank.sample(4400, 1000), dev=treebank.sample(4400, 120).dev)

row = {"whole words alone": {"preset": replace(preset, parts=(), cnn=False)}}
alone = korean_parser.compare(row, sample, out=WORK / "no-cnn", seeds=1, progress=False)
las = pandas.concat([alone.mean, jeon.results.mean.loc[["baseline", "W1 W2 Wl-1 Wl"]]])["LAS"]
dot_chart(pandas.DataFrame({"LAS": las}))

# %% [markdown]
# Over whole words alone, the full model gains over twenty points, about as much as in the paper. So
# its figures fit a baseline whose CNN contributed little. That is a possible explanation and no
# proof: we have neither its code nor its corpus.
#
# ### A Transformer in place of the BiLSTM
#
# An encoder is a layer from (sentences, words, features) to the same three axes, whose `call` takes
# a `mask` of the real words. `train` wants its class, so that it can seed the weights. In a
# **Transformer**, every word attends to the others by Eq. 6. Attention knows nothing of order, so we
# add waves of several lengths, which tell the positions apart, and a convolution over neighbours.
# Each step works on a normalised copy of $h$, and is added to $h$, which keeps training stable.


# %%
@keras.saving.register_keras_serializable(package="notebook")
class Transformer(keras.layers.Layer):
    def build(self, shape):
        width, layers = shape[-1], keras.layers
        self.neighbours = layers.Conv1D(width, 3, padding="same", activation="relu")
        self.attention = layers.MultiHeadAttention(4, width // 4)
        self.widen, self.narrow = layers.Dense(2 * width, "relu"), layers.Dense(width)
        self.norms = [layers.LayerNormalization() for _ in range(4)]
        self.supports_masking = True
        self.call(ops.ones((1, 3, width)), ops.ones((1, 3), "bool"))  # makes the weights

    def call(self, h, mask):
        real, pairs = ops.cast(mask, h.dtype)[..., None], h.shape[-1] // 2
        angles = ops.cumsum(real, axis=1) / 200 ** (ops.arange(pairs, dtype=h.dtype) / pairs)
        h = self.norms[0](h)
        h = h + self.neighbours(h * real) + ops.concatenate([ops.sin(angles), ops.cos(angles)], -1)
        x = self.norms[1](h)
        h = h + self.attention(x, x, attention_mask=mask[:, None, :])
        return self.norms[3](h + self.narrow(self.widen(self.norms[2](h))))


row = {"Transformer": {"preset": preset, "encoder": Transformer}}
rival = korean_parser.compare(row, sample, seeds=1, progress=False)
(rival + jeon.results.select({"BiLSTM": "W1 W2 Wl-1 Wl"}, ["LAS"])).plot("LAS")

# %% [markdown]
# It trains as well as the BiLSTM, as far as one short run can tell. Take out the waves, and see how
# much the pointer needs to know where a word stands.
#
# ## Longer runs
#
# With full-size networks and several seeds, the tables can take hours on a CPU. They are better run
# as commands, with `--out` on Drive:
#
# ```sh
# korean-parser replicate --seeds 3 --out runs/gsd
# khasi-chunker replicate --corpus ltrc-bengali --epochs 8 --seeds 3 --out runs/bengali
# ```
#
# The project's `docs/replication.md` goes through both papers claim by claim, including the claims
# that did not hold here, and gives the exact settings of the longer runs above.
