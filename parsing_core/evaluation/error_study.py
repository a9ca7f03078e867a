"""Where a model goes wrong: which labels it confuses, at what lengths, and in which sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas
from pandas import DataFrame

from parsing_core.plots import Plot, heat_map, line_chart
from parsing_core.svg import Glosses, Svg

_LENGTHS = {"1-5": 5, "6-10": 10, "11-15": 15, "16-20": 20, "21-30": 30, "31+": float("inf")}


@dataclass(frozen=True, eq=False, repr=False)
class ErrorStudy:
    """`words` has a line for each word: `sentence` (its position in `gold` and `predicted`),
    `form`, the `gold` and `predicted` labels, and whether the model got it `right`.
    """

    gold: Sequence[Any]
    predicted: Sequence[Any]
    words: DataFrame
    draw: Callable[[list[int], Glosses], Svg]  # these sentences, each as in gold and as predicted

    def confusions(self) -> DataFrame:
        """How often each gold label was taken for each other one, the commonest pair first."""
        wrong = self.words[self.words["gold"] != self.words["predicted"]]
        return wrong.value_counts(["gold", "predicted"]).reset_index(name="words")

    def plot_confusions(self, labels: int = 10) -> Plot:
        """Among the labels that are confused most. The diagonal is empty, to show the rest."""
        pairs = self.confusions()
        counts = pairs.melt("words").groupby("value")["words"].sum()
        names = list(counts.nlargest(labels).index) or list(self.words["gold"].unique()[:labels])
        matrix = pairs.pivot(index="gold", columns="predicted", values="words")
        shown = matrix.reindex(index=names, columns=names).fillna(0)
        axes = {"row_title": "gold", "column_title": "predicted"}
        return heat_map(shown, names, names, "Words with the wrong label", numbers=".0f", **axes)

    def by_length(self) -> DataFrame:
        """The percentage of words that are right, by the length of their sentence."""
        lengths = self.words.groupby("sentence")["right"].transform("size")
        bands = pandas.cut(lengths, [0, *_LENGTHS.values()], labels=list(_LENGTHS))
        right = self.words["right"].groupby(bands.rename("words in the sentence"), observed=True)
        return DataFrame({"accuracy": 100 * right.mean(), "words": right.size()})

    def plot_by_length(self) -> Plot:
        return line_chart(self.by_length()["accuracy"].rename(index=str), "Words that are right, %")

    def worst(self, count: int = 3, max_words: int | None = None, glosses: Glosses = None) -> Svg:
        """Draw the sentences with the most errors. Short ones are easier to learn from."""
        right = self.words.groupby("sentence")["right"]
        errors = (right.size() - right.sum())[right.size() <= (max_words or float("inf"))]
        return self.draw(list(errors[errors > 0].nlargest(count).index), glosses)

    def __repr__(self) -> str:
        return f"{(~self.words['right']).sum():,} of {len(self.words):,} words are wrong"
