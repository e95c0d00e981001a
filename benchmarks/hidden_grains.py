"""Can the search find a grain again from its area curve alone?"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from burnfront.design import Brief, Family, Target, optimize
from burnfront.errors import BurnfrontError
from burnfront.grain import Grain, burn_back
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

HIDDEN_RANGES = {
    "star": {
        "points": (4, 10),
        "inner_radius": (0.05, 0.4),
        "web": (0.15, 0.55),
        "fillet": (0.01, 0.1),
        "angle_fraction": (0.2, 0.95),
    },
    "finocyl": {
        "core_radius": (0.12, 0.5),
        "fins": (3, 10),
        "fin_width": (0.04, 0.2),
        "fin_length": (0.1, 0.6),
    },
    "wagon_wheel": {
        "spokes": (3, 9),
        "web": (0.12, 0.45),
        "inner_radius": (0.1, 0.4),
        "spoke_width": (0.08, 0.35),
        "tip_length": (0.0, 0.25),
        "fillet": (0.0, 0.05),
    },
}
"""Lengths are shares of the case's radius. The search is told none of this."""
DENSE = 200_000
STEPS = {"step": 1e-7, "steps": {"angle_fraction": 1e-5}}
"""A hidden grain lies on no lattice, and a jump that is 0.01 % of the web off costs 0.5 %."""
GOAL = 0.005


@dataclass(frozen=True)
class Recovery:
    hidden: Grain
    found: Grain
    error: float
    """The true RMS error, over the curve's RMS value."""
    cpu_seconds: float
    burn_backs: int


def random_grain(
    family: Family,
    ranges: dict[str, tuple[float, float]],
    random: np.random.Generator,
    **case: float,
) -> Grain:
    """A possible grain with a web of at least a twentieth of its radius."""
    radius, kinds = case["outer_radius"], {v.name: v for v in family.variables}
    while True:
        values = {
            name: random.integers(int(low), int(high) + 1)
            if kinds[name].is_whole
            else random.uniform(low, high) * (radius if kinds[name].unit else 1)
            for name, (low, high) in ranges.items()
        }
        try:
            grain = family.make(family.from_columns(values | case)[0])
            if burn_back(grain, ()).web > radius / 20:
                return grain
        except BurnfrontError:
            continue


def area_curve(grain: Grain) -> Floats:
    """(points, 2): depths from ignition to burn-out, with both sides of each jump, and the area."""
    burn = burn_back(grain)
    return np.column_stack([burn.depth, burn.area])


def curve_error(grain: Grain, curve: Floats) -> float:
    """The true misfit, by brute force: on a dense grid, until both have burnt out."""
    burn = burn_back(grain, ())
    depth = (np.arange(DENSE) + 0.5) / DENSE * max(burn.burnout, curve[-1, 0])
    wanted = np.interp(depth, *curve.T, right=0)
    return float(np.linalg.norm(burn.at(depth).area - wanted) / np.linalg.norm(wanted))


def recoveries(cases: int, seed: int) -> Iterator[Recovery]:
    """Hide random stars, finocyls and wagon wheels in turn, and search with the default brief."""
    random = np.random.default_rng(seed)
    for case in track(range(cases), "Finding hidden grains"):
        name = list(HIDDEN_RANGES)[case % len(HIDDEN_RANGES)]
        radius, ends = random.uniform(0.02, 0.2), random.choice(["neither", "both"])
        size = {"outer_radius": radius, "length": radius * random.uniform(3, 12)}
        hidden = random_grain(Family.named(name, ends), HIDDEN_RANGES[name], random, **size)
        curve, started = area_curve(hidden), time.process_time()
        found = optimize(Brief(target=Target("area", curve), ranges=size, inhibited=ends, **STEPS))
        seconds = time.process_time() - started
        best = (found.nearest or found.designs[0]).grain
        yield Recovery(hidden, best, curve_error(best, curve), seconds, found.burn_backs)
