"""The notebooks run, their answers are right, and the committed ones are up to date."""

import ast
import re

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell

from notebooks.tools.build import ASSIGNMENTS, NOTEBOOKS, code_cells, execute, executed_path, read
from parsing_core.notebook import assert_same, check, checked

# Run after a notebook's first cell, this shrinks every corpus and every training run. One row
# of a replication stands for all, as `replicate` has tests of its own.
TINY_SIZE = """
import keras, khasi_chunker, korean_parser, pandas

def limit(owner, name, **limits):
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **options: original(*args, **{**options, **limits}))

def sampled(read_splits):
    return lambda *args, **options: read_splits(*args, **options).sample(SENTENCES, 6)

def first_row_for_all(compare):
    def run(rows, *args, **options):
        results = compare(dict([*rows.items()][:1]), *args, **options)
        runs = pandas.concat([results.runs.assign(row=name) for name in rows], ignore_index=True)
        return type(results)(runs, results.headline)
    return run

for package in (khasi_chunker, korean_parser):
    package.read_splits = sampled(package.read_splits)
    limit(package, "train", epochs=1, pretrained=None)  # which has tests of its own
    limit(package, "compare", epochs=1, seeds=1)
    limit(package, "replicate", epochs=1, seeds=1, workers=1)
    package.replication.compare = first_row_for_all(package.replication.compare)
limit(keras.Model, "fit", epochs=1)
CALLS = []
"""
SENTENCES = {"6": 6, "7": 12}  # the others look up common tags and syllables


def each(scripts):
    return pytest.mark.parametrize("script", scripts, ids=lambda path: path.stem)


def printed(cells):
    return "".join(output.get("text", "") for cell in cells for output in cell.outputs)


def contents(notebook):
    return notebook.metadata, [(cell.source, cell.metadata) for cell in notebook.cells]


@each(NOTEBOOKS + ASSIGNMENTS)
def test_the_committed_notebook_is_its_script_executed(script):
    notebook = nbformat.read(executed_path(script), 4)
    assert contents(notebook) == contents(read(script))
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    kinds = {kind for cell in cells for output in cell.outputs for kind in output.get("data", ())}
    assert kinds & {"image/png", "image/svg+xml"}
    assert "Warning" not in printed(cells)
    assert executed_path(script).stat().st_size < 1_000_000


@each(ASSIGNMENTS)
def test_the_students_copy_is_the_script_without_its_solutions(script):
    notebook = nbformat.read(script.with_suffix(".ipynb"), 4)
    assert contents(notebook) == contents(read(script, for_students=True))
    assert not any(cell.outputs for cell in code_cells(notebook))
    sources = [cell.source for cell in notebook.cells]
    assert "SOLUTION" not in "".join(sources)
    assert sources.count("YOUR ANSWER HERE") == 3


@each(NOTEBOOKS + ASSIGNMENTS)
def test_is_ready_for_colab(script):
    notebook = read(script)
    assert (notebook.metadata.get("accelerator") == "GPU") == (script.name[0] in "567")
    assert code_cells(notebook)[0].metadata.cellView == "form"
    for cell in notebook.cells:
        assert not re.search(r"!\[.*\]\((?!data:|https:)", cell.source)  # no file comes with it
        if "answer" in cell.metadata.get("tags", ()):
            assert cell.metadata.cellView == "form"


def test_notebook_5_repeats_the_classes_of_notebook_4():
    fourth, fifth = (script.read_text("utf-8") for script in NOTEBOOKS[3:5])
    classes = re.findall(r"(?ms)^class .*?(?=\n\n\n)", fourth)
    assert len(classes) == 2
    assert all(source.rpartition("def call")[0] in fifth for source in classes)


def answered(source):
    """Code that gives the reader's answer the value that this answer cell expects."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    [call] = [call for call in calls if ast.unparse(call.func) in ("check", "checked")]
    yours, ours = map(ast.unparse, call.args[:2])
    if call.func.id == "checked":
        return f"{yours} = lambda *given: CALLS.append({yours!r}) or {ours}(*given)"
    return 'pair = "나나나", "나나나나"' if "twins" in yours else f"{yours} = {ours}"


@each(sorted(NOTEBOOKS, key=lambda path: path.name[0] != "6"))  # the longest first
@pytest.mark.parametrize(
    "times", [pytest.param(1, marks=pytest.mark.notebook), pytest.param(2, marks=pytest.mark.slow)]
)
def test_runs_at_a_tiny_size_and_its_answers_pass(real_corpora, tmp_path, script, times):
    notebook, cells, blanks, answers = read(script), [], [], []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            cells += [new_code_cell(cell.source) for _ in range(times - 1)]
        if "answer" in cell.metadata.get("tags", ()):
            blanks.append(cell)
            answers.append(new_code_cell(f"{answered(cell.source)}\n{cell.source}"))
            cells.append(answers[-1])
    # Each function of the reader's is called by its check, and then by what the notebook trains.
    cells.append(new_code_cell("assert all(CALLS.count(name) > 1 for name in CALLS)"))
    size = f"SENTENCES = {SENTENCES.get(script.name[0], 100)}"
    cells.insert(2, new_code_cell(size + TINY_SIZE))
    notebook.cells = cells
    execute(notebook, tmp_path)
    assert len(answers) >= 2
    assert printed(blanks).count("Not answered") == len(blanks)
    assert printed(answers).count("Correct.\n") == len(answers)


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


@pytest.mark.parametrize("given", [..., (1.0, 2.1), (1.0,), 1.0, (1.0, 2.0)])
def test_only_a_right_function_of_the_readers_is_used(given):
    yours, ours = (lambda: given), (lambda: (1.0, 2.0))
    assert checked(yours, ours, "a hint") is (yours if given == (1.0, 2.0) else ours)


@pytest.mark.parametrize("other", [[[1.0, 2.1]], [1.0, 2.0], [[1.0, np.nan]]])
def test_layers_that_differ_are_not_called_the_same(other):
    with pytest.raises(AssertionError):
        assert_same(np.array([[1.0, 2.0]]), np.array(other))
