"""KLUE-DP: a `## id<TAB>text` line, then INDEX, WORD_FORM, LEMMA, POS, HEAD and DEPREL rows."""

from collections.abc import Iterable, Iterator

from korean_parser.formats.conllu import read_word
from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core.files.columns import blocks
from parsing_core.files.text import NumberedLine, TextFile


def read_klue(file: TextFile, lines: Iterable[NumberedLine]) -> Iterator[Sentence]:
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
