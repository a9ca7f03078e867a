"""The paper's network, from POS tags to `POS.CHUNK` labels. Shapes are in sentences B, words N."""

import keras

from khasi_chunker.layers import BiGRUTagger
from khasi_chunker.settings import Settings
from parsing_core.layers.base import ids_input, word_mask
from parsing_core.runtime.analyser import OwnLayers


def build(settings: Settings, symbols: int, labels: int, own: OwnLayers) -> keras.Model:
    # The input is each word's POS tag as an id, with zeros for padding.
    ids, mask = ids_input("pos_ids"), word_mask()  # (B, N)

    # x_t: a vector for each tag, (B, N, embedding_width).
    # Eqs. 3 to 6: a GRU's state h_t at each word, (B, N, units).
    # Fig. 3: a second GRU reads backwards, and the two states are joined, (B, N, 2 * units).
    # BiGRUTagger does those three, and scores each label from each state.
    sizes = (settings.units, settings.bidirectional, settings.embedding_width, settings.dropout)
    embedding = own.word_layer({"pos_ids": symbols}) if own.word_layer else None
    encoder = own.encoder() if own.encoder else None
    network = BiGRUTagger(symbols, labels, *sizes, embedding, encoder, name="tagger")
    scores = network(ids, mask=mask)  # (B, N, labels)
    return keras.Model({"pos_ids": ids, "mask": mask}, {"labels": scores}, name="khasi_chunker")
