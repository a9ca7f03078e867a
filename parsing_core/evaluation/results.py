"""What an experiment measured: every run, and each row's mean and spread over its seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas
from pandas import DataFrame

from parsing_core.plots import Plot, dot_chart

COSTS = ("parameters", "training s", "test s")


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """`runs` has a line for each `row` and `seed`, with its measures and its `model` folder."""

    runs: DataFrame
    headline: Sequence[str] = ()  # the measures to show unless others are asked for

    @classmethod
    def from_runs(
        cls, runs: Sequence[Mapping[str, Any]], headline: Sequence[str] = ()
    ) -> "Results":
        return cls(DataFrame(runs), headline)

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

    def select(
        self, rows: Mapping[str, str], measures: Sequence[str], prefix: str = ""
    ) -> "Results":
        """Some rows, as {new name: name}, with some measures. A `prefix` picks their variants."""
        runs = [
            {"row": new, **{name: run.get(prefix + name, run.get(name)) for name in measures}}
            for new, old in rows.items()
            for run in self.runs[self.runs["row"] == old].to_dict("records")
        ]
        return Results.from_runs(runs)

    def __add__(self, other: "Results") -> "Results":
        return Results(pandas.concat([self.runs, other.runs], ignore_index=True), self.headline)

    def summary(self, *measures: str) -> DataFrame:
        """Each row's `mean ± spread`, as text."""
        mean, spread = self.mean, self.spread
        names = measures or (self.headline and [*self.headline, "dev score", *COSTS]) or list(mean)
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
