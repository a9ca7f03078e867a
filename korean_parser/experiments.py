"""Compare parsers on one treebank: the rows of the paper's tables, or rows of your own."""

from collections.abc import Sequence

from korean_parser.evaluation.scoring import gold_and_parsed, score
from korean_parser.formats import read_treebank
from korean_parser.parser import Parser
from korean_parser.sentence import Sentence
from korean_parser.training import train
from parsing_core import splits
from parsing_core.evaluation.experiments import Experiments
from parsing_core.evaluation.matching import Measures
from parsing_core.files.text import PathLike
from parsing_core.splits import Splits

DEFAULT_CORPUS = "ud-korean-gsd"
SCORES = ("UAS", "LAS")


def read_splits(corpus: PathLike | Splits = DEFAULT_CORPUS, encoding: str | None = None) -> Splits:
    """The three parts of a catalogue treebank, of a folder of files, or of one file."""
    return splits.read_splits(corpus, "parsing", lambda file: read_treebank(file, encoding))


def measure(test: Sequence[Sentence], parser: Parser) -> Measures:
    pairs = zip(*gold_and_parsed(test, parser), strict=True)
    each = [score([gold], [parsed]) for gold, parsed in pairs]
    return {
        "UAS": [(scores.uas * scores.words, scores.words) for scores in each],
        "LAS": [(scores.las * scores.words, scores.words) for scores in each],
    }


compare = Experiments(read_splits, DEFAULT_CORPUS, train, measure, headline=SCORES).compare
