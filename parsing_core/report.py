"""What an experiment measured, and its tables beside a paper's, as Markdown, CSV and plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas
from pandas import DataFrame

from parsing_core import InputError, PathLike
from parsing_core.evaluation.measures import STANDARD_ERRORS, Claim, Terms
from parsing_core.files.writing import whole_file, write_text
from parsing_core.plots import Plot, dot_chart

COSTS = ("parameters", "training s", "test s")
MARKER = ".replicate"  # names the package whose tables a folder holds
_ABOUT_CLAIMS = (
    "Figures are differences. The standard error counts chance in the choice of test sentences "
    f"and, with several seeds, in training. A verdict needs {STANDARD_ERRORS} standard errors."
)


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """`runs` has a line for each `row` and `seed`, with its measures and its `model` folder."""

    runs: DataFrame
    headline: Sequence[str] = ()  # the measures to show unless others are asked for
    # For a row and a measure, and for each seed: how far each test sentence pulls the score.
    pulls: Mapping[tuple[str, str], list[np.ndarray]] = field(default_factory=dict)

    @classmethod
    def from_runs(cls, runs: Sequence[Mapping[str, Any]], headline: Sequence[str] = ()) -> Self:
        """A measure is a number, or a `Ratio` over the test sentences."""
        lines = [dict(run) for run in runs]
        pulls: dict[tuple[str, str], list[np.ndarray]] = {}
        for line in lines:
            for name in [name for name in line if isinstance(line[name], list)]:
                above, below = np.transpose(line[name])
                total = max(below.sum(), 1)
                line[name] = above.sum() / total
                pull = (above - line[name] * below) / total
                pulls.setdefault((line["row"], name), []).append(pull)
        return cls(DataFrame(lines), headline, pulls)

    def difference(self, terms: Terms) -> tuple[float, float]:
        """A weighted sum of rows' means, and its standard error.

        Chance enters twice: in training, as the seeds show, and in which sentences are in the
        test set. A hard sentence pulls all rows down together, so there the rows are paired.
        """
        mean, seed_variance = self.mean, (self._by_row().sem() ** 2).fillna(0)
        value = of_seeds = 0.0
        pull = np.zeros(1)
        for key, weight in terms.items():
            value += weight * mean.loc[key]
            of_seeds += weight**2 * seed_variance.loc[key]
            if key in self.pulls:
                pull = pull + weight * np.mean(self.pulls[key], axis=0)
        return float(value), float(np.sqrt(of_seeds + (pull**2).sum()))

    @property
    def mean(self) -> DataFrame:
        return self._by_row().mean()

    @property
    def spread(self) -> DataFrame:
        """The sample standard deviation, which is NaN for a single seed."""
        return self._by_row().std()

    def _by_row(self) -> Any:
        measures = self.runs.drop(columns=["row", "seed", "model"], errors="ignore").astype(float)
        return measures.groupby(self.runs["row"].rename(None), sort=False)

    def select(self, rows: Mapping[str, str], measures: Sequence[str], prefix: str = "") -> Self:
        """Some rows, as {new name: name}, with some measures. A `prefix` picks their variants."""
        runs = [
            {"row": new, **{name: run.get(prefix + name, run.get(name)) for name in measures}}
            for new, old in rows.items()
            for run in self.runs[self.runs["row"] == old].to_dict("records")
        ]
        return self.from_runs(runs)

    def __add__(self, other: "Results") -> "Results":
        runs = pandas.concat([self.runs, other.runs], ignore_index=True)
        return replace(self, runs=runs, pulls={**self.pulls, **other.pulls})

    def joined(self, other: "Results") -> "Results":
        """With further measures of some of these runs."""
        runs = self.runs.merge(other.runs, "left", on=["row", "seed"])
        return replace(self, runs=runs, pulls={**self.pulls, **other.pulls})

    def summary(self, *measures: str) -> DataFrame:
        """Each row's `mean ± spread`, as text."""
        mean, spread = self.mean, self.spread
        usual = [*self.headline, "dev score", *COSTS] if self.headline else list(mean)
        names = measures or usual
        cells = {name: list(map(with_spread, mean[name], spread[name])) for name in names}
        return DataFrame(cells, mean.index)

    def plot(self, *measures: str) -> Plot:
        return dot_chart(self.mean[list(measures or self.headline or self.mean)], self.spread)

    def __repr__(self) -> str:
        return self.summary().to_string()

    def _repr_html_(self) -> str:
        return self.summary().to_html(classes="tex2jax_ignore mathjax_ignore")


def with_spread(mean: float, spread: float = 0.0) -> str:
    if pandas.isna(mean):
        return ""
    digits = 0 if mean > 100 or mean == 0 else 2
    return f"{mean:,.{digits}f}" + (f" ± {spread:,.{digits}f}" if spread > 1e-9 else "")


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    ours: Results
    paper: Mapping[str, Mapping[str, float]]  # row -> measure -> the published figure
    plotted: str

    def to_frame(self) -> DataFrame:
        """For each measure: our mean, its standard deviation, and the paper's figure."""
        mean, spread = self.ours.mean, self.ours.spread
        paper = DataFrame.from_dict(dict(self.paper), "index").reindex(mean.index)
        columns: dict[str, object] = {}
        for name in mean:
            columns |= {name: mean[name], f"{name} sd": spread[name]}
            if name in paper:
                columns[f"{name}, paper"] = paper[name]
        return DataFrame(columns).rename_axis("row")

    def to_markdown(self) -> str:
        frame = self.to_frame()
        cells = self.ours.summary().reindex(columns=[c for c in frame if not c.endswith(" sd")])
        for name in frame.filter(like=", paper"):
            digits = max(len(f"{figure:g}".partition(".")[2]) for figure in frame[name])
            cells[name] = frame[name].map(f"{{:,.{digits}f}}".format, na_action="ignore").fillna("")
        return cells.to_markdown(disable_numparse=True, stralign="right", colalign=["left"])

    def plot(self) -> Plot:
        """Two panels with their own scales, as the corpora may differ."""
        frame, name = self.to_frame(), self.plotted
        ours, paper = f"{name}: ours", f"{name}: the paper, on its corpus"
        values = DataFrame({ours: frame[name], paper: frame[f"{name}, paper"]})
        return dot_chart(values, DataFrame({ours: frame[f"{name} sd"]}))

    def _repr_markdown_(self) -> str:
        return f"**{self.title}**\n\n{self.to_markdown()}"


@dataclass(frozen=True, eq=False)
class Report:
    """`tables` are under the paper's numbers, and `results` has every run behind them."""

    title: str
    notes: Sequence[str]
    tables: Mapping[int, Table]
    results: Results
    claims: Sequence[Claim] = ()

    def verdicts(self) -> DataFrame:
        """Each claim whose rows were run: the paper's figure, ours, and what follows."""
        lines, trained = {}, set(self.results.runs["row"])
        for claim in self.claims:
            if trained >= {row for row, _ in claim.terms}:
                ours, error = self.results.difference(claim.terms)
                lines[claim.text] = (claim.paper, ours, error, claim.verdict(ours, error))
        columns = ["paper", "ours", "standard error", "verdict"]
        return DataFrame.from_dict(lines, "index", columns=columns).rename_axis("claim")

    def to_markdown(self, pictures: bool = False) -> str:
        parts = [f"# {self.title}", "\n".join(f"- {escape(n, quote=False)}" for n in self.notes)]
        for number, table in self.tables.items():
            parts += [f"## Table {number}: {table.title}", table.to_markdown()]
            if pictures:
                parts.append(f"![{table.plotted} of each row](table-{number}.png)")
        if self.claims:
            verdicts = self.verdicts().replace({float("nan"): None})
            parts += ["## The paper's claims", _ABOUT_CLAIMS, verdicts.to_markdown(floatfmt=",.2f")]
        return "\n\n".join(parts) + "\n"

    def write(self, folder: PathLike) -> None:
        folder = Path(folder)
        models = self.results.runs["model"].map(lambda p: f"runs/{p.name}", na_action="ignore")
        runs = self.results.runs.assign(model=models).round(3)
        write_text(folder / "runs.csv", runs.to_csv(index=False, lineterminator="\n"))
        for number, table in self.tables.items():
            figures = table.to_frame().round(2).to_csv(lineterminator="\n")
            write_text(folder / f"table-{number}.csv", figures)
            with whole_file(folder / f"table-{number}.png") as path:
                table.plot().savefig(path, format="png", dpi=110)
        write_text(folder / "report.md", self.to_markdown(pictures=True))

    __str__ = _repr_markdown_ = to_markdown


def claim_folder(folder: PathLike, package: str) -> None:
    """Make sure, before any work, that a report can be written here and will replace only ours."""
    path, marker = Path(folder), Path(folder, MARKER)
    path.mkdir(parents=True, exist_ok=True)
    others = [entry for entry in path.iterdir() if entry.name != "runs" and entry.name[0] != "."]
    if others and not (marker.exists() and marker.read_text() == package):
        raise InputError(f"{folder} holds other files; name a new or empty folder")
    write_text(marker, package)
