# %% [markdown]
# # 1. Quick start
#
# Parse a Korean sentence and chunk a Khasi one, with the models that come with the project. You
# need to know neither language, and nothing is trained here.

# %%
from parsing_core.notebook import start

WORK = start()  # the build puts tools/first_cell.py here

# %% [markdown]
# ## Parse Korean
#
# A **dependency parse** gives every word a *head*, the word that it depends on, and a *label* that
# says how. One word, the *root*, has no head. Korean puts the verb last and marks each noun's role
# with an ending:
#
# | 고양이가 | 작은 | 생선을 | 먹었다 |
# |---|---|---|---|
# | goyangi-ga | jageun | saengseon-eul | meogeotda |
# | cat + subject | small | fish + object | ate |
#
# That is "The cat ate a small fish." Put a sentence of your own in its place, if you have one.

# %%
import korean_parser
from parsing_core.notebook import check

parser = korean_parser.load()
sentence = parser.parse("고양이가 작은 생선을 먹었다.")[0]

glosses = {"고양이가": "cat-SUBJ", "작은": "small", "생선을": "fish-OBJ", "먹었다": "ate"}
korean_parser.draw(sentence, glosses=glosses)

# %% [markdown]
# Arrows run from a head to its dependent. `nsubj` is a subject, `obj` an object and `amod` an
# adjective. As a table, `head` is another word's `id`, or 0 for the root. `lemma` is the form that
# a dictionary lists, without the endings:

# %%
sentence.to_frame()

# %% [markdown]
# ### How the head is chosen
#
# The network gives each pair of words a score $s_{ij}$, for word $j$ as the head of word $i$. A
# softmax turns each word's scores into probabilities:
#
# $$P(\text{head of } i = j) = \frac{\exp s_{ij}}{\sum_k \exp s_{ik}}$$
#
# `confidence` above is that of the chosen head, corrected on held-out sentences, as networks are
# too sure of themselves. Underneath is an ordinary Keras model, `parser.model`. Calling it shows
# the whole matrix.

# %%
import numpy as np
from keras import ops

from parsing_core.plots import heat_map

ids = parser.features.encode([sentence])["affixes"][None]  # (1 sentence, words, 16 features)
inputs = {"affixes": ids, "mask": ids.any(axis=-1), "heads": np.full(ids.shape[:2], -1)}
scores = parser.model(inputs)["arcs"][0]  # (words, words); heads of -1 mean "not given"

names = [f"{word.form} {glosses.get(word.form, '')}" for word in sentence]
axes = {"row_title": "word", "column_title": "its head (the root picks itself)"}
heat_map(ops.softmax(scores), names, names, "P(head)", numbers=".2f", **axes)

# %% [markdown]
# ### Exercise 1
#
# Because endings carry the roles, Korean may put the object first: 작은 생선을 고양이가 먹었다
# means the same. Parse that order, and set `subject` to the form of the word whose label is
# `nsubj`.

# %% tags=["exercise"]
reordered = parser.parse("작은 생선을 고양이가 먹었다.")[0]
subject = ...

# %% tags=["answer"]
# @title Check Exercise 1. Our answer is folded in here.
# It is still 고양이가, the cat. The ending 가 decides it, not the position.
ours = next(word.form for word in reordered if word.label == "nsubj")
check(subject, ours, "loop over `reordered`, and test `word.label`")

# %% [markdown]
# ### Who did what, in many texts
#
# `parse_many` works through any number of texts in batches, and `clauses` reads subjects and
# predicates off each tree. A predicate comes in dozens of spellings, so to count opinions we take
# its lemma, and whether it is negated. These hotel reviews say "The room is large but the bathroom
# was small", "The room was large" and "The staff were not kind".

# %%
import pandas

reviews = ["방은 넓지만 욕실이 좁았어요.", "방이 넓었습니다.", "직원이 친절하지 않았다."]
english = {"방": "room", "욕실": "bathroom", "직원": "staff"}
english |= {"넓다": "large", "좁다": "small", "친절하다": "kind"}

table = pandas.DataFrame(
    {
        "review": number,
        "subject": clause.subject.bare,
        "predicate": clause.predicate.text,
        "lemma": clause.predicate_lemma,
        "negated": clause.negated,
    }
    for number, sentences in enumerate(parser.parse_many(reviews))
    for parsed in sentences
    for clause in parsed.clauses
    if clause.subject
)
table.assign(
    gloss=[f"{english.get(r.subject)}: {english.get(r.lemma)}" for r in table.itertuples()]
)

# %% [markdown]
# ## Chunk Khasi
#
# Khasi is spoken in Meghalaya, in north-east India. **Chunking**, or shallow parsing, builds no
# tree. It only marks off noun phrases (NP) and verb phrases (VP).
#
# A Khasi noun follows a marker of its gender, here *ka*. The same little word comes again before
# the verb, as a pronoun. So "The cat goes to the river" is "the cat, she goes to river".

# %%
import khasi_chunker

chunker = khasi_chunker.load()
chunked = chunker.chunk("Ka miaw ka leit sha wah.")[0]

glosses = {"Ka": "the", "miaw": "cat", "ka": "she", "leit": "go", "sha": "to", "wah": "river"}
khasi_chunker.draw(chunked, glosses=glosses)

# %% [markdown]
# The first *ka* is inside the noun phrase and the second is not. Under each word is the part of
# speech that the model found for it.
#
# This model learnt from a dictionary and from about a thousand sentences, which are model-labelled
# and not reviewed by a speaker, so expect mistakes. Notebook 7 shows how to correct a model.
#
# ### Exercise 2
#
# *U ksew u bam ja* is "The dog eats rice". Chunk it, and list the text of its noun phrases. Each of
# a sentence's `chunks` has a `type` and a `text`.

# %% tags=["exercise"]
noun_phrases = ...

# %% tags=["answer"]
# @title Check Exercise 2. Our answer is folded in here.
chunks = chunker.chunk("U ksew u bam ja.")[0].chunks
ours = [chunk.text for chunk in chunks if chunk.type == "NP"]
check(noun_phrases, ours, "`chunker.chunk` gives a list of sentences")

# %% [markdown]
# ## Next
#
# Notebooks 2 and 3 build the chunker, and 4 and 5 the parser. Notebook 6 replicates the papers'
# tables, and 7 trains on your own data. Each paper also has an assignment, in the folder
# `assignments`.
