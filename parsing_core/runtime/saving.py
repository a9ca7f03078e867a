"""Model folders: settings and vocabularies as JSON, beside the network's files. No pickle."""

import json
import logging
import shutil
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.files.writing import naming_faults, scratch_path
from parsing_core.runtime.network import EXPORT_FILES, KERAS_FILE, Network, SavedNetwork, checksum

FORMAT_VERSION = 2  # it only adds to format 1: what is missing there takes its default
DESCRIPTION_FILE = "model.json"
MODEL_FILES = {DESCRIPTION_FILE, KERAS_FILE, *EXPORT_FILES}
Description = dict[str, Any]
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SavedModel:
    description: Description
    folder: Path
    checksums: dict[str, str]

    def network(self, module: str, threads: int) -> SavedNetwork:
        return SavedNetwork(self.folder, self.checksums, module, threads)


def check_destination(folder: PathLike, base: Network | None = None) -> None:
    """A model may replace only an empty folder, or a model other than the one it starts from."""
    path = Path(folder)
    if isinstance(base, SavedNetwork) and base.folder.resolve() == path.resolve():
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
    files = network.files(export=True)
    header = {
        "format": FORMAT_VERSION,
        "package": network.package,
        "files": {name: checksum(content) for name, content in files.items()},
        "checksum": _description_checksum(description),
    }
    files[DESCRIPTION_FILE] = json.dumps(
        {**header, "model": description}, ensure_ascii=False
    ).encode()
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


def load(model: PathLike, package: str) -> SavedModel:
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
        if not newer and saved["checksum"] != _description_checksum(saved["model"]):
            raise ValueError("wrong checksum")
        checksums = dict(saved.get("files", {}))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged; copy the model folder again") from None
    if newer:
        raise InputError(f"{model} was saved by a newer version; upgrade this package to open it")
    if owner != package:
        raise InputError(f"{model} is a model for {owner}; open it with that package")
    return SavedModel(saved["model"], folder.absolute(), checksums)


def _description_checksum(description: Description) -> str:
    return checksum(json.dumps(description).encode())
