# @title Set up: run this cell first
# @markdown It installs the project, unless that is done already, and says whether there is a GPU.
# @markdown
# @markdown Name a folder of your Google Drive, and models and checkpoints outlive the runtime:
DRIVE_FOLDER = ""  # @param {type:"string"}
# @markdown Where pip finds the project. If empty, its wheel is uploaded once and kept on Drive:
SOURCE = ""  # @param {type:"string"}

import importlib.metadata
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

WHEEL, DRIVE = "korean_khasi_parsers-*.whl", Path("/content/drive/MyDrive")


def _newest(folder, *patterns):
    found = [path for pattern in patterns for path in folder.glob(pattern)]
    return max(found, key=lambda path: path.stat().st_mtime, default=None)


def _nearby():
    for folder in [*Path.cwd().parents[:3], Path.cwd(), *Path.cwd().glob("[!.]*")]:
        if (folder / "korean_parser" / "cli.py").exists():
            return folder
    return _newest(Path.cwd(), WHEEL, f"../{WHEEL}", "korean-khasi-parsers*.zip")


def _from_drive_or_upload():
    from google.colab import drive, files

    try:
        drive.mount(str(DRIVE.parent))
    except Exception as refusal:  # Colab has several kinds
        print(f"Without Drive ({refusal}), an upload serves this runtime only.")
    if found := _newest(DRIVE / DRIVE_FOLDER, WHEEL) or _newest(DRIVE, WHEEL, f"*/{WHEEL}"):
        return found
    print(f"Choose the project's wheel, {WHEEL}.")
    files.upload()
    return _nearby()


def _install():
    on_colab = "google.colab" in sys.modules
    source = _nearby() or SOURCE or (on_colab and _from_drive_or_upload())
    if not source:
        where = "upload it" if on_colab else "put it beside this notebook"
        raise FileNotFoundError(
            f"The wheel, {WHEEL}, is missing. Please {where}, and run this cell again."
        )
    if isinstance(source, Path) and source.suffix == ".whl":
        if DRIVE.exists() and DRIVE not in source.parents:
            print(f"Kept for other notebooks and runtimes, as {shutil.copy(source, DRIVE)}")
        name = re.sub(r" ?\(\d+\)", "", source.name)  # pip refuses a second download's "(1)"
        source = shutil.copy(source, Path(tempfile.mkdtemp(), name))
    # Pinned as they are, since replacing one of these would mean restarting the runtime.
    loaded = ("tensorflow", "keras", "numpy", "pandas", "matplotlib", "protobuf")
    installed = {d.name for d in importlib.metadata.distributions()}
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in loaded if name in installed]
    command = [sys.executable, "-m", "pip", "install", "--quiet", str(source), *pins]
    print("Installing the project, which takes about a minute...", flush=True)
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(pip.stderr)
    importlib.invalidate_caches()


if not importlib.util.find_spec("parsing_data"):
    _install()

from parsing_core.notebook import start

WORK = start(DRIVE_FOLDER)
