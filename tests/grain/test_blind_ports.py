"""Long burns from a small port, where a few directions carry the whole late surface."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from blind_ports import R, flat_bore_area, random_port, worst_error

from burnfront.errors import BurnfrontWarning
from burnfront.grain import Grain, MeshPort, Revolved, burn_back
from burnfront.grain.space import rays
from burnfront.motor import read_motor, simulate

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("name", ["blind-port-500.toml", "blind-port-750.toml"])
def test_a_starter_bore_follows_the_closed_form_and_holds_a_level_pressure(name):
    motor = read_motor(CASES / name)
    burn = burn_back(motor.grains[0])
    late = (burn.depth > 0.025) & (burn.depth < motor.grains[0].length - 0.025)
    assert burn.area[late] == pytest.approx(flat_bore_area(0.0075, 0, burn.depth[late]), rel=2e-3)
    assert np.trapezoid(burn.area, burn.depth) == pytest.approx(burn.volume[0], rel=1e-3)
    firing = simulate(motor)
    level = firing.pressure[abs(firing.time / firing.time[-1] - 0.65) < 0.3]
    assert np.ptp(level) < 6e-3 * level.mean()


@pytest.mark.parametrize(
    "seeds", [range(20), pytest.param(range(20, 300), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_random_blind_ports_agree_with_shapely_at_every_depth(seeds):
    errors = {}
    for seed in seeds:
        rng = np.random.default_rng(seed)
        grain, wall = random_port(rng)
        errors[seed] = worst_error(grain, wall, burn_back(grain, ()), rng)
    print(f"median {np.median([*errors.values()]):.3%}, worst {max(errors.values()):.3%}")
    assert max(errors.values()) < 3e-3, errors


@pytest.mark.parametrize(("bore", "deep", "length"), [(0.3, 1, 60), (0.7, 40, 58), (0.08, 3, 9)])
def test_a_meshed_blind_port_follows_the_closed_form(tmp_path, bore, deep, length):
    bore, deep, length = bore * R, deep * R, length * R
    mesh = trimesh.creation.cylinder(bore, deep, sections=180)
    mesh.apply_translation((0, 0, length - deep / 2)).export(tmp_path / "bore.stl")
    port = MeshPort(outer_radius=R, file=tmp_path / "bore.stl", unit="m")
    burn = burn_back(Grain(shape=port, length=length, inhibited="both"))
    smooth = (abs(burn.depth - (R - bore)) > 2e-3 * R) & (burn.depth < length - deep - 2e-3 * R)
    exact = flat_bore_area(bore, deep, burn.depth[smooth])
    assert burn.area[smooth] == pytest.approx(exact, rel=3e-3)


def test_an_error_that_the_rays_cannot_bring_down_is_told(monkeypatch):
    monkeypatch.setattr(rays, "_MOST_ROUNDS", 2)
    bore = Revolved(outer_radius=R, wall=[(9 * R, 0.3 * R), (10 * R, 0.3 * R)])
    with pytest.warns(BurnfrontWarning, match="at some depths its area may be .*% off"):
        burn_back(Grain(shape=bore, length=10 * R, inhibited="both"))
