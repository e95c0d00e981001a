"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter, LogFormatterMathtext

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#F0E442", "#444444")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # users' names stay text, dollar signs included
}


class _PlainLog(LogFormatter):
    """Labels the ticks that Matplotlib would, as plain numbers: its own labels are formulas."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


@contextmanager
def plot(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, **subplots: Any
) -> Iterator[tuple[Figure, Any]]:
    """A page-wide figure `height` inches tall and its axes, styled while the block runs."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(10, height), layout="constrained")
        yield figure, figure.subplots(rows, columns, **subplots)
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
            axis.set_major_formatter(_PlainLog())
        if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
            # Beside a format of the caller's own, such as per cent, plain numbers would mislead.
            is_plain = isinstance(axis.get_major_formatter(), _PlainLog)
            axis.set_minor_formatter(_PlainLog() if is_plain else "")
