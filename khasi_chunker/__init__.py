"""Shallow parsing of Khasi, and of any language with a chunk corpus.

>>> import khasi_chunker
>>> chunks = khasi_chunker.load().chunk("Ka miaw ka leit sha wah.")[0].chunks
"""

from functools import partial

from khasi_chunker.chunker import Chunker, load
from khasi_chunker.evaluation import Scores, evaluate, score, study_errors
from khasi_chunker.formats import read_corpus
from khasi_chunker.paper.hmm import HmmChunker, HmmTagger
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.replication import compare, read_splits, replicate
from khasi_chunker.sentence import Sentence, draw
from khasi_chunker.settings import BEST, PAPER, Settings
from khasi_chunker.training import train
from khasi_chunker.word import Chunk, Word
from parsing_core import InputError
from parsing_core.runtime.network import lazy_layers
from parsing_core.settings import Schedule

__all__ = [
    "BEST", "PAPER", "Chunk", "Chunker", "HmmChunker", "HmmTagger", "InputError", "Schedule",
    "Scores", "Sentence", "Settings", "Word", "compare", "draw", "evaluate", "load", "read_corpus",
    "read_splits", "replicate", "restore", "score", "study_errors", "train", "transform",
]  # fmt: skip
__getattr__ = partial(lazy_layers, __name__)
