import math
from dataclasses import replace

import pytest
from pytest import approx

from burnfront.errors import InputError
from burnfront.motor import Options, read_motor, simulate, size_nozzle


def test_the_throat_follows_the_closed_form(bates):
    law, area = bates.propellant.laws[0], simulate(bates).peak_kn * bates.nozzle.throat_area
    kn = 6e6 ** (1 - law.exponent) / (1700 * law.coefficient * law.c_star)
    for goal in ({"peak_pressure": "6 MPa", "nominal": True}, {"kn": kn}):
        sized = size_nozzle(bates, **goal)
        assert sized.throat_diameter == approx(math.sqrt(4 * area / kn / math.pi), rel=2e-5)


@pytest.mark.parametrize("name", ["bates.toml", "boost_sustain.toml"])
@pytest.mark.parametrize("megapascals", [4, 12])
def test_the_high_estimate_stays_under_the_pressure(
    burnfront, example, tmp_path, name, megapascals
):
    line = (
        example.with_name(name),
        "--peak-pressure",
        f"{megapascals}MPa",
        "-o",
        tmp_path / "m.toml",
    )
    found = burnfront("motor", "nozzle", *line, "--json").json
    firing = simulate(read_motor(tmp_path / "m.toml"))
    assert 0.999 < firing.peak_pressure_high / (megapascals * 1e6) <= 1
    assert firing.motor.nozzle.exit_diameter == approx(found["exit_diameter"])


@pytest.mark.parametrize("ambient", [101325, 5e4])
def test_the_exit_gives_the_most_impulse(bates, ambient):
    sized = size_nozzle(replace(bates, options=Options(ambient_pressure=ambient)))
    assert sized.throat_diameter == bates.nozzle.throat_diameter
    for factor in (0.99, 1.01):
        nozzle = replace(sized.motor.nozzle, exit_diameter=factor * sized.exit_diameter)
        assert (
            simulate(replace(sized.motor, nozzle=nozzle)).total_impulse < sized.firing.total_impulse
        )


def test_what_no_nozzle_can_do_is_said(bates, cases):
    in_vacuum = size_nozzle(replace(bates, options=Options(ambient_pressure=0)))
    assert in_vacuum.exit_diameter == bates.diameter and "as wide as" in in_vacuum.notes[0]
    with pytest.raises(InputError, match=r"port is too narrow.*nominal=True"):
        size_nozzle(read_motor(cases / "regressive.toml"), peak_pressure="1 MPa")
    with pytest.raises(InputError, match="chokes"):
        size_nozzle(bates, peak_pressure=6)
    runaway = replace(bates, nozzle=replace(bates.nozzle, throat_diameter=1e-4))
    assert size_nozzle(runaway, kn=300).firing.peak_kn == approx(300, rel=1e-4)
