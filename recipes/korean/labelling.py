"""The teacher parses raw text in both conventions, and Kiwi gives each word its morphemes."""

from functools import cache
from pathlib import Path

from sources import kiwi, raw_sentences, treebanks
from texts import Texts

from korean_parser import Sentence
from korean_parser.text.tokens import TOKENIZERS, cut_spans, emoticon_edges
from parsing_core.files.writing import write_text

SHARDS = 96
TOKENS = {"ud": "ud", "sejong": "eojeol"}  # each shipped model's tokeniser


def shard_path(work: Path, task: str, index: int) -> Path:
    return work / "labelled" / f"{task}-{index:03}.conllu"


def label_shard(data: Path, work: Path, index: int) -> None:
    if all(shard_path(work, task, index).exists() for task in TOKENS):
        return
    from teach import annotate, trained_teacher

    teacher, encode = trained_teacher(work)
    views = [encode(in_both_conventions(text)) for text in _texts(data, work).shard(index)]
    by_task = {task: [view[i] for view in views] for i, task in enumerate(TOKENS)}
    annotate(teacher, by_task)
    for examples in views:
        add_morphemes([example.sentence for example in examples])
    for task, examples in by_task.items():
        conllu = "".join(example.sentence.to_conllu() for example in examples)
        write_text(shard_path(work, task, index), conllu)


@cache
def _texts(data: Path, work: Path) -> Texts:
    train, _, held_out = treebanks()
    return Texts(raw_sentences(data, work), train["ud"], held_out)


def in_both_conventions(text: str) -> list[Sentence]:
    cuts = emoticon_edges(text)
    tokens = [cut_spans(TOKENIZERS[kind](text), cuts) for kind in TOKENS.values()]
    return [Sentence.from_spans(text, spans) for spans in tokens]


def add_morphemes(views: list[Sentence]) -> None:
    """Note Kiwi's morphemes in LEMMA and their tags in FEATS, unless one spans two words."""
    morphemes = kiwi().tokenize(views[0].text, typos="basic")  # 재밋어요 is a form of 재밌다
    for word in (word for view in views for word in view):
        own = [m for m in morphemes if word.start <= m.start < word.end]
        if own and own[0].start == word.start and own[-1].end <= word.end:
            word.lemma = " ".join(m.form.replace(" ", "") for m in own)
            word.feats = " ".join(m.tag for m in own)
