"""The paper's network, from syllables to the pointer.

Shapes are in sentences B, words N and steps T = 2N. A word's vector has E = 2 * encoder_units.
"""

import keras

from korean_parser import layers
from korean_parser.features import Features
from korean_parser.settings import ATTENTION_HEADS, Settings
from parsing_core.batching import Arrays
from parsing_core.layers.base import Tensor, ids_input, named, pretrained_words, word_mask
from parsing_core.runtime.analyser import LayerMaker, OwnLayers


def build(
    settings: Settings,
    features: Features,
    training_inputs: Arrays,
    decoder_units: int,
    label_count: int,
    own: OwnLayers,
) -> keras.Model:
    """Training is teacher-forced: the oracle's stacks are inputs, so all steps run at once."""
    mask = word_mask()
    context = ids_input("context", 3)  # (B, T, 3): the top, its head and its latest child
    allowed = keras.Input((None, None), dtype="bool", name="allowed")  # (B, T, 1 + N)
    pointed = ids_input("pointed")  # (B, T): the word that the oracle points at

    # Eq. 7: each word's vector w', from the word and its syllables, by WordRepresentation.
    inputs, words = embed(features, training_inputs, own.word_layer)  # (B, N, E)

    # Eq. 3: each word in its context, e_1 to e_n. Then e_0, for the root that starts the stack.
    encoded = encode(words, mask, settings, own.encoder)  # (B, N, E)
    encoded = layers.PrependRoot(name="root")(encoded)  # (B, 1 + N, E)

    # Eq. 4: the decoder's state d_i at each step, from the words around the top of the stack.
    lstm = layers.StackDecoder(decoder_units, settings.dropout, name="decoder")
    steps, _, _ = lstm(encoded, context)  # (B, T, decoder_units)

    # Eq. 6: d_i attends to the words and points at one, which Eq. 5 reads as a push or a pop.
    sizes = (settings.arc_units, ATTENTION_HEADS)
    attend = own.attention() if own.attention else layers.PointerAttention(*sizes)
    pointer = named(attend, "attention")(steps, encoded, allowed)  # (B, T, 1 + N)

    # The paper gives no equation for an arc's label. We score it from d_i and the pushed word.
    labeller = layers.LabelScorer(
        label_count, settings.label_units, settings.dropout, name="labeller"
    )
    labels = labeller(steps, encoded, pointed, pointer)  # (B, T, labels)

    inputs |= {"mask": mask, "context": context, "allowed": allowed, "pointed": pointed}
    return keras.Model(inputs, {"pointer": pointer, "labels": labels}, name="korean_parser")


def embed(features: Features, rows: Arrays, own: LayerMaker) -> tuple[dict[str, Tensor], Tensor]:
    inputs, words = features.embed(rows, own)
    if "pretrained" in rows:  # not in the paper
        in_context = pretrained_words(inputs, rows["pretrained"].shape[-1], words.shape[-1])
        words = keras.layers.Add(name="joined")([words, in_context])
    return inputs, words


def encode(words: Tensor, mask: Tensor, settings: Settings, own_layer: LayerMaker) -> Tensor:
    sizes = (settings.encoder_units, settings.encoder_depth, settings.dropout, settings.residual)
    layer = own_layer() if own_layer else layers.BiLSTMEncoder(*sizes)
    return named(layer, "encoder")(words, mask=mask)


def parts(model: keras.Model) -> dict[str, keras.Model]:
    """The same layers as three models, since parsing has no oracle and must go step by step."""
    layer = model.get_layer
    features = {n: t for n, t in model.input.items() if n not in ("context", "allowed", "pointed")}
    vectors = layer("joined" if "pretrained" in features else "word_layer").output
    vectors = keras.ops.copy(vectors)  # a copy has no mask to slow the ONNX file
    encoded = {"words": layer("root")(layer("encoder")(vectors, mask=features["mask"]))}
    words = keras.Input(encoded["words"].shape[1:], name="words")
    context = keras.Input((1, 3), dtype="int32", name="context")
    allowed = keras.Input((1, None), dtype="bool", name="allowed")
    output = keras.Input((layer("decoder").units,), name="output")
    cell = keras.Input((layer("decoder").units,), name="cell")
    step_inputs = [words, context, allowed, output, cell]

    steps, next_output, next_cell = layer("decoder")(words, context, [output, cell])
    if isinstance(layer("attention"), layers.PointerAttention):
        # The keys are the same at every step, so the encoder works them out once.
        encoded["keys"] = layer("attention").key(encoded["words"])
        keys = keras.Input(encoded["keys"].shape[1:], name="keys")
        step_inputs.append(keys)
        pointer = layer("attention")(steps, words, allowed, keys=keys)
    else:
        pointer = layer("attention")(steps, words, allowed)
    step_outputs = {"pointer": pointer, "next_output": next_output, "next_cell": next_cell}

    pushes = keras.Input((None, layer("decoder").units), name="pushes")
    labels = layer("labeller")(pushes, words, None, None)
    return {
        "encoder": keras.Model(features, encoded),
        "step": keras.Model({tensor.name: tensor for tensor in step_inputs}, step_outputs),
        "labeller": keras.Model({"pushes": pushes, "words": words}, {"labels": labels}),
    }
