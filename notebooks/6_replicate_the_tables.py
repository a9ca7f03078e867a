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
# @title The marking of the exercises: run it, but reading it spoils them
from parsing_core.notebook import check


def check_1(answer):
    check(
        answer,
        bengali.spread.loc["BiGRU 256", "F1"],
        "NumPy divides by n unless told otherwise",
        0.005,
    )


def check_2(answer):
    las = gsd.mean["LAS"]
    expected = 100 + 100 * (las["W1 W2 Wl-1 Wl"] - las["kkma"]) / (las["kkma"] - las["baseline"])
    check(answer, expected, "divide one gain over the baseline by the other, in percent", 0.5)


# %%
from dataclasses import replace

import keras
import numpy as np
import pandas
from IPython.display import display
from keras import ops

import khasi_chunker
import korean_parser
from parsing_core.notebook import published_runs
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
# HMM. And as notebook 2 suspected, a network gains nothing that we can measure from `POS.CHUNK`.
# Mind that rules drafted these chunks from the POS tags, which makes them easy for any model that
# reads those tags.
#
# The folder now holds all this as `report.md`, with a CSV file and a plot for each table.
#
# ## Is a difference real?
#
# Chance enters twice. First, other test sentences would give another score. The verdicts above
# allow for that, from how much the difference varies from sentence to sentence.
#
# Second, training starts from random weights, so two runs of one row differ, which one seed cannot
# show. From $n$ seeds with scores $x_i$, we get a mean $\bar x$ and a standard deviation $s$:
#
# $$s = \sqrt{\frac{1}{n - 1} \sum_i (x_i - \bar x)^2}$$
#
# The difference between two rows' means is then uncertain by about
#
# $$\text{SE} = \sqrt{\frac{s_a^2}{n} + \frac{s_b^2}{n}}$$
#
# This is its **standard error**. Given `seeds=3`, `replicate` counts both kinds of chance, and asks
# for two standard errors. Here we work out the seeds' part by hand. As it is only a part, and rests
# on three runs, we ask for three.
#
# Our longer runs come with the project. We test three claims: a BiGRU beats the HMM, a one-way GRU
# loses to it, and 256 units beat 128. Here is Bengali, which has tags of the same family as
# Khasi's, and chunks that people labelled:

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
check_1(s)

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
# Table 1 adds the syllable ends to a baseline, in eleven combinations. Table 2 compares that
# baseline, the same behind a POS tagger, and the paper's full model, and times each in a new
# process. The quick run trains all thirteen networks, at a narrow width. It takes about three
# minutes on two cores, so in a lecture, read the saved output.

# %%
treebank = korean_parser.read_splits(TREEBANK)
jeon = korean_parser.replicate(treebank, out=WORK / "jeon", quick=QUICK, progress=False)
display(jeon, jeon.tables[1].plot())

# %% [markdown]
# The large effects show even at this size. The syllable ends help, the last ones more than the
# first, and a tagger costs time and memory. The order of the best few rows is not settled by one
# short run. The paper's main claim fails here, as the tagger keeps a clear lead. We come back to
# that below.
#
# ### Why is the paper's gain so much larger?
#
# Its syllable ends add 26.7 LAS. Ours add a fraction of that, because our baseline's CNN finds most
# endings alone, as notebook 4's probe showed. What if a baseline's CNN had learnt nothing? We can
# switch it off. `compare` is the loop behind the tables, and a row is a name with the arguments for
# `train`.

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
# ### Which tagger?
#
# The paper's main claim is that syllables come close to a tagger: its tagger, KKMA, leads by only
# 1.86 LAS. The quick run uses Kiwi, which needs no Java. The longer runs have both, so we can
# compare like with like:

# %%
gsd = published_runs("ud-korean-gsd")
rows = {"no POS": "baseline", "end to end": "W1 W2 Wl-1 Wl", "KKMA": "kkma", "Kiwi": "kiwi"}
gsd.select(rows, ["UAS", "LAS"])

# %% [markdown]
# For these runs, `replicate` put KKMA's lead at 0.67 LAS, with a standard error of 0.34. That is
# clearly under 2, so against the paper's own tagger the claim holds. Kiwi leads by 2.21, with an
# error of 0.38, which is within chance of 2. So "as good as a tagger" depends on the tagger.
#
# Mind, too, how much of the quick run's differences goes with longer training. Here the syllable
# ends add only 1.3 LAS, and the lead of the last two over the first two is within chance.
#
# ### Exercise 2
#
# In the paper, the syllable ends recover 94% of the LAS that KKMA adds to the baseline. What
# percentage do they recover in our longer runs? `gsd.mean["LAS"]` has the rows `baseline`, `kkma`
# and `W1 W2 Wl-1 Wl`.

# %% tags=["exercise"]
recovered = ...
check_2(recovered)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# gain = gsd.mean["LAS"] - gsd.mean.loc["baseline", "LAS"]
# recovered = 100 * gain["W1 W2 Wl-1 Wl"] / gain["kkma"]
# ```
#
# Now put `kiwi` in place of `kkma`.
#
# </details>

# %% [markdown]
# ## A row of your own
#
# A row can hold any Keras layer. Does chunking need a recurrent network at all? A convolution sees
# only a window of tags, here two on each side:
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


rows = {"BiGRU 64": GRU_ROWS["BiGRU 64"], "window of 5": {"preset": "paper", "encoder": Window}}
mine = khasi_chunker.compare(rows, chunks.sample(600, 300), seeds=3, epochs=8, progress=False)
lead, error = mine.difference({("BiGRU 64", "F1"): 1, ("window of 5", "F1"): -1})
print(
    f"The BiGRU's lead is {lead:.2f} F1, with a standard error of {error:.2f} from both kinds of chance."
)
mine.plot("F1", "dev score", "training s")

# %% [markdown]
# It is a tie, and the window trains in a fraction of the time. So what the BiGRU has over the GRU
# on this corpus is a look at the next tag or two, and not a long memory. Try `conll2000`, whose
# chunks no rule of ours drafted.
#
# Choose among rows of your own by `dev score`. If you choose by the test score, it no longer tells
# you how the winner will do on new text.

# %% [markdown]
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
