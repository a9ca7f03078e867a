"""The chunker's Keras layers. Each works in any `keras.Model`, on any backend."""

from khasi_chunker.layers.bigru_tagger import BiGRUTagger
from khasi_chunker.layers.crf import CRF, CRFLoss
from parsing_core.layers import AffixEmbedding, BiLSTMEncoder

__all__ = ["CRF", "AffixEmbedding", "BiGRUTagger", "BiLSTMEncoder", "CRFLoss"]
