"""The parser's Keras layers. Each works in any `keras.Model`, on any backend."""

from korean_parser.layers.arc_scorer import ArcScorer
from korean_parser.layers.label_scorer import LabelScorer
from korean_parser.layers.pointer_attention import PointerAttention
from korean_parser.layers.prepend_root import PrependRoot
from korean_parser.layers.stack_decoder import StackDecoder
from korean_parser.layers.syllable_cnn import SyllableCNN
from korean_parser.layers.word_representation import WordRepresentation
from parsing_core.layers import AffixEmbedding, BiLSTMEncoder

__all__ = [
    "AffixEmbedding",
    "ArcScorer",
    "BiLSTMEncoder",
    "LabelScorer",
    "PointerAttention",
    "PrependRoot",
    "StackDecoder",
    "SyllableCNN",
    "WordRepresentation",
]
