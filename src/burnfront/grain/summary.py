"""The figures that rank a design, for many designs at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.errors import BurnfrontError, InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.burnback import burn_back
from burnfront.grain.grain import Grain
from burnfront.grain.neutrality import neutrality
from burnfront.grain.shape import Dimensions, Rule, Section, Shape
from burnfront.grain.shapes.star import Star
from burnfront.grain.star_formula import summarize_stars
from burnfront.runtime.threads import map_blocks, map_threads


@dataclass(frozen=True)
class Summary:
    """One entry for each design; the numbers are NaN where there is a `reason`."""

    neutrality: Floats
    """By the measure asked for."""
    mean_perimeter: Floats
    """Over the same depths as neutrality [m]; for a grain, its mean area over its length."""
    sliver_fraction: Floats
    """Share of the propellant that burns after the web."""
    reason: NDArray[np.object_]
    """Why a design has no burn-back; an empty string if it has one."""

    @property
    def valid(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.mean_perimeter)


def summarize(
    shape: type[Shape],
    variables: Mapping[str, ArrayLike],
    measure: str = "relative",
    *,
    inhibited: str | None = None,
) -> Summary:
    """Burn back many designs of one shape.

    `variables` (a dict or a pandas frame) holds, for each of `shape.variables()`, a (designs,)
    array or one shared value, in SI. Other columns are ignored. For a solid, or when `inhibited`
    is given, the designs are whole grains and `Grain.variables()` are read too.
    """
    if shape.geometry_keys:
        raise InputError(f"a {shape.name} is drawn, so variables alone do not describe it.")
    is_grain = inhibited is not None or not issubclass(shape, Section)
    kinds: list[type[Dimensions]] = [shape, Grain] if is_grain else [shape]
    columns = _columns(shape.name, kinds, variables)
    designs = np.stack(list(columns.values()), axis=1)
    valid = np.ones(len(designs), dtype=bool)
    reason = np.empty(len(designs), dtype=object)
    reason.fill("")
    with np.errstate(all="ignore"):
        for holds, fault in rules_for(kinds, columns):
            reason[valid & ~holds] = fault
            valid &= holds
    figures = np.full((len(designs), 3), np.nan)
    if shape is Star and not is_grain:
        real, found = designs[valid], np.empty((valid.sum(), 3))
        map_blocks(lambda a, b: summarize_stars(real[a:b], found[a:b]), len(real), 4096)
        figures[valid] = found

    def burn(row: int) -> None:
        values: dict[str, Any] = dict(zip(columns, designs[row].tolist(), strict=True))
        whole = {v.name: values.pop(v.name) for v in Grain.variables() if is_grain}
        try:
            made: Any = shape(**values)
            burnt = burn_back(
                Grain(shape=made, inhibited=inhibited or "", **whole) if whole else made, ()
            )
            figures[row] = (*burnt.perimeter_spread, burnt.sliver_fraction)
        except BurnfrontError as error:
            reason[row] = str(error).removesuffix(".")

    map_threads(burn, np.flatnonzero(valid & np.isnan(figures[:, 0])).tolist())
    mean, deviation, sliver_fraction = figures.T
    return Summary(neutrality(mean, deviation, measure), mean, sliver_fraction, reason)


def _columns(
    name: str, kinds: list[type[Dimensions]], variables: Mapping[str, ArrayLike]
) -> dict[str, Floats]:
    given = {v.name: variables.get(v.name, v.default) for kind in kinds for v in kind.variables()}
    if missing := [key for key, column in given.items() if column is None]:
        raise InputError(f"a {name} also needs {', '.join(missing)}.")
    arrays = (np.asarray(column, dtype=float).ravel() for column in given.values())
    return dict(zip(given, np.broadcast_arrays(*arrays), strict=True))


def rules_for(kinds: list[type[Dimensions]], columns: dict[str, Floats]) -> Iterator[Rule]:
    """For each rule of these kinds: which designs keep it, and what is wrong with the others."""
    for kind in kinds:
        for variable in kind.variables():
            yield variable.allows(columns[variable.name]), f"{variable.name} {variable.requirement}"
        for holds, fault in kind.rules(cast(Any, SimpleNamespace(**columns))):
            yield holds, fault.format_map({name: name for name in columns})
