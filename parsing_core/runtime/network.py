"""A trained network, in memory or in a model folder. Keras is imported only if it is needed."""

from __future__ import annotations

import hashlib
import importlib
import io
import json
import logging
import tempfile
import zipfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parsing_core.batching import Arrays
from parsing_core.errors import InputError
from parsing_core.runtime.engines import Engine, KerasEngine, OnnxEngine

if TYPE_CHECKING:
    import keras

KERAS_FILE = "network.keras"
WHOLE = "network"
# A network runs whole or, if it is called anew at every step, as three parts.
EXPORT_FILES = {f"{part}.onnx": part for part in (WHOLE, "encoder", "step", "labeller")}
logger = logging.getLogger(__name__)


class Network:
    """A Keras model held in memory. `module` names the module that built it."""

    threads = 1
    takes_padding = True

    def __init__(self, model: keras.Model, module: str) -> None:
        self.model = model
        self.module = module

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    def run(self, inputs: Arrays, part: str = WHOLE) -> Arrays:
        return self._engines[part](inputs)

    @cached_property
    def _engines(self) -> Mapping[str, Engine]:
        return {name: KerasEngine(model) for name, model in self._parts().items()}

    def _parts(self) -> dict[str, keras.Model]:
        module = importlib.import_module(self.module)
        return module.parts(self.model) if hasattr(module, "parts") else {WHOLE: self.model}

    def files(self, export: bool) -> dict[str, bytes]:
        """The contents of the files that hold this network."""
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(Path(folder, KERAS_FILE))
            files = {KERAS_FILE: _for_older_keras(Path(folder, KERAS_FILE))}
        return files | self._exports() if export else files

    def _exports(self) -> dict[str, bytes]:
        try:
            from parsing_core.runtime.export import to_onnx

            exports = {f"{name}.onnx": to_onnx(model) for name, model in self._parts().items()}
            for export in exports.values():
                OnnxEngine(export, threads=1)  # fails on an operator that ONNX lacks
            return exports
        except Exception:  # no exporter, another backend, or a layer that cannot be traced
            logger.warning("This model could not be exported to ONNX, so it will run on Keras.")
            logger.debug("The exporter's error:", exc_info=True)
            return {}

    def __reduce__(self) -> tuple[Any, ...]:
        # The weights travel too, as a worker on another machine cannot see our folder.
        return _received, (self.files(export=False), self.module, self.threads)


class SavedNetwork(Network):
    """A network in a folder. It runs on its export if it has one."""

    def __init__(self, folder: Path, checksums: dict[str, str], module: str, threads: int) -> None:
        self.folder, self.checksums = folder, checksums
        self.module, self.threads = module, threads
        exported = {
            part: OnnxEngine(self._read(name), threads)
            for name, part in EXPORT_FILES.items()
            if name in checksums
        }
        if exported:
            self._engines, self.takes_padding = exported, False

    @cached_property
    def model(self) -> keras.Model:  # type: ignore[override]
        self._read(KERAS_FILE)
        import keras

        importlib.import_module(f"{self.package}.layers")  # registers the layers
        try:
            return keras.saving.load_model(self.folder / KERAS_FILE, compile=False, safe_mode=True)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"Keras cannot open {self.folder / KERAS_FILE}. If it has a layer of your own, "
                "define that class first, under @keras.saving.register_keras_serializable(). "
                f"Keras says: {str(error).rpartition('Exception encountered: ')[2][:300]}"
            ) from error

    def files(self, export: bool) -> dict[str, bytes]:
        names = [name for name in (KERAS_FILE, *EXPORT_FILES) if name in self.checksums]
        files = {name: self._read(name) for name in names}
        return files | self._exports() if export and names == [KERAS_FILE] else files

    def _read(self, name: str) -> bytes:
        path = self.folder / name
        content = path.read_bytes() if path.is_file() else b""
        if checksum(content) != self.checksums.get(name):
            raise InputError(f"{path} is missing or damaged; copy the model folder again")
        return content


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


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _received(files: dict[str, bytes], module: str, threads: int) -> SavedNetwork:
    folder = tempfile.TemporaryDirectory()
    for name, content in files.items():
        Path(folder.name, name).write_bytes(content)
    checksums = {name: checksum(content) for name, content in files.items()}
    network = SavedNetwork(Path(folder.name), checksums, module, threads)
    vars(network)["temporary_folder"] = folder  # removed when the network is
    return network
