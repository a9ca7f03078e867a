# %% [markdown]
# # 6. Replicate the tables
#
# To **replicate** a table is to train every row again and see whether the same conclusions follow.
# We run both papers' tables briefly, read our full runs, ask which differences are real, and add a
# row of our own.
#
# Neither paper's corpus is open, so our figures are on others, and cannot be expected to equal
# theirs. What can carry over is the order of the rows.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
import keras
import numpy as np
import pandas
from IPython.display import display

import khasi_chunker
import korean_parser
from parsing_core.notebook import check, published_runs, sized
from parsing_core.plots import dot_chart

# If you hold Tham's corpus or Sejong, name its file or folder here, and set QUICK to False.
CHUNK_CORPUS, TREEBANK, QUICK = "khasi", "ud-korean-gsd", True

# %% [markdown]
# ## Tham's tables
#
# `replicate` trains each row on the training part, picks its best epoch on the dev part, and scores
# it once on the test part. It keeps every finished run, so after an interruption it goes on where
# it stopped. A quick run trains on a sample for a few epochs.

# %%
chunks = khasi_chunker.read_splits(CHUNK_CORPUS)
chunks = sized(chunks, chunks.sample(10, 10))
tham = khasi_chunker.replicate(chunks, out=WORK / "tham", quick=QUICK, progress=False)
tham

# %% [markdown]
# The folder now holds `report.md`, and a CSV file and a plot for each table.
#
# ## Is a difference real?
#
# Training starts from random weights, so two runs of one row differ. From $n$ seeds with scores
# $x_i$, we get a mean $\bar x$ and a standard deviation $s$:
#
# $$s = \sqrt{\frac{1}{n - 1} \sum_i (x_i - \bar x)^2}$$
#
# The difference between two rows' means is then uncertain by about
#
# $$\text{SE} = \sqrt{\frac{s_a^2}{n} + \frac{s_b^2}{n}}$$
#
# With only three seeds, we believe a difference once it is three times this **standard error**.
# That covers chance in training, and not chance in which sentences are in the test set.
#
# Our full runs come with the project. Tham finds that a BiGRU beats the HMM, that a one-way GRU
# does not, and that more units help. Here is Bengali, which has tags of the same family as Khasi's:

# %%
from khasi_chunker.published import GRU_ROWS

bengali = published_runs("ltrc-bengali")
rows = ["HMM", *GRU_ROWS]
dot_chart(bengali.mean.loc[rows, ["F1"]], bengali.spread)


# %%
def difference(results, a, b, measure):
    """Row a minus row b, and the standard error of that."""
    mean, spread = results.mean[measure], results.spread[measure].fillna(0)
    return mean[a] - mean[b], np.sqrt((spread[a] ** 2 + spread[b] ** 2) / 3)


claims = [("BiGRU 256", "HMM"), ("GRU 256", "HMM"), ("BiGRU 256", "BiGRU 128")]
pandas.DataFrame(
    [difference(bengali, a, b, "F1") for a, b in claims],
    [f"{a} against {b}" for a, b in claims],
    ["difference in F1", "standard error"],
).round(2)

# %% [markdown]
# Here the first two claims hold, and the step from 128 units to 256 is too small to tell from
# chance. Try `conll2000` in place of Bengali: the first claim does not hold there.
#
# ### Exercise 1
#
# `bengali.runs` has a line for each run. Compute $s$ for the F1 of the row `BiGRU 256`, with NumPy.

# %% tags=["exercise"]
f1 = bengali.runs.query("row == 'BiGRU 256'")["F1"].to_numpy()
s = ...
check(s, bengali.spread.loc["BiGRU 256", "F1"], "NumPy divides by n unless told otherwise")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# s = np.std(f1, ddof=1)
# ```
#
# </details>

# %% [markdown]
# ## The Korean tables
#
# Table 2 compares a parser without POS tags, one behind a tagger, and the paper's own, which reads
# syllables. It also times each in a new process. One brief epoch is too little for the accuracy to
# mean anything, but the tagger's cost in time and memory shows already.

# %%
treebank = korean_parser.read_splits(TREEBANK)
treebank = sized(treebank, treebank.sample(4, 4))
jeon = korean_parser.replicate(treebank, out=WORK / "jeon", quick=QUICK, table=2, progress=False)
jeon.tables[2]

# %% [markdown]
# Table 1 has ten more rows to train, which takes two or three minutes. In a lecture, skip this
# cell.

# %%
jeon = korean_parser.replicate(treebank, out=WORK / "jeon", quick=QUICK, table=1, progress=False)
jeon.tables[1]

# %% [markdown]
# And here are the same two tables from our full runs:

# %%
from korean_parser.replication import tables

gsd = published_runs("ud-korean-gsd")
full = tables(gsd)
display(full[1].plot(), full[2])

# %% [markdown]
# ### Exercise 2
#
# The paper's main claim is that syllables come close to a tagger. By how many points of LAS does
# the row `kiwi`, which has the tagger, lead the row `W1 W2 Wl-1 Wl` in our runs? A negative number
# means that it trails.

# %% tags=["exercise"]
lead = ...
check(lead, gsd.mean["LAS"].diff()["kiwi"], "`difference` gives two numbers; take the first")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# lead, error = difference(gsd, "kiwi", "W1 W2 Wl-1 Wl", "LAS")
# ```
#
# Compare it with `error`, and with the paper's lead of 1.86.
#
# </details>

# %% [markdown]
# ## A row of your own
#
# `compare` is the loop behind both tables. A row is a name and the arguments for `train`, so it can
# hold any Keras layer. Does chunking need a recurrent network at all? A convolution sees only a
# window of tags, here two on each side:
#
# $$h_t = \text{ReLU}\big(W [x_{t-2}, \dots, x_{t+2}] + b\big)$$

# %%
from keras import ops


@keras.saving.register_keras_serializable(package="notebook")
class Window(keras.layers.Layer):
    def build(self, shape):
        self.convolution = keras.layers.Conv1D(128, 5, padding="same", activation="relu")
        self.convolution.build(shape)
        self.supports_masking = True

    def call(self, tags, mask):
        return self.convolution(tags * ops.cast(mask, tags.dtype)[..., None])  # blank the padding


print("(sentences, words, 64) ->", Window()(ops.ones((2, 7, 64)), mask=ops.ones((2, 7))).shape)
rows = {"BiGRU 64": GRU_ROWS["BiGRU 64"], "window of 5": {"preset": "paper", "encoder": Window}}
mine = khasi_chunker.compare(rows, chunks, seeds=sized(3, 1), epochs=sized(8, 1), progress=False)
display(mine, mine.plot("F1", "training s"))

# %% [markdown]
# Choose among rows of your own by `dev score`. If you choose by the test score, it no longer tells
# you how the winner will do on new text.
#
# ## The full runs
#
# They take hours on a CPU, so they are better run as commands, with `--out` on Drive:
#
# ```sh
# korean-parser replicate --corpus ud-korean-gsd --epochs 12 --seeds 3 --out runs/gsd
# khasi-chunker replicate --corpus ltrc-bengali --epochs 8 --seeds 3 --out runs/bengali
# ```
#
# The project's `docs/replication.md` goes through both papers claim by claim, including the claims
# that did not hold here.
