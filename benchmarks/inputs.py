"""The same corpora in every input format, at three sizes, for features.py.

The text is Kaist's training part, and CoNLL-2000's three times over. Each size has files of the
same names in a folder of its own.
"""

import csv
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import docx

import khasi_chunker
import korean_parser
from khasi_chunker.formats.sheet import write_sheet
from parsing_core.cli.output import Origin
from parsing_core.files.writing import write_workbook

SIZES = ("one", "tenth", "whole")


def make(work: Path) -> None:
    trees = korean_parser.read_treebank("ud-korean-kaist")
    chunks = khasi_chunker.read_corpus("conll2000") * 3
    for size, step in zip(SIZES, (len(chunks), 10, 1), strict=True):
        if not (folder := work / size).exists():
            folder.mkdir(parents=True)
            _korean(folder, trees[::step])
            _chunks(folder, chunks[::step])


def _write(path: Path, render: Callable[..., str], sentences: Sequence[object]) -> None:
    path.write_text("".join(map(render, sentences)), "utf-8")


def _korean(folder: Path, sentences: list[korean_parser.Sentence]) -> None:
    _write(folder / "ko.txt", lambda s: s.text + "\n", sentences)
    _write(folder / "ko.conllu", korean_parser.Sentence.to_conllu, sentences)
    _write(folder / "ko.klue.tsv", _klue, sentences)
    _write(folder / "ko.sejong", _sejong, sentences)
    _write(folder / "svg.txt", lambda s: s.text + "\n", sentences[::30])
    nikl = {"document": [{"sentence": [*map(_nikl, sentences)]}]}
    (folder / "ko.json").write_text(json.dumps(nikl, ensure_ascii=False), "utf-8")

    rows = [("id", "text"), *((str(n), s.text) for n, s in enumerate(sentences))]
    with (folder / "ko.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    write_workbook(folder / "ko.xlsx", {"texts": rows})
    document = docx.Document()
    for start in range(0, len(sentences), 5):
        document.add_paragraph(" ".join(s.text for s in sentences[start : start + 5]))
    document.save(str(folder / "ko.docx"))


def _klue(sentence: korean_parser.Sentence) -> str:
    rows = (f"{w.id}\t{w.form}\t_\t{w.xpos}\t{w.head}\t{w.label}\n" for w in sentence)
    return f"## id\t{sentence.text}\n{''.join(rows)}\n"


def _sejong(sentence: korean_parser.Sentence) -> str:
    """A right-branching tree. Punctuation is a leaf within its eojeol, so the reader must align."""
    leaves = "\n(S ".join(f"(NP {word.form}/NNG)" for word in sentence)
    return f"; {sentence.text}\n(S {leaves}{')' * len(sentence)}\n\n"


def _nikl(sentence: korean_parser.Sentence) -> dict[str, object]:
    words = [
        {"word_id": w.id, "word_form": w.form, "head": w.head, "label": w.label} for w in sentence
    ]
    return {"form": sentence.text, "DP": words}


def _chunks(folder: Path, sentences: list[khasi_chunker.Sentence]) -> None:
    _write(folder / "en.txt", lambda s: s.text + "\n", sentences)
    _write(folder / "en.inline", lambda s: s.to_inline() + "\n", sentences)
    _write(folder / "en.conll", khasi_chunker.Sentence.to_conll, sentences)
    tags = sorted({tag for sentence in sentences for tag in sentence.tags or ()})
    write_sheet(folder / "en.xlsx", ((Origin(), sentence) for sentence in sentences), [], tags)
