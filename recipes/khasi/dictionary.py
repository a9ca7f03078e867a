"""Word classes from the OCR text of Nissor Singh's Khasi-English Dictionary (1906)."""

import re
import unicodedata
from collections import Counter, defaultdict

from parsing_core.corpora import fetch

# Such as "Lait-im, v." or "Sheng-sheng, (jrong-) ad.". The OCR reads a comma in several ways.
HEADWORD = re.compile(
    r"(?:^'|(?<![\w'-])t?(?=[A-Z]))([A-Za-z][a-z]+(?:-[a-z]+)*) ?(?:\([^)]{1,15}\))? ?[,.?^] "
    r"(?:\([^)]{1,15}\),? )?(?=\S{1,6}[.,^;] |\S{1,3} to )",
    re.MULTILINE,
)
# How a sense begins. Italics are badly read, so a verb is also known by the "to" of its gloss.
SENSES = {
    "RB": re.compile(r"(?:adv?|[«a][c^]\S?)[.,]"),
    "V_VM": re.compile(r"[vV][.,]|\S{1,3} to "),
    "N_NN": re.compile(r"(?:\S{1,5} ?){0,2}\bn[.,]|(?:ka|ha|u|ki)[,^]"),
    "JJ": re.compile(r"(?:a|adj|«)\.|a,"),
}
NOT_KHASI = re.compile(r"[cfqvxz]|(?<!n)g|ee|oo|ou|ii")
FURTHER_SENSE = 0.6  # its weight beside an entry's first


def read_text() -> str:
    text = unicodedata.normalize("NFD", fetch("khasi", "dictionary").read_text("utf-8"))
    return re.sub(" +", " ", re.sub(r"[\u0300-\u036f]", "", text))


def word_classes(text: str) -> dict[str, Counter[str]]:
    """For each headword, the weight of each of its classes."""
    classes: dict[str, Counter[str]] = defaultdict(Counter)
    pieces = HEADWORD.split(text)
    word = ""
    for headword, entry in zip(pieces[1::2], pieces[2::2], strict=True):
        misread_r = word.startswith("r") and headword[0] in "BEHK"
        word = "r" + headword[1:] if misread_r else headword.lower()
        if NOT_KHASI.search(word):
            continue
        for number, sense in enumerate(re.split(r"— ?", entry[:300])):
            if pos := next((pos for pos, start in SENSES.items() if start.match(sense)), None):
                classes[word][pos] += FURTHER_SENSE if number else 1
    return classes


def example_counts(text: str) -> Counter[str]:
    """How often the Khasi examples use each word, which tells common words from rare."""
    examples = re.findall(r"(?:\bas,|mit\.) [^\]).]{1,100}", text.lower())
    return Counter(re.findall(r"[a-z]+", " ".join(examples)))


def english_words(text: str) -> list[str]:
    """The words of the glosses, told by a spelling or an ending that Khasi lacks."""
    english = re.compile(r"[cfvx]|(?<!n)g|ee|oo|ou|[^aeiou][esy]$|(?:al|nt|st|nd|rt|ion)$")
    counts = Counter(re.findall(r"\b[a-z]{4,}\b", text))
    return [word for word, count in counts.items() if count > 1 and english.search(word)]
