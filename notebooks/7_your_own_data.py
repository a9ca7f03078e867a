# %% [markdown]
# # 7. From raw text to your own model
#
# Suppose that your language has no corpus. We start from plain text, label 50 sentences in Excel,
# train a chunker, let it draft the next 150, and finally add a pretrained encoder's vectors.
#
# Our stand-in language is Bengali, and a few lines play the speaker, by copying the labels of the
# LTRC corpus. Tick `MY_OWN`, and the notebook asks for your text and your workbooks instead.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %%
import random
import shutil

import openpyxl
import pandas

import khasi_chunker
from khasi_chunker.cli import main as command
from parsing_core.notebook import check, download, upload
from parsing_core.plots import dot_chart

MY_OWN = False  # @param {type:"boolean"}

bengali = khasi_chunker.read_splits("ltrc-bengali")
pool = random.Random(0).sample(bengali.train, min(200, len(bengali.train)))
answers = {tuple(sentence.forms): sentence.tags for sentence in pool}

# %% [markdown]
# ## 1. A blank workbook
#
# `khasi-chunker blank` cuts a text or Word file into sentences and words, and writes a row for each
# word. It uses no model, and knows the sentence stops of every script. Here we call the command from
# Python. Our stand-in is cut already, which `--input tokens` says.


# %%
def text_of(name, sentences):
    """The arguments that name a text: yours, or a stand-in."""
    if MY_OWN:
        return [str(upload(f"your {name} text"))]
    path = WORK / f"{name}.txt"
    path.write_text("\n".join(" ".join(sentence.forms) for sentence in sentences), "utf-8")
    return [str(path), "--input", "tokens"]


first = WORK / "first.xlsx"
command(["blank", *text_of("first", pool[:50]), "--output", str(first)])
download(first)
pandas.read_excel(first, "words", keep_default_na=False).head(4)

# %% [markdown]
# ## 2. Label it
#
# - On the sheet `tags`, list your chunk tags once, with a meaning if you like: `B-NP = noun phrase`.
# - On the sheet `words`, fill in `chunk` from its drop-down list. `B-NP` begins a noun phrase, `I-NP`
#   continues it, and `O` is outside any chunk.
# - `POS` may stay empty, and you can stop after any sentence.
#
# A tag that is not on your list is reported once, with its count and its first rows.


# %%
def labelled(path):
    """Your finished workbook, or the stand-in speaker's."""
    if MY_OWN:
        return upload("your labelled workbook")
    book = openpyxl.load_workbook(path)
    used = sorted({tag for tags in answers.values() for tag in tags})
    for row, tag in enumerate(used, 2):
        book["tags"].cell(row, 2, tag)
    table = pandas.read_excel(path, "words", dtype=str, keep_default_na=False)
    for _, words in table.groupby("sentence"):
        for row, tag in zip(words.index + 2, answers[tuple(words["word"])], strict=True):
            book["words"].cell(row, table.columns.get_loc("chunk") + 1, tag)
            if "checked" in table:
                book["words"].cell(row, table.columns.get_loc("checked") + 1, "yes")
    book.save(done := path.with_stem(f"{path.stem}-labelled"))
    return done


first_done = labelled(first)
sentences = khasi_chunker.read_corpus(first_done)
print(len(sentences), "sentences, with", sum(len(s.chunks) for s in sentences), "chunks")

# %% [markdown]
# ## 3. Train, and score it honestly
#
# A network can memorise fifty sentences, so its score on them says nothing. But they are too few to
# set any aside. **Cross-validation** cuts them into parts, called folds, and scores each fold with a
# model that learnt from the others.

# %%
model = WORK / "first-model"
status = command(["train", str(first_done), "--folds", "3", "--epochs", "30", "--out", str(model)])
# %% [markdown]
# ### Exercise 1
#
# With the stand-in we have a luxury: the corpus's dev sentences, `bengali.dev`. Find the model's F1
# on them with `khasi_chunker.evaluate`. Which of the scores above foretold it?

# %% tags=["exercise"]
dev_f1 = ...

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
# The cross-validated one, roughly. The score on the training sentences is far too high.
check(dev_f1, khasi_chunker.evaluate(bengali.dev, model).f1, "the result has `.f1`", 0.1)

# %% [markdown]
# ## 4. Let the model draft
#
# Correcting is quicker than labelling. The model now fills in the next workbook, with your tags.
# `doubtful` marks the words that it is unsure of. When a whole sentence is right, put `yes` under
# `checked`, on any of its rows: only checked sentences are learnt from.

# %%
second = WORK / "second.xlsx"
command(["chunk", *text_of("second", pool[-150:]), "--model", str(model), "--output", str(second)])
download(second)

# %%
corrected = khasi_chunker.read_corpus(labelled(second))
study = khasi_chunker.study_errors(corrected, model)
study.confusions().head()

# %% [markdown]
# Those are the commonest corrections, from `predicted` to `gold`.
#
# ### Exercise 2
#
# How much typing did the draft save? Find the percentage of words that needed no correction.
# `study.words` has a row for each.

# %% tags=["exercise"]
saved = ...

# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here.
# It is well above F1, since one wrong tag spoils a whole chunk.
check(saved, 100 * study.words["right"].mean(), "the column `right` is true or false", 0.1)

# %% [markdown]
# ## 5. Add pretrained vectors
#
# Most words of new text are not in so few sentences. An **encoder** such as XLM-R has read gigabytes
# of unlabelled text in a hundred languages, and gives each word a vector for its context.
# `pretrained=` joins that vector to the word's own, and leaves the encoder as it is.
#
# It downloads 1 GB, and needs `torch` and `transformers`, which Colab has. It is hundreds of times
# slower on a CPU, and does little for a language that it never saw, such as Khasi.
#
# We hold out the last third of the corrected sentences, and compare three models on them.

# %%
ENCODER = "FacebookAI/xlm-roberta-base"  # @param {type:"string"}

cut = 2 * len(corrected) // 3
both, held_out = sentences + corrected[:cut], corrected[cut:]
options = {"epochs": 30, "progress": False}
models = {
    "the first workbook": model,
    "both workbooks": khasi_chunker.train(both, **options),
    "and pretrained vectors": khasi_chunker.train(
        both, pretrained=ENCODER, out=WORK / "my-chunker", **options
    ),
}
f1 = {name: khasi_chunker.evaluate(held_out, chunker).f1 for name, chunker in models.items()}
dot_chart(pandas.DataFrame({"F1 on held-out sentences": f1}))

# %% [markdown]
# On the stand-in, the vectors add about as much as the second workbook did, and cost no labelling.
# Fifty held-out sentences give only a rough score, so trust the large gaps alone.
#
# ## Take it with you
#
# A model is a folder, which holds no code. Unzip it, and use it with `khasi_chunker.load(FOLDER)` or
# `khasi-chunker chunk --model FOLDER`. It records which encoder it needs.

# %%
download(shutil.make_archive(str(WORK / "my-chunker"), "zip", WORK / "my-chunker"))

# %% [markdown]
# ## If you start from a shipped model
#
# For Khasi, skip to step 4 and leave out `--model`. Then `train --from khasi` goes on from the
# shipped weights, which is called **fine-tuning**. Korean needs no workbook, since treebank editors
# read CoNLL-U:
#
# ```sh
# korean-parser parse text.txt --confidence --output draft.conllu   # then correct the draft
# korean-parser train draft.conllu --from ud --out my-parser
# ```
