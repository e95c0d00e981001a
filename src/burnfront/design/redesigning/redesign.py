"""The smallest change that meets a model's requirements: it proposes, burn-back proves."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.redesigning.search import Search, margin_in
from burnfront.design.stored.family import Family, design_of, family_of
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import InputError
from burnfront.grain import Grain, Shape
from burnfront.grain.arrays import Floats

SLIVER_LIMIT = 0.15


@dataclass(frozen=True)
class Redesign:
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
