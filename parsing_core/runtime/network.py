"""A trained network, and its two engines: Keras, and ONNX Runtime on the network's export."""

import importlib
import io
import json
import os
import tempfile
import threading
import zipfile
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from parsing_core import InputError
from parsing_core.batching import Arrays

KERAS_FILE = "network.keras"
WHOLE = "network"
# A network runs whole or, if it is called anew at every step, as three parts.
EXPORT_FILES = {f"{part}.onnx": part for part in (WHOLE, "encoder", "step", "labeller")}
Model = Any  # a keras.Model; naming its class would import Keras
Parts = Callable[[Model], dict[str, Model]]


def require_keras() -> None:
    """Call this before importing Keras, which parsing and chunking do without."""
    backend = os.environ.get("KERAS_BACKEND", "tensorflow")
    if not (find_spec("keras") and find_spec(backend)):
        raise InputError(
            f"training or opening a Keras model needs keras and {backend}, and one is missing; "
            "install it with pip. TensorFlow has no build for Intel Macs or Windows on Arm, so "
            "there, train on Colab or another machine, and copy the model folder back"
        )
    # Otherwise the first process takes nearly all of a GPU's memory, and leaves workers none.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def lazy_layers(package: str, name: str = "layers") -> Any:
    """A package's `layers`, which it imports on first use, as they import Keras."""
    if name != "layers":
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    require_keras()
    return importlib.import_module(f"{package}.layers")


def whole(model: Model) -> dict[str, Model]:
    return {WHOLE: model}


class KerasEngine:
    _lock = threading.Lock()  # Keras keeps per-model state while it predicts

    def __init__(self, model: Model) -> None:
        import keras

        self._inputs = list(model.input)
        self._to_device = keras.ops.convert_to_tensor
        self._sent: dict[str, tuple[np.ndarray, Any]] = {}
        self._predict = model.predict_on_batch
        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            # One trace with open shapes, where `predict_on_batch` would make several.
            signature = [tensor_specs(model)]
            self._predict = tf.function(model.call, input_signature=signature, autograph=False)

    def __call__(self, inputs: Arrays) -> Arrays:
        with self._lock:
            scores = self._predict({name: self._input(name, inputs[name]) for name in self._inputs})
        return {name: np.array(array, np.float32) for name, array in scores.items()}

    def _input(self, name: str, array: np.ndarray) -> Any:
        """A read-only array, as the encoded words are at every step, goes to a GPU only once."""
        if array.flags.writeable:
            return array
        if name not in self._sent or self._sent[name][0] is not array:
            self._sent[name] = array, self._to_device(array)
        return self._sent[name][1]


def tensor_specs(model: Model) -> dict[str, Any]:
    """The model's inputs as TensorFlow describes them."""
    import tensorflow as tf

    return {name: tf.TensorSpec(t.shape, t.dtype, name) for name, t in model.input.items()}


class OnnxEngine:
    """The ONNX file has no mask, as only an unmasked LSTM becomes ONNX's fast fused operator."""

    def __init__(self, export: bytes) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it would report to its makers
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it keeps a plan for every shape that it has seen
        self._session = onnxruntime.InferenceSession(export, options, ["CPUExecutionProvider"])
        self._session._model_bytes = None  # a second copy, kept only for changing providers
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, inputs: Arrays) -> Arrays:
        scores = self._session.run(None, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, scores, strict=True))


class Network:
    """A new Keras `model`, or the `files` of a saved one.

    A saved network runs on its export until its weights are changed, and on Keras after that.
    """

    def __init__(
        self,
        package: str,
        parts: Parts = whole,
        files: Mapping[str, bytes] | None = None,
        model: Model | None = None,
    ) -> None:
        self.package, self.parts = package, parts
        self.saved_files = files or {}
        self.folder: Path | None = getattr(files, "folder", None)  # that it was loaded from
        self._model = model
        self._saved_weights: list[np.ndarray] = []  # as they were when the Keras file was opened
        self._exports = {
            part: OnnxEngine(self.saved_files[name])
            for name, part in EXPORT_FILES.items()
            if name in self.saved_files
        }

    @property
    def model(self) -> Model:
        if self._model is None:
            model = _open(self.saved_files[KERAS_FILE], self.package)
            self._saved_weights, self._model = model.get_weights(), model
        return self._model

    @property
    def takes_padding(self) -> bool:
        self._drop_outdated_files()
        return not self._exports

    def run(self, inputs: Arrays, part: str = WHOLE) -> Arrays:
        if part in (WHOLE, "encoder"):  # once for each batch
            self._drop_outdated_files()
        return (self._exports or self._keras_engines)[part](inputs)

    def files(self) -> dict[str, bytes]:
        """The Keras file as the weights are now, and any export that still fits them."""
        self._drop_outdated_files()
        if self.saved_files:
            return dict(self.saved_files)
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(Path(folder, KERAS_FILE))
            return {KERAS_FILE: _for_older_keras(Path(folder, KERAS_FILE))}

    def _drop_outdated_files(self) -> None:
        saved = self._saved_weights
        if saved and not all(map(np.array_equal, saved, self.model.get_weights())):
            self.saved_files, self._exports, self._saved_weights = {}, {}, []

    @cached_property
    def _keras_engines(self) -> dict[str, KerasEngine]:
        return {name: KerasEngine(part) for name, part in self.parts(self.model).items()}

    def __reduce__(self) -> tuple[Any, ...]:
        # The weights travel too, as a worker on another machine cannot see our folder.
        return Network, (self.package, self.parts, self.files())


def _open(content: bytes, package: str) -> Model:
    lazy_layers(package)  # registers them
    import keras

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, KERAS_FILE).write_bytes(content)
        try:
            return keras.saving.load_model(Path(folder, KERAS_FILE), compile=False, safe_mode=True)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"Keras cannot open this model's {KERAS_FILE}. If it has a layer of your own, "
                "define that class first, under @keras.saving.register_keras_serializable(). "
                f"Keras says: {str(error).rpartition('Exception encountered: ')[2][:300]}"
            ) from error


def _for_older_keras(path: Path) -> bytes:
    """Newer Keras gives initialisers arguments that Colab's rejects. Leave out the unused ones."""

    def trimmed(entry: dict[str, Any]) -> dict[str, Any]:
        if entry.get("module") == "keras.initializers":
            entry["config"] = {k: v for k, v in entry["config"].items() if v is not None}
        return entry

    result = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "config.json":
                content = json.dumps(json.loads(content, object_hook=trimmed)).encode()
            target.writestr(name, content)
    return result.getvalue()
