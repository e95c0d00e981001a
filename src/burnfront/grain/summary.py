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
from burnfront.results import Chart, Entry, Result, Series, View
from burnfront.runtime.threads import map_blocks, map_threads
from burnfront.units import to_si


@dataclass(frozen=True)
class Summary(Result):
    """One entry for each design that `summarize` burnt; NaN where there is a `reason`.

    Attributes
    ----------
    neutrality : (designs,) array
        By the measure asked for.
    mean_perimeter : (designs,) array
        Over the same depths as neutrality [m]; for a grain, its mean area over its length.
    sliver_fraction : (designs,) array
        Share of the propellant that burns after the web.
    reason : (designs,) array of text
        Why a design has no burn-back; empty if it has one.
    """

    neutrality: Floats
    mean_perimeter: Floats
    sliver_fraction: Floats
    reason: NDArray[np.object_]

    @property
    def valid(self) -> NDArray[np.bool_]:
        """Which designs have a burn-back."""
        return ~np.isnan(self.mean_perimeter)

    def view(self, units: str = "metric") -> View:
        flatness = Entry("neutrality", self.neutrality)
        slivers = Entry("sliver_fraction", self.sliver_fraction, "share")
        mean = Entry("mean_perimeter", self.mean_perimeter, "length")
        figures = [
            Entry("designs", len(self.reason)),
            Entry("valid", self.valid.sum()),
            Entry("least_neutrality", np.fmin.reduce(self.neutrality, initial=np.nan)),
        ]
        curves = [flatness, mean, slivers, Entry("reason", self.reason)]
        chart = Chart([Series(slivers, flatness, "points")])
        return View("Burn-backs", figures, curves, charts=[chart])


def summarize(
    shape: type[Shape],
    variables: Mapping[str, ArrayLike],
    measure: str = "relative",
    *,
    inhibited: str | None = None,
) -> Summary:
    """Burn back many designs of one shape.

    Parameters
    ----------
    shape : type
        Such as `Star`.
    variables : dict or pandas frame
        For each of `shape.variables()`, a (designs,) array in SI, or one shared value, which may
        be text with a unit. Other columns are ignored.
    measure : "relative" or "published"
        Of neutrality.
    inhibited : "neither", "forward", "aft" or "both", optional
        With this, or for a solid, the designs are whole grains, and `Grain.variables()` are read.

    Examples
    --------
    >>> from burnfront.grain import Tube
    >>> summarize(Tube, {"outer_radius": "40 mm", "core_radius": [0.01, 0.05]}).valid
    array([ True, False])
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
    columns = {}
    for kind in kinds:
        if missing := kind.missing(variables):
            raise InputError(f"a {name} also needs {', '.join(missing)}.")
        for variable in kind.variables():
            given = variables.get(variable.name, variable.default)
            if isinstance(given, str):
                given = variable.checked(given)
            columns[variable.name] = np.asarray(to_si(given, variable.unit, variable.name), float)
    return dict(zip(columns, np.broadcast_arrays(*map(np.ravel, columns.values())), strict=True))


def rules_for(kinds: list[type[Dimensions]], columns: dict[str, Floats]) -> Iterator[Rule]:
    """For each rule of these kinds: which designs keep it, and what is wrong with the others."""
    for kind in kinds:
        for variable in kind.variables():
            yield variable.allows(columns[variable.name]), f"{variable.name} {variable.requirement}"
        for holds, fault in kind.rules(cast(Any, SimpleNamespace(**columns))):
            yield holds, fault.format_map({name: name for name in columns})
