"""The search behind a redesign: a model proposes, and burn-back decides."""

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.redesigning.approach import Approach
from burnfront.design.redesigning.simplex import simplex
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.table import DesignTable
from burnfront.errors import SolverError
from burnfront.grain import Summary
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import task, track

_LEAST_MARGIN = 0.02
"""A soft margin may give some neutral designs none at all; a search still asks for this much."""
_SCREENED, _SWEPT = 2**12, 2**14
"""Designs put to the model and, as a last resort, to burn-back."""
_RESTARTS = 8
_CLOUD, _TIGHTENINGS = 128, 30
_NEARER_BY_SHARE, _NEARER_BY = 0.1, 0.02
"""Burn-back overrules the model's border for a design that is nearer by both of these."""
_SOLID_PROPOSALS = 24
"""A 3-D design takes a hundred times as long to burn back."""


def stopping_margin(model: DesignModel) -> float:
    """The paper's rule: a search ends once it passes every neutral training design's margin."""
    return max(model.neutrality.least_neutral_margin if model.neutrality else 0, _LEAST_MARGIN)


def margin_in(model: DesignModel, designs: Floats) -> Floats:
    """The margin of designs or, from a model of sections, of theirs; −∞ where it has none."""
    margin = model.margin_of(designs[:, : len(model.space.low)])
    return np.where(np.isnan(margin), -np.inf, margin)


def climb_margin(model: DesignModel, space: DesignSpace, start: Floats) -> Floats:
    """The paper's search: the design at which a simplex on the margin stops, inside `space`."""
    point = simplex(
        lambda point: -margin_in(model, space.from_unit(point[None]))[0],
        space.to_unit(start).clip(0, 1),
        enough=-stopping_margin(model),
    )
    return space.from_unit(point[None])[0]


class Search:
    """One search of `space` for the passing design nearest to `start`."""

    def __init__(
        self, model: DesignModel, space: DesignSpace, start: Floats, slivers: float, seed: int
    ) -> None:
        self.model, self.space, self.start, self.slivers = model, space, start, slivers
        self.seed, self.burn_backs = seed, 0
        self.origin = space.to_unit(start)

    def run(self) -> tuple[Floats, str]:
        """The design, and the stage that found it."""
        if self.space.within(self.start).all() and self.shortfall(self.start[None])[0] < 0:
            return self.start, "start"
        climbed = self.space.rounded(climb_margin(self.model, self.space, self.start)[None])
        points = np.random.default_rng(self.seed).random((_SCREENED, self.space.dimensions))
        proposals = np.vstack([climbed, self.at(points)])
        best = self.nearest_passing(proposals, ask_model=True)
        if self.space.has_solids:
            return self.approach(self.likeliest(proposals) if best is None else best), "burn-back"
        found_by = "burn-back" if best is None else "simplex" if (best == climbed).all() else "scan"
        best = self.tighten(self.sweep() if best is None else best, ask_model=best is not None)
        if self.model.neutrality and self.model.neutrality.method != "graded":
            return best, found_by  # the paper's machines keep to the paper's rule
        nearer, change = self.approach(best), float(self.change(best))
        if change - self.change(nearer) > max(_NEARER_BY_SHARE * change, _NEARER_BY):
            return nearer, "burn-back"
        return best, found_by

    def at(self, points: Floats) -> Floats:
        return self.space.rounded(self.space.from_unit(points))

    def change(self, designs: Floats) -> Floats:
        return np.linalg.norm(self.space.to_unit(designs) - self.origin, axis=-1)

    def burn(self, designs: Floats) -> Summary:
        self.burn_backs += len(designs)
        return self.space.family.summarize(designs, self.model.requirement.measure)

    def shortfall(self, designs: Floats) -> Floats:
        """How far each design misses its worst limit, relatively; negative if it meets all."""
        return self.misses(designs).max(axis=1)

    def misses(self, designs: Floats) -> Floats:
        """(designs, limits); infinite for an impossible design."""
        model = self.model
        figures = self.figures(designs) if model.wanted else vars(self.burn(designs))
        misses = [(figures["sliver_fraction"] - self.slivers) / max(self.slivers, 0.01) - 1e-12]
        if model.neutrality:
            misses.append(figures["neutrality"] / model.requirement.limit - 1)
        misses += [-part.margin(figures[part.bands.figure]) for part in model.wanted]
        return np.nan_to_num(np.column_stack(misses), nan=np.inf)

    def figures(self, designs: Floats) -> dict[str, Floats]:
        """By burn-back: neutrality, slivers, and the figures that the model has bands of."""
        family, bands = self.space.family, [part.bands for part in self.model.bands]
        self.burn_backs += len(designs)
        first, *rest = DesignTable.evaluate_in_parts(family, designs, self.model.requirement, True)
        table = first.joined(*rest)
        always = {name: table.frame[name].to_numpy() for name in ("neutrality", "sliver_fraction")}
        return always | {each.figure: each.values(table) for each in bands}

    def nearest_passing(self, designs: Floats, ask_model: bool) -> Floats | None:
        """Burn back, nearest first, until one passes; the model may strike out the unlikely."""
        if ask_model:
            designs = designs[margin_in(self.model, designs) > stopping_margin(self.model)]
        designs = designs[np.argsort(self.change(designs), kind="stable")]
        if self.space.has_solids:  # an even spread, from the nearest to the furthest
            designs = designs[:: 1 + len(designs) // _SOLID_PROPOSALS]
        done = 0
        while done < len(designs):
            batch = designs[done : 3 * done + 4]
            if (passes := self.shortfall(batch) < 0).any():
                return batch[passes.argmax()]
            done += len(batch)
        return None

    def sweep(self) -> Floats:
        """Search by burn-back alone: a simplex from the nearest misses of two samples."""
        points = self.space.sobol(_SWEPT, self.seed)
        nearest, least = self.start, np.inf
        with task("Searching by burn-back", _SWEPT) as advance:
            for sample in np.split(points, [_SWEPT // 16]):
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

    def likeliest(self, proposals: Floats) -> Floats:
        """The nearest miss among the few designs with the best margins, whatever their sign."""
        few = proposals[np.argsort(-margin_in(self.model, proposals))[:_SOLID_PROPOSALS]]
        return few[self.shortfall(few).argmin()]

    def approach(self, proposal: Floats) -> Floats:
        """Descents by burn-back alone: from the model's proposal, and from the start."""
        descend = Approach(self.space, self.start, self.misses)
        starts = [proposal, self.start.clip(self.space.low, self.space.high)]
        best = descend(track(starts, "Descending by burn-back"))
        if not descend.passes(best):
            raise SolverError(self.failure(best))
        return best

    def tighten(self, best: Floats, ask_model: bool) -> Floats:
        """Walk a passing design toward the start, through clouds of nearer ones."""
        random, reach = np.random.default_rng(self.seed), 0.1
        for _ in track(range(_TIGHTENINGS), "Walking toward the start"):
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
        summary = self.burn(nearest[None])
        message = (
            f"found no grain inside the model's ranges with {self.model.demands} and slivers "
            f"within {self.slivers:.1%}."
        )
        if summary.valid[0]:
            message += (
                f" The nearest has σ = {summary.neutrality[0]:.3g} and "
                f"{summary.sliver_fraction[0]:.1%} slivers."
            )
        if self.space.family != self.model.space.family:
            message += f" That is of the whole grain (inhibited: {self.space.family.inhibited})."
        by_slivers = summary.sliver_fraction[0] > self.slivers
        return f"{message} Fix fewer variables{', or allow more slivers' if by_slivers else ''}."
