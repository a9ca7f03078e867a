"""Where `parse` and `chunk` get their text: files, standard input, `--text` or a table column."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TypeVar

from parsing_core.errors import InputError
from parsing_core.files.office import word_paragraphs
from parsing_core.files.tables import read_texts, refuse_table
from parsing_core.files.text import STDIN, GivenText, TextFile
from parsing_core.runtime.saving import MODEL_FILES

S = TypeVar("S")  # either package's Sentence


def check_options(args: Namespace) -> None:
    if args.id and not args.column:
        raise InputError("--id names a column of a table, so it needs --column too")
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
            if os.path.samestat(written, os.stat(sys.stdin.fileno() if path == STDIN else path)):
                raise InputError(f"--output {args.output} would replace the input; name another")


def analysed(
    args: Namespace,
    legacy: str,
    read: Callable[[TextFile], Iterable[S]],
    analyse: Callable[[Iterable[S]], Iterable[S]],
) -> Iterator[tuple[str | None, S]]:
    """Every sentence of the input, analysed, with its row's id if it came from a table."""
    pairs = ((row_id, sentence) for row_id, text in _texts(args, legacy) for sentence in read(text))
    ahead, behind = tee(pairs)
    for sentence, (row_id, _) in zip(analyse(s for _, s in ahead), behind, strict=True):
        yield row_id, sentence


def _texts(args: Namespace, legacy: str) -> Iterator[tuple[str | None, TextFile]]:
    if args.text is not None:
        # Python reads arguments as ASCII where no locale is set, but terminals send UTF-8.
        text = args.text.encode(errors="surrogateescape").decode(errors="replace")
        yield None, GivenText("--text", text=text)
        return
    for path in args.files or [STDIN]:
        file = TextFile(path, legacy, args.encoding)
        if args.column:
            for row_id, text in read_texts(file, args.column, args.id):
                yield row_id, GivenText(f"{file}, id {row_id}", text=text)
        elif file.suffix == ".docx":
            yield None, GivenText(path, text="\n\n".join(word_paragraphs(path)))
        else:
            refuse_table(file)
            yield None, file
