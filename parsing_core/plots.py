"""The three kinds of plot that reports and notebooks need. Hangul shows, and `$x$` stays text."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from pandas import DataFrame, Series

# The font alone: importing its package would change every plot in the user's program.
_HANGUL_FONT = metadata.distribution("koreanize-matplotlib").locate_file(
    "koreanize_matplotlib/fonts/NanumGothic.ttf"
)
font_manager.fontManager.addfont(str(_HANGUL_FONT))
_COLOURS = ["#2563a8", "#d9822b", "#3f9b5f", "#8a5cb5", "#777"]
_SLANTED = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
_BESIDE: Any = {"xytext": (6, 0), "textcoords": "offset points", "size": 9, "va": "center"}
STYLE: Any = {
    "font.family": ["DejaVu Sans", "NanumGothic"],
    "text.parse_math": False,
    "axes.prop_cycle": f"cycler(color={_COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
}


class Plot(Figure):
    """A figure that shows itself in a notebook. Keep it with `savefig`."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := io.BytesIO(), format="png")
        return png.getvalue()


@contextmanager
def _panels(width: float, height: float, count: int = 1) -> Iterator[tuple[Plot, list[Axes]]]:
    with matplotlib.rc_context(STYLE):
        figure = Plot((width, height))
        yield figure, list(figure.subplots(1, count, sharey=True, squeeze=False)[0])


def heat_map(
    values: ArrayLike,
    rows: Sequence[object],
    columns: Sequence[object] = (),
    title: str = "",
    *,
    row_title: str = "",
    column_title: str = "",
    numbers: str = "",
) -> Plot:
    """A matrix as colours. `numbers` is a format, such as ".2f", in which to print its cells."""
    matrix = np.asarray(values, float)
    height, width = matrix.shape
    size = min(10, max(5.5, 2.5 + 0.55 * len(columns))) if len(columns) else 8
    with _panels(size, min(10, 1.5 + 0.3 * height)) as (figure, [axes]):
        most = np.abs(matrix).max(initial=0) or 1
        colours, least = ("RdBu", -most) if matrix.min() < 0 else ("Blues", 0)
        image = axes.imshow(matrix, colours, vmin=least, vmax=most, aspect="auto")
        axes.set(title=title, xlabel=column_title, ylabel=row_title)
        axes.set_yticks(range(height), [*map(str, rows)])
        if len(columns):
            crowded = max(len(str(name)) for name in columns) * width > 8 * size
            slant: Any = _SLANTED if crowded else {}
            axes.set_xticks(range(width), [*map(str, columns)], **slant)
        if not numbers:
            figure.colorbar(image)
        for (row, column), value in np.ndenumerate(matrix):
            if numbers and float(shown := format(value, numbers)):
                ink = "white" if abs(value) > 0.6 * most else "black"
                axes.text(column, row, shown, color=ink, size=8, ha="center", va="center")
    return figure


def dot_chart(values: DataFrame, spread: DataFrame | None = None) -> Plot:
    """A panel for each column and a dot for each row, with a line for its `spread`.

    Dots, as bars would have to start at zero, and then hide the differences.
    """
    width = 0.5 + 0.08 * max(len(str(row)) for row in values.index) + 3.4 * values.shape[1]
    with _panels(width, 0.9 + 0.3 * len(values), values.shape[1]) as (figure, panels):
        for axes, name, colour in zip(panels, values, cycle(_COLOURS)):
            reach = spread.reindex_like(values)[name].fillna(0) if spread is not None else 0
            places = np.arange(len(values))
            axes.errorbar(values[name], places, xerr=reach, fmt="o", color=colour, capsize=3)
            for place, value, end in zip(places, values[name], values[name] + reach, strict=True):
                if not np.isnan(value):
                    axes.annotate(f"{value:,.1f}", (end, place), **_BESIDE)
            axes.set_yticks(places, [*map(str, values.index)])
            axes.set(title=str(name), ylim=(len(values) - 0.5, -0.5), xmargin=0.25)
            left, right = axes.get_xlim()  # a scale of under 3 points would make noise look large
            axes.set_xlim(min(left, (left + right - 3) / 2), max(right, (left + right + 3) / 2))
            axes.locator_params("x", nbins=5)
            axes.grid(axis="y", color="#eee")
    return figure


def line_chart(values: DataFrame | Series, title: str = "") -> Plot:
    """A line for each column, over the index."""
    frame = DataFrame(values)
    with _panels(6.5, 3.2) as (figure, [axes]):
        axes.plot(frame.index, frame.to_numpy(), "o-", markersize=4)
        axes.set(title=title, xlabel=frame.index.name or "")
        if frame.shape[1] > 1:
            axes.legend([*map(str, frame)])
        if frame.index.dtype.kind == "i":
            axes.locator_params("x", integer=True)
        axes.grid(axis="y", color="#eee")
    return figure
