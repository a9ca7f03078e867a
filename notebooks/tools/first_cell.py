# Run this cell first. It installs the project, unless that is done already.
DRIVE_FOLDER = ""  # name a folder of your Google Drive, and checkpoints outlive the runtime
SOURCE = ""  # where pip finds the project; if empty, upload its wheel or checkout to Files

import importlib.metadata
import importlib.util
import subprocess
import sys
from pathlib import Path

if not importlib.util.find_spec("parsing_data"):
    nearby = [Path(".."), Path(), *Path().iterdir()]
    checkouts = [path for path in nearby if (path / "korean_parser" / "cli.py").exists()]
    archives = [path for path in nearby if path.match("korean*.whl") or path.match("korean*.zip")]
    sources = [path.resolve() for path in checkouts + archives] + [SOURCE]
    if not sources[0]:
        raise FileNotFoundError("Upload the project's wheel or checkout, and run this cell again.")
    # Pinned as they are, since replacing one of these would mean restarting the runtime.
    loaded = ("tensorflow", "keras", "numpy", "pandas", "matplotlib")
    installed = {d.name for d in importlib.metadata.distributions()}
    pins = [f"{name}=={importlib.metadata.version(name)}" for name in loaded if name in installed]
    command = [sys.executable, "-m", "pip", "install", "--quiet", sources[0], *pins]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(pip.stderr)
    importlib.invalidate_caches()

from parsing_core.notebook import start

WORK = start(DRIVE_FOLDER)
