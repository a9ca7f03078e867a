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


def cell(page, row, column):
    """The number that begins the one cell of `page` in that row and column."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text("utf-8"), re.MULTILINE):
        header, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines())
        if column in header:
            found += [cells[header.index(column)] for cells in rows if cells[0] == row]
    [text] = found
    return float(re.match(r"[\d,.]+", text)[0].replace(",", ""))


BENCHMARKS = "docs/benchmarks.md"
KOREAN_CARD, KHASI_CARD = "korean_parser/models/README.md", "khasi_chunker/models/README.md"
GOLD_TOKENS = KOREAN_CARD, "`ud-korean-gsd` (test, gold tokens)"
CASCADE = "Words only: CRFsuite's tagger, then its chunker"
WITH_VECTORS = "Ours with pretrained vectors"
ONE_CANDIDATE = "docs/replication.md", "1, as in the paper"
REPEATED_CELLS = {
    ("README.md", "Ours, `ud`", "From gold tokens"): (*GOLD_TOKENS, "LAS"),
    ("README.md", "Ours, `ud`", "From raw text"): (
        KOREAN_CARD,
        "`ud-korean-gsd --raw-text`",
        "LAS",
    ),
    ("README.md", "CoNLL-2000", "Ours"): (BENCHMARKS, "Words only: `best`", "CoNLL-2000"),
    ("README.md", "CoNLL-2000", "CRFsuite"): (BENCHMARKS, CASCADE, "CoNLL-2000"),
    ("README.md", "Bengali", "Ours"): (BENCHMARKS, "Words only: `best`", "Bengali"),
    ("README.md", "Bengali", "CRFsuite"): (BENCHMARKS, CASCADE, "Bengali"),
    ("README.md", "CoNLL-2000", WITH_VECTORS): (BENCHMARKS, "CoNLL-2000", "With"),
    ("README.md", "Bengali", WITH_VECTORS): (BENCHMARKS, "Bengali, all", "With"),
    (BENCHMARKS, "ours (`ud`)", "UAS"): (*GOLD_TOKENS, "UAS"),
    (BENCHMARKS, "ours (`ud`)", "LAS"): (*GOLD_TOKENS, "LAS"),
    (BENCHMARKS, "GSD, `best`", "Without"): (BENCHMARKS, "`best`", "Test LAS"),
    (*ONE_CANDIDATE, "UAS"): (KOREAN_CARD, "Test, gold tokens", "UAS"),
    (*ONE_CANDIDATE, "LAS"): (KOREAN_CARD, "Test, gold tokens", "LAS"),
}


@pytest.mark.parametrize(("copy", "source"), REPEATED_CELLS.items(), ids=" ".join)
def test_a_repeated_cell_equals_its_source(copy, source):
    assert cell(*copy) == cell(*source)


def test_the_readmes_sentences_repeat_their_sources():
    readme = (ROOT / "README.md").read_text("utf-8")
    ours, spacy = (cell(BENCHMARKS, row, "Words/s") for row in ("ours (`ud`)", "spaCy 3.8"))
    assert f"parses {ours:,.0f} words a second, {ours / spacy:.1f} times" in readme
    corrected = cell(KHASI_CARD, "News: chunk F1", "`khasi`")
    draft = cell(KHASI_CARD, "News: chunk F1 against the draft", "`khasi`")
    error = cell(KHASI_CARD, "News: two standard errors of that, over sentences", "`khasi`")
    assert f"F1 is {corrected:.1f}, with a sampling error of {error:.1f}," in readme
    assert f"{draft:.1f} against their draft" in readme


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
