"""The project as users get it: installed into a new environment, and run from elsewhere.

Python 3.13 and 3.14 must be on the PATH, or where uv can fetch them.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from notebooks.tools.build import FIRST_CELL

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="needs env/bin")]
ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
COLAB = {"tensorflow": "2.20.0", "keras": "3.13.2", "numpy": "2.1.3", "protobuf": "5.29.6"}
# As on Windows, where neither the console nor `open` uses UTF-8 by default.
NOT_UTF_8 = {
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONIOENCODING": "cp1252",
}


def run(*command, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, **options)
    assert result.returncode == 0, result.stderr.decode(errors="replace")[-3000:]
    return result.stdout.decode()


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A clone has only what is committed, so a file that git lacks shows here."""
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, clone)
    run(*UV, "build", "--wheel", cwd=clone)
    return {"wheel": next(clone.glob("dist/*.whl")), "git": f"git+{clone.as_uri()}"}


@pytest.fixture
def environment(tmp_path):
    def make(version, *packages):
        run(*UV, "venv", "--seed", "--python", version, tmp_path / "env")
        run(*UV, "pip", "install", "--python", tmp_path / "env", *packages)
        return tmp_path / "env/bin"

    yield make
    shutil.rmtree(tmp_path / "env", ignore_errors=True)


def use_both_commands(programs, folder, **variables):
    def command(name, *arguments):
        return run(programs / name, *arguments, cwd=folder, env={**os.environ, **variables})

    (folder / "글.txt").write_text("비가 온다.", "cp949")
    assert "├─ 비가  nsubj" in command("korean-parser", "parse", "글.txt")
    assert "비가  NP_SBJ" in command(
        "korean-parser", "parse", "--text", "비가 온다.", "--model", "sejong"
    )
    assert command("khasi-chunker", "chunk", "--text", "Ka ïing") == "[NP Ka ïing]\n"
    command("korean-parser", "parse", "글.txt", "--format", "conllu", "--output", "글.conllu")
    command("korean-parser", "train", "글.conllu", "--from", "ud", "--epochs", "1", "--out", "모형")
    assert (folder / "모형/network.onnx").exists()
    for model in ("모형", "paper-demo"):
        assert "UAS 100.00" in command("korean-parser", "evaluate", "글.conllu", "--model", model)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.13", "3.14"])
def test_installs_and_runs_in_a_legacy_locale(sources, environment, tmp_path, version, source):
    programs = environment(version, sources[source])
    use_both_commands(programs, tmp_path, **NOT_UTF_8)


def test_the_first_cell_installs_beside_colabs_versions(sources, environment, tmp_path):
    programs = environment("3.13", *(f"{name}=={version}" for name, version in COLAB.items()))
    shutil.copy(sources["wheel"], tmp_path)
    cell = FIRST_CELL.read_text("utf-8")
    cell += "from parsing_core.notebook import published_runs; published_runs('khasi').plot('F1')"
    before = set(run(programs / "pip", "freeze").splitlines())
    for _ in range(2):
        assert "Keras runs on" in run(programs / "python", "-c", cell, cwd=tmp_path)
    assert before <= set(run(programs / "pip", "freeze").splitlines())
    use_both_commands(programs, tmp_path)
