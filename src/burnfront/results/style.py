"""The look that all figures share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatter, LogFormatterMathtext

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#F0E442", "#444444")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""
_REGIME_COLOURS = (
    # Cold regimes get the blues, hot ones the oranges, and the thin front between them the darkest.
    *(COLOURS[place] for place in (4, 0, 7, 2, 1, 3, 5, 6)),
    # Each of these is the farthest from white and from all before it, in CIELAB, for the worst of
    # normal, protan, deutan and tritan vision (Machado et al., 2009).
    *("#692D00", "#3C004B", "#B4FFA5", "#96B45A", "#001E00", "#9687FF"),
    *("#3C2D96", "#A55A2D", "#F0B4B4", "#784B78", "#D2C3E1", "#1E0069"),
)

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # users' names stay text, dollar signs included
}


def regime_colours(count: int) -> list[str]:
    """For colour-blind readers too. Too many to tell apart grow lighter with their number."""
    if count <= len(_REGIME_COLOURS):
        return list(_REGIME_COLOURS[:count])
    return list(map(to_hex, matplotlib.colormaps["cividis"].resampled(count)(range(count))))


class _PlainLog(LogFormatter):
    """Labels the ticks that Matplotlib would, as plain numbers: its own labels are formulas."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


class _StyledFigure(Figure):
    """Keeps the style when it is saved, and shows in a notebook that never imported pyplot."""

    def savefig(self, *arguments: Any, **settings: Any) -> None:
        with matplotlib.rc_context(STYLE):  # ticks are made as the figure is drawn
            super().savefig(*arguments, **settings)

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png")
        return png.getvalue()


@contextmanager
def plot(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, **subplots: Any
) -> Iterator[tuple[Figure, Any]]:
    """A page-wide figure `height` inches tall and its axes, styled while the block runs."""
    with matplotlib.rc_context(STYLE):
        figure = _StyledFigure(figsize=(10, height), layout="constrained")
        yield figure, figure.subplots(rows, columns, **subplots)
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
            axis.set_major_formatter(_PlainLog())
        if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
            # Beside a format of the caller's own, such as per cent, plain numbers would mislead.
            is_plain = isinstance(axis.get_major_formatter(), _PlainLog)
            axis.set_minor_formatter(_PlainLog() if is_plain else "")
