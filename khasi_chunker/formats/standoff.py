"""Our Khasi labels, model-labelled and not reviewed by a speaker, joined to downloaded text."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

from khasi_chunker.formats.news import news_sentences
from khasi_chunker.sentence import Sentence
from parsing_core.corpora import data_file, fetch
from parsing_core.errors import InputError

SPLITS = ("train", "dev", "test")
logger = logging.getLogger(__name__)


def read_standoff(name: str, split: str) -> list[Sentence]:
    """One part of `khasi` or `khasi-news`."""
    if split not in SPLITS:
        raise InputError(f"{name} has no part {split!r}; it has: {', '.join(SPLITS)}")
    logger.info(
        "The chunks of %s:%s are model-labelled, and not reviewed by a speaker.", name, split
    )
    return list(_news(split) if name == "khasi-news" else _tatoeba_and_udhr(split))


def _news(split: str) -> Iterator[Sentence]:
    lines = list(news_sentences())
    for index, tags in _labels("news", split):
        yield replace(lines[index], tags=tags)


def _tatoeba_and_udhr(split: str) -> Iterator[Sentence]:
    udhr = ElementTree.parse(fetch("khasi", "udhr")).iter()
    texts = {
        "tatoeba": fetch("khasi", "tatoeba").read_text("utf-8").split("\n"),
        "udhr": ["".join(node.itertext()) for node in udhr if node.tag.endswith(("title", "para"))],
    }
    for name, units in texts.items():
        for index, items in _labels(name, split):
            places, pos, tags = zip(*(item.split("/") for item in items), strict=True)
            forms = [units[index][slice(*map(int, place.split(":")))] for place in places]
            yield Sentence(forms, [*pos], [*tags], source=f"{name}, unit {index + 1}")


def _labels(name: str, split: str) -> Iterator[tuple[int, list[str]]]:
    """For each sentence, the index of its unit of text, and a label for each word."""
    for row in data_file(f"khasi/{name}.tsv").read_text("utf-8").splitlines()[1:]:
        unit, part, labels = row.split("\t")
        if part == split:
            yield int(unit) - 1, labels.split()
