"""Keras layers that both packages use. Each package's `layers` offers them too."""

from parsing_core.layers.affix_embedding import AffixEmbedding
from parsing_core.layers.bilstm_encoder import BiLSTMEncoder

__all__ = ["AffixEmbedding", "BiLSTMEncoder"]
