"""Trace a Keras model into ONNX, so that it can be served without TensorFlow."""

from collections.abc import Iterator
from contextlib import contextmanager

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx

from parsing_core.runtime.engines import tensor_specs


def to_onnx(model: keras.Model) -> bytes:
    """The model's own forward pass, traced without its mask."""
    inputs = {name: spec for name, spec in tensor_specs(model).items() if name != "mask"}
    signature = list(inputs.values())

    @tf.function(input_signature=signature, autograph=False)
    def unmasked(*arrays: tf.Tensor) -> dict[str, tf.Tensor]:
        given = dict(zip(inputs, arrays, strict=True))
        return model({name: given.get(name) for name in model.input}, training=False)

    with _without_cudnn(model):
        export, _ = tf2onnx.convert.from_function(unmasked, signature, opset=17)
    _store_tables_in_half_precision(export.graph)
    return export.SerializeToString()


@contextmanager
def _without_cudnn(model: keras.Model) -> Iterator[None]:
    """Where there is a GPU, Keras would trace cuDNN's operator, which ONNX lacks."""
    recurrent = [layer for layer in model._flatten_layers() if hasattr(layer, "use_cudnn")]
    settings = [layer.use_cudnn for layer in recurrent]
    try:
        for layer in recurrent:
            layer.use_cudnn = False
        yield
    finally:
        for layer, setting in zip(recurrent, settings, strict=True):
            layer.use_cudnn = setting


def _store_tables_in_half_precision(graph: onnx.GraphProto) -> None:
    """Halve each embedding table that loses nothing by it."""
    tables = {table.name: table for table in graph.initializer}
    for position, node in reversed(list(enumerate(graph.node))):
        if node.op_type != "Gather" or node.input[0] not in tables:
            continue
        values = onnx.numpy_helper.to_array(tables[node.input[0]])
        readers = sum(node.input[0] in other.input for other in graph.node)
        if values.dtype == np.float32 and readers == 1 and (values.astype("f2") == values).all():
            half = onnx.numpy_helper.from_array(values.astype("f2"), node.input[0])
            tables[node.input[0]].CopyFrom(half)
            rows = node.output[0]
            node.output[0] = rows + "_half"
            widen = onnx.helper.make_node("Cast", node.output, [rows], to=onnx.TensorProto.FLOAT)
            graph.node.insert(position + 1, widen)
