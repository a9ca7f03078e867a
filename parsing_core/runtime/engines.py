"""Two ways to get from arrays to scores: Keras, and ONNX Runtime on a model's export."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from parsing_core.batching import Arrays

if TYPE_CHECKING:
    import keras


Engine = Callable[[Arrays], Arrays]


class KerasEngine:
    _lock = threading.Lock()  # Keras keeps per-model state while it predicts

    def __init__(self, model: keras.Model) -> None:
        import keras

        self._inputs = list(model.input)
        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            # One trace with open shapes, where `predict_on_batch` would make several.
            traced = tf.function(model.call, input_signature=[tensor_specs(model)], autograph=False)
            self._predict = lambda inputs: {name: t.numpy() for name, t in traced(inputs).items()}
        else:
            self._predict = model.predict_on_batch

    def __call__(self, inputs: Arrays) -> Arrays:
        with self._lock:
            scores = self._predict({name: inputs[name] for name in self._inputs})
        return {name: array.astype("float32", copy=False) for name, array in scores.items()}


def tensor_specs(model: keras.Model) -> dict[str, Any]:
    """The model's inputs as TensorFlow describes them."""
    import tensorflow as tf

    return {name: tf.TensorSpec(t.shape, t.dtype, name) for name, t in model.input.items()}


class OnnxEngine:
    """The export has no mask, as only an unmasked LSTM becomes ONNX's fast fused operator."""

    def __init__(self, export: bytes, threads: int) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it would report to its makers
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for every shape that it has seen
        self._session = onnxruntime.InferenceSession(export, options, ["CPUExecutionProvider"])
        self._session._model_bytes = None  # a second copy, kept only for changing providers
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, inputs: Arrays) -> Arrays:
        scores = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, scores, strict=True))
