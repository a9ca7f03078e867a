"""Draw words of a class: from our corpus and the dictionary, derived from those, or made up."""

import random
from collections import Counter, defaultdict
from itertools import accumulate
from string import ascii_uppercase

import dictionary

from khasi_chunker import Sentence
from khasi_chunker.formats.standoff import fold

OPEN_CLASSES = ("N_NN", "V_VM", "JJ", "RB")
# The state, its peoples, its chief towns and its neighbours. Other names are made up.
PLACES = """Meghalaya Khasi Jaiñtia Garo Shillong Jowai Tura Nongpoh Nongstoin Sohra
    India Assam Bangladesh Delhi Guwahati""".split()
FLATTEN = 0.7  # the power to which counts are raised, so that rare words get their turn
CORPUS_WEIGHT = 2  # of a use in our corpus, beside one in the dictionary


class Lexicon:
    def __init__(self, sentences: list[Sentence], rng: random.Random) -> None:
        self.rng = rng
        text = dictionary.read_text()
        self.english = dictionary.english_words(text)
        weights = class_weights(sentences, text)
        self.words = {pos: list(counts) for pos, counts in weights.items()}
        self.totals = {pos: list(accumulate(counts.values())) for pos, counts in weights.items()}
        self.roots = [word for pos in OPEN_CLASSES for word in self.words[pos] if len(word) < 7]

    def draw(self, kind: str) -> str:
        """`kind` is a POS tag, or one of the made-up kinds."""
        rng = self.rng
        match kind:
            case "name" if rng.random() < 0.04:
                return rng.choice(PLACES)
            case "name":
                parts = rng.choices(self.roots, k=rng.choice([1, 2, 2]))
                return "".join(parts).capitalize()
            case "loan":
                return rng.choice(self.english)
            case "Loan":
                return rng.choice(self.english).capitalize()
            case "acronym":
                return "".join(rng.choices(ascii_uppercase, k=rng.randint(2, 5)))
            case "initial":
                return rng.choice(ascii_uppercase) + "."
            case "digits":
                return str(rng.randrange(10 ** rng.choice([1, 2, 2, 3, 4])))
            case "root":
                return rng.choice(self.roots)
        [word] = rng.choices(self.words[kind], cum_weights=self.totals[kind])
        # The dictionary puts a hyphen in compounds that are now mostly written solid.
        return word.replace("-", "") if rng.random() < 0.8 else word


def class_weights(sentences: list[Sentence], text: str) -> dict[str, Counter[str]]:
    """For each POS tag, how often to draw each word."""
    in_corpus: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word in sentence:
            in_corpus[fold(word.form)][word.pos] += 1
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for word, classes in in_corpus.items():
        for pos, count in classes.items():
            weights[pos][word] += CORPUS_WEIGHT * count**FLATTEN
    counts = dictionary.example_counts(text)
    for word, classes in dictionary.word_classes(text).items():
        if in_corpus[word].total() < 5:  # otherwise the corpus knows better
            for pos, share in classes.items():
                weights[pos][word] += min(counts[word] + 1, 30) ** FLATTEN * share / classes.total()
    return weights
