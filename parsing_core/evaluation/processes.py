"""Call a function in a new Python process: to use another core, or to measure it alone."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from parsing_core.errors import InputError

T = TypeVar("T")
_THREAD_LIMITS = ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS")


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    """It gets one thread. Unlike `multiprocessing`, it does not run the user's script again."""
    environment = {
        **os.environ,
        **dict.fromkeys(_THREAD_LIMITS, "1"),
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",  # or the first process would take a whole GPU
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "call")
        path.write_bytes(pickle.dumps((function, arguments)))
        command = [sys.executable, "-P", "-m", __name__, str(path)]
        child = subprocess.run(command, env=environment, capture_output=True)
        if child.returncode:
            last_words = child.stderr.decode(errors="replace")[-300:]
            raise ChildProcessError(f"a worker ended with status {child.returncode}: {last_words}")
        result = pickle.loads(path.read_bytes())
    if isinstance(result, Exception):
        raise result
    return result


def _serve(path: Path) -> None:
    function, arguments = pickle.loads(path.read_bytes())
    try:
        result = function(*arguments)
    except (InputError, OSError) as error:  # the user should see these as they are
        result = error
    path.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
