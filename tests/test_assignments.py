"""The solutions pass, a likely mistake fails its own task, and the marker gives the right marks."""

import csv
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from notebooks.tools.build import NOTEBOOKS, code_cells, execute, read
from notebooks.tools.mark import SCRIPTS, Assignment, mark

pytestmark = pytest.mark.notebook
POINTER = "ops.where(masks, fit + readiness[:, None, :], BLOCKED)"
LOSS = "-ops.sum((0.9 * right + 0.1 * ops.mean(logs, axis=-1)) * real) / ops.sum(real)"
# The task, a part of its solution, what a student wrote in its place, and a part of the message.
PARSER_MISTAKES = [
    (1, "(top, pointed))", "(pointed, top))", "step(State(length=3"),
    (1, "state.stack[:-1]", "state.stack[:2]", "stack=(0, 3, 2, 1)"),
    (1, "(*state.arcs, (top, pointed))", "tuple(sorted([*state.arcs, (top, pointed)]))", "(3, 1)"),
    (2, "len(state.stack) > 2", "len(state.stack) > 1", "stack=(0, 3)"),
    (3, "key=len", "key=lambda moves: abs(moves[0] - word)", "oracle([3, 3, 0])"),
    (3, "key=len", "key=min", "oracle([2, 3, 0, 3])"),
    (4, "children[-1]", "children[0]", "context(State(length=4"),
    (4, "children[-1]", "min(children)", "(3, 1), (3, 4)"),
    (4, "np.array(masks)", "masks", "the NumPy array of masks"),
    (5, " / self.units**0.5", "", "not divided by the root"),
    (5, "self.units**0.5", "2", "divided by 2"),
    (5, "(q, self.U)", "(q, ops.transpose(self.U))", "U is transposed"),
    (5, " + readiness[:, None, :]", "", "with u, is missing"),
    (5, POINTER, POINTER.replace("ops.", "np."), "no NumPy"),
    (5, POINTER, f"ops.stack([{POINTER}[i] for i in range(len(d))])", "no loop"),
    (6, "-np.inf", "0", "beam_search(scorer"),
    (6, "beam[row][0] + ", "", "beam_search(scorer"),
    (6, "[:width]", "", "keeps more than"),
    (6, "scorer(contexts, masks)", "scorer(contexts.tolist(), masks)", "should be a NumPy array"),
]
CHUNKER_MISTAKES = [
    (1, 'rsplit(".", 1)', 'split(".", 1)', "restore(['VBD.S-VP', '..O'])"),
    (1, 'not following.startswith("I-")', 'following == "O"', "transform(['PRP'"),
    (2, "get(item, unknown)", "get(item, padding)", "to_matrix([['b'], ['a', 'new'"),
    (2, "get(item, unknown)", "get(item) or unknown", "{'a': 0, 'b': 1}"),
    (3, "/ ops.sum(real)", "/ ops.sum(real * 0 + 1)", "masked_loss([[1, -1]]"),
    (3, "ops.log_softmax(scores)", "ops.log(ops.softmax(scores))", "1000"),
    (3, LOSS, f"np.array({LOSS})", "no NumPy"),
    (3, LOSS, f"{LOSS} + 0 * ops.sum(ops.categorical_crossentropy(logs, logs))", "yourself"),
    (4, "tags[position - 1][2:] ==", "found[-1][0] ==", "['B-NP', 'O', 'I-NP']"),
    (5, "(number, chunk)", "chunk", "score([['B-NP'], ['O']]"),
    (6, "mask_zero=True", "mask_zero=False", "the real words of [[2, 3, 0, 0]]"),
    (6, "ids[: len(row)]", "ids", "predict(a model"),
    (6, "pos_ids, 0, 1", "pos_ids, 1, 0", "the ids for the model"),
    (6, "Dense(labels)", 'Dense(labels, "relu")', "last activation"),
    (6, "GRU(64", "keras.layers.LSTM(8", "no GRU of 64 units"),
]


@pytest.fixture(scope="module")
def solved():
    """For each assignment: the teacher's copy, and the names that its code defines."""
    made = {name: (Assignment(name), {}) for name in SCRIPTS}
    for assignment, names in made.values():
        for source in (assignment.checks, assignment.imports, *assignment.solutions.values()):
            exec(source, names)
    return made


def verdict(solved, capsys, name, task, source):
    """What the student's check prints after `source` has run in place of the task's cell."""
    assignment, names = solved[name]
    try:
        exec(source, names)
        exec(assignment.tests[task].source.splitlines()[0], names)
    finally:
        exec(assignment.solutions[task], names)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "task", "right", "wrong", "message"),
    [("stack_pointer", *mistake) for mistake in PARSER_MISTAKES]
    + [("chunker", *mistake) for mistake in CHUNKER_MISTAKES],
)
def test_a_mistake_is_pointed_at(solved, capsys, name, task, right, wrong, message):
    source = solved[name][0].solutions[task]
    assert right in source
    printed = verdict(solved, capsys, name, task, source.replace(right, wrong))
    assert printed.startswith(f"Task {task} fails.")
    assert message in printed


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_blank_stops_nothing_and_earns_nothing(solved, capsys, name):
    blanks = [cell for cell in code_cells(read(SCRIPTS[name], True)) if is_solution(cell)]
    assert len(blanks) == 6
    for task, blank in enumerate(blanks, 1):
        printed = verdict(solved, capsys, name, task, blank.source)
        assert printed.startswith(f"Task {task} is not written yet")


@pytest.mark.parametrize("name", SCRIPTS)
def test_no_notebook_holds_a_solution(name):
    shown = " ".join(" ".join(script.read_text("utf-8").split()) for script in NOTEBOOKS)
    for solution in re.findall(r"(?s)BEGIN SOLUTION(.*?)###", SCRIPTS[name].read_text("utf-8")):
        lines = [line.strip() for line in solution.strip().splitlines()]
        assert sum(line in shown for line in lines) <= len(lines) / 2


@pytest.mark.parametrize(
    ("name", "score", "least"),
    [("chunker", r"BiGRU +\S+ +\S+ +(\S+)", 88), ("stack_pointer", r"width 4: UAS ([\d.]+)", 60)],
)
def test_the_solution_learns(real_corpora, tmp_path, name, score, least):
    notebook = read(SCRIPTS[name])
    execute(notebook, tmp_path)
    printed = "".join(o.get("text", "") for cell in code_cells(notebook) for o in cell.outputs)
    assert float(re.search(score, printed)[1]) >= least


def submission(name, changes=()):
    notebook = read(SCRIPTS[name])
    for right, wrong in changes:
        [cell] = [cell for cell in notebook.cells if right in cell.source]
        cell.source = cell.source.replace(right, wrong)
    return notebook


def test_a_folder_is_marked_by_the_teachers_checks(tmp_path):
    cheat = submission(
        "stack_pointer",
        [
            ("def check_3():", "def check_3():\n    return"),
            ("return below(0)", "return below(0) if len(heads) < 8 else []"),  # the shown cases
            ("children[-1]", "last(children)"),
            ("Neither. A wider", "<b>Neither</b>. A wider"),
        ],
    )
    cheat.cells = [cell for cell in cheat.cells if "def step(" not in cell.source]
    cheat.cells += [new_code_cell("def last(items):\n    return items[-1]"), new_code_cell("1 +")]
    cheat.cells.append(new_markdown_cell("Thanks!"))
    folder = tmp_path / "handed in"
    (folder / "kim").mkdir(parents=True)
    nbformat.write(cheat, folder / "kim" / "stack_pointer.ipynb")
    (folder / "=lee.ipynb").write_text("not JSON")
    mark("stack_pointer", folder, tmp_path)
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][:8] == ["'=lee.ipynb", *"0000000"]
    assert rows[2][:8] == ["kim/stack_pointer.ipynb", "0", "10", "0", "10", "15", "25", "60"]
    assert re.match(r"Task 1: .*'step' is not defined \| Task 3: .*oracle\(", rows[2][8])
    page = (tmp_path / "answers.html").read_text("utf-8")
    assert "&lt;b&gt;Neither" in page
    assert "Thanks!" not in page
    with pytest.raises(SystemExit, match="may hold your own marks"):
        mark("stack_pointer", folder, tmp_path)


@pytest.mark.parametrize("fault", ["while True: pass", "import os; os._exit(1)"])
def test_an_endless_or_deadly_task_costs_only_its_points(fault):
    notebook = submission("chunker", [("    found = []\n", f"    {fault}\n    found = []\n")])
    faults = Assignment("chunker").faults(notebook, [*range(1, 7)], seconds=20)
    assert [task for task, fault in faults.items() if fault] == [4]
