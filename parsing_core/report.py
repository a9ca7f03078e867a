"""A replication's tables, with the paper's figure beside ours, as Markdown, CSV and plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from pandas import DataFrame

from parsing_core.errors import InputError
from parsing_core.evaluation.claims import STANDARD_ERRORS, Claim
from parsing_core.evaluation.results import Results
from parsing_core.files.text import PathLike
from parsing_core.files.writing import whole_file, write_text
from parsing_core.plots import Plot, dot_chart

MARKER = ".replicate"  # names the package whose tables a folder holds
_ABOUT_CLAIMS = (
    "Figures are differences. The standard error counts chance in the choice of test sentences "
    f"and, with several seeds, in training. A verdict needs {STANDARD_ERRORS} standard errors."
)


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
        runs = self.results.runs.assign(
            model=self.results.runs["model"].map(lambda p: f"runs/{p.name}", na_action="ignore")
        )
        write_text(folder / "runs.csv", runs.round(3).to_csv(index=False, lineterminator="\n"))
        for number, table in self.tables.items():
            write_text(
                folder / f"table-{number}.csv",
                table.to_frame().round(2).to_csv(lineterminator="\n"),
            )
            with whole_file(folder / f"table-{number}.png") as path:
                table.plot().savefig(path, format="png", dpi=110)
        write_text(folder / "report.md", self.to_markdown(pictures=True))

    def __str__(self) -> str:
        return self.to_markdown()

    def _repr_markdown_(self) -> str:
        return self.to_markdown()


def claim_folder(folder: PathLike, package: str) -> None:
    """Make sure, before any work, that a report can be written here and will replace only ours."""
    path, marker = Path(folder), Path(folder, MARKER)
    path.mkdir(parents=True, exist_ok=True)
    others = [entry for entry in path.iterdir() if entry.name != "runs" and entry.name[0] != "."]
    if others and not (marker.exists() and marker.read_text() == package):
        raise InputError(f"{folder} holds other files; name a new or empty folder")
    write_text(marker, package)
