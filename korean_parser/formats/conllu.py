"""Treebanks with a word on each line: CoNLL-U, Sejong's CoNLL in the same columns, and KLUE-DP.

Lines that are not words are kept as written, so that a treebank comes back untouched.
"""

import re
from collections.abc import Iterable, Iterator

from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core.files.text import NumberedLine, TextFile, blocks

_TEXT_COMMENT = re.compile(r"#\s*text\s*=\s*(.*)|#ORGSENT:(.*)")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})\t([^\t]+)")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+\t")


def read_conllu(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[Sentence]:
    others: dict[int, list[str]] = {}
    for block in blocks(file, lines):
        words: list[Word] = []
        text, ranges = "", []
        for number, line in block:
            if line.startswith("#") or _RANGE_OR_EMPTY_NODE.match(line):
                others.setdefault(len(words), []).append(line)
                if comment := _TEXT_COMMENT.match(line):
                    text = comment[1] or comment[2] or ""
                elif token := _RANGE.match(line):
                    ranges.append(token)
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
            source = f"{file}, line {block[0][0]}"
            if ranges:
                sentence = _with_multiword_tokens(words, ranges, text, source)
            else:
                sentence = Sentence.from_words(words, text, source)
            sentence.other_lines, others = others, {}
            yield sentence


def _with_multiword_tokens(
    words: list[Word], ranges: list[re.Match[str]], text: str, source: str
) -> Sentence:
    """The text has `del` where the words are `de` and `el`, so both get that token's offsets."""
    token_of = {word.id: word for word in words}
    for line in ranges:
        first, last, form = int(line[1]), int(line[2]), line[3]
        token = Word(first, form, misc=line.string.rpartition("\t")[2])
        token_of |= {word.id: token for word in words[first - 1 : last]}
    tokens = {token.id: token for token in token_of.values()}
    surface = Sentence.from_words(list(tokens.values()), text)
    for word in words:
        word.start, word.end = token_of[word.id].start, token_of[word.id].end
    return Sentence(words, surface.text, source=source)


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


def read_klue(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[Sentence]:
    """A `## id<TAB>text` line, then INDEX, WORD_FORM, LEMMA, POS, HEAD and DEPREL rows."""
    for block in blocks(file, lines):
        words: list[Word] = []
        name = text = ""
        for number, line in block:
            if line.startswith("#"):
                name, _, text = line.lstrip("# ").rstrip().partition("\t")
                continue
            fields = line.rstrip().split("\t")
            if len(fields) != 6:
                remedy = "KLUE-DP needs 6, separated by tabs"
                raise file.error(number, f"found {len(fields)} fields; {remedy}")
            index, form, lemma, xpos, head, label = fields
            word = read_word(file, number, len(words) + 1, index, form, head, label)
            word.lemma, word.xpos = lemma or "_", xpos or "_"
            words.append(word)
        if "\t" not in text and len(text.split()) == len(words):
            for word, form in zip(words, text.split(), strict=True):
                word.form = form  # a spreadsheet has reformatted some in the rows: 0.9% as 0.90%
        if words:
            sentence = Sentence.from_words(words, text, f"{file}, line {block[0][0]}")
            if name:
                sentence.other_lines = {0: [f"# sent_id = {name}", f"# text = {sentence.text}"]}
            yield sentence
