"""Inputs as designers have them, and defaults that are right."""

import math
from dataclasses import replace

import pytest
from pytest import approx

from burnfront.errors import InputError
from burnfront.motor import read_motor, simulate, write_motor, write_propellant

LAW = 'rate = "6 mm/s"\nreference_pressure = "5 MPa"\nexponent = 0.35'


@pytest.mark.parametrize("exponent", ["0.8", "0.98"])
@pytest.mark.parametrize("transient", [False, True])
def test_a_law_that_is_never_reached_changes_nothing(cases, edited, exponent, transient):
    paths = cases / "one-law.toml", edited(cases / "unused-law.toml", "= 0.8", f"= {exponent}")
    one, two = (
        simulate(replace(motor, options=replace(motor.options, transient=transient)))
        for motor in map(read_motor, paths)
    )
    assert two.total_impulse == one.total_impulse
    assert transient or one.total_impulse == approx(1109, abs=0.5)


def test_erosive_coefficients_need_no_flag(burnfront, example, edited):
    def peak(path, *flags):
        return burnfront("motor", "simulate", path, "--json", *flags).json["peak_pressure"]

    path = edited(example, "gamma =", "erosive_alpha = 2e-5\ngamma =")
    assert peak(path) == peak(path, "--erosive") == approx(4.38e6, rel=2e-3)
    assert peak(path, "--no-erosive") == peak(example)
    path = edited(path, "[hardware]", "[options]\nerosive = false\n[hardware]")
    assert peak(path) == peak(example) < peak(path, "--erosive")


def test_the_designation_uses_the_five_percent_burn_time(example):
    firing = simulate(read_motor(example.with_name("boost_sustain.toml")))
    assert firing.action_time < 0.999 * firing.burn_time
    assert firing.designation[1:] == f"{firing.total_impulse / firing.action_time:.0f}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("exponent = 0.35", 'exponent = "0.35"'),
        (LAW, f'a = "{6 / 5**0.35} mm/s/MPa^n"\nn = 0.35'),
        (LAW, f'a = "{6 / 25.4 / (5e6 / 6894.757293) ** 0.35} in/(s·psiⁿ)"\nn = 0.35'),
        (LAW, f'a = "{0.006 / 5e6**0.35} m/(s*Pa^n)"\nn = 0.35'),
        (
            'temperature = "2500 K"\nmolar_mass = "25 g/mol"',
            f'c_star = "{math.sqrt(8314.462618 / 25 * 2500 / 1.2 * 1.1**11) / 0.3048} ft/s"',
        ),
        ('core_radius = "8 mm"', 'core_diameter = "16 mm"'),
        ('throat_diameter = "10 mm"', 'throat_radius = "25/127 in"'),
    ],
)
def test_other_spellings_give_the_same_firing(example, bates, edited, old, new):
    ours, theirs = simulate(bates), simulate(read_motor(edited(example, old, new)))
    for name in ("total_impulse", "peak_pressure", "burn_time"):
        assert getattr(theirs, name) == approx(getattr(ours, name), rel=1e-7)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LAW, "a = 0.03\nn = 0.35", "needs its units"),
        (LAW, 'a = "0.03 in/s"\nn = 0.35', "needs its units"),
        ('rate = "6 mm/s"', 'a = "0.03 in/s/psi^n"', "leave out reference_pressure"),
        ("gamma =", 'c_star = "1400 m/s"\ngamma =', "keep one"),
    ],
)
def test_an_ambiguous_law_is_refused(example, edited, old, new, message):
    with pytest.raises(InputError, match=message):
        read_motor(edited(example, old, new))


def test_a_motor_names_its_propellants_file(burnfront, example, bates, tmp_path):
    blue, path = tmp_path / "blue.toml", tmp_path / "motor.toml"
    write_propellant(blue, bates.propellant)
    rest = "[[grain]]" + example.read_text().partition("[[grain]]")[2]
    for head in ('propellant = "blue.toml"', '[propellant]\nfile = "blue.toml"'):
        path.write_text(f'name = "{bates.name}"\n{head}\n{rest}')
        assert read_motor(path) == bates
    assert "also an input" in burnfront("motor", "simulate", path, "--export", blue).error
    write_motor(tmp_path / "copy.toml", read_motor(path))
    blue.unlink()
    assert read_motor(tmp_path / "copy.toml") == bates
    assert "blue.toml" in burnfront("motor", "simulate", path).error
