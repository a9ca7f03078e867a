"""The manual's Python examples run, and the README shows what its commands print."""

import re
import shlex
from pathlib import Path

import pytest

from parsing_core.corpora import data_file
from parsing_core.notebook import published_runs
from tests.support import run_python

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md", "docs/api.md", "docs/extending.md"])
def test_python_examples_run(page, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    (tmp_path / "example.py").write_text("\n".join(examples), "utf-8")
    result = run_python("example.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr.decode()[-2000:]
    assert result.stdout


def test_readme_commands_print_what_it_shows():
    shown = re.findall(r"^\$ (.*)\n([^$`]*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(shown) == 2
    for command, expected in shown:
        program, *arguments = shlex.split(command)
        printed = run_python("-m", program.replace("-", "_"), *arguments, check=True).stdout
        assert printed.decode().strip() == expected.strip()


@pytest.mark.parametrize("path", sorted(data_file("replication").iterdir()), ids=lambda p: p.stem)
def test_the_replication_page_has_the_published_runs_figures(path):
    page, summary = (
        (ROOT / "docs/replication.md").read_text("utf-8"),
        published_runs(path.stem).summary(),
    )
    scores = summary["LAS" if "korean" in path.stem else "F1"]
    assert len(scores) >= 3
    assert [score for score in scores if f" {score} |" not in page] == []


SERVER = """
import pkgutil, site, sys
for module in pkgutil.iter_modules(site.getsitepackages()):
    if module.name.replace("_", "-") not in sys.argv[1:]:
        sys.modules.setdefault(module.name, None)  # importing it now fails
import khasi_chunker.cli, korean_parser.cli
korean_parser.cli.main(["parse", "--text", "비가 온다.", "--format", "clauses"])
khasi_chunker.cli.main(["chunk", "--text", "Ka miaw"])
"""


def test_a_server_needs_only_the_packages_that_the_manual_lists():
    page = (ROOT / "docs/usage.md").read_text("utf-8")
    packages = re.search(r"pip install --no-deps \.\npip install (.*)", page)[1].split()
    result = run_python("-c", SERVER, *packages)
    assert "오다" in result.stdout.decode() and b"[NP Ka miaw]" in result.stdout, result.stderr
    assert run_python("-c", SERVER, *packages[:-1]).returncode != 0
