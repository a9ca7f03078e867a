"""The first cell and uploads on an imitated Colab, and the commands that publish the notebooks."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import nbformat
import pytest

from notebooks.tools.build import FIRST_CELL, FOLDER, code_cells
from notebooks.tools.publish import hand_out
from parsing_core import InputError
from parsing_core.notebook import start, upload

WHEEL = "korean_khasi_parsers-1.0-py3-none-any.whl"


class Colab:
    """Stands for `google.colab`. Drive outlives a runtime, and shows only once it is mounted."""

    def __init__(self, folder, monkeypatch):
        self.drive = self.files = self
        self.folder, self.monkeypatch = folder, monkeypatch
        self.my_drive, self.mounted = folder / "my-drive", folder / "mounted"
        self.my_drive.mkdir()
        self.modules = {"google.colab": self}
        self.to_upload, self.uploads, self.refuses = [], 0, False

    def mount(self, path):
        if self.refuses:
            raise ValueError("mount failed")
        shutil.copytree(self.my_drive, Path(path, "MyDrive"))

    def upload(self):
        self.uploads += 1
        return {name: Path(name).write_bytes(b"wheel") for name in self.to_upload}

    def first_cell(self, source="", in_the_pane=()):
        """Run its installer in a new runtime, and give what pip was asked for."""
        runtime, commands = self.folder / "content", []
        self.monkeypatch.chdir(self.folder)
        shutil.rmtree(runtime, ignore_errors=True)
        runtime.mkdir()
        self.monkeypatch.chdir(runtime)
        for name in in_the_pane:
            Path(name).write_bytes(b"wheel")
        cell = FIRST_CELL.read_text("utf-8").partition("\nif not importlib")[0]
        exec(cell, names := {})
        pip = SimpleNamespace(returncode=0)
        names["subprocess"] = SimpleNamespace(run=lambda call, **_: commands.append(call) or pip)
        names.update(SOURCE=source, DRIVE=self.mounted / "MyDrive")
        names["sys"] = SimpleNamespace(executable="python", modules=self.modules)
        names["_install"]()
        if self.mounted.exists():
            shutil.copytree(self.mounted / "MyDrive", self.my_drive, dirs_exist_ok=True)
            shutil.rmtree(self.mounted)
        return commands[0][5:]


@pytest.fixture
def colab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "google.colab", colab := Colab(tmp_path, monkeypatch))
    return colab


@pytest.mark.parametrize("name", [WHEEL, WHEEL.replace(".whl", " (1).whl")])
def test_one_upload_serves_every_runtime(colab, name):
    colab.to_upload = [name]
    for _ in range(3):
        wheel, *pins = colab.first_cell()
        assert Path(wheel).name == WHEEL and Path(wheel).read_bytes() == b"wheel"
    assert colab.uploads == 1
    assert {"tensorflow", "keras", "numpy", "protobuf"} <= {pin.split("==")[0] for pin in pins}


def test_the_hand_out_has_no_solutions_and_installs_from_drive(colab, tmp_path):
    (tmp_path / "dist").mkdir()
    (wheel := tmp_path / "dist" / WHEEL).write_bytes(b"wheel")
    hand_out(wheel, tmp_path / "handout.zip")
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(colab.my_drive)
    notebooks = list(colab.my_drive.rglob("*.ipynb"))
    assert len(notebooks) == 9
    assert not any("BEGIN SOLUTION" in path.read_text("utf-8") for path in notebooks)
    assert Path(colab.first_cell()[0]).name == WHEEL
    assert colab.uploads == 0


def test_an_upload_does_without_drive(colab, capsys):
    colab.refuses, colab.to_upload = True, [WHEEL]
    assert Path(colab.first_cell()[0]).name == WHEEL
    assert "this runtime only" in capsys.readouterr().out


def test_a_wheel_in_the_files_pane_needs_no_drive(colab, capsys):
    colab.mount = colab.upload = None
    assert Path(colab.first_cell(in_the_pane=[WHEEL])[0]).name == WHEEL
    assert capsys.readouterr().out.startswith("Installing")


def test_a_source_needs_neither_drive_nor_upload(colab):
    colab.mount = colab.upload = None
    assert colab.first_cell("git+https://example.org/parsers")[0].endswith("example.org/parsers")


@pytest.mark.parametrize("chosen", [[], ["one.txt", "two.txt"]])
def test_a_cancelled_or_wrong_upload_says_what_to_do(colab, chosen):
    colab.to_upload = chosen
    with pytest.raises(FileNotFoundError, match="upload it, and run this cell again"):
        colab.first_cell()
    with pytest.raises(InputError, match="run this cell again, and choose your treebank"):
        upload("your treebank")


@pytest.mark.parametrize("device", ["/device:CPU:0", "/device:GPU:0", "cuda:0"])
@pytest.mark.parametrize("on_colab", [True, False])
def test_the_device_is_named_with_its_remedy(colab, monkeypatch, capsys, device, on_colab):
    from keras import ops

    monkeypatch.setattr(ops, "square", lambda _: SimpleNamespace(device=device))
    monkeypatch.setattr("parsing_core.notebook.STYLE", {})
    monkeypatch.setattr("parsing_core.notebook.logging", Mock())  # leave the tests' loggers alone
    if not on_colab:
        monkeypatch.delitem(sys.modules, "google.colab")
    start()
    remedy = "Change runtime type" if on_colab else "tensorflow[and-cuda]"
    assert (remedy if "CPU" in device else "runs on a GPU") in capsys.readouterr().out


def test_an_address_sets_the_source_and_badges_and_keeps_the_outputs(tmp_path):
    litter = shutil.ignore_patterns(".*", "runs")
    copy = shutil.copytree(FOLDER, tmp_path / "notebooks", ignore=litter)

    def set_address(address):
        command = [sys.executable, "-m", "notebooks.tools.publish", "address", address, "main"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "https://github.com/OWNER/NAME" in set_address("").stderr
    for address in ("git@github.com:first/try.git", "https://github.com/owner/name/"):
        assert set_address(address).returncode == 0
    readme = (copy / "README.md").read_text("utf-8")
    assert "first/try" not in readme
    paths = [path.relative_to(copy) for path in copy.rglob("*.ipynb")]
    assert len(paths) == 11
    for path in paths:
        before, after = (nbformat.read(folder / path, 4) for folder in (FOLDER, copy))
        link = f"/github/owner/name/blob/main/notebooks/{path.as_posix()})"
        assert after.cells[0].source.endswith(link) and readme.count(link) == 1
        assert 'SOURCE = "git+https://github.com/owner/name@main"' in after.cells[1].source
        assert [c.outputs for c in code_cells(after)] == [c.outputs for c in code_cells(before)]
