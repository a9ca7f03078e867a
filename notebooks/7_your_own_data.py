# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#       jupytext_version: 1.19.8
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7. Your own data
#
# First we correct the Khasi chunker in Excel and retrain it. Then we adapt the Korean parser to a
# new treebank, study its errors, swap one of its layers, and save it.
#
# As it stands, the notebook runs on stand-in files. Switch on `ASK_FOR_FILES`, and it asks for
# yours.

# %%
# Run this cell first. It installs the project, unless that is done already.
DRIVE_FOLDER = ""  # name a folder of your Google Drive, and checkpoints outlive the runtime
SOURCE = ""  # where pip finds the project; if empty, upload its wheel or checkout to Files

import importlib.metadata
import importlib.util
import subprocess
import sys
from pathlib import Path

if not importlib.util.find_spec("parsing_data"):
    nearby = [Path(".."), Path(), *Path().iterdir()]
    checkouts = [path for path in nearby if (path / "korean_parser" / "cli.py").exists()]
    archives = [path for path in nearby if path.match("korean*.whl") or path.match("korean*.zip")]
    sources = [path.resolve() for path in checkouts + archives] + [SOURCE]
    if not sources[0]:
        raise FileNotFoundError("Upload the project's wheel or checkout, and run this cell again.")
    # Pinned as they are, since replacing one of these would mean restarting the runtime.
    loaded = ("tensorflow", "keras", "numpy", "pandas", "matplotlib")
    installed = {d.name for d in importlib.metadata.distributions()}
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in loaded if name in installed]
    command = [sys.executable, "-m", "pip", "install", "--quiet", sources[0], *pins]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(pip.stderr)
    importlib.invalidate_caches()

from parsing_core.notebook import start

WORK = start(DRIVE_FOLDER)

# %%
import shutil

import keras
import pandas
from IPython.display import display
from keras import ops

import khasi_chunker
import korean_parser
from parsing_core.notebook import check, download, sized, upload
from parsing_core.plots import dot_chart

ASK_FOR_FILES = False

# %% [markdown]
# ## Khasi: upload, chunk, correct, retrain
#
# The shipped chunker learnt from sentences that are model-labelled and not reviewed by a speaker.
# Correcting its output is much quicker than labelling from nothing.
#
# **Upload** a text or Word file. Our stand-in ends with the sample sentence of Tham's paper, which
# says that the rain began as soon as he reached the field.

# %%
if ASK_FOR_FILES:
    story = upload()
else:
    story = WORK / "stand-in.txt"
    text = "Ka miaw ka leit sha wah. U ksew u bam ja. Tiap tang shu poi ha bri, u slap u sdang hap."
    story.write_text(text, "utf-8")

# %% [markdown]
# **Chunk** it into a workbook, with a row for each word. This is the `khasi-chunker` command,
# called from Python.

# %%
from khasi_chunker.cli import main as command

sheet = WORK / f"{story.stem}-chunked.xlsx"
if not sheet.exists():  # you may have begun to correct it
    command(["chunk", str(story), "--format", "xlsx", "--output", str(sheet)])
download(sheet)

glosses = {"Tiap": "at once", "tang": "only", "shu": "just", "poi": "reach", "ha": "at"}
glosses |= {"bri": "field", "u": "the/he", "slap": "rain", "sdang": "begin", "hap": "fall"}
khasi_chunker.draw(khasi_chunker.read_corpus(sheet)[-1], glosses=glosses)

# %% [markdown]
# **Correct** the `POS` and `chunk` columns in Excel, and upload the result. In the stand-in, the
# model has taken *Tiap* for a verb, where the paper has an adverb (`RB`) outside any chunk. A few
# lines play the speaker's part.

# %%
import openpyxl

if ASK_FOR_FILES:
    corrected = upload()
else:
    workbook = openpyxl.load_workbook(sheet)
    for _, word, pos, chunk in workbook["words"].iter_rows():
        if word.value == "Tiap":
            pos.value, chunk.value = "RB", "O"
    workbook.save(corrected := WORK / "stand-in-corrected.xlsx")

khasi_chunker.study_errors(corrected, "khasi").confusions()

# %% [markdown]
# A mistyped tag would have been reported with its row.
#
# **Retrain.** Fine-tuning is ordinary training that starts from the shipped weights $\theta_0$ and
# not from random ones, with a small learning rate $\eta$:
#
# $$\theta_{k+1} = \theta_k - \eta \, \nabla \text{loss}(\theta_k;\ \text{your sentences})$$
#
# It can also make a model forget. So we score it on other text too, and not only on what it has
# just been shown.

# %%
my_chunker = khasi_chunker.train(
    corrected, start_from="khasi", epochs=sized(None, 1), out=WORK / "my-khasi", progress=False
)
texts = {"F1 on your corrections": corrected, "F1 on other text": "khasi:dev"}
models = {"shipped": "khasi", "retrained": my_chunker}
f1 = {
    title: {name: khasi_chunker.evaluate(gold, model).f1 for name, model in models.items()}
    for title, gold in texts.items()
}
display(dot_chart(pandas.DataFrame(f1)))
khasi_chunker.draw(
    my_chunker.chunk_tokens(khasi_chunker.read_corpus(sheet)[-1].forms), glosses=glosses
)

# %% [markdown]
# ## Korean: load a treebank
#
# CoNLL-U, KLUE, Sejong and NIKL files are recognised by their content. A single file is split for
# you into training, dev and test parts. Our stand-in is a sample of Universal Dependencies' Kaist
# treebank (CC BY-SA 4.0), whose conventions differ from those that the shipped parser learnt.

# %%
if ASK_FOR_FILES:
    treebank = korean_parser.read_splits(upload())
else:
    treebank = korean_parser.read_splits("ud-korean-kaist").sample(sized(1000, 10), sized(300, 10))
print(treebank)

# %% [markdown]
# ## Fine-tune
#
# Leave out `start_from` to train from nothing, which needs some thousands of sentences.

# %%
my_parser = korean_parser.train(
    treebank.train, treebank.dev, start_from="ud", epochs=sized(5, 1), out=WORK / "my-parser"
)
models = {"shipped": "ud", "fine-tuned": my_parser}
las = {name: korean_parser.evaluate(treebank.dev, model).las for name, model in models.items()}
dot_chart(pandas.DataFrame({"Dev LAS: words with the right head and label, %": las}))

# %% [markdown]
# ## Study the errors
#
# One number does not say what to mend. Study the dev part, and leave the test part unread, so that
# its score stays honest. First, which labels are mixed up?

# %%
study = korean_parser.study_errors(treebank.dev, my_parser)
study.plot_confusions(labels=8)

# %% [markdown]
# Dark cells on both sides of the diagonal mean two labels that are hard to tell apart, or that the
# treebank itself uses loosely. Next, are long sentences worse?

# %%
study.plot_by_length()

# %% [markdown]
# Last, look at the worst sentences, as `study.worst()` draws them. The stand-in's would need a
# reader of Korean, so for it we draw on twelve easy sentences of our own. They are labelled in the
# shipped parser's way, so these "errors" show which conventions fine-tuning has changed.

# %%
from parsing_core.corpora import data_file

easy = korean_parser.study_errors(data_file("samples/korean.conllu"), my_parser)
rows = data_file("samples/korean-glosses.tsv").read_text("utf-8").splitlines()
glosses = dict(row.split("\t") for row in rows)
(study if ASK_FOR_FILES else easy).worst(2, max_words=10, glosses=glosses)

# %% [markdown]
# ### Exercise 1
#
# `study.words` has a row for each word. What percentage of words has the right head but the wrong
# label?

# %% tags=["exercise"]
scores = korean_parser.evaluate(treebank.dev, my_parser)
only_the_label = ...
check(only_the_label, scores.uas - scores.las, "combine the columns `right head` and `right`")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# only_the_label = 100 * (study.words["right head"] & ~study.words["right"]).mean()
# ```
#
# It is the gap between UAS and LAS.
#
# </details>

# %% [markdown]
# ## Swap one layer
#
# Any layer from (sentences, words, features) to the same three axes can be the encoder. Ours is a
# BiLSTM. Here is a rival, made of convolutions whose reach doubles each time, so that three of them
# see seven words to each side:
#
# $$h \leftarrow h + \text{ReLU}\big(W [h_{t-k},\ h_t,\ h_{t+k}]\big) \qquad k = 1, 2, 4$$


# %%
@keras.saving.register_keras_serializable(package="notebook")
class Convolutions(keras.layers.Layer):
    def build(self, shape):
        self.supports_masking = True
        self.drop = keras.layers.Dropout(0.3)
        self.stages = [
            keras.layers.Conv1D(shape[-1], 3, padding="same", dilation_rate=k, activation="relu")
            for k in (1, 2, 4)
        ]
        for stage in self.stages:
            stage.build(shape)

    def call(self, h, mask=None, training=False):
        real = 1.0 if mask is None else ops.cast(mask, h.dtype)[..., None]
        for stage in self.stages:
            h = h + stage(self.drop(h * real, training=training))  # padding must not leak in
        return h


for layer in (korean_parser.layers.BiLSTMEncoder(), Convolutions()):
    print(type(layer).__name__, layer(ops.ones((2, 9, 256))).shape, layer.count_params())

# %%
rows = {"BiLSTM": {}, "convolutions": {"encoder": Convolutions}}
results = korean_parser.compare(
    rows, treebank, seeds=sized(2, 1), epochs=sized(4, 1), progress=False
)
display(results.summary("dev score", "parameters", "training s"))
results.plot("dev score", "training s")

# %% [markdown]
# Both start from nothing here, and are below the fine-tuned parser. A few epochs also favour
# whichever learns faster, so give them more before you decide.
#
# ### Exercise 2
#
# With a fourth stage, $k = 8$, how many words to each side would the encoder see?

# %% tags=["exercise"]
reach = ...
check(reach, 2**4 - 1, "each stage adds its own k")

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# reach = 1 + 2 + 4 + 8
# ```
#
# </details>

# %% [markdown]
# ## Save and reuse
#
# Because `train` was given `out`, the parser is saved already. A model is a folder, which holds no
# code. Zip it to take it with you, and open it with `load`, or with
# `korean-parser parse --model FOLDER`. Now that all choices are made, we score it on the test part,
# once.

# %%
shutil.make_archive(WORK / "my-parser", "zip", WORK / "my-parser")
download(WORK / "my-parser.zip")

reloaded = korean_parser.load(WORK / "my-parser")
print(f"test LAS {korean_parser.evaluate(treebank.test, reloaded).las:.1f}")
korean_parser.draw(reloaded.parse("동생이 편지를 읽는다."), glosses=glosses)
