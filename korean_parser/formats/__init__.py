"""Read any supported treebank. The format is recognised from the content."""

import os
import re
from collections.abc import Iterable, Iterator

from korean_parser.formats.conllu import read_conllu
from korean_parser.formats.klue import read_klue
from korean_parser.formats.nikl import read_nikl
from korean_parser.formats.sejong import read_sejong
from korean_parser.sentence import Sentence
from parsing_core.corpora import locate
from parsing_core.errors import InputError
from parsing_core.files.columns import unquoted
from parsing_core.files.text import PathLike, TextFile, peek

LEGACY_ENCODING = "cp949"
_COMMENT = re.compile('"?#')  # a spreadsheet may have quoted it
Treebank = PathLike | Iterable[Sentence]  # a file, a catalogue name, or sentences


def read_treebank(source: PathLike, encoding: str | None = None) -> list[Sentence]:
    """The sentences of a file, or of a catalogue corpus such as `ud-korean-gsd:dev`."""
    return read_corpus(source, "train", encoding)


def read_corpus(source: Treebank, split: str, encoding: str | None) -> list[Sentence]:
    """As `read_treebank`, with `split` as the part that a bare catalogue name stands for."""
    if isinstance(source, str | os.PathLike):
        file = TextFile(locate(source, split, "parsing"), LEGACY_ENCODING, encoding)
        sentences, name = list(stream_treebank(file)), str(file)
    else:
        sentences, name = list(source), f"the {split} data"
    if not sentences:
        raise InputError(f"{name} has no sentences; give a treebank with at least one")
    return sentences


def stream_treebank(file: TextFile) -> Iterator[Sentence]:
    opening, lines = peek(file.numbered_lines(json_too=True), 200)
    number, first = next(((n, line) for n, line in opening if not _COMMENT.match(line)), (0, ""))
    if not first or re.match(r'\s*"?[\d.-]+"?\t', first):
        has_legend = bool(opening) and opening[0][1].startswith("## ")
        is_klue = (has_legend or first.rstrip().count("\t") == 5) and first.count("\t") < 9
        return (read_klue if is_klue else read_conllu)(file, unquoted(lines))
    if first.lstrip().startswith(("{", "[")):
        return read_nikl(file, number, first)
    if first.lstrip().startswith((";", "<", "(")):
        return read_sejong(file, lines)
    raise file.error(
        number,
        "this is not a treebank; give CoNLL-U, KLUE-DP or Sejong CoNLL (with tabs between fields), "
        "Sejong's bracketed trees or NIKL JSON. To parse prose, use --input text",
    )
