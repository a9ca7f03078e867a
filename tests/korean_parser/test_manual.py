"""The examples of docs/korean.md print what their comments say."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/korean.md").read_text("utf-8")


@pytest.mark.parametrize(("fence", "needs"), [("python", "korean_parser"), ("py", "spacy")])
def test_examples_print_what_they_show(fence, needs, capsys):
    pytest.importorskip(needs)
    code = "\n".join(re.findall(rf"```{fence}\n(.*?)```", PAGE, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE) != []
