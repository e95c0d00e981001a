"""The look that all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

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


@contextmanager
def plot(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, **subplots: Any
) -> Iterator[tuple[Figure, Any]]:
    """A page-wide figure `height` inches tall and its axes, styled while the block runs."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(10, height), layout="constrained")
        yield figure, figure.subplots(rows, columns, **subplots)
