"""Draft the chunks of `khasi-news` from its POS tags. The shipped model owes nothing to this.

python recipes/khasi_news/draft.py > draft.tsv

data/khasi/news.tsv is this draft, with its test rows read and corrected.
"""

import re

from khasi_chunker import Sentence
from khasi_chunker.formats.standoff import fold, news_sentences, rejoined, tagged_lines

BLOCK_LINES = 20
PARTS = ["train"] * 8 + ["dev", "test"]  # of every ten blocks
# A letter for each word, so that a chunk is a regular expression. `o` is any other word.
# I is a preposition, T an adverb of time or place, # digits, and n a noun that is a verb elsewhere.
LETTERS = {
    "N_NN": "N", "N_NNP": "N", "JJ": "J", "V_VM": "V", "V_VAUX": "A", "RP_NEG": "A",
    "DM_DMD": "D", "QT_QTC": "Q", "QT_QTF": "Q", "RP_CL": "C", "PR_PRP_M": "M", "PR_PRP": "P",
    "PR_PRL": "R",
}  # fmt: skip
WORD_LETTERS = {"&": "&", "ban": "B", "yn": "B", "shah": "B", "dei": "E", "hap": "E"}
# The authors often tag a word by one of its classes wherever it stands, so its place may overrule.
REPAIRS = {
    r"(?<=[ARP])n": "V",  # kaba thaw 'which makes'
    r"(?<=B)N": "V",
    r"(I[DQ]*)P[VJT]": r"\1MN",  # ha ka leit 'in the going'
    r"(?<=[ABP])J": "V",  # ka khriat 'it is cold'
    r"E(?=B)": "A",  # dei ban 'must'
    "E": "V",
    "n": "N",
}
CHUNKS = re.compile(r"(?P<NP>(M?[DQC#]+)*M?N(&?N|J|#(?![CN]))*)|(?P<VP>[AB]*V)")


def letter(word: str, pos: str, their_tag: str, verbs: set[str]) -> str:
    if word in WORD_LETTERS:
        return WORD_LETTERS[word]
    if pos == "IN" and word not in ("jong", "ma"):  # which may take a pronoun before a verb
        return "I"
    if pos == "RB" and their_tag in ("ADT", "ADP"):
        return "T"
    if pos == "N_NN" and word in verbs:
        return "n"
    return "#" if pos == "QT_QTC" and word.startswith("0") else LETTERS.get(pos, "o")


def draft(sentence: Sentence, their_tags: list[str], verbs: set[str]) -> list[str]:
    words = zip(map(fold, sentence.forms), sentence.pos, their_tags, strict=True)
    letters = "".join(letter(*word, verbs) for word in words)
    for pattern, repair in REPAIRS.items():
        letters = re.sub(pattern, repair, letters)
    tags = ["O"] * len(sentence)
    for chunk in CHUNKS.finditer(letters):
        kind = "NP" if chunk["NP"] else "VP"
        tags[chunk.start() : chunk.end()] = [f"B-{kind}"] + [f"I-{kind}"] * (len(chunk[0]) - 1)
    return tags


def main() -> None:
    sentences = list(news_sentences())
    verbs = {fold(word.form) for sentence in sentences for word in sentence if word.pos == "V_VM"}
    print("unit\tsplit\tlabels")
    for index, (sentence, line) in enumerate(zip(sentences, tagged_lines(), strict=True)):
        if line:
            tags = draft(sentence, [tag for _, tag in rejoined(line)], verbs)
            print(index + 1, PARTS[index // BLOCK_LINES % len(PARTS)], " ".join(tags), sep="\t")


if __name__ == "__main__":
    main()
