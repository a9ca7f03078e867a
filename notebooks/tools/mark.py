"""Mark a folder of submissions: python -m notebooks.tools.mark chunker SUBMISSIONS --out FOLDER

Each task runs with the teacher's code for all the others, and under the teacher's checks, so only
a student's own code for it counts. This runs students' code: use a machine that can take that.
"""

import argparse
import ast
import os
import re
import sys
import tempfile
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution

from notebooks.tools.build import ASSIGNMENTS, code_cells, read
from parsing_core.cli.output import write_table
from parsing_core.evaluation.experiments import side_by_side
from parsing_core.files.writing import write_text

SECONDS = 60  # for one cell
SCRIPTS = {script.stem: script for script in ASSIGNMENTS}
_DEFINED = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_QUESTION = re.compile(r"\*\*\([a-z]\)\*\*[^\0]*")
Faults = dict[int, str]  # for each task, why it fails, or nothing


class Assignment:
    """The teacher's copy."""

    def __init__(self, name: str) -> None:
        notebook = read(SCRIPTS[name])
        cells = code_cells(notebook)
        self.checks, self.imports = cells[1].source, cells[2].source
        self.solutions = dict(enumerate((c.source for c in cells if is_solution(c)), 1))
        self.tests = dict(enumerate((c for c in cells if is_grade(c)), 1))
        self.rubrics = {
            _QUESTION.search(question.source)[0]: answer.source
            for question, answer in zip(notebook.cells, notebook.cells[1:], strict=False)
            if answer.cell_type == "markdown" and is_solution(answer)
        }

    def faults(self, submission: NotebookNode, tasks: list[int], seconds: int = SECONDS) -> Faults:
        """All tasks share one kernel, unless one of them takes the kernel down."""
        sources = [cell.source for cell in code_cells(submission)]
        given = "\n".join([self.checks, self.imports, *self.solutions.values()])
        cells = [new_code_cell(code) for code in _helpers(sources, _DEFINED.findall(given))]
        cells.append(new_code_cell(f"{given}\n_teacher = {{}}\nexec({given!r}, _teacher)"))
        judged = {}
        for task in tasks:
            names = _DEFINED.findall(self.solutions[task])
            own = [code for code in sources if set(_DEFINED.findall(code)) & set(names)]
            test = self.tests[task].source.partition("\n")[2]  # without the student's own check
            steps = [*own, f"{self.checks}\nTEACHER = _teacher\n{test}"]
            judged[task] = [new_code_cell(code) for code in steps]
            cells += [new_code_cell(f"del {', '.join(names)}"), *judged[task]]
            cells.append(new_code_cell(self.solutions[task]))
        try:
            with tempfile.TemporaryDirectory() as folder:
                runner = Execute(timeout=seconds, startup_timeout=120)
                runner.preprocess(new_notebook(cells=cells), {"metadata": {"path": folder}})
        except (RuntimeError, TimeoutError):
            if len(tasks) == 1:
                return {tasks[0]: "It stopped the kernel."}
            return {task: self.faults(submission, [task], seconds)[task] for task in tasks}
        return {task: _fault(own_cells) for task, own_cells in judged.items()}

    def answers(self, submission: NotebookNode) -> dict[str, str]:
        """What stands between each question and the next, or the next heading."""
        text = "\n\n".join(c.source for c in submission.cells if c.cell_type == "markdown")
        found = {}
        for question in self.rubrics:
            label = question.partition(" ")[0]
            written = re.split(r"\*\*\([a-z]\)\*\*|\n## ", text.partition(label)[2])[0]
            found[question] = (label + written).replace(question, "").strip()
        return found


def _helpers(sources: list[str], taken: list[str]) -> list[str]:
    """A student's own imports, functions and constants, wherever they stand."""
    helpers = []
    for source in sources:
        try:
            statements = ast.parse(source).body
        except (SyntaxError, ValueError):
            continue
        for node in statements:
            is_constant = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
            is_new = isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name not in taken
            if is_new or is_constant or isinstance(node, ast.Import | ast.ImportFrom):
                helpers.append(ast.unparse(node))
    return helpers


def _fault(cells: list[NotebookNode]) -> str:
    """The test decides. If it fails, an error in the student's own cell says more."""
    errors = [[o for o in cell.outputs if o.output_type == "error"] for cell in cells]
    if not errors[-1]:
        return ""
    first = next(error for own in errors for error in own)
    return " ".join(f"{first.ename}: {first.evalue}".split())[:300]


def mark_one(name: str, path: Path) -> tuple[Faults, dict[str, str]]:
    assignment = Assignment(name)
    try:
        submission = nbformat.read(path, 4)
    except Exception:  # nbformat raises several kinds
        return dict.fromkeys(assignment.tests, "The file is not a notebook."), {}
    return assignment.faults(submission, list(assignment.tests)), assignment.answers(submission)


def mark(name: str, folder: Path, out: Path) -> None:
    found = sorted(p for p in folder.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
    jobs = {path.relative_to(folder).as_posix(): (name, path) for path in found}
    if not jobs:
        sys.exit(f"{folder} has no .ipynb file; give the folder of the submissions")
    if clashes := [file for file in ("marks.csv", "answers.html") if (out / file).exists()]:
        sys.exit(f"{out / clashes[0]} may hold your own marks; name another --out")
    results = dict(zip(jobs, side_by_side(mark_one, jobs, min(os.cpu_count(), 4)), strict=True))

    assignment = Assignment(name)
    points = {task: cell.metadata.nbgrader.points for task, cell in assignment.tests.items()}
    rows = [["submission", *(f"task {task}" for task in points), "code total", "faults"]]
    for student, (faults, _) in results.items():
        earned = [0 if faults[task] else points[task] for task in points]
        notes = " | ".join(f"Task {task}: {fault}" for task, fault in faults.items() if fault)
        rows.append([student, *earned, sum(earned), notes])
    write_table(str(out / "marks.csv"), "marks", rows)

    page = ['<!DOCTYPE html><meta charset="utf-8"><title>Written answers</title>']
    page.append("<style>td{white-space:pre-wrap;vertical-align:top;padding:.5em;width:50%}</style>")
    for question, rubric in assignment.rubrics.items():
        written = "\n\n".join(
            f"<b>{escape(student)}</b>\n{escape(answers.get(question, ''))}"
            for student, (_, answers) in results.items()
        )
        beside = f'<div style="position:sticky;top:0">{escape(rubric)}</div>'
        page.append(f"<h3>{escape(question.replace('**', ''))}</h3>")
        page.append(f"<table><tr><td>{written}</td><td>{beside}</td></tr></table>")
    write_text(out / "answers.html", "\n".join(page))
    print(f"Marked {len(results)} submissions: see marks.csv and answers.html in {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment", choices=SCRIPTS)
    parser.add_argument("submissions", type=Path, help="a folder of .ipynb files, at any depth")
    parser.add_argument("--out", type=Path, required=True, help="gets marks.csv and answers.html")
    args = parser.parse_args()
    mark(args.assignment, args.submissions, args.out)
