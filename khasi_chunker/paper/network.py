"""The paper's network, from POS tags to `POS.CHUNK` labels. Shapes are in sentences B, words N."""

import keras

from khasi_chunker.layers import BiGRUTagger
from khasi_chunker.paper.decoding import TransformedTagger
from parsing_core.batching import Arrays
from parsing_core.layers.base import LayerMaker, ids_input, word_mask
from parsing_core.training import Losses, WordLoss


def build(
    tagger: TransformedTagger,
    training_inputs: Arrays,
    word_layer: LayerMaker = None,
    encoder: LayerMaker = None,
) -> keras.Model:
    settings, symbols = tagger.settings, len(tagger.pos_inputs)

    # The input is each word's POS tag as an id, with zeros for padding.
    ids, mask = ids_input("pos_ids"), word_mask()  # (B, N)

    # x_t: a vector for each tag, (B, N, embedding_width).
    if word_layer:
        embedding = word_layer({"pos_ids": symbols})
    else:
        embedding = keras.layers.Embedding(symbols, settings.embedding_width)

    # Eqs. 3 to 6: a GRU's state h_t at each word, (B, N, units).
    # Fig. 3: a second GRU reads backwards, and the two states are joined, (B, N, 2 * units).
    if encoder:
        recurrent = encoder()
    else:
        gru = keras.layers.GRU(settings.units, return_sequences=True)
        recurrent = keras.layers.Bidirectional(gru) if settings.bidirectional else gru

    # The layer runs those two, and scores each label from each state.
    network = BiGRUTagger(
        symbols,
        len(tagger.outputs),
        settings.units,
        settings.bidirectional,
        settings.embedding_width,
        settings.dropout,
        embedding,
        recurrent,
        name="tagger",
    )
    scores = network(ids, mask=mask)  # (B, N, labels)
    return keras.Model({"pos_ids": ids, "mask": mask}, {"labels": scores}, name="khasi_chunker")


def losses(tagger: TransformedTagger, model: keras.Model) -> Losses:
    """A softmax over the labels, and cross-entropy that leaves the padding out."""
    return {"labels": (WordLoss(), 1.0)}
