"""Where `parse` and `chunk` get their text: files, standard input, `--text` or a table column."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from parsing_core import InputError
from parsing_core.batching import with_keys
from parsing_core.cli.options import as_typed
from parsing_core.cli.output import Origin
from parsing_core.files.tables import read_texts, refuse_table
from parsing_core.files.text import STDIN, GivenText, TextFile
from parsing_core.files.word import word_text
from parsing_core.runtime.saving import MODEL_FILES

Texts = Iterable[tuple[Origin, TextFile]]
_MARKUP = """.ass .conll .conllu .conllup .eaf .epub .htm .html .json .jsonl .ndjson .smi .srt .ssa
    .textgrid .tmx .vtt .xhtml .xml""".split()


def check_options(args: Namespace) -> None:
    if (args.id or args.keep) and not args.column:
        raise InputError("--id and --keep name columns of a table, so they need --column too")
    model_files = {Path(args.model, name).resolve() for name in MODEL_FILES}
    if args.output and Path(args.output).resolve() in model_files:
        raise InputError(f"--output {args.output} would replace part of the model; name another")
    if args.text is not None:
        if args.files or args.column:
            raise InputError("--text takes the place of files and tables; give one or the other")
        return
    for path in args.files:
        if path != STDIN and (not os.path.exists(path) or os.path.isdir(path)):
            raise InputError(f"{path} is not a file; to give the text itself, use --text")
    if args.output and Path(args.output).is_file():
        written = os.stat(args.output)
        for path in args.files or [STDIN]:
            if os.path.samestat(written, os.stat(0 if path == STDIN else path)):
                raise InputError(f"--output {args.output} would replace the input; name another")


def analysed[AnySentence](
    args: Namespace,
    legacy: str | None,
    layouts: Mapping[str, str],
    read: Callable[[Texts, str], Iterable[tuple[Origin, AnySentence]]],
    analyse: Callable[[Iterable[AnySentence]], Iterable[AnySentence]],
) -> Iterator[tuple[Origin, AnySentence]]:
    """Every sentence of the input, analysed. `layouts` gives the `--input` that a suffix means.

    `read` gets many texts of one layout at a time, so that a table's rows can share batches.
    """

    def layout_of(pair: tuple[Origin, TextFile]) -> str:
        return args.input or layouts.get(pair[1].suffix, "text")

    runs = groupby(_texts(args, legacy, layouts), layout_of)
    return with_keys(analyse, (pair for layout, texts in runs for pair in read(texts, layout)))


def _texts(
    args: Namespace, legacy: str | None, layouts: Mapping[str, str]
) -> Iterator[tuple[Origin, TextFile]]:
    if args.text is not None:
        yield Origin(), GivenText("--text", text=args.text)
        return
    for path in args.files or [STDIN]:
        file = TextFile(path, legacy, args.encoding, args.sheet)
        name = as_typed(path) if len(args.files) > 1 else None
        if args.column:
            for row_id, text, *cells in read_texts(file, args.column, args.id, args.keep):
                origin = Origin(row_id, name, dict(zip(args.keep, cells, strict=True)))
                yield origin, GivenText(f"{file}, id {row_id}", text=text)
        elif file.suffix == ".docx":
            yield Origin(file=name), GivenText(path, text=word_text(path))
        else:
            if file.suffix == ".xlsx" or not (args.input or file.suffix in layouts):
                _refuse_all_but_prose(file)
            yield Origin(file=name), file


def _refuse_all_but_prose(file: TextFile) -> None:
    if file.suffix in (".csv", ".tsv", ".tab", ".xlsx"):
        refuse_table(file)
    file.refuse_other_kinds()
    if file.suffix in _MARKUP:
        remedy = "save its text as .txt, or its records as .csv; --input text reads it as it is"
        raise InputError(f"{file} holds markup or data besides its text; {remedy}")
