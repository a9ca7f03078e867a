"""Write the workbook that a speaker corrects: a row for each word, and a list of the tags."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from khasi_chunker.formats.sheet import (
    CHECKED,
    COLUMNS,
    CONTEXT,
    DOUBTFUL,
    MEANS,
    ORDER,
    TAG_COLUMNS,
)
from khasi_chunker.sentence import Sentence
from parsing_core.cli.output import Origin, with_origins
from parsing_core.corpora import data_file
from parsing_core.files.text import PathLike
from parsing_core.files.writing import write_workbook

HEADER = (*COLUMNS, CHECKED, DOUBTFUL, CONTEXT)
DOUBTFUL_BELOW = 0.9
CONTEXT_WORDS = 12  # on each side; a longer sentence would not fit on the screen


def write_sheet(
    path: PathLike,
    results: Iterable[tuple[Origin, Sentence]],
    pos_tags: Sequence[str],
    chunk_tags: Sequence[str],
) -> None:
    known_pos = set(pos_tags)
    kinds = sorted({tag[2:] for tag in chunk_tags} - {""})
    known_chunks = ["O", *(f"{prefix}-{kind}" for kind in kinds for prefix in "BI")]

    def word_rows() -> Iterator[tuple[Origin, Sequence[str]]]:
        for number, (origin, sentence) in enumerate(results, 1):
            known_pos.update(sentence.pos or ())
            for index, word in enumerate(sentence.words):
                doubtful = sentence.confidence and sentence.confidence[index] < DOUBTFUL_BELOW
                notes = ["", "?" if doubtful else "", _context(sentence.forms, index)]
                yield origin, [str(number), word.form, word.pos, word.chunk, *notes]

    def tag_rows() -> Iterator[Sequence[str]]:
        yield TAG_COLUMNS
        yield from zip_longest(_explained(sorted(known_pos)), _explained(known_chunks))

    # The last column numbers the words, so that the sheet can be read however it is sorted.
    words = ([*row, n or ORDER] for n, row in enumerate(with_origins(HEADER, word_rows())))
    write_workbook(path, {"words": words, "tags": tag_rows()}, finish=_guide_the_speaker)


def _context(forms: list[str], index: int) -> str:
    words = [*forms[:index][-CONTEXT_WORDS:], f"[{forms[index]}]"]
    return " ".join(words + forms[index + 1 :][:CONTEXT_WORDS])[:1000]


def _explained(tags: list[str]) -> list[str]:
    meanings = tomllib.loads(data_file("khasi/tag-meanings.toml").read_text("utf-8"))
    return [tag + MEANS + meanings[tag] if tag in meanings else tag for tag in tags]


def _guide_the_speaker(workbook: Any) -> None:
    """Drop-down lists, a colour for doubtful words, and a line above each sentence."""
    workbook.get_worksheet_by_name("tags").set_column("A:B", 36)
    sheet = workbook.get_worksheet_by_name("words")
    for columns, width in {"A:A": 9, "C:D": 30, "E:F": 9, "G:G": 100}.items():
        sheet.set_column(columns, width)  # a drop-down list is only as wide as its column
    lists = {"C": "=tags!$A$2:$A$200", "D": "=tags!$B$2:$B$200", "E": ["yes", "no"]}
    for column, choices in lists.items():
        drop_down = {"validate": "list", "source": choices, "show_error": False}  # typing is fine
        sheet.data_validation(f"{column}2:{column}1048576", drop_down)
    looks = {'=$F2="?"': {"bg_color": "#FFF3B0"}, "=$A2<>$A1": {"top": 1}}
    for formula, look in looks.items():
        rule = {"type": "formula", "criteria": formula, "format": workbook.add_format(look)}
        sheet.conditional_format("A2:G1048576", rule)
