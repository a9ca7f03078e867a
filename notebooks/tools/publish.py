"""Get the notebooks to their readers: as a zip file, or from a repository on GitHub."""

import argparse
import re
import zipfile
from pathlib import Path

from notebooks.tools.build import ASSIGNMENTS, FIRST_CELL, FOLDER, NOTEBOOKS, badge, keep_outputs

_GITHUB = re.compile(r"(?:https://|git@)?github\.com[/:]([\w-]+/[\w.-]+?)(?:\.git)?/?")
_LINK = re.compile(r"(\]\(([\w/]+\.ipynb)\))(?: \[!\[Open in Colab\]\S+\))?")
_INSTRUCTIONS = """\
On Colab
1. Unzip this file, and upload the folder to the top level of your Google Drive.
2. Open a notebook from there, with Google Colaboratory.
3. Run its first cell, and let it connect to Drive. It finds the .whl file, and installs it.

On your own machine, with Python 3.13 or 3.14, in this folder
    pip install jupyterlab {wheel}
    jupyter lab

Begin with 1_quick_start.ipynb.
"""


def hand_out(wheel: Path, archive: Path) -> None:
    """The wheel, the notebooks, and the assignments without their solutions."""
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.write(wheel, f"parsing-course/{wheel.name}")
        files.writestr("parsing-course/README.txt", _INSTRUCTIONS.format(wheel=wheel.name))
        for script in NOTEBOOKS + ASSIGNMENTS:
            notebook = script.with_suffix(".ipynb")
            files.write(notebook, "parsing-course" / notebook.relative_to(FOLDER))
    print(f"Hand out {archive}")


def set_address(address: str, branch: str) -> None:
    """Have every notebook install from this repository, and link to Colab. Nothing is run."""
    repository = _GITHUB.fullmatch(address)
    if not repository or not re.fullmatch(r"[\w./-]+", branch):
        raise SystemExit(
            "Give an address such as https://github.com/OWNER/NAME, and a branch or tag."
        )
    source = f'SOURCE = "git+https://github.com/{repository[1]}@{branch}"'
    FIRST_CELL.write_text(re.sub(r'SOURCE = ".*?"', source, FIRST_CELL.read_text("utf-8")), "utf-8")
    for script in NOTEBOOKS + ASSIGNMENTS:
        keep_outputs(script)
    readme = FOLDER / "README.md"
    text = _LINK.sub(lambda link: f"{link[1]} {badge(FOLDER / link[2])}", readme.read_text("utf-8"))
    readme.write_text(text, "utf-8")
    print(f"Set {source}. Commit and push the notebooks.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    handout = commands.add_parser("handout", help=hand_out.__doc__)
    handout.add_argument("wheel", type=Path)
    handout.add_argument("archive", type=Path)
    address = commands.add_parser("address", help=set_address.__doc__)
    address.add_argument("address")
    address.add_argument("branch")
    arguments = parser.parse_args()
    if arguments.command == "handout":
        hand_out(arguments.wheel, arguments.archive)
    else:
        set_address(arguments.address, arguments.branch)
