"""The solutions pass at full size, and a blank or a likely mistake fails its own task's check."""

import re

import pytest

from notebooks.tools.build import ASSIGNMENTS, BLANK, SOLUTION, code_cells, execute, read

pytestmark = [pytest.mark.notebook, pytest.mark.usefixtures("real_corpora")]
SCRIPTS = {script.stem: script for script in ASSIGNMENTS}


@pytest.fixture(scope="module")
def solved():
    """For each assignment: the cells of tasks 1 to 6, and the names that running them defines."""
    made = {}
    for name, script in SCRIPTS.items():
        sources, names = [cell.source for cell in code_cells(read(script))], {}
        for source in sources[1:9]:
            exec(source, names)
        made[name] = sources[3:9], names
    return made


def failure(solved, name, task, source):
    """The error from running `source` in place of the task's cell."""
    tasks, names = solved[name]
    try:
        with pytest.raises((AssertionError, NotImplementedError)) as error:
            exec(source, names)
    finally:
        exec(tasks[task - 1].removesuffix(f"check_{task}()"), names)
    return str(error.value)


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_solution_reaches_the_stated_score(tmp_path, name):
    notebook = read(SCRIPTS[name])
    execute(notebook, tmp_path)
    outputs = [output.get("text", "") for cell in code_cells(notebook) for output in cell.outputs]
    assert re.findall(r"Task (\d) passes", "".join(outputs)) == list("1234567")


@pytest.mark.parametrize("name", SCRIPTS)
@pytest.mark.parametrize("task", range(1, 7))
def test_each_blank_fails(solved, name, task):
    source = solved[name][0][task - 1]
    solutions = list(SOLUTION.finditer(source))
    assert solutions
    for solution in solutions:
        blank = source[: solution.start()] + solution.expand(BLANK) + source[solution.end() :]
        assert "your code goes here" in failure(solved, name, task, blank)


@pytest.mark.parametrize(
    ("name", "task", "right", "wrong", "case"),
    [
        ("stack_pointer", 1, "(top, pointed))", "(pointed, top))", "step(State(length=3"),
        ("stack_pointer", 2, "len(state.stack) > 2", "len(state.stack) > 1", "stack=(0, 3)"),
        ("stack_pointer", 3, "abs(child - top)", "child", "oracle([3, 3, 0])"),
        ("stack_pointer", 4, "children[-1]", "children[0]", "context(State(length=4"),
        ("stack_pointer", 5, " / self.units**0.5", "", "The score of position"),
        ("stack_pointer", 5, "(q, self.U)", "(q, ops.transpose(self.U))", "The score of position"),
        ("stack_pointer", 6, "-np.inf", "0", "decode(scorer, [3])"),
        ("chunker", 1, 'rsplit(".", 1)', 'split(".", 1)', "restore(['VBD.B-VP', '..O'])"),
        ("chunker", 2, "get(item, unknown)", "get(item, padding)", "to_matrix([['b'], ['a', 'new'"),
        ("chunker", 3, "/ ops.sum(real)", "/ ops.sum(real * 0 + 1)", "masked_loss([[1, -1]]"),
        ("chunker", 4, "tags[position - 1][2:] ==", "found[-1][0] ==", "['B-NP', 'O', 'I-NP']"),
        ("chunker", 5, "(number, chunk)", "chunk", "score([['B-NP'], ['O']]"),
        ("chunker", 6, "mask_zero=True", "mask_zero=False", "the real words of [[2, 3, 0, 0]]"),
        ("chunker", 6, "ids[: len(row)]", "ids", "predict(a model"),
    ],
)
def test_a_mistake_is_told_by_its_case(solved, name, task, right, wrong, case):
    source = solved[name][0][task - 1]
    assert right in source
    assert case in failure(solved, name, task, source.replace(right, wrong))


@pytest.mark.parametrize("name", SCRIPTS)
@pytest.mark.parametrize("score", [50.0, float("nan")])
def test_a_poor_model_fails(solved, name, score):
    with pytest.raises(AssertionError, match="should be at least"):
        solved[name][1]["check_7"](score)
