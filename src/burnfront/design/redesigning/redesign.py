"""The smallest change that meets a model's requirements: it proposes, burn-back proves."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.redesigning.search import Search, margin_in
from burnfront.design.stored.family import Family, design_of, family_of, values_of
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import InputError
from burnfront.grain import Grain, Shape, burn_back
from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, Table, View

SLIVER_LIMIT = 0.15


@dataclass(frozen=True)
class Redesign(Result):
    """A grain that burn-back has shown to meet the requirement."""

    grain: Any
    """A section or a whole `Grain`, as the start was."""
    margin: float
    neutrality: float
    """By the model's measure."""
    sliver_fraction: float
    sliver_limit: float
    figures: dict[str, float]
    """Those that the model has bands of."""
    change: float
    """Distance from the start, with each variable as a share of its range."""
    found_by: str
    """`start` (it needed no change), `simplex` (on the margin), `scan` (of the margin) or
    `burn-back` (of a 3-D grain, or where the model saw nothing so near)."""
    burn_backs: int
    start: Any
    model: DesignModel

    def view(self, units: str = "metric") -> View:
        family, requirement = family_of(self.grain), self.model.requirement
        before, after = values_of(self.start), values_of(self.grain)
        given = [v for v in family.variables if not before[v.name] == after[v.name] == v.default]
        dimensions = [
            Entry("variable", [v.name for v in given]),
            Entry("start", [v.show(before[v.name]) for v in given]),
            Entry("redesigned", [v.show(after[v.name]) for v in given]),
        ]
        limit = f"(limit {self.sliver_limit:.1%})"
        return View(
            f"Burn-back of the {'grain' if family.is_whole else 'section'} confirms "
            f"{self.model.demands}",
            figures=[
                Entry("neutrality", self.neutrality, label="σ"),
                Entry("sliver_fraction", self.sliver_fraction, "share", "slivers", limit),
                Entry("margin", self.margin, note="" if self.margin > 0 else "(the model errs)"),
                Entry("change", self.change),
            ],
            tables=[Table(dimensions)],
            charts=[Chart([_surface(self.start, "start"), _surface(self.grain, "redesigned")])],
            details={"grain": {"shape": family.name, **after}, **asdict(requirement)}
            | {k: getattr(self, k) for k in ("sliver_limit", "figures", "found_by", "burn_backs")},
        )


def _surface(grain: Any, label: str) -> Series:
    burn = burn_back(grain)
    name, kind = ("area", "area") if isinstance(grain, Grain) else ("perimeter", "length")
    depth = Entry("depth", burn.depth, "length")
    return Series(depth, Entry(name, getattr(burn, name), kind), label=label)


def redesign(
    model: DesignModel,
    grain: Shape | Grain,
    fix: Iterable[str] = (),
    sliver_limit: float | None = None,
    seed: int = 0,
) -> Redesign:
    """The nearest grain found, inside the model's ranges, that meets the model's requirements.

    Variables in `fix` keep their values. Slivers stay within `sliver_limit`: by default 15 %, or
    the start's share if that is more. Raises `SolverError` if there seems to be no such grain.

    Given a whole grain, a model of sections changes only its section. It is still the whole
    grain, with its ends, taper and domes, that must pass.
    """
    family, learnt = family_of(grain), model.space.family
    if learnt not in (family, Family(family.shape)):
        raise InputError(f"the model knows {learnt}, not {family}.")
    if sliver_limit is not None and not 0 <= sliver_limit <= 1:
        raise InputError(f"the sliver limit ({sliver_limit:g}) must be a share from 0 to 1.")
    start = design_of(grain)
    space = _search_space(_widened(model.space, family, start), start, list(fix))
    first = family.summarize(start[None], model.requirement.measure)
    if sliver_limit is None:
        sliver_limit = float(np.fmax(SLIVER_LIMIT, first.sliver_fraction[0]))
    search = Search(model, space, start, sliver_limit, seed)
    design, found_by = search.run()
    summary = search.burn(design[None])
    figures = search.figures(design[None]) if model.bands else {}
    return Redesign(
        family.make(design),
        float(margin_in(model, design[None])[0]),
        float(summary.neutrality[0]),
        float(summary.sliver_fraction[0]),
        sliver_limit,
        {part.bands.figure: float(figures[part.bands.figure][0]) for part in model.bands},
        float(search.change(design)),
        found_by,
        search.burn_backs,
        grain,
        model,
    )


def _widened(known: DesignSpace, family: Family, start: Floats) -> DesignSpace:
    """A model's ranges, and the start's values of the variables that it does not know."""
    rest = start[len(known.low) :]
    return DesignSpace(family, np.append(known.low, rest), np.append(known.high, rest))


def _search_space(known: DesignSpace, start: Floats, fix: list[str]) -> DesignSpace:
    space = known.fixing(fix, start)
    outside = ~known.within(start) & ~space.free
    for (variable, low, high), value, unseen in zip(known.ranges(), start, outside, strict=True):
        if unseen:
            seen = variable.show(low) + (f" to {variable.show(high)}" if low < high else " only")
            raise InputError(
                f"{variable.name} is {variable.show(value)}, but the model knows {seen}; "
                "train one on ranges that include it."
            )
    if not space.dimensions:
        raise InputError("every variable is fixed; leave at least one free to change.")
    return space
