"""Text files and standard input as a stream of lines, or as blocks of them."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, groupby, islice
from pathlib import Path

from parsing_core import InputError, PathLike
from parsing_core.checks import MAX_SENTENCE_WORDS

NumberedLine = tuple[int, str]
STDIN = "-"
OPENING_BYTES = 1 << 20
MAX_LINE_CHARACTERS = 1 << 20  # in files that have a word or a sentence a line
MAX_SENTENCE_LINES = 10 * MAX_SENTENCE_WORDS  # with comments; reading stops here, to save memory
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")++)"(?![^\t])')
_ALL_QUOTED = re.compile(r'"(?:[^"\t]|"")*+"(?:[\t ]"(?:[^"\t]|"")*+")+\s*')
_REMEDIES = {
    ".xls .xlsm .xlsb .ods .numbers": "save it as .xlsx or .csv",
    ".doc .hwp .hwpx .odt .pages .pdf .rtf": "save it as .docx or as plain text",
    ".xlsx .docx": "here, give a file in one of the text formats",
    ".zip .gz .bz2 .xz .7z": "unpack it first",
}
NOT_TEXT = {suffix: remedy for kind, remedy in _REMEDIES.items() for suffix in kind.split()}


@dataclass(frozen=True)
class TextFile:
    """A file in `encoding`, or else in UTF-8, UTF-16 or any `legacy` code page of its language."""

    path: PathLike
    legacy: str | None = None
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
        with open(source, "rb", closefd=self.path != STDIN) as file:
            # A second buffer waits for the whole opening, however slowly a pipe delivers it.
            whole = io.BufferedReader(file.raw if file.isatty() else file, OPENING_BYTES)
            encoding = self.encoding or self._encoding_of(whole.peek())
            try:
                stream = io.TextIOWrapper(whole, encoding, "surrogateescape", newline="")
            except LookupError:
                raise InputError(f"unknown --encoding {encoding!r}; try utf-8") from None
            number = 1
            try:
                while line := stream.readline(limit):
                    line.encode()  # fails on bytes that did not decode, so that we know their line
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
                windows = f"--encoding {self.legacy or 'cp1252'} for what Windows saved"
                remedy = f"save it all as UTF-8, or name its encoding, as in {windows}"
                raise self.error(number, f"this is not {encoding} text; {remedy}") from None

    def _encoding_of(self, opening: bytes) -> str:
        from charset_normalizer import from_bytes

        if len(opening) == OPENING_BYTES:  # a character that is cut in two would count as damage
            end = max(opening.rfind(b"\n"), opening.rfind(b" ")) + 1
            opening = opening[:end] + b"\0" * (end % 2)  # UTF-16 has two bytes for each
        candidates = ["utf_8", "utf_16", self.legacy or "utf_8"]
        fitting = [m.encoding for m in from_bytes(opening, cp_isolation=candidates, threshold=9)]
        return fitting[0] if fitting and "utf_8" not in fitting else "utf-8"  # é is also CP949's 챕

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


def blocks(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[list[NumberedLine]]:
    """Runs of lines between blank ones."""
    for filled, run in groupby(lines, key=lambda line: bool(line[1].strip())):
        if filled:
            block = list(islice(run, MAX_SENTENCE_LINES + 1))
            check_lines(file, block[0][0], len(block))
            yield block


def check_lines(file: TextFile, first: int, count: int) -> None:
    if count > MAX_SENTENCE_LINES:
        problem = f"a sentence runs over {MAX_SENTENCE_LINES:,} lines"
        remedy = f"mark where each ends, after {MAX_SENTENCE_WORDS:,} words at most"
        raise file.error(first, f"{problem}; {remedy}")


def unquoted(lines: Iterator[NumberedLine]) -> Iterator[NumberedLine]:
    """Take off the quotation marks that a spreadsheet puts around cells, and no others.

    In these files a quotation mark is an ordinary word, so a CSV reader would misread most.
    """
    opening, lines = peek(lines, 200, keep_blank=True)
    # A spreadsheet shows itself by filling blank lines and comments with tabs.
    padded = any(re.fullmatch(r'\t+|"?#.*\t\t|""(\t"")+', line) for _, line in opening)
    for number, line in lines:
        if '"' in line and _ALL_QUOTED.fullmatch(line):
            cells = re.findall(r'"((?:[^"]|"")*+)"', line)
            line = "\t".join(cells).replace('""', '"')
        elif padded:
            line = _QUOTED_CELL.sub(_cell_text, line)
        yield number, line.rstrip("\t") if padded and line.startswith("#") else line


def _cell_text(quoted: re.Match[str]) -> str:
    """A spreadsheet quotes a cell only for a comma or a quotation mark in it."""
    return quoted[1].replace('""', '"') if re.search('[",]', quoted[1]) else quoted[0]
