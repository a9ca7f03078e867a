"""Run each system in a process of its own on one core, and write tables and plots. Linux only."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas

HERE = Path(__file__).parent
ROUNDS = 5
Table = Mapping[str, Mapping[str, Any]]  # row -> column -> value


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--peers", required=True, help="the Python that has requirements.txt")
    parser.add_argument("--work", type=Path, required=True, help="gets the models, table and plot")
    return parser


def run(command: Sequence[object], pinned: bool = True) -> tuple[str, float]:
    """The command's output and its wall time in seconds."""
    # Without OPENBLAS_ settings of the shell's, NumPy picks its fastest kernels for spaCy.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    core = ["taskset", "-c", str(max(os.sched_getaffinity(0)))] if pinned else []
    started = time.perf_counter()
    output = subprocess.check_output(
        [*core, *map(str, command)], env=environment | {"OMP_NUM_THREADS": "1"}, text=True
    )
    return output, time.perf_counter() - started


def measure(command: Sequence[object]) -> dict[str, Any]:
    return json.loads(run(command)[0])


def markdown(table: Table) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
        return str(value)

    frame = (
        pandas.DataFrame.from_dict(dict(table), "index").map(cell, na_action="ignore").fillna("")
    )
    return frame.to_markdown(disable_numparse=True, stralign="right", colalign=["left"]) + "\n"


def bar_charts(table: Table, columns: Sequence[str], path: Path) -> None:
    """A panel for each column. The first row is ours."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2.7 * len(columns), 2.1), layout="constrained")
    colours = ["#2563a8"] + ["#a9b1ba"] * (len(table) - 1)
    for axes, column in zip(figure.subplots(1, len(columns), sharey=True), columns, strict=True):
        bars = axes.barh(list(table), [row[column] for row in table.values()], color=colours)
        axes.bar_label(bars, fmt=lambda x: f"{x:,.0f}" if x >= 100 else f"{x:.3g}", padding=3)
        axes.set_title(column, loc="left", fontsize=10)
        axes.set(xticks=[], xmargin=0.3, ylim=(len(table) - 0.5, -0.5))
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, dpi=110)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
