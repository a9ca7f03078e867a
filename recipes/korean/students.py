"""The three shipped parsers: two students of the teacher, and a small one of the paper's kind."""

import random
from dataclasses import replace
from pathlib import Path

from labelling import SHARDS, shard_path
from lessons import teach
from lexicon import Nouns, count_nouns
from sources import SEED, raw_sentences, treebanks

import korean_parser
from korean_parser import BEST, PAPER, Schedule, Sentence, read_treebank

# Millions of labelled words need much less regularisation than one small treebank.
STUDENT = replace(
    BEST,
    min_count=6,
    feature_dropout=0.05,
    rare_dropout=0.3,
    dropout=0.1,
    tag_weight=0.4,
    schedule=Schedule(8, batch_words=2400, learning_rate=8e-3, weight_decay=0.05, optimizer="muon"),
)
SETTINGS = {
    "ud": replace(STUDENT, encoder_units=96, arc_units=96),  # gives up a little accuracy for speed
    "sejong": STUDENT,
    # Half the preset's embeddings, so that it takes little room in the wheel.
    "paper-demo": replace(
        PAPER, embedding_width=32, encoder_units=64, max_new_features=3000, dropout=0.2
    ),
}
GOLD_REPEATS = {"ud": 8, "sejong": 12}


def train_parser(name: str, data: Path, work: Path) -> None:
    if not (work / name).exists():
        train, dev, _ = treebanks()
        given = (train["ud"], dev["ud"]) if name == "paper-demo" else sentences(name, data, work)
        korean_parser.train(*given, out=work / name, preset=SETTINGS[name], seed=SEED)


def sentences(task: str, data: Path, work: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to learn from, and those to choose an epoch by."""
    train, dev, _ = treebanks()
    labelled = read_treebank([shard_path(work, task, index) for index in range(SHARDS)])
    for_choosing = dev[task]
    if task == "sejong":
        # 100 sentences are too few to choose an epoch by, so some of the teacher's join them.
        for_choosing = for_choosing + labelled[:4000:2]
        labelled = labelled[1:4000:2] + labelled[4000:]
        for word in (word for sentence in train[task] for word in sentence):
            word.lemma = "_"  # KLUE's train file takes words too far apart: 지난해 is 지나+ㄴ+해
    nouns = Nouns(count_nouns(raw_sentences(data, work), work))
    taught = teach(labelled, nouns, task, random.Random(SEED))
    return taught + train[task] * GOLD_REPEATS[task], for_choosing
