"""Text files and standard input as a stream of lines."""

import io
import os
import re
import sys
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
_NOT_TEXT = {
    suffix: remedy
    for suffixes, remedy in {
        ".xls .ods .numbers": "save it as .xlsx or .csv",
        ".doc .hwp .hwpx .odt .pages .pdf": "save it as .docx or as plain text",
        ".xlsx .docx": "here, give a corpus in one of the text formats",
        ".zip .gz .bz2 .xz .7z": "unpack it first",
    }.items()
    for suffix in suffixes.split()
}
# An even number of bytes before a space: it ends between two characters in all our encodings.
# Where there is no space, the first byte of a UTF-8 character will do.
_WHOLE_CHARACTERS = re.compile(rb"(?s).{4096}(?:(?:..)*(?=\0?[ \n])|(?:..)*(?=[\xc2-\xf4]))|.*")


@dataclass(frozen=True)
class TextFile:
    """A file in `encoding`, or else in UTF-8, UTF-16 or the language's `legacy` code page."""

    path: PathLike
    legacy: str = "utf-8"
    encoding: str | None = None

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)

    @property
    def suffix(self) -> str:
        return Path(self.path).suffix.lower()

    def error(self, line: int, message: str) -> InputError:
        return InputError(f"{self}, line {line}: {message}")

    def _not_text(self, line: int, message: str) -> InputError:
        if self.suffix in _NOT_TEXT:
            return InputError(f"{self} is not a text file; {_NOT_TEXT[self.suffix]}")
        return self.error(line, message)

    def lines(self, limit: int = -1) -> Iterator[str]:
        """Lines with their endings as written. A line longer than `limit` comes in pieces."""
        source = sys.stdin.fileno() if self.path == STDIN else self.path
        with open(source, "rb", OPENING_BYTES, closefd=self.path != STDIN) as raw:
            encoding = self.encoding or self._name_encoding(raw.peek())  # type: ignore[attr-defined]
            try:
                stream = io.TextIOWrapper(raw, encoding, "surrogateescape", newline="")
            except LookupError:
                raise InputError(f"unknown --encoding {encoding!r}; try utf-8") from None
            number = 1
            try:
                while line := stream.readline(limit):
                    line.encode()  # fails on bytes that did not decode, so that we know their line
                    if "\0" in line:
                        remedy = "if it is text, remove it or name the encoding with --encoding"
                        raise self._not_text(number, f"found a NUL character; {remedy}")
                    if number == 1 and line.startswith(("{\\rtf", "%PDF-")):
                        raise self.error(1, "this is RTF or PDF; save it as plain text")
                    yield line.removeprefix("\ufeff") if number == 1 else line
                    number += line.endswith(("\n", "\r"))
            except UnicodeError:
                remedy = "save it as UTF-8 text, or name its encoding with --encoding"
                raise self._not_text(number, f"this is not {encoding} text; {remedy}") from None

    def chunks(self) -> Iterator[str]:
        """The whole text, in pieces of bounded size."""
        return self.lines(1 << 16)

    def numbered_lines(self, json_too: bool = False) -> Iterator[NumberedLine]:
        """Lines without their endings, and without the BOMs that joining files leaves behind.

        With `json_too`, a file that opens with a bracket comes whole, as JSON has no lines.
        """
        lines = self.lines(MAX_LINE_CHARACTERS + 1)
        for number, line in enumerate(lines, 1):
            if json_too and line.lstrip().startswith(("{", "[")):
                yield number, line + "".join(lines)
                return
            json_too = json_too and not line.strip()
            if len(line) > MAX_LINE_CHARACTERS:
                remedy = "break it up, or read running text with --input text"
                raise self.error(number, f"over {MAX_LINE_CHARACTERS:,} characters; {remedy}")
            yield number, line.rstrip("\r\n").lstrip("\ufeff")

    def _name_encoding(self, opening: bytes) -> str:
        from bs4 import UnicodeDammit

        opening = next(_WHOLE_CHARACTERS.finditer(opening))[0]
        name = UnicodeDammit(opening, user_encodings=["utf-8", self.legacy]).original_encoding
        # Anything else is the library's guess at a damaged file, which must be reported instead.
        return name if name in (self.legacy, "utf-16le", "utf-16be") else "utf-8"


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
