"""Random blind ports, and their burning areas by ways that share nothing with the engine."""

from math import pi

import numpy as np
import shapely

from burnfront.grain import Grain, Revolved

R = 0.025


def flat_bore_area(bore, deep, depth):
    """A flat-ended bore in an inhibited grain, until its front reaches the forward end."""
    angle = np.arcsin(np.minimum((R - bore) / np.maximum(depth, 1e-300), 1))
    side = 2 * pi * (bore + depth) * deep * (depth < R - bore)
    return pi * bore**2 + 2 * pi * depth * (bore * angle + depth * (1 - np.cos(angle))) + side


def random_port(rng):
    """A flat, pointed, round, conical or stepped bore in a grain of 2 to 60 radii; and its wall."""
    length = R * rng.choice([rng.uniform(2, 60), np.exp(rng.uniform(np.log(2), np.log(60)))])
    bore = R * rng.uniform(0.03, 0.85)
    deep = bore + (length - bore) * rng.choice([rng.uniform(0.02, 0.95), rng.uniform(0.02, 0.1)])
    tip, other = length - deep, R * rng.uniform(0.03, 0.85)
    step = tip + deep * rng.uniform(0.2, 0.8)
    turn = np.linspace(0, pi / 2, 1000)
    ball = np.column_stack([tip + bore * (1 - np.cos(turn)), bore * np.sin(turn)])
    walls = [
        [(tip, bore), (length, bore)],
        [(tip, 0), (tip + bore * rng.uniform(0.1, 1), bore), (length, bore)],
        [(tip, 0, -np.tan(pi / 8)), (tip + bore, bore), (length, bore)],
        [(tip, other * rng.integers(2)), (length, bore)],
        [(tip, other), (step, other), (step, bore), (length, bore)],
    ]
    kind = rng.integers(len(walls))
    shape = Revolved(outer_radius=R, wall=walls[kind])
    grain = Grain(shape=shape, length=length, inhibited=rng.choice(["forward", "both"]))
    return grain, [*ball, (length, bore)] if kind == 2 else walls[kind]


def area_by_shapely(grain, wall, depth):
    """The port's section grown by `depth`, and its front turned about the axis (Pappus)."""
    upper = np.array(wall)
    port = shapely.Polygon(np.vstack([upper, upper[::-1] * (1, -1)])).buffer(0)
    grown = port.buffer(depth, quad_segs=4096)
    if grain.burning_ends[1]:
        grown |= shapely.box(grain.length - depth, -2 * R, 2 * grain.length, 2 * R)
    front = grown.boundary & shapely.box(0, 0, grain.length, R)
    return 0.0 if front.is_empty else 2 * pi * front.centroid.y * front.length


def worst_error(grain, wall, burn, rng, depths=12):
    """Over random depths, early and late, that are not within 0.2 % of the radius of a jump."""
    early, late = rng.uniform(0, min(2 * R, burn.burnout), depths), rng.uniform(0, 1, depths)
    depth = np.append(early, late * burn.burnout)
    depth = depth[abs(depth[:, None] - [*burn.jumps, burn.burnout]).min(axis=1) > 2e-3 * R]
    exact = np.array([area_by_shapely(grain, wall, each) for each in depth])
    return abs(burn.at(depth).area / exact - 1).max()
