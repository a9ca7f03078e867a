"""Model folders: settings and vocabularies as JSON, beside the network's files. No pickle."""

import hashlib
import json
import logging
import shutil
from collections import UserDict
from importlib import resources
from pathlib import Path
from typing import Any

from parsing_core import InputError, PathLike
from parsing_core.files.writing import naming_faults, scratch_path
from parsing_core.runtime import network as engines
from parsing_core.runtime.network import EXPORT_FILES, KERAS_FILE, Model, Network

FORMAT_VERSION = 4  # each only adds fields: what an older one lacks takes its default
DESCRIPTION_FILE = "model.json"
MODEL_FILES = {DESCRIPTION_FILE, KERAS_FILE, *EXPORT_FILES}
Description = dict[str, Any]
logger = logging.getLogger(__name__)


class SavedFiles(UserDict):
    """A network's files in a folder. Each is read and checked only when it is needed."""

    def __init__(self, folder: Path, checksums: dict[str, str]) -> None:
        super().__init__({name: checksums[name] for name in checksums if name in MODEL_FILES})
        self.folder = folder

    def __getitem__(self, name: str) -> bytes:
        path = self.folder / name
        content = path.read_bytes() if path.is_file() else b""
        if _checksum(content) != self.data.get(name):
            raise InputError(f"{path} is missing or damaged; copy the model folder again")
        return content


def check_destination(folder: PathLike, base: Network | None = None) -> None:
    """A model may replace only an empty folder, or a model other than the one it starts from."""
    path, start = Path(folder), base.folder if base else None
    if start and start.resolve() == path.resolve():
        problem = "is the model to start from, and would be lost"
        raise InputError(f"{folder} {problem}; name a new folder")
    if not next(p for p in (path, *path.absolute().parents) if p.exists()).is_dir():
        raise InputError(f"{folder} cannot be a folder, as a file is in the way; name a new one")
    names = {entry.name for entry in path.iterdir()} if path.exists() else set()
    if names and not {DESCRIPTION_FILE, KERAS_FILE} <= names <= MODEL_FILES:
        raise InputError(f"{folder} holds files that are not a model; name a new or empty folder")
    if path.resolve() == Path.cwd():
        raise InputError("a model needs a folder of its own; name one inside this folder")


def save(folder: PathLike, description: Description, network: Network) -> None:
    """Write the folder whole or not at all."""
    check_destination(folder)
    files = network.files()
    if list(files) == [KERAS_FILE]:
        files |= _exports(network)
    header = {
        "format": FORMAT_VERSION,
        "package": network.package,
        "files": {name: _checksum(content) for name, content in files.items()},
        "checksum": _checksum(json.dumps(description).encode()),
    }
    whole = header | {"model": description}
    files[DESCRIPTION_FILE] = json.dumps(whole, ensure_ascii=False).encode()
    target = Path(folder).resolve()
    new, old = scratch_path(target), scratch_path(target)
    try:
        with naming_faults(folder, new):
            new.mkdir(parents=True)
            for name, content in files.items():
                (new / name).write_bytes(content)
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(new, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


def shipped_models(package: str) -> dict[str, Path]:
    root = Path(str(resources.files(package)), "models")
    return {path.parent.name: path.parent for path in sorted(root.glob(f"*/{DESCRIPTION_FILE}"))}


def load(model: PathLike, package: str) -> tuple[Description, SavedFiles]:
    """Open a shipped model by name, or a folder."""
    shipped = shipped_models(package)
    folder = shipped[model] if isinstance(model, str) and model in shipped else Path(model)
    if folder != Path(model) and Path(model, DESCRIPTION_FILE).exists():
        logger.warning("Using the shipped model %s. For your folder, write ./%s", model, model)
    path = folder / DESCRIPTION_FILE
    if not path.is_file():
        names = ", ".join(shipped)
        raise InputError(f"{model} is not a model; give {names}, or a folder that `train` wrote")
    try:
        saved = json.loads(path.read_bytes())
        newer, owner = saved["format"] > FORMAT_VERSION, saved["package"]
        if not newer and saved["checksum"] != _checksum(json.dumps(saved["model"]).encode()):
            raise ValueError("wrong checksum")
        checksums = dict(saved.get("files", {}))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged; copy the model folder again") from None
    if newer:
        raise InputError(f"{model} was saved by a newer version; upgrade this package to open it")
    if owner != package:
        raise InputError(f"{model} is a model for {owner}; open it with that package")
    return saved["model"], SavedFiles(folder.absolute(), checksums)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _exports(network: Network) -> dict[str, bytes]:
    """The network as ONNX files, on which it is served without TensorFlow."""
    try:
        parts = network.parts(network.model)
        exports = {f"{name}.onnx": _to_onnx(model) for name, model in parts.items()}
        for export in exports.values():
            engines.OnnxEngine(export)  # fails on an operator that ONNX lacks
        return exports
    except Exception:  # no exporter, another backend, or a layer that cannot be traced
        logger.warning("This model could not be exported to ONNX, so it will run on Keras.")
        logger.debug("The exporter's error:", exc_info=True)
        return {}


def _to_onnx(model: Model) -> bytes:
    """The model's own forward pass, traced without its mask."""
    import tensorflow as tf
    import tf2onnx

    inputs = {name: spec for name, spec in engines.tensor_specs(model).items() if name != "mask"}
    signature = list(inputs.values())

    @tf.function(input_signature=signature, autograph=False)
    def unmasked(*arrays: tf.Tensor) -> dict[str, tf.Tensor]:
        given = dict(zip(inputs, arrays, strict=True))
        return model({name: given.get(name) for name in model.input}, training=False)

    # Where there is a GPU, Keras would trace cuDNN's operator, which ONNX lacks.
    recurrent = [layer for layer in model._flatten_layers() if hasattr(layer, "use_cudnn")]
    settings = [layer.use_cudnn for layer in recurrent]
    try:
        for layer in recurrent:
            layer.use_cudnn = False
        export, _ = tf2onnx.convert.from_function(unmasked, signature, opset=17)
    finally:
        for layer, setting in zip(recurrent, settings, strict=True):
            layer.use_cudnn = setting
    return export.SerializeToString()
