"""Make shipped networks small and fast, with ONNX Runtime's own 8-bit quantisation.

Every scale is fixed here, from sample text. Scales taken from each batch would make a sentence's
result depend on its neighbours.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import keras
import numpy as np
import onnx
from ml_dtypes import bfloat16
from onnx import helper, numpy_helper
from onnxruntime import quantization

from parsing_core.batching import Arrays

LSTM_INPUT_LIMIT = 6.0  # its inputs are normalised, and hardly any lies further out
STEPS = ["Add", "Concat", "Gemm", "MatMul", "Mul", "Pad", "Relu", "Reshape", "Slice"]
SATURATING = 30.0  # a bias that opens a gate fully


def round_weights(model: keras.Model) -> None:
    """Keep 8 significant bits, which parse as well as 24 and take a third less room in the wheel.

    A table gets one step for all its values, so that its export holds the very same as bytes.
    """
    for weight in model.trainable_weights:
        values = weight.numpy()
        if weight.name in ("table", "embeddings"):
            step = 2 ** np.ceil(np.log2(np.quantile(abs(values), 0.9999) / 127))
            weight.assign(np.clip(np.rint(values / step), -127, 127) * step + 0.0)
        else:
            weight.assign(values.astype(bfloat16).astype(np.float32))


class Samples(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[Arrays], names: list[str]) -> None:
        self.batches = ({name: batch[name] for name in names} for batch in batches)

    def get_next(self) -> Arrays | None:
        return next(self.batches, None)


def quantised(export: bytes, batches: Iterable[Arrays], every_step: bool = False) -> bytes:
    """The ONNX file with bytes for weights, for inputs such as `batches`.

    With `every_step`, the values between its layers are bytes too, which is faster and coarser.
    """
    model = onnx.load_from_string(export)
    graph = model.graph
    _store_table_as_bytes(graph)
    for lstm in [node for node in graph.node if node.op_type == "LSTM"]:
        _pin_scales(graph, lstm)
    constants = {constant.name for constant in graph.initializer}
    dense = [n.name for n in graph.node if n.op_type == "MatMul" and n.input[1] in constants]
    only_dense = {
        "nodes_to_quantize": dense,
        "extra_options": {"OpTypesToExcludeOutputQuantization": ["MatMul"]},
    }
    # Without VNNI, sums of products overflow unless the weights keep to 7 bits.
    weights = {"per_channel": True, "reduce_range": True}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        samples = Samples(batches, [given.name for given in graph.input])
        quantization.quantize_static(
            model,
            path,
            samples,
            activation_type=quantization.QuantType.QUInt8,
            **weights,
            **({"op_types_to_quantize": STEPS} if every_step else only_dense),
        )
        quantization.quantize_dynamic(path, path, op_types_to_quantize=["LSTM"], **weights)
        return path.read_bytes()


def _constant(graph: onnx.GraphProto, values: np.ndarray) -> str:
    name = f"constant_{len(graph.initializer)}"
    graph.initializer.append(numpy_helper.from_array(values, name))
    return name


def _store_table_as_bytes(graph: onnx.GraphProto) -> None:
    """`round_weights` left the table, which is the largest constant, with 255 values at most."""
    table = max(graph.initializer, key=lambda constant: np.prod(constant.dims))
    [lookup] = [node for node in graph.node if table.name in node.input]
    values = numpy_helper.to_array(table)
    step = np.abs(values[values != 0]).min()
    table.CopyFrom(numpy_helper.from_array((values / step + 128).astype(np.uint8), table.name))
    rows, lookup.output[0] = lookup.output[0], "rows_as_bytes"
    inputs = ["rows_as_bytes", _constant(graph, step), _constant(graph, np.uint8(128))]
    widen = helper.make_node("DequantizeLinear", inputs, [rows])
    graph.node.insert(list(graph.node).index(lookup) + 1, widen)


def _pin_scales(graph: onnx.GraphProto, lstm: onnx.NodeProto) -> None:
    """ONNX Runtime's 8-bit LSTM scales its inputs and its state by their extremes in the batch.

    So it gets two more inputs that are always the extremes, and two more units that always are,
    as their gates are fully open. They have no weights, and so change nothing else.
    """
    constants = {constant.name: constant for constant in graph.initializer}
    stored = [constants[name] for name in lstm.input[1:4]]
    kernel, recurrent, bias = map(numpy_helper.to_array, stored)  # (directions, gates * units, ...)
    units = recurrent.shape[-1]

    def wider(matrix: np.ndarray) -> np.ndarray:
        by_gate = np.pad(matrix.reshape(2, 4, units, -1), [(0, 0), (0, 0), (0, 2), (0, 2)])
        return by_gate.reshape(2, 4 * (units + 2), -1)

    biases = np.pad(bias.reshape(2, 8, units), [(0, 0), (0, 0), (0, 2)])
    biases[:, :4, units:] = SATURATING
    biases[:, 3, -1] = -SATURATING  # the last unit's cell falls, as the other's rises
    widened = [wider(kernel), wider(recurrent), biases.reshape(2, -1)]
    for constant, values in zip(stored, widened, strict=True):
        constant.CopyFrom(numpy_helper.from_array(values, constant.name))
    next(a for a in lstm.attribute if a.name == "hidden_size").i = units + 2

    low, high = (_constant(graph, np.float32(sign * LSTM_INPUT_LIMIT)) for sign in (-1, 1))
    one_more = _constant(graph, np.array([0, 0, 0, 0, 0, 1]))
    real_units = [_constant(graph, np.array([value])) for value in (0, units, -1)]
    x, y, name = lstm.input[0], lstm.output[0], lstm.name
    place = list(graph.node).index(lstm)
    lstm.input[0], lstm.output[0] = f"{name}/pinned", f"{name}/wide"
    del lstm.input[4:]  # the first state, which is zeros
    graph.node.insert(place + 1, helper.make_node("Slice", [f"{name}/wide", *real_units], [y]))
    before = [
        helper.make_node("Clip", [x, low, high], [f"{name}/clipped"]),
        helper.make_node("Pad", [f"{name}/clipped", one_more, low], [f"{name}/low"]),
        helper.make_node("Pad", [f"{name}/low", one_more, high], [f"{name}/pinned"]),
    ]
    for node in reversed(before):
        graph.node.insert(place, node)
