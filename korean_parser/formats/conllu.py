"""CoNLL-U, and Sejong's CoNLL, which has the same ten columns.

Lines that are not words are kept as written, so that a treebank comes back untouched.
"""

import re
from collections.abc import Iterable, Iterator

from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core.files.columns import blocks
from parsing_core.files.text import NumberedLine, TextFile

_TEXT_COMMENT = re.compile(r"#\s*text\s*=\s*(.*)|#ORGSENT:(.*)")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+\t")


def read_conllu(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[Sentence]:
    others: dict[int, list[str]] = {}
    for block in blocks(file, lines):
        words: list[Word] = []
        text = ""
        for number, line in block:
            if line.startswith("#") or _RANGE_OR_EMPTY_NODE.match(line):
                others.setdefault(len(words), []).append(line)
                if comment := _TEXT_COMMENT.match(line):
                    text = comment[1] or comment[2] or ""
                continue
            fields = line.split("\t")
            if len(fields) < 10 or "".join(fields[10:]).strip():
                remedy = "CoNLL-U needs 10, separated by tabs, with _ for an empty one"
                raise file.error(number, f"found {len(fields)} fields; {remedy}")
            index, form, lemma, upos, xpos, feats, head, label, deps, misc = fields[:10]
            word = read_word(file, number, len(words) + 1, index, form, head, label)
            word.lemma, word.upos, word.xpos = lemma or "_", upos or "_", xpos or "_"
            word.feats, word.deps, word.misc = feats or "_", deps or "_", misc or "_"
            words.append(word)
        if words:  # comments that stand alone join the next sentence
            sentence = Sentence.from_words(words, text, f"{file}, line {block[0][0]}")
            sentence.other_lines, others = others, {}
            yield sentence


def read_word(
    file: TextFile, line: int, expected: int, index: str, form: str, head: str, label: str
) -> Word:
    """Check the fields that every column format has."""
    if index.strip() != str(expected):
        remedy = "number the words from 1, and leave a blank line between sentences"
        raise file.error(line, f"expected word {expected} but found {index[:20]!r}; {remedy}")
    if not form.strip():
        raise file.error(line, "the word is empty; type it in the second field")
    form, head, label = form.strip(), head.strip(), label.strip() or "_"
    if head in ("_", "-", ""):
        return Word(expected, form, label=label)
    if not re.fullmatch(r"-?[0-9]{1,9}", head):
        raise file.error(line, f"the head is {head[:20]!r}; give a word's number, or 0 for root")
    return Word(expected, form, head=int(head), label=label)
