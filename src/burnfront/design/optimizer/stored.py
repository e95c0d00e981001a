"""Starts for a search, from stored curves, at no cost in burn-backs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from burnfront.design.curves import Curves
from burnfront.design.family import Family
from burnfront.design.model import DesignModel
from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.target import Target
from burnfront.design.optimizer.trial import neutral_errors, penalised
from burnfront.design.space import DesignSpace
from burnfront.design.table import DesignTable
from burnfront.errors import InputError
from burnfront.grain import Grain, Tube
from burnfront.grain.arrays import Floats
from burnfront.motor import Motor, simulate

Stored = DesignTable | DesignModel
_MOST_RANKED, _MOST_PROPOSED = 20_000, 32
_MOST_BURNT = 2000
"""Of a table's designs that have no curve."""
_MODEL_POINTS = 4096
_PROBE_KN = (2000, 500, 100)
Reading = Callable[[Floats, Floats], tuple[Floats, Floats]]


def family_in(source: Stored) -> Family:
    return source.family if isinstance(source, DesignTable) else source.space.family


def proposals(brief: Brief, space: DesignSpace, stored: Sequence[Stored], seed: int) -> Floats:
    """The designs in `space` that the stored tables and models make most promising, best first."""
    found = [
        _from_table(source, space)
        if isinstance(source, DesignTable)
        else _from_model(source, space, seed)
        for source in stored
        if family_in(source).shape is space.family.shape
    ]
    designs = np.vstack([np.empty((0, len(space.low))), *(designs for designs, _ in found)])
    if not len(designs):
        return designs
    costs = _costs(brief, space, designs, Curves.of(np.vstack([rows for _, rows in found])))
    return designs[np.argsort(costs, kind="stable")[:_MOST_PROPOSED]]


def _from_table(table: DesignTable, space: DesignSpace) -> tuple[Floats, Floats]:
    """Its designs and curves, scaled to the case that is asked for."""
    table = table.valid.with_curves(_MOST_BURNT)
    traced = np.flatnonzero(~np.isnan(table.curves.rows).any(axis=1))
    if not len(traced):
        return np.empty((0, len(space.low))), table.curves.rows[:0]
    table = table.rows(np.random.default_rng(0).permutation(traced)[:_MOST_RANKED])
    middle = space.family.to_columns((space.low + space.high) / 2)
    designs = space.family.from_columns(middle | table.family.to_columns(table.designs))
    radius = space.family.names.index("outer_radius")
    scale = designs[:, radius].clip(space.low[radius], space.high[radius]) / designs[:, radius]
    scaled = [bool(v.unit) and v.name in table.family.names for v in space.family.variables]
    designs[:, scaled] *= scale[:, None]
    inside = designs.clip(space.low, space.high)
    # Where a fixed dimension differs, the stored curve is only a guess: prefer the least changed.
    size = np.maximum(abs(space.high), abs(designs)) + 1e-12
    moved = np.linalg.norm((inside - designs) / size, axis=1)
    near = moved <= np.quantile(moved, 0.5) + 0.05
    return inside[near], (table.curves.rows * scale[:, None])[near]


def _from_model(model: DesignModel, space: DesignSpace, seed: int) -> tuple[Floats, Floats]:
    """Random designs within both the model's ranges and the brief's, and their likely curves."""
    low, high = space.low.copy(), space.high.copy()
    known = [space.family.names.index(name) for name in model.space.family.names]
    low[known] = model.space.low.clip(low[known], high[known])
    high[known] = model.space.high.clip(low[known], high[known])
    shared = replace(space, low=low, high=high)
    points = np.random.default_rng(seed).random((_MODEL_POINTS, shared.dimensions))
    designs = shared.from_unit(points)
    rows = model.curves(space.family.to_columns(designs)).rows
    usable = ~np.isnan(rows[:, 0])
    return designs[usable], rows[usable]


def _costs(brief: Brief, space: DesignSpace, designs: Floats, curves: Curves) -> Floats:
    """As the search would find them, leaving out the limits that a curve does not show."""
    columns, depth = space.family.to_columns(designs), curves.depth
    area = curves.perimeter * (brief.segments * columns["length"][:, None])
    if isinstance(target := brief.target, Target):
        read = _reading(brief.motor, target.quantity)
        errors = [target.errors(*read(*curve)).coarse for curve in zip(depth, area, strict=True)]
    else:
        errors = [neutral_errors(*c).coarse for c in zip(depth, area, curves.web, strict=True)]
    figures = {
        "web": curves.web,
        "sliver_fraction": curves.sliver_fraction,
        "loading": np.trapezoid(curves.perimeter, depth) / (math.pi * columns["outer_radius"] ** 2),
        "mean_area": np.trapezoid(area, depth) * (1 - curves.sliver_fraction) / curves.web,
    }
    limits = [limit for limit in brief.all_limits if limit.figure in figures]
    excess = [[limit.excess(value) for value in figures[limit.figure]] for limit in limits]
    return penalised(np.array(errors), np.reshape(excess, (len(limits), len(designs))).T)


def _reading(motor: Motor | None, quantity: str) -> Reading:
    """What turns area against depth into the target's curve.

    One steady firing of a tube, whose area grows from next to nothing, gives the burn rate, the
    pressure and the thrust at every area.
    """
    if motor is None or quantity == "area":
        return lambda depth, area: (depth, area)
    throat = motor.nozzle.throat_diameter
    steady = replace(
        motor,
        own_propellants=(),
        options=replace(motor.options, transient=False, erosive=False),
        nozzle=replace(motor.nozzle, erosion=0.0, slag=0.0),
    )
    tube = Tube(outer_radius=throat, core_radius=throat / 100)
    for kn in _PROBE_KN:
        try:
            grain = Grain(shape=tube, length=kn * throat / 8, inhibited="both")
            firing = simulate(replace(steady, grains=[grain]))
            break
        except InputError:  # pressure runs away
            if kn == _PROBE_KN[-1]:
                raise
    areas, values = firing.kn[:-1] * motor.nozzle.throat_area, getattr(firing, quantity)[:-1]
    paces = np.gradient(firing.time[:-1], firing.grain_depth[0, :-1])

    def read(depth: Floats, area: Floats) -> tuple[Floats, Floats]:
        pace = np.interp(area, areas, paces)
        time = np.append(0, np.cumsum(np.diff(depth) * (pace[1:] + pace[:-1]) / 2))
        return time, np.interp(area, areas, values)

    return read
