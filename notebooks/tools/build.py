"""Make the .ipynb files from the .py files, which are the ones to edit.

A notebook must stand alone on Colab, so the installer and the figures are copied into it.
An assignment gives two: an executed solution, and a student's copy, from which nbgrader cuts the
solutions and the hidden tests.
"""

import argparse
import base64
import re
import tempfile
from datetime import datetime
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

FOLDER = Path(__file__).resolve().parents[1]
NOTEBOOKS = sorted(FOLDER.glob("*.py"))
ASSIGNMENTS = sorted(FOLDER.glob("assignments/*.py"))
FIRST_CELL = FOLDER / "tools/first_cell.py"
CHECKING = FOLDER / "tools/checking.py"
# Only these train long enough for a GPU to matter.
GAIN_FROM_A_GPU = ("5_stack_pointer_network", "6_replicate_the_tables", "7_your_own_data")
_CHECKING = re.compile(r"^from notebooks.tools.checking import .*$", re.MULTILINE)
WRITTEN_POINTS = 5
_FIGURE = re.compile(r"\]\((?:\.\./)?(figures/[\w-]+\.png)\)")
_TENSORFLOW_LOG = re.compile(r"^(WARNING: All log messages|[IWE]0000 ).*\n", re.MULTILINE)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def executed_path(script: Path) -> Path:
    folder = script.parent / "solutions" if script in ASSIGNMENTS else script.parent
    return folder / f"{script.stem}.ipynb"


def badge(path: Path) -> str:
    """The link that opens a notebook in Colab, once SOURCE is an address on GitHub."""
    source = re.search(
        r'SOURCE = "git\+https://github.com/(.+?)@(.+?)"', FIRST_CELL.read_text("utf-8")
    )
    if not source:
        return ""
    colab, file = "https://colab.research.google.com", path.relative_to(FOLDER.parent).as_posix()
    link = f"{colab}/github/{source[1]}/blob/{source[2]}/{file}"
    return f"[![Open in Colab]({colab}/assets/colab-badge.svg)]({link})"


def read(script: Path, for_students: bool = False) -> NotebookNode:
    """The script as a notebook that has not been run."""
    notebook = jupytext.read(script, fmt="py:percent")
    code_cells(notebook)[0].source = FIRST_CELL.read_text("utf-8").strip()
    if link := badge(script.with_suffix(".ipynb") if for_students else executed_path(script)):
        notebook.cells[0].source += f"\n\n{link}"
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"  # random ids would change every line of the diff
        cell.metadata.pop("lines_to_next_cell", None)
        cell.source = _FIGURE.sub(_embedded, cell.source)
        if cell.source.startswith("# @title"):
            cell.metadata.update(cellView="form", jupyter={"source_hidden": True})
        cell.source = _CHECKING.sub(lambda _: _checking(), cell.source)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    if script.stem in GAIN_FROM_A_GPU:
        notebook.metadata.update(accelerator="GPU", colab={"gpuType": "T4"})
    if script in ASSIGNMENTS:
        _add_nbgrader_metadata(notebook)
    if for_students:
        for cutter in (ClearSolutions(), ClearHiddenTests(enforce_metadata=False)):
            cutter.preprocess(notebook, {})
    return notebook


def _checking() -> str:
    return CHECKING.read_text("utf-8").partition("\n\n")[2].strip()


def _add_nbgrader_metadata(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        is_written = "solution" in cell.metadata.pop("tags", ())
        is_solution = is_written or "BEGIN SOLUTION" in cell.source
        points = re.match(r"marks.check\(.*points=(\d+)", cell.source)
        if is_solution or points:
            cell.metadata.nbgrader = {"grade_id": cell.id, "schema_version": 3, "task": False}
            roles = {"solution": is_solution, "grade": is_written or bool(points)}
            cell.metadata.nbgrader.update(roles, locked=bool(points))
            if roles["grade"]:
                cell.metadata.nbgrader.points = int(points[1]) if points else WRITTEN_POINTS


def _embedded(figure: re.Match) -> str:
    return (
        f"](data:image/png;base64,{base64.b64encode((FOLDER / figure[1]).read_bytes()).decode()})"
    )


def execute(notebook: NotebookNode, folder: str | Path) -> list[float]:
    """Run it in `folder`, and return the seconds that each code cell took."""
    NotebookClient(notebook, coalesce_streams=True).execute(cwd=str(folder))
    seconds = []
    for cell in code_cells(notebook):
        times = cell.metadata.pop("execution")
        began, ended = times["iopub.execute_input"], times["shell.execute_reply"]
        elapsed = datetime.fromisoformat(ended) - datetime.fromisoformat(began)
        seconds.append(elapsed.total_seconds())
        for output in cell.outputs:
            if output.output_type == "stream":
                output.text = _TENSORFLOW_LOG.sub("", output.text)
        cell.outputs = [output for output in cell.outputs if output.get("text") != ""]
    return seconds


def write(script: Path, executed: NotebookNode) -> None:
    """Write the script's notebooks, with the outputs of `executed`."""
    notebook = read(script)
    cells, ran = code_cells(notebook), code_cells(executed)
    if [cell.source for cell in cells[1:]] != [cell.source for cell in ran[1:]]:
        raise SystemExit(f"The code of {script.name} has changed since it ran; build it again.")
    for cell, done in zip(cells, ran, strict=True):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
    nbformat.write(notebook, executed_path(script))
    if script in ASSIGNMENTS:
        nbformat.write(read(script, for_students=True), script.with_suffix(".ipynb"))


def keep_outputs(script: Path) -> None:
    write(script, nbformat.read(executed_path(script), 4))


def build(script: Path) -> None:
    notebook = read(script)
    with tempfile.TemporaryDirectory() as folder:
        seconds = execute(notebook, folder)
    write(script, notebook)
    print(f"{script.name}: {sum(seconds):.0f} s, and {max(seconds):.0f} s in its longest cell")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=NOTEBOOKS + ASSIGNMENTS)
    parser.add_argument(
        "--text-only", action="store_true", help="run nothing, and keep the outputs"
    )
    arguments = parser.parse_args()
    for script in arguments.scripts:
        (keep_outputs if arguments.text_only else build)(script.resolve())
