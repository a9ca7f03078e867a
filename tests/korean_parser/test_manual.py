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


@pytest.mark.parametrize(
    "text", ["\ufeff 밥을\u200b 먹었어?나는\t3.5%야😀\n\n", "방이  넓고깨끗해요", ""]
)
def test_the_spacy_recipe_keeps_the_text_and_its_offsets(text):
    recipe = {}
    exec(re.search(r"```py\n(.*?)```", PAGE, re.DOTALL)[1], recipe)
    doc = recipe["to_doc"](text)
    assert doc.text == text
    words = [word for sentence in recipe["parser"].parse(text) for word in sentence]
    parsed = [(token.idx, token.dep_) for token in doc if token.dep_]
    assert parsed == [(word.start, word.label) for word in words]
