"""The smallest change that makes a grain neutral: proposed by a model, proved by burn-back."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from burnfront.design.model import DesignModel
from burnfront.design.simplex import simplex
from burnfront.design.space import DesignSpace, from_columns, to_columns
from burnfront.errors import InputError, SolverError
from burnfront.grain import Shape, Summary, summarize
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import task

SLIVER_LIMIT = 0.15
_LEAST_MARGIN = 0.02
"""A soft margin may give some neutral designs none at all; a search still asks for this much."""
_SCREENED, _SWEPT = 2**12, 2**17
"""Quasi-random designs put to the model and, as a last resort, to burn-back."""
_RESTARTS = 8
_CLOUD, _TIGHTENINGS = 128, 30


@dataclass(frozen=True)
class Redesign:
    """A grain that burn-back has shown to meet the requirement."""

    grain: Shape
    margin: float
    neutrality: float
    """By the model's measure."""
    sliver_fraction: float
    sliver_limit: float
    change: float
    """Distance from the start, with each variable as a share of its range."""
    found_by: str
    """`start` (it needed no change), `simplex` (on the margin), `scan` (of the margin) or
    `burn-back` (where the model saw nothing)."""
    burn_backs: int


def redesign(
    model: DesignModel,
    grain: Shape,
    fix: Iterable[str] = (),
    sliver_limit: float | None = None,
    seed: int = 0,
) -> Redesign:
    """The nearest grain found, inside the model's ranges, that meets the model's requirement.

    Variables in `fix` keep their values. Slivers stay within `sliver_limit`: by default 15 %, or
    the start's share if that is more. Raises `SolverError` if there seems to be no such grain.
    """
    if type(grain) is not model.space.shape:
        raise InputError(
            f"the grain is a {grain.name}, but the model knows {model.space.shape.name}s."
        )
    if sliver_limit is not None and not 0 <= sliver_limit <= 1:
        raise InputError(f"the sliver limit ({sliver_limit:g}) must be a share from 0 to 1.")
    start = from_columns(type(grain), grain.values())[0]
    space = _search_space(model.space, start, list(fix))
    first = summarize(space.shape, grain.values(), model.requirement.measure)
    if sliver_limit is None:
        sliver_limit = float(np.fmax(SLIVER_LIMIT, first.sliver_fraction[0]))
    search = _Search(model, space, start, sliver_limit, seed)
    design, found_by = search.run()
    summary = search.burn(design[None])
    return Redesign(
        space.shape(**{name: float(v[0]) for name, v in to_columns(space.shape, design).items()}),
        float(model.margin_of(design[None])[0]),
        float(summary.neutrality[0]),
        float(summary.sliver_fraction[0]),
        sliver_limit,
        float(search.change(design)),
        found_by,
        search.burn_backs,
    )


def stopping_margin(model: DesignModel) -> float:
    """The paper's rule: a search ends once it passes every neutral training design's margin."""
    return max(model.least_neutral_margin, _LEAST_MARGIN)


def climb_margin(model: DesignModel, space: DesignSpace, start: Floats) -> Floats:
    """The paper's search: the design at which a simplex on the margin stops, inside `space`."""
    point = simplex(
        lambda point: -model.margin_of(space.from_unit(point[None]))[0],
        space.to_unit(start).clip(0, 1),
        enough=-stopping_margin(model),
    )
    return space.from_unit(point[None])[0]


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


class _Search:
    def __init__(
        self, model: DesignModel, space: DesignSpace, start: Floats, slivers: float, seed: int
    ) -> None:
        self.model, self.space, self.start, self.slivers = model, space, start, slivers
        self.seed, self.burn_backs = seed, 0
        self.origin = space.to_unit(start)

    def run(self) -> tuple[Floats, str]:
        if self.space.within(self.start).all() and self.shortfall(self.start[None])[0] < 0:
            return self.start, "start"
        climbed = self.space.rounded(climb_margin(self.model, self.space, self.start)[None])
        proposals = np.vstack([climbed, self.at(self.space.sobol(_SCREENED, self.seed))])
        if (best := self.nearest_passing(proposals, ask_model=True)) is not None:
            found_by = "simplex" if (best == climbed[0]).all() else "scan"
            return self.tighten(best, ask_model=True), found_by
        return self.tighten(self.sweep(), ask_model=False), "burn-back"

    def at(self, points: Floats) -> Floats:
        return self.space.rounded(self.space.from_unit(points))

    def change(self, designs: Floats) -> Floats:
        return np.linalg.norm(self.space.to_unit(designs) - self.origin, axis=-1)

    def burn(self, designs: Floats) -> Summary:
        self.burn_backs += len(designs)
        shape = self.space.shape
        return summarize(shape, to_columns(shape, designs), self.model.requirement.measure)

    def shortfall(self, designs: Floats) -> Floats:
        """How far each design misses its worse limit, relatively; negative if it meets both."""
        summary = self.burn(designs)
        neutrality = summary.neutrality / self.model.requirement.limit - 1
        slivers = (summary.sliver_fraction - self.slivers) / max(self.slivers, 0.01) - 1e-12
        return np.where(summary.valid, np.maximum(neutrality, slivers), np.inf)

    def nearest_passing(self, designs: Floats, ask_model: bool) -> Floats | None:
        """Burn back, nearest first, until one passes; the model may strike out the unlikely."""
        if ask_model:
            designs = designs[self.model.margin_of(designs) > stopping_margin(self.model)]
        designs = designs[np.argsort(self.change(designs), kind="stable")]
        done = 0
        while done < len(designs):
            batch = designs[done : 3 * done + 4]
            if (passes := self.shortfall(batch) < 0).any():
                return batch[passes.argmax()]
            done += len(batch)
        return None

    def sweep(self) -> Floats:
        """Search by burn-back alone: a simplex from the nearest misses of ever finer samples."""
        points = self.space.sobol(_SWEPT, self.seed)
        nearest, least = self.start, np.inf
        with task("Searching by burn-back", _SWEPT) as advance:
            for sample in np.split(points, [_SWEPT >> 7, _SWEPT >> 3]):
                misses = self.shortfall(self.at(sample))
                for point in sample[np.argsort(misses)[:_RESTARTS]]:
                    end = simplex(lambda p: self.shortfall(self.at(p[None]))[0], point, enough=0)
                    design = self.at(end[None])
                    if (miss := self.shortfall(design)[0]) < 0:
                        return design[0]
                    if miss < least:
                        nearest, least = design[0], miss
                advance(len(sample))
        raise SolverError(self.failure(nearest))

    def tighten(self, best: Floats, ask_model: bool) -> Floats:
        """Walk a passing design toward the start, through clouds of nearer ones."""
        random, reach = np.random.default_rng(self.seed), 0.1
        for _ in range(_TIGHTENINGS):
            point = self.space.to_unit(best)
            steps = random.normal(size=(_CLOUD, len(point)))
            steps += (self.origin - point) / max(float(self.change(best)), 1e-9) / 2
            cloud = self.at(point + reach * steps * random.random((_CLOUD, 1)))
            nearer = self.nearest_passing(cloud[self.change(cloud) < self.change(best)], ask_model)
            best, reach = (best, reach / 2) if nearer is None else (nearer, reach)
            if reach < 1e-3:
                break
        return best

    def failure(self, nearest: Floats) -> str:
        summary, requirement = self.burn(nearest[None]), self.model.requirement
        message = (
            f"found no grain inside the model's ranges with {requirement} and slivers within "
            f"{self.slivers:.1%}."
        )
        if summary.valid[0]:
            message += (
                f" The nearest has σ = {summary.neutrality[0]:.3g} and "
                f"{summary.sliver_fraction[0]:.1%} slivers."
            )
        by_slivers = summary.sliver_fraction[0] > self.slivers
        return f"{message} Fix fewer variables{', or allow more slivers' if by_slivers else ''}."
