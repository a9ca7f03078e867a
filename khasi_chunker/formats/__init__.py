"""Read any supported chunk corpus. The format is recognised from the content."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from khasi_chunker.bio import only_np_and_vp
from khasi_chunker.formats.sheet import read_sheet
from khasi_chunker.formats.standoff import read_standoff
from khasi_chunker.formats.text import mostly, read_columns, read_inline
from khasi_chunker.sentence import Sentence
from parsing_core.corpora import catalogue, catalogue_entry, fetch
from parsing_core.errors import InputError
from parsing_core.files.tables import TABLE_SUFFIXES
from parsing_core.files.text import PathLike, TextFile, peek

LEGACY_ENCODING = "cp1252"
Corpus = PathLike | Iterable[Sentence]  # a file, a catalogue name, or sentences


def read_corpus(
    source: Corpus, split: str = "train", *, np_vp: bool = False, encoding: str | None = None
) -> list[Sentence]:
    """The sentences of a file, or of a catalogue corpus such as `khasi` or `conll2000:test`.

    `split` is the part that a bare catalogue name stands for. `np_vp` drops other chunks.
    """
    entry = catalogue_entry(source, split, "chunking")
    if not isinstance(source, str | os.PathLike):
        sentences, source = list(source), f"the {split} data"
    elif entry and "parts" in catalogue()[entry[0]]:
        sentences = read_standoff(*entry)
    else:
        sentences = list(
            _read(TextFile(fetch(*entry) if entry else source, LEGACY_ENCODING, encoding))
        )
    if not sentences:
        raise InputError(f"{source} has no sentences; give a corpus with at least one")
    if np_vp:
        return [replace(s, tags=only_np_and_vp(s.tags)) if s.tags else s for s in sentences]
    return sentences


def _read(file: TextFile) -> Iterator[Sentence]:
    if file.suffix in TABLE_SUFFIXES:
        return read_sheet(file)
    opening, lines = peek(file.numbered_lines(), 50)
    items = [item for _, line in opening for item in line.split()]
    inline = mostly(["/" in item for item in items])
    return (read_inline if inline else read_columns)(file, lines)
