# %% [markdown]
# # 7. Your own data
#
# First we correct the Khasi chunker in Excel and retrain it. Then we adapt the Korean parser to a
# new treebank, study its errors, swap one of its layers, add a part to Eq. 7, and save it.
#
# As it stands, the notebook runs on stand-in files. Each of the three has a switch in its own cell,
# which makes that cell ask for yours.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
# @title The marking of the exercises: run it, but reading it spoils them
from parsing_core.notebook import check


def check_1(answer):
    scores = korean_parser.evaluate(treebank.dev, my_parser)
    check(answer, scores.uas - scores.las, "combine the columns `right head` and `right`", 0.05)


def check_2(answer):
    check(answer, 15, "each stage adds its own k")


def check_3(function):
    nieun, rieul = "\u11ab", "\u11af"
    for word, right in {"간": nieun, "먹은": nieun, "갈": rieul, "학교": "", "BTS": ""}.items():
        answer = function(word)
        if answer != right:
            break
    check(answer, right, f"for {word}, it is {right!r}")


# %%
import shutil
import unicodedata

import keras
import pandas
from IPython.display import display
from keras import ops

import khasi_chunker
import korean_parser
from parsing_core.notebook import download, upload
from parsing_core.plots import dot_chart

# %% [markdown]
# ## Khasi: upload, chunk, correct, retrain
#
# The shipped chunker learnt from sentences that are model-labelled and not reviewed by a speaker.
# Correcting its output is much quicker than labelling from nothing.
#
# **Upload** a text or Word file. Our stand-in is the sample sentence of Tham's paper, which says
# that the rain began as soon as he reached the field, and then forty sentences of `khasi-news`.

# %%
ASK_FOR_TEXT = False  # @param {type:"boolean"}

news = khasi_chunker.read_splits("khasi-news")
known = [sentence for sentence in news.train if len(sentence) <= 30][:40]
stand_in = WORK / "stand-in.txt"
lines = ["Tiap tang shu poi ha bri, u slap u sdang hap.", *(sentence.text for sentence in known)]
stand_in.write_text("\n\n".join(lines), "utf-8")

story = upload("your Khasi text") if ASK_FOR_TEXT else stand_in

# %% [markdown]
# **Chunk** it into a workbook, with a row for each word. This is the `khasi-chunker` command,
# called from Python. It never replaces a workbook that someone has edited.

# %%
from khasi_chunker.cli import main as command


def workbook_of(text):
    sheet = WORK / f"{text.stem}-chunked.xlsx"
    command(["chunk", str(text), "--output", str(sheet)])
    return sheet


sheet = workbook_of(story)
download(sheet)
pandas.read_excel(sheet, "words", keep_default_na=False).head(8)

# %% [markdown]
# **Correct** it in Excel, and upload the result.
#
# - `POS` and `chunk` have drop-down lists, with each tag's meaning.
# - `doubtful` marks the words that the model is unsure of. Begin with those.
# - When a whole sentence is right, put `yes` under `checked`, on any one of its rows. Only checked
#   sentences are learnt from, so you can stop at any point.
#
# For the stand-in, a few lines play the speaker's part, by copying the news corpus's own labels.
# Those chunks are model-labelled too.

# %%
ASK_FOR_CORRECTIONS = False  # @param {type:"boolean"}

if ASK_FOR_CORRECTIONS:
    corrected = upload("your corrected workbook")
else:
    table = pandas.read_excel(workbook_of(stand_in), "words", dtype=str, keep_default_na=False)
    answers = {tuple(sentence.forms): sentence for sentence in known}
    for _, rows in table.groupby("sentence"):
        if answer := answers.get(tuple(rows["word"])):
            table.loc[rows.index, "POS"] = answer.pos
            table.loc[rows.index, "chunk"] = answer.tags
            table.loc[rows.index, "checked"] = "yes"
    corrected = WORK / "stand-in-corrected.xlsx"
    table.to_excel(corrected, sheet_name="words", index=False)

checked = khasi_chunker.read_corpus(corrected)
print(len(checked), "sentences are checked. The commonest corrections, from `predicted` to `gold`:")
khasi_chunker.study_errors(checked, "khasi").confusions().head()

# %% [markdown]
# Any mistyped tags would have been reported, all at once, with their rows.
#
# **Retrain.** Fine-tuning is training that starts from the shipped weights $\theta_0$ and not from
# random ones, with a learning rate $\eta$:
#
# $$\theta_{k+1} = \theta_k - \eta \, \nabla \text{loss}(\theta_k;\ \text{your sentences})$$
#
# A good score on what it has just been shown proves little, and fine-tuning can also make a model
# forget. So we score it on other text too.

# %%
my_chunker = khasi_chunker.train(checked, start_from="khasi", out=WORK / "my-khasi", progress=False)
texts = {
    "F1 on your corrections": checked,
    "on other news": news.dev,
    "on everyday sentences": khasi_chunker.read_splits("khasi").dev,
}
models = {"shipped": "khasi", "retrained": my_chunker}
f1 = {
    title: {name: khasi_chunker.evaluate(gold, model).f1 for name, model in models.items()}
    for title, gold in texts.items()
}
dot_chart(pandas.DataFrame(f1))

# %% [markdown]
# The corrections are learnt. But a few dozen sentences are too few to lift the score on other news,
# and the model has lost some ground elsewhere. Keep the shipped model for other kinds of text, and
# correct more before you expect a general gain.
#
# **Take it with you.** A model is a folder, which holds no code. Unzip it, and use it with
# `khasi_chunker.load(FOLDER)` or `khasi-chunker chunk --model FOLDER`. Here it is on Tham's
# sentence, which it was not retrained on. The paper has *sdang* and *hap* as a verb phrase each, so
# a difference there is a case of forgetting.


# %%
def hand_back(folder):
    shutil.make_archive(folder, "zip", folder)
    download(folder.with_suffix(".zip"))


hand_back(WORK / "my-khasi")
glosses = {"Tiap": "at once", "tang": "only", "shu": "just", "poi": "reach", "ha": "at"}
glosses |= {"bri": "field", "u": "the/he", "slap": "rain", "sdang": "begin", "hap": "fall"}
khasi_chunker.draw(khasi_chunker.load(WORK / "my-khasi").chunk(lines[0]), glosses=glosses)

# %% [markdown]
# ## Korean: load a treebank
#
# CoNLL-U, KLUE, Sejong and NIKL files are recognised by their content. A single file is split for
# you into training, dev and test parts. Our stand-in is a sample of Universal Dependencies' Kaist
# treebank (CC BY-SA 4.0), whose conventions differ from those that the shipped parser learnt.

# %%
ASK_FOR_TREEBANK = False  # @param {type:"boolean"}

if ASK_FOR_TREEBANK:
    treebank = korean_parser.read_splits(upload("your Korean treebank"))
else:
    treebank = korean_parser.read_splits("ud-korean-kaist").sample(1000, 300)
print(treebank)

# %% [markdown]
# ## Fine-tune
#
# Leave out `start_from` to train from nothing, which needs some thousands of sentences.

# %%
my_parser = korean_parser.train(
    treebank.train, treebank.dev, start_from="ud", epochs=5, out=WORK / "my-parser"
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
# A dark cell is a pair of labels that are hard to tell apart, or that the treebank itself uses
# loosely. Next, are long sentences worse?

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
(study if ASK_FOR_TREEBANK else easy).worst(2, max_words=10, glosses=glosses)

# %% [markdown]
# ### Exercise 1
#
# `study.words` has a row for each word. What percentage of words has the right head but the wrong
# label?

# %% tags=["exercise"]
only_the_label = ...
check_1(only_the_label)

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
results = korean_parser.compare(rows, treebank, seeds=2, epochs=4, progress=False)
display(results.summary("dev score", "parameters", "training s"))
results.plot("dev score", "training s")

# %% [markdown]
# Both start from nothing here. The convolutions lead, but a few epochs favour
# whichever learns faster, so give them more before you decide.
#
# ### Exercise 2
#
# With a fourth stage, $k = 8$, how many words to each side would the encoder see?

# %% tags=["exercise"]
reach = ...
check_2(reach)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# reach = 1 + 2 + 4 + 8
# ```
#
# </details>

# %% [markdown]
# ## Add a part to Eq. 7
#
# A syllable is built of two or three letters, called **jamo**, and some endings are a single
# letter. 가 is "go", 간 "who went" and 갈 "who will go". To the paper's network these are three
# unrelated syllables. Unicode can take them apart:


# %%
def jamo(word):
    return list(unicodedata.normalize("NFD", word))


for word in "가간갈":
    print(word, [unicodedata.name(letter).split()[-1] for letter in jamo(word)])

# %% [markdown]
# `word_features` makes any function of a word's text a new part of Eq. 7. A string gets a table of
# its own, a list of strings gets a table and a CNN, and a vector of numbers, such as a pretrained
# encoder's, is joined as it is. We try jamo on the narrow network of the quick replication.

# %%
from korean_parser.replication import QUICK

rows = {
    "Eq. 7": {"preset": QUICK},
    "with jamo": {"preset": QUICK, "word_features": {"jamo": jamo}},
}
results = korean_parser.compare(rows, treebank, seeds=2, progress=False)
results.plot("dev score")

# %% [markdown]
# Any gain is within what the seed alone can do: the whiskers are the standard deviation of two
# runs. It would take more seeds to tell. A saved model holds no code, so one like this needs its
# function again: `korean_parser.load(folder, word_features={"jamo": jamo})`.
#
# ### Exercise 3
#
# Write a cheaper feature: the final consonant of the word's last syllable, or `""` if it has none.
# Unicode calls such a letter a `JONGSEONG`. Then try it as a third row.


# %% tags=["exercise"]
def final_consonant(word):
    return ...


check_3(final_consonant)

# %% [markdown]
# <details><summary>Answer</summary>
#
# ```python
# def final_consonant(word):
#     last = jamo(word)[-1]
#     return last if "JONGSEONG" in unicodedata.name(last, "") else ""
# ```
#
# </details>

# %% [markdown]
# ## Save and reuse
#
# Because `train` was given `out`, the fine-tuned parser is saved already. Open it with `load`, or
# with `korean-parser parse --model FOLDER`. Now that all choices are made, we score it on the test
# part, once.

# %%
hand_back(WORK / "my-parser")

reloaded = korean_parser.load(WORK / "my-parser")
print(f"test LAS {korean_parser.evaluate(treebank.test, reloaded).las:.1f}")
korean_parser.draw(reloaded.parse("동생이 편지를 읽는다."), glosses=glosses)
