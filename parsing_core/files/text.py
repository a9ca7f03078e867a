"""Text files and standard input as a stream of lines."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path

from parsing_core.errors import InputError

PathLike = str | os.PathLike[str]
NumberedLine = tuple[int, str]
STDIN = "-"
OPENING_BYTES = 1 << 20
MAX_LINE_CHARACTERS = 1 << 20  # in files that have a word or a sentence a line
_REMEDIES = {
    ".xls .xlsm .xlsb .ods .numbers": "save it as .xlsx or .csv",
    ".doc .hwp .hwpx .odt .pages .pdf .rtf": "save it as .docx or as plain text",
    ".xlsx .docx": "here, give a file in one of the text formats",
    ".zip .gz .bz2 .xz .7z": "unpack it first",
}
NOT_TEXT = {suffix: remedy for kind, remedy in _REMEDIES.items() for suffix in kind.split()}


@dataclass(frozen=True)
class TextFile:
    """A file in `encoding`, or else in UTF-8, UTF-16 or the language's `legacy` code page."""

    path: PathLike
    legacy: str = "utf-8"
    encoding: str | None = None
    sheet: str | None = None  # the one to read, if the file is a workbook

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @property
    def suffix(self) -> str:
        return Path(self.path).suffix.lower()

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self}, line {line}: {message}")

    def refuse_other_kinds(self) -> None:
        if self.suffix in NOT_TEXT:
            raise InputError(f"{self} is not a text file; {NOT_TEXT[self.suffix]}")

    def lines(self, limit: int = -1) -> Iterator[str]:
        """Lines with their endings as written. A line longer than `limit` comes in pieces."""
        source = 0 if self.path == STDIN else self.path
        with open(source, "rb", OPENING_BYTES, closefd=self.path != STDIN) as raw:
            opening = raw.peek()  # type: ignore[attr-defined]
            encoding = self.encoding or _encoding_of(opening, self.legacy)
            try:
                stream = io.TextIOWrapper(raw, encoding, "surrogateescape", newline="")
            except LookupError:
                raise InputError(f"unknown --encoding {encoding!r}; try utf-8") from None
            number = 1
            try:
                while line := stream.readline(limit):
                    line.encode()  # fails on bytes that did not decode, so that we know their line
                    if encoding == "cp1252" and not self.encoding and _is_garbled(line):
                        raise UnicodeError
                    if "\0" in line:
                        self.refuse_other_kinds()
                        remedy = "if it is text, remove it or name the encoding with --encoding"
                        raise self.error(number, f"found a NUL character; {remedy}")
                    if number == 1 and line.startswith(("{\\rtf", "%PDF-")):
                        raise self.error(1, "this is RTF or PDF; save it as plain text")
                    yield line.removeprefix("\ufeff") if number == 1 else line
                    number += line.endswith(("\n", "\r"))
            except UnicodeError:
                self.refuse_other_kinds()
                # One stray byte makes a UTF-8 file fail early as a legacy one. Name its line.
                as_utf_8 = opening.decode(errors="replace").partition("\ufffd")[0]
                if not self.encoding and as_utf_8.count("\n") >= number:
                    number, encoding = as_utf_8.count("\n") + 1, "utf-8"
                remedy = "save it all as UTF-8 text, or name its encoding with --encoding"
                raise self.error(number, f"this is not {encoding} text; {remedy}") from None

    def chunks(self) -> Iterator[str]:
        """The whole text, in pieces of bounded size."""
        return self.lines(1 << 16)

    def numbered_lines(self, pieces: Iterator[str] | None = None) -> Iterator[NumberedLine]:
        """Lines without their endings, and without the BOMs that joining files leaves behind.

        A caller that has begun to read the file passes what `lines` gave it as `pieces`.
        """
        for number, line in enumerate(pieces or self.lines(MAX_LINE_CHARACTERS + 1), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                remedy = "break it up, or read running text with --input text"
                raise self.error(number, f"over {MAX_LINE_CHARACTERS:,} characters; {remedy}")
            yield number, line.rstrip("\r\n").lstrip("\ufeff")


def _encoding_of(opening: bytes, legacy: str) -> str:
    import chardet

    name = chardet.detect(
        opening,
        max_bytes=OPENING_BYTES,
        include_encodings=["ascii", "utf-8", "utf-8-sig", "utf-16", legacy],
        no_match_encoding=legacy,
        compat_names=False,
    )["encoding"]
    return "utf-8" if name in (None, "ascii") else name  # None is for a binary file


def _is_garbled(line: str) -> bool:
    """Nearly any bytes decode as cp1252, so a failure shows only in the text: ï becomes Ã¯."""
    from ftfy.badness import is_bad

    return is_bad(line)


@dataclass(frozen=True)
class GivenText(TextFile):
    """Text that is already in memory, read as a file is. `path` only names it in messages."""

    text: str = ""

    @property
    def suffix(self) -> str:
        return ""

    def lines(self, limit: int = -1) -> Iterator[str]:
        return iter(io.StringIO(self.text, newline=""))


def peek(
    lines: Iterator[NumberedLine], count: int, keep_blank: bool = False
) -> tuple[list[NumberedLine], Iterator[NumberedLine]]:
    """The first `count` lines from where the text begins, and all the lines from there again."""
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    seen = list(islice(lines, count))
    return [line for line in seen if keep_blank or line[1].strip()], chain(seen, lines)
