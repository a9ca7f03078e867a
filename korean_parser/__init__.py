"""Korean dependency parsing from syllables, with no POS tagger.

>>> import korean_parser
>>> sentence = korean_parser.load().parse("비가 온다.")[0]
"""

from functools import partial

from korean_parser.evaluation import Scores, evaluate, score, study_errors
from korean_parser.formats import read_treebank
from korean_parser.parser import Parser, load
from korean_parser.replication import compare, read_splits, replicate
from korean_parser.sentence import Sentence, draw
from korean_parser.settings import BEST, PAPER, Settings
from korean_parser.training import train
from korean_parser.word import Word
from parsing_core import InputError
from parsing_core.runtime.network import lazy_layers
from parsing_core.settings import Schedule

__all__ = [
    "BEST", "PAPER", "InputError", "Parser", "Schedule", "Scores", "Sentence", "Settings", "Word",
    "compare", "draw", "evaluate", "load", "read_splits", "read_treebank", "replicate", "score",
    "study_errors", "train",
]  # fmt: skip
__getattr__ = partial(lazy_layers, __name__)
