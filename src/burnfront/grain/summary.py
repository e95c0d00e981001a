"""The figures that rank a design, for many designs at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.neutrality import neutrality
from burnfront.grain.shape import Rule, Shape
from burnfront.grain.star_formula import summarize_stars
from burnfront.runtime.threads import map_blocks

OUTSIDE_CLOSED_FORM = "its flanks lean back (θ > 90°), which the closed form does not cover"


@dataclass(frozen=True)
class Summary:
    """One entry for each design; the numbers are NaN where there is a `reason`."""

    neutrality: Floats
    """By the measure asked for."""
    mean_perimeter: Floats
    """Over the same depths as neutrality [m]."""
    sliver_fraction: Floats
    """Share of the propellant that burns after the web."""
    reason: NDArray[np.object_]
    """Why a design has no burn-back; an empty string if it has one."""

    @property
    def valid(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.mean_perimeter)


def summarize(
    shape: type[Shape], variables: Mapping[str, ArrayLike], measure: str = "relative"
) -> Summary:
    """Burn back many designs of one shape.

    `variables` (a dict or a pandas frame) holds, for each of `shape.variables()`, a (designs,)
    array or one shared value, in SI. Other columns are ignored.
    """
    columns = _columns(shape, variables)
    designs = np.stack(list(columns.values()), axis=1)
    valid = np.ones(len(designs), dtype=bool)
    reason = np.empty(len(designs), dtype=object)
    reason.fill("")
    with np.errstate(all="ignore"):
        for holds, fault in _rules(shape, columns):
            reason[valid & ~holds] = fault
            valid &= holds
    real, found = designs[valid], np.empty((valid.sum(), 3))
    map_blocks(lambda a, b: summarize_stars(real[a:b], found[a:b]), len(real), 4096)
    figures = np.full((len(designs), 3), np.nan)
    figures[valid] = found
    mean, deviation, sliver_fraction = figures.T
    reason[valid & np.isnan(mean)] = OUTSIDE_CLOSED_FORM
    return Summary(neutrality(mean, deviation, measure), mean, sliver_fraction, reason)


def _columns(shape: type[Shape], variables: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    given = {v.name: variables.get(v.name, v.default) for v in shape.variables()}
    if missing := [name for name, column in given.items() if column is None]:
        raise InputError(f"a {shape.name} also needs {', '.join(missing)}.")
    arrays = (np.asarray(column, dtype=float).ravel() for column in given.values())
    return dict(zip(given, np.broadcast_arrays(*arrays), strict=True))


def _rules(shape: type[Shape], columns: dict[str, Floats]) -> Iterator[Rule]:
    for variable in shape.variables():
        yield variable.allows(columns[variable.name]), f"{variable.name} {variable.requirement}"
    for holds, fault in shape.rules(cast(Any, SimpleNamespace(**columns))):
        yield holds, fault.format_map({name: name for name in columns})
