"""Make each executed .ipynb from the .py file beside it, which is the one to edit.

python notebooks/tools/build.py [notebooks/1_quick_start.py ...]

It first copies first_cell.py into the .py file, so the install source is set in one place.
"""

import re
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import jupytext
from nbclient import NotebookClient
from nbformat import NotebookNode

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("*.py"))
FIRST_CELL = Path(__file__).with_name("first_cell.py").read_text("utf-8").strip()
_TENSORFLOW_LOG = re.compile(r"^(WARNING: All log messages|[IWE]0000 ).*\n", re.MULTILINE)


def execute(notebook: NotebookNode, folder: str | Path) -> list[float]:
    """Run it in `folder`, and return the seconds that each code cell took."""
    NotebookClient(notebook, coalesce_streams=True).execute(cwd=str(folder))
    seconds = []
    for cell in notebook.cells:
        if times := cell.metadata.pop("execution", None):
            began, ended = times["iopub.execute_input"], times["shell.execute_reply"]
            elapsed = datetime.fromisoformat(ended) - datetime.fromisoformat(began)
            seconds.append(elapsed.total_seconds())
    return seconds


def build(script: Path) -> None:
    notebook = jupytext.read(script)
    next(cell for cell in notebook.cells if cell.cell_type == "code").source = FIRST_CELL
    jupytext.write(notebook, script)
    with tempfile.TemporaryDirectory() as folder:
        seconds = execute(notebook, folder)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # random ids would change every line of the diff
        if cell.cell_type == "code":
            for output in cell.outputs:
                if output.output_type == "stream":
                    output.text = _TENSORFLOW_LOG.sub("", output.text)
            cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    jupytext.write(notebook, script.with_suffix(".ipynb"))
    print(f"{script.name}: {sum(seconds):.0f} s, and {max(seconds):.0f} s in its longest cell")


if __name__ == "__main__":
    for script in map(Path, sys.argv[1:]) if sys.argv[1:] else NOTEBOOKS:
        build(script)
