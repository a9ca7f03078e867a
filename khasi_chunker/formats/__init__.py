"""Read any supported chunk corpus. The format is recognised from the content."""

from collections.abc import Iterable
from dataclasses import replace

from khasi_chunker.bio import only_np_and_vp
from khasi_chunker.formats.sheet import read_sheet
from khasi_chunker.formats.standoff import read_standoff
from khasi_chunker.formats.text import mostly, read_columns, read_inline
from khasi_chunker.sentence import Sentence
from parsing_core import PathLike
from parsing_core.corpora import catalogue, catalogue_entry, fetch, gather
from parsing_core.files.text import TextFile, peek

Corpus = PathLike | Iterable[PathLike | Sentence]  # files, folders, catalogue names or sentences


def read_corpus(
    source: Corpus,
    split: str = "train",
    *,
    np_vp: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    tag_column: int | None = None,
) -> list[Sentence]:
    """The sentences of files, a folder, or a catalogue corpus such as `khasi` or `conll2000:test`.

    `split` is the part that a folder or a bare name stands for. `np_vp` drops other chunks.
    `sheet` picks one of a workbook's sheets, and `tag_column` one of several columns of tags.
    """

    def read(name: PathLike) -> Iterable[Sentence]:
        entry = catalogue_entry(name, split, "chunking")
        if entry and "parts" in catalogue()[entry[0]]:
            return read_standoff(*entry)
        file = TextFile(fetch(*entry) if entry else name, encoding=encoding, sheet=sheet)
        return _read(file, tag_column)

    sentences = gather(source, split, "chunking", read)
    if np_vp:
        return [replace(s, tags=only_np_and_vp(s.tags)) if s.tags else s for s in sentences]
    return sentences


def _read(file: TextFile, tag_column: int | None) -> Iterable[Sentence]:
    if file.suffix in (".csv", ".xlsx"):
        return read_sheet(file)
    opening, lines = peek(file.numbered_lines(), 50)
    items = [item for _, line in opening for item in line.split()]
    if mostly(["/" in item for item in items]):
        return read_inline(file, lines)
    return read_columns(file, lines, tag_column)
