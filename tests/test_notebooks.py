"""The notebooks run, their answers are right, and the committed ones are up to date."""

import re

import jupytext
import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from notebooks.tools.build import FIRST_CELL, NOTEBOOKS, execute
from parsing_core.notebook import TINY_VARIABLE, check

# The longest first, so that two workers finish together.
every_notebook = pytest.mark.parametrize(
    "script", sorted(NOTEBOOKS, key=lambda path: path.name[0] != "6"), ids=lambda path: path.stem
)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cells):
    return "".join(output.get("text", "") for cell in cells for output in cell.outputs)


@every_notebook
def test_the_committed_notebook_is_its_script_executed(script):
    path = script.with_suffix(".ipynb")
    notebook = jupytext.read(path)
    assert [c.source for c in notebook.cells] == [c.source for c in jupytext.read(script).cells]
    cells = code_cells(notebook)
    assert cells[0].source == FIRST_CELL
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    kinds = {kind for cell in cells for output in cell.outputs for kind in output.get("data", ())}
    assert "image/png" in kinds
    assert "Warning" not in printed(cells)
    assert path.stat().st_size < 1_000_000


@every_notebook
@pytest.mark.parametrize(
    "times", [pytest.param(1, marks=pytest.mark.notebook), pytest.param(2, marks=pytest.mark.slow)]
)
def test_runs_at_a_tiny_size_and_its_answers_pass(
    real_corpora, monkeypatch, tmp_path, script, times
):
    notebook, cells, answers = jupytext.read(script), [], []
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        cells += [
            cell,
            *(new_code_cell(cell.source) for _ in range(times - 1) if cell.cell_type == "code"),
        ]
        if "exercise" in cell.metadata.get("tags", ()):
            answer = re.search(r"(?s)<details>.*```python\n(.*?)```", following.source)[1]
            answers.append(new_code_cell(answer + cell.source[cell.source.index("\ncheck(") :]))
            cells.append(answers[-1])
    notebook.cells = cells
    monkeypatch.setenv(TINY_VARIABLE, "1")
    execute(notebook, tmp_path)
    assert len(answers) >= 2
    assert printed(answers) == "Correct.\n" * len(answers)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (..., "Not answered"),
        ([0.5001, 1], "Correct"),
        ([0.6, 1], "Not yet"),
        ([[0.5, 1]], "Not yet"),
        ("half", "Not yet"),
        (None, "Not yet"),
    ],
)
def test_the_self_check_tells_right_from_wrong(capsys, answer, verdict):
    check(answer, np.array([0.5, 1]), "a hint")
    assert capsys.readouterr().out.startswith(verdict)
