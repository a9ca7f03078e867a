"""What the formats with a word on each line share: blocks of lines, and a spreadsheet's traces."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from parsing_core.checks import MAX_SENTENCE_WORDS
from parsing_core.files.text import NumberedLine, TextFile, peek

MAX_SENTENCE_LINES = 10 * MAX_SENTENCE_WORDS  # with comments; reading stops here, to save memory
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")++)"(?![^\t])')
_ALL_QUOTED = re.compile(r'"(?:[^"\t]|"")*+"(?:[\t ]"(?:[^"\t]|"")*+")+\s*')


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
