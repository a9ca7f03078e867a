"""Our Khasi corpus: model-labelled tags, not reviewed by a speaker, joined to downloaded text."""

import logging
from xml.etree import ElementTree

from khasi_chunker.sentence import Sentence
from parsing_core.corpora import data_file, fetch
from parsing_core.errors import InputError

SPLITS = ("train", "dev", "test")
logger = logging.getLogger(__name__)


def read_khasi_corpus(split: str) -> list[Sentence]:
    if split not in SPLITS:
        raise InputError(f"khasi has no part {split!r}; it has: {', '.join(SPLITS)}")
    logger.info("The khasi corpus (%s) is model-labelled, and not reviewed by a speaker.", split)
    udhr = ElementTree.parse(fetch("khasi", "udhr")).iter()
    texts = {
        "tatoeba": fetch("khasi", "tatoeba").read_text("utf-8").split("\n"),
        "udhr": ["".join(node.itertext()) for node in udhr if node.tag.endswith(("title", "para"))],
    }
    sentences = []
    for name, units in texts.items():
        for row in data_file(f"khasi/{name}.tsv").read_text("utf-8").splitlines()[1:]:
            unit, part, labels = row.split("\t")
            if part == split:
                places, pos, tags = zip(*(item.split("/") for item in labels.split()), strict=True)
                forms = [units[int(unit) - 1][slice(*map(int, p.split(":")))] for p in places]
                sentences.append(Sentence(forms, [*pos], [*tags], source=f"{name}, unit {unit}"))
    return sentences
