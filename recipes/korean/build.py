"""Teach a shipped Korean model. Run it again after an interruption, and it goes on.

    python recipes/korean/build.py ud DATA --work runs/korean --start-from ud --out runs/ud

A teacher learns from the treebanks, and labels raw text in both conventions. The model learns from
those labels and from its treebank: GSD for `ud`, and KLUE for `sejong`.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path

from narrowing import narrowed
from rounding import round_weights
from sources import kiwi, raw_sentences, treebanks
from texts import Texts, drop_particles

import korean_parser
from korean_parser import BEST, Parser, Schedule, Sentence, read_treebank
from korean_parser.text.lemmas import dictionary_form
from korean_parser.text.tokens import TOKENIZERS, cut_spans, emoticon_edges
from parsing_core.files.writing import whole_file

SHARDS = 48
TOKENS = {"ud": "ud", "sejong": "eojeol"}
VERB = "V[VAX]|VCN|XS[VA]"
# Millions of labelled words need much less regularisation than one small treebank.
STUDENT = replace(
    BEST, min_count=6, feature_dropout=0.05, rare_dropout=0.3, dropout=0.1, tag_weight=0.4
)
SCHEDULE = Schedule(batch_words=2400, learning_rate=3e-3, weight_decay=0.05)
NEW_FEATURES = 10_000  # for a model that goes on from another
UNITS = {"ud": 96, "sejong": 128}  # the default model gives up a little accuracy for speed
EPOCHS = {"ud": 12, "sejong": 9}
GOLD_REPEATS = {"ud": 5, "sejong": 8}


def shard_path(work: Path, task: str, index: int) -> Path:
    return work / f"{task}-{index:03}.conllu"


def in_both_conventions(text: str) -> list[Sentence]:
    cuts = emoticon_edges(text)
    tokens = [cut_spans(TOKENIZERS[kind](text), cuts) for kind in TOKENS.values()]
    return [Sentence.from_spans(text, spans) for spans in tokens]


def add_morphology(views: list[Sentence]) -> None:
    """Give the words of one text Kiwi's lemmas, and its tags where the teacher has none to fit.

    The teacher knows only the treebanks' tag sequences, which lack words run together, as 볼수있다.
    """
    morphemes = kiwi().tokenize(views[0].text, typos="basic")  # 재밋어요 is a form of 재밌다
    for word in (word for view in views for word in view):
        own = [m for m in morphemes if word.start <= m.start < word.end]
        if own and own[0].start == word.start and own[-1].end <= word.end:
            word.lemma = dictionary_form([m.form for m in own], [m.tag for m in own])
            tags = "+".join(re.sub("-.*|(?<=SS)[OC]", "", m.tag) for m in own)
            has_lost_verb = re.search(VERB, tags) and not re.search(VERB, word.xpos)
            if has_lost_verb or re.search(r"^MAG\+V[VA]|ETM\+NNB", tags):
                word.xpos = tags


def label(data: Path, work: Path, indices: range) -> None:
    missing = [i for i in indices if not all(shard_path(work, t, i).exists() for t in TOKENS)]
    if not missing:
        return
    from teach import annotate, train_teacher
    from teacher import Encoder

    train, dev, held_out = treebanks()
    encode = Encoder()
    teacher = train_teacher(train, dev, encode, work / "teacher.pt")
    texts = Texts(raw_sentences(data, work), train["ud"], held_out)
    for index in missing:
        views = [encode(in_both_conventions(text)) for text in texts.shard(index)]
        by_task = {task: [view[i] for view in views] for i, task in enumerate(TOKENS)}
        annotate(teacher, by_task)
        for examples in views:
            add_morphology([example.sentence for example in examples])
        for task, examples in by_task.items():
            with whole_file(shard_path(work, task, index)) as path:
                path.write_text(
                    "".join(example.sentence.to_conllu() for example in examples), "utf-8"
                )
        print(f"labelled shard {index + 1} of {SHARDS}", flush=True)


def lessons(task: str, work: Path) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to learn from, and those to choose an epoch by."""
    train, dev, _ = treebanks()
    taught = [s for i in range(SHARDS) for s in read_treebank(shard_path(work, task, i))]
    for_choosing = dev[task]
    if task == "sejong":
        # 100 sentences are too few to choose an epoch by, so some of the teacher's join them.
        for_choosing, taught = for_choosing + taught[:3000:2], taught[1:3000:2] + taught[3000:]
        for word in (word for sentence in train[task] for word in sentence):
            word.lemma = "_"  # KLUE's train file takes words too far apart: 지난해 is 지나+ㄴ+해
    drop_particles(taught, random.Random(0))
    return taught + train[task] * GOLD_REPEATS[task], for_choosing


def student(task: str, work: Path, start: str | None) -> Parser:
    out, units = work / f"student-{task}", UNITS[task]
    if not out.exists():
        schedule = replace(SCHEDULE, epochs=EPOCHS[task])
        settings = replace(STUDENT, encoder_units=units, arc_units=units, schedule=schedule)
        base = korean_parser.load(start) if start else None
        if base:
            settings = replace(settings, max_new_features=NEW_FEATURES)
            base = narrowed(base, units) if units < base.settings.encoder_units else base
        korean_parser.train(*lessons(task, work), out=out, preset=settings, start_from=base)
    parser = korean_parser.load(out)
    round_weights(parser.model)
    parser.calibrate(treebanks()[1][task])
    return parser


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", choices=TOKENS)
    parser.add_argument("data", type=Path, help="the folder that the model card describes")
    parser.add_argument("--start-from", help="a model to go on from (default: random weights)")
    parser.add_argument("--work", type=Path, required=True, help="keeps the finished stages")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    label(args.data, args.work, range(SHARDS))
    student(args.model, args.work, args.start_from).save(args.out)


if __name__ == "__main__":
    main()
