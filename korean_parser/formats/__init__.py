"""Read any supported treebank. The format is recognised from the content."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from korean_parser.formats.conllu import read_conllu, read_klue
from korean_parser.formats.nikl import read_nikl
from korean_parser.formats.sejong import read_sejong
from korean_parser.sentence import Sentence
from parsing_core import PathLike
from parsing_core.corpora import catalogue_entry, fetch, gather
from parsing_core.files.text import MAX_LINE_CHARACTERS, TextFile, peek, unquoted

LEGACY_ENCODING = "cp949"
_CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_COMMENT = re.compile('"?#')  # a spreadsheet may have quoted it
Treebank = PathLike | Iterable[PathLike | Sentence]  # files, folders, catalogue names or sentences


def read_treebank(source: Treebank, encoding: str | None = None) -> list[Sentence]:
    """The sentences of files, a folder, or a catalogue corpus such as `ud-korean-gsd:dev`."""
    return read_corpus(source, "train", encoding)


def read_corpus(source: Treebank, split: str, encoding: str | None) -> list[Sentence]:
    """As `read_treebank`, with `split` as the part that a folder or a bare name stands for."""

    def read(name: PathLike) -> Iterator[Sentence]:
        entry = catalogue_entry(name, split, "parsing")
        file = TextFile(fetch(*entry) if entry else name, LEGACY_ENCODING, encoding)
        return _sharing_strings(stream_treebank(file))

    return gather(source, split, "parsing", read)


def _sharing_strings(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Keep each distinct string once. They would otherwise take most of a treebank's memory."""
    shared = dict[str, str]().setdefault
    for sentence in sentences:
        for w in sentence.words:
            w.form, w.lemma = shared(w.form, w.form), shared(w.lemma, w.lemma)
            w.upos, w.xpos = shared(w.upos, w.upos), shared(w.xpos, w.xpos)
            w.label, w.misc = shared(w.label, w.label), shared(w.misc, w.misc)
        yield sentence


def stream_treebank(file: TextFile) -> Iterator[Sentence]:
    pieces = file.lines(MAX_LINE_CHARACTERS + 1)
    start = list(islice(pieces, 20))
    if "".join(start).lstrip().startswith(("{", "[")):  # JSON has no lines, and so no line limit
        return read_nikl(file, "".join(chain(start, pieces)))
    opening, lines = peek(file.numbered_lines(chain(start, pieces)), 200)
    for number, line in opening:
        if line.startswith("# global.columns") and line.split()[3:] != _CONLLU_COLUMNS.split():
            remedy = f"keep only CoNLL-U's own columns, in this order: {_CONLLU_COLUMNS}"
            raise file.error(number, f"this is CoNLL-U Plus; {remedy}")
    number, first = next(((n, line) for n, line in opening if not _COMMENT.match(line)), (0, ""))
    if not first or re.match(r'\s*"?[\d.-]+"?\t', first):
        has_legend = bool(opening) and opening[0][1].startswith("## ")
        is_klue = (has_legend or first.rstrip().count("\t") == 5) and first.count("\t") < 9
        return (read_klue if is_klue else read_conllu)(file, unquoted(lines))
    if first.lstrip().startswith((";", "<", "(")):
        return read_sejong(file, lines)
    raise file.error(
        number,
        "this is not a treebank; give CoNLL-U, KLUE-DP or Sejong CoNLL (with tabs between fields), "
        "Sejong's bracketed trees or NIKL JSON. For prose use --input text; for a table, --column",
    )
