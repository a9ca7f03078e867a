"""What an experiment measured: every run, and each row's mean and spread over its seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas
from numpy.typing import NDArray
from pandas import DataFrame

from parsing_core.evaluation.claims import Terms
from parsing_core.plots import Plot, dot_chart

COSTS = ("parameters", "training s", "test s")


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """`runs` has a line for each `row` and `seed`, with its measures and its `model` folder."""

    runs: DataFrame
    headline: Sequence[str] = ()  # the measures to show unless others are asked for
    # For a row and a measure, and for each seed: how far each test sentence pulls the score.
    pulls: Mapping[tuple[str, str], list[NDArray]] = field(default_factory=dict)

    @classmethod
    def from_runs(
        cls, runs: Sequence[Mapping[str, Any]], headline: Sequence[str] = ()
    ) -> "Results":
        """A measure is a number, or a `Ratio` over the test sentences."""
        lines = [dict(run) for run in runs]
        pulls: dict[tuple[str, str], list[NDArray]] = {}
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
