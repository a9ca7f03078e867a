"""Our Khasi labels, model-labelled and not reviewed by a speaker, joined to downloaded text.

The POS tags of `khasi-news` are those of Warjri et al., in our words and our tagset.
"""

import logging
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

from khasi_chunker import features
from khasi_chunker.sentence import Sentence
from parsing_core import InputError
from parsing_core.corpora import data_file, fetch

SPLITS = ("train", "dev", "test")
logger = logging.getLogger(__name__)
fold = partial(features.fold, folding=features.KHASI_FOLDING)
Tagged = list[tuple[str, str]]  # each word with its tag
MARKERS = ("u", "ka", "i", "ki")
HOSTS = (*MARKERS, "nga", "ngi", "me", "pha", "phi", "ba")  # of -n 'will' and -m 'not'
AFTER_A_DASH = (*HOSTS, "bad", "da", "ha", "ia", "la", "na")  # never the end of a compound


def read_standoff(name: str, split: str) -> list[Sentence]:
    """One part of `khasi` or `khasi-news`."""
    if split not in SPLITS:
        raise InputError(f"{name} has no part {split!r}; it has: {', '.join(SPLITS)}")
    logger.info(
        "The chunks of %s:%s are model-labelled, and not reviewed by a speaker.", name, split
    )
    sentences = _news(split) if name == "khasi-news" else _tatoeba_and_udhr(split)
    meanings = khasi_meanings()
    return [replace(sentence, meanings=meanings) for sentence in sentences]


def khasi_meanings() -> dict[str, str]:
    return tomllib.loads(data_file("khasi/tag-meanings.toml").read_text("utf-8"))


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


def tagged_lines() -> list[Tagged]:
    """Every line as its authors split and tagged it. Some are empty."""
    text, tags = (fetch("khasi-news", name).read_text("utf-8") for name in ("text", "tags"))
    lines = zip(text.replace("\ufeff", "").splitlines(), tags.upper().splitlines(), strict=True)
    return [list(zip(forms.split(), row.split(), strict=True)) for forms, row in lines]


def news_sentences() -> Iterator[Sentence]:
    """A sentence without chunks for every line."""
    tables = tomllib.loads(data_file("khasi/news-tags.toml").read_text("utf-8"))
    by_tag, by_word = (
        {item: ours for ours, items in tables[name].items() for item in items.split()}
        for name in ("tags", "words")
    )
    for number, line in enumerate(tagged_lines(), 1):
        words = rejoined(line)
        forms = [form for form, _ in words]
        pos = [by_word.get(fold(form)) or by_tag.get(tag, "N_NN") for form, tag in words]
        for index, following in enumerate(pos[1:]):
            word = fold(forms[index])
            if word in MARKERS and following in ("N_NN", "N_NNP", "QT_QTC"):
                pos[index] = "PR_PRP_M"
            elif word == "ia" and following == "V_VM":  # 'each other'
                pos[index] = "V_VAUX"
        yield Sentence(forms, pos, source=f"khasi-news, line {number}")


def rejoined(line: Tagged) -> Tagged:
    """Words as running text has them: *ngin*, *ban*, *kaba*, *khat-ar*. The first tag is kept."""
    words = line[:1]
    after = [form for form, _ in line[2:]] + [""]
    for (form, tag), following in zip(line[1:], after, strict=False):
        host, host_tag = words[-1]
        ending = form in ("n", "m", "yn") and fold(host) in HOSTS
        relative = form == "ba" and fold(host) in (*MARKERS, "ha") and following not in ("n", "yn")
        next_word = following.isalnum() and fold(following) not in AFTER_A_DASH
        hyphen = form == "-" and host[-1].isalnum() and next_word
        second_half = host.endswith("-") and host != "-" and form.isalnum()
        if ending or relative or hyphen or second_half:
            words[-1] = (host + (form[-1] if ending else form), host_tag)
        else:
            words.append((form, tag))
    return words
