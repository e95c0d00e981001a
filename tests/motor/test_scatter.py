import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from pytest import approx

from burnfront.errors import InputError
from burnfront.grain import Custom, Grain
from burnfront.motor import Limits, simulate
from burnfront.motor.monte_carlo import Tolerances, scatter

NONE = Tolerances(dimensions=0, throat=0, burn_rate=0, exponent=0, density=0)


def test_pressure_scatters_as_the_burn_law_says(bates):
    peak = simulate(bates).peak_pressure
    motor = replace(bates, limits=Limits(max_pressure=peak))
    result = scatter(motor, replace(NONE, burn_rate=0.03, throat=1e-4), 600)
    deviation = math.hypot(0.03, 2 * 0.01) / 0.65
    assert np.log(result.figures["peak_pressure"]).std() == approx(deviation, rel=0.1)
    at_ignition = result.bands["pressure"][[1, 2, 3], 0] / result.nominal.pressure[0]
    assert at_ignition == approx(np.exp(deviation * np.array([-1.645, 0, 1.645])), rel=0.015)
    assert result.alerts == {"pressure": approx(0.5, abs=0.07)}


def test_each_grain_is_drawn_on_its_own(bates):
    result = scatter(bates, replace(NONE, dimensions=1e-4), 300)
    slopes = 2 * 0.023 * 0.077, 2 * 0.008 * 0.077, 0.023**2 - 0.008**2
    one = 1700 * math.pi * 1e-4 * math.hypot(*slopes)
    assert result.statistics("propellant_mass")["deviation"] == approx(one * 3**0.5, rel=0.12)


def test_drawn_grains_that_serve_several_runs_scatter_as_much(bates):
    square = Custom(port=shapely.box(-0.008, -0.008, 0.008, 0.008), outer_radius=0.023)
    motor = replace(bates, grains=[Grain(shape=square, length=0.2)])
    result = scatter(motor, replace(NONE, dimensions=1e-4, burn_rate=0.03), 501)
    mass, time = (result.figures[name] for name in ("propellant_mass", "burn_time"))
    assert (len(set(mass)), len(set(time))) == (251, 501)
    slopes = 2 * math.pi * 0.023 * 0.2, math.pi * 0.023**2 - 0.016**2
    assert mass.std() == approx(1700 * 1e-4 * math.hypot(*slopes), rel=0.12)


def test_a_seed_decides_the_result(bates):
    first, again, other = (scatter(bates, runs=5, seed=seed).to_dict() for seed in (1, 1, 2))
    assert first == again != other


def test_impossible_draws_are_counted_or_refused(bates):
    assert scatter(bates, Tolerances(dimensions=0.005), 20).redrawn > 0
    with pytest.raises(InputError, match="hardly any real motor"):
        scatter(bates, Tolerances(dimensions=1), 20)


def test_the_exponent_varies_and_the_causes_are_ranked(bates):
    motor = replace(bates, nozzle=replace(bates.nozzle, throat_diameter=0.0075))
    tolerances = replace(NONE, exponent=0.04, density=0.01, dimensions=2e-5)
    results = [scatter(motor, tolerances, 200, seed) for seed in range(4)]
    result = results[0]
    peak = result.nominal.peak_pressure
    by_exponent, by_density = 0.04 * math.log(peak / 5e6) / 0.65 * peak, 0.01 / 0.65 * peak
    causes = {name: each["peak_pressure"] for name, each in result.causes.items()}
    assert list(causes)[:3] == ["exponent", "density", "dimensions"]
    assert [causes["exponent"], causes["density"]] == approx([by_exponent, by_density], rel=1e-3)
    deviation = np.std([each.figures["peak_pressure"] for each in results])
    assert deviation == approx(math.hypot(*causes.values()), rel=0.1)
