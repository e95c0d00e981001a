"""The solvers against closed forms, SciPy and each other."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq

from burnfront.errors import InputError
from burnfront.grain import CSlot, EndBurner, Finocyl, Grain, Moon, Revolved, RodAndTube, Star, Tube
from burnfront.motor import Limits, Options, simulate

K, RT, DENSITY, N = 1.2, 8.314462618 / 0.025 * 2500, 1700, 0.35
A = 0.006 / 5e6**N
C_STAR = math.sqrt(RT / K) / (2 / (K + 1)) ** ((K + 1) / (2 * (K - 1)))
THROAT, EXIT, AMBIENT = math.pi * 0.005**2, math.pi * 0.0125**2, 101325
TUBE = Tube(outer_radius=0.023, core_radius=0.008)
FINOCYL = Finocyl(outer_radius=0.023, core_radius=0.007, fins=5, fin_width=0.002, fin_length=0.006)


def bates_area(depth):
    core = 0.008 + depth
    return 3 * 2 * math.pi * (core * (0.077 - 2 * depth) + 0.023**2 - core**2)


def steady_pressure(area, throat=THROAT):
    return (area / throat * DENSITY * A * C_STAR) ** (1 / (1 - N))


def thrust(pressure):
    def area_ratio(x):
        speed = math.sqrt((K + 1) / (K - 1) * (1 - x ** (1 - 1 / K)))
        return ((K + 1) / 2) ** (1 / (K - 1)) * x ** (1 / K) * speed

    x = brentq(lambda x: area_ratio(x) - THROAT / EXIT, 1e-9, 0.5, xtol=1e-15)
    momentum = 2 * K**2 / (K - 1) * (2 / (K + 1)) ** ((K + 1) / (K - 1)) * (1 - x ** (1 - 1 / K))
    ideal = math.sqrt(momentum) + (x - AMBIENT / pressure) * EXIT / THROAT
    losses = 0.95 * (1 + math.cos(math.radians(15))) / 2 * (0.99 - 0.0333 * 0.3)
    return losses * (0.99 * ideal + 0.01) * THROAT * pressure


def with_nozzle(motor, **changes):
    return replace(motor, nozzle=replace(motor.nozzle, **changes))


def marched(motor):
    """The same motor, but with two names for its propellant, so that it is stepped in time."""
    others = [None] * (len(motor.grains) - 1)
    return replace(motor, own_propellants=[replace(motor.propellant, name="twin"), *others])


def eroded(motor, alpha=1e-5, **options):
    motor = motor.with_propellants(lambda p: replace(p, erosive_alpha=alpha))
    return replace(motor, options=Options(erosive=True, **options))


def expelled(firing):
    return np.trapezoid(firing.mass_flow, firing.time)


def test_a_tube_follows_its_closed_form(bates):
    firing = simulate(replace(bates, grains=[Grain(shape=TUBE, length=0.25, inhibited="both")]))
    # dr/dt = rate (r / r0)^m, with m = n / (1 − n)
    start, m = steady_pressure(2 * math.pi * 0.008 * 0.25), N / (1 - N)
    pace = (1 - m) * A * start**N / 0.008
    growth = (1 + pace * firing.time[:-1]) ** (1 / (1 - m))
    assert firing.pressure[:-1] == approx(start * growth ** (1 / (1 - N)), rel=1e-8)
    assert firing.burn_time == approx(((0.023 / 0.008) ** (1 - m) - 1) / pace, rel=1e-7)
    assert firing.propellant_mass == approx(DENSITY * math.pi * (0.023**2 - 0.008**2) * 0.25)
    assert firing.centre_of_mass == approx(0.125)


def test_thrust_and_impulse_match_quadrature(bates):
    firing = simulate(bates)
    pressures = steady_pressure(bates_area(firing.grain_depth[0, :-1:40]))
    assert firing.thrust[:-1:40] == approx([thrust(p) for p in pressures], rel=1e-8)

    def per_depth(depth):
        pressure = steady_pressure(bates_area(depth))
        return thrust(pressure) / (A * pressure**N)

    assert firing.total_impulse == approx(quad(per_depth, 0, 0.015)[0], rel=1e-7)
    assert firing.initial_kn == approx(bates_area(0) / THROAT)
    assert firing.designation == "J399"
    assert not firing.alerts


@pytest.mark.parametrize("change", [{"erosion": 1e-10}, {"slag": 800.0}])
def test_a_changing_throat_matches_scipy(bates, change):
    motor = with_nozzle(bates, **change)

    def slopes(depth, state):
        p = steady_pressure(bates_area(depth), math.pi / 4 * state[1] ** 2)
        return np.array([1, 2 * (motor.nozzle.erosion * p - motor.nozzle.slag / p)]) / (A * p**N)

    time, throat = solve_ivp(slopes, (0, 0.015), [0, 0.01], rtol=1e-10, atol=1e-13).y[:, -1]
    assert abs(throat / 0.01 - 1) > 0.05
    for firing, tolerance in ((simulate(motor), 1e-7), (simulate(marched(motor)), 1e-5)):
        assert (firing.burn_time, firing.throat_diameter[-1]) == approx((time, throat), tolerance)


@pytest.mark.parametrize(
    "shape",
    [
        FINOCYL,
        Moon(outer_radius=0.023, core_radius=0.008, offset=0.009),
        CSlot(outer_radius=0.023, slot_width=0.006, slot_offset=-0.004),
        RodAndTube(outer_radius=0.023, core_radius=0.012, rod_radius=0.006, support_radius=0.002),
        Star(
            outer_radius=0.023,
            points=5,
            inner_radius=0.004,
            web=0.008,
            fillet=0.001,
            angle_fraction=0.7,
        ),
    ],
    ids=lambda shape: shape.name,
)
def test_the_nozzle_passes_the_mass_loaded_and_the_solvers_agree(bates, shape):
    motor = replace(bates, grains=[Grain(shape=shape, length=0.15), bates.grains[0]])
    steady, stepped = simulate(motor), simulate(marched(motor))
    for firing in (steady, stepped, simulate(eroded(motor))):
        assert expelled(firing) == approx(steady.propellant_mass, rel=1e-4)
    for name in ("total_impulse", "peak_pressure", "burn_time", "peak_mass_flux", "peak_mach"):
        assert getattr(stepped, name) == approx(getattr(steady, name), rel=2e-3), name
    assert stepped.total_impulse == approx(steady.total_impulse, rel=1e-4)


@given(
    exponent=st.floats(-0.5, 0.8),
    throat=st.floats(0.008, 0.025),
    ambient=st.sampled_from([0.0, 101325.0]),
    lengths=st.lists(st.floats(0.005, 0.1), min_size=1, max_size=3),
)
def test_any_motor_gives_orderly_curves(bates, exponent, throat, ambient, lengths):
    law = replace(bates.propellant.laws[0], exponent=exponent)
    motor = replace(
        with_nozzle(bates, throat_diameter=throat),
        grains=[Grain(shape=FINOCYL, length=length) for length in lengths],
        propellant=replace(bates.propellant, laws=[law]),
        options=Options(ambient_pressure=ambient),
    )
    firing = simulate(motor)
    assert (np.diff(firing.time) > 0).all() and (firing.thrust >= 0).all()
    assert (np.diff(firing.mass) <= 1e-12).all() and firing.mass[-1] == 0
    assert expelled(firing) == approx(firing.propellant_mass, rel=3e-4)
    assert (firing.centre_of_mass >= 0).all() and (firing.centre_of_mass <= sum(lengths)).all()


def test_slag_that_closes_a_throat_quickly_is_followed(bates):
    motor = with_nozzle(bates, throat_diameter=0.05, exit_diameter=0.1, slag=2e3)
    firing = simulate(replace(motor, options=Options(ambient_pressure=0)))
    assert firing.throat_diameter[-1] < 0.025
    assert expelled(firing) == approx(firing.propellant_mass, rel=1e-4)


def test_each_grain_burns_by_its_own_law(bates):
    other = replace(bates.propellant.faster(2), density=1500)
    firing = simulate(replace(bates, own_propellants=[other, None, None]))
    share = (2 * 1500 / DENSITY + 2) / 3
    assert firing.pressure[0] == approx(steady_pressure(share * bates_area(0)), rel=1e-5)
    early = firing.grain_depth[0] < 0.0149
    assert firing.grain_depth[0, early] == approx(2 * firing.grain_depth[1, early], abs=1e-7)
    assert expelled(firing) == approx(firing.propellant_mass, rel=1e-5)
    assert firing.centre_of_mass[-1] == approx(2 * 0.077, rel=1e-3)


def test_pressure_rests_on_the_border_of_two_laws_that_do_not_meet(bates):
    (law,) = bates.propellant.laws
    laws = [replace(law, max_pressure=3.6e6), replace(law, min_pressure=3.6e6, rate=0.0057)]
    motor = replace(bates, propellant=replace(bates.propellant, laws=laws))
    steady, stepped = simulate(motor), simulate(marched(motor))
    assert (steady.pressure == 3.6e6).sum() > 50
    assert steady.peak_pressure == approx(simulate(bates).peak_pressure * 0.95 ** (1 / (1 - N)))
    assert stepped.burn_time == approx(steady.burn_time, rel=1e-4)
    assert expelled(steady) == approx(steady.propellant_mass, rel=1e-5)


def test_filling_and_tail_off_match_scipy(bates):
    hardware = replace(bates.hardware, free_volume=2e-4)
    firing = simulate(replace(bates, hardware=hardware, options=Options(transient=True)))

    def free(depth):
        solid = (0.023**2 - (0.008 + depth) ** 2) * (0.077 - 2 * depth)
        return 2e-4 + 3 * math.pi * (0.023**2 * 0.077 - solid)

    def slopes(time, state):
        p = state[1] * RT / free(state[0])
        return A * p**N, DENSITY * bates_area(state[0]) * A * p**N - p * THROAT / C_STAR

    times = [0.005, 0.01, 0.03, 1.0]
    start = [0, AMBIENT * free(0) / RT]
    depth, gas = solve_ivp(slopes, (0, 1), start, "Radau", times, rtol=1e-8, atol=1e-12).y
    ours = np.interp(times, firing.time, firing.pressure)
    assert ours == approx(gas * RT / free(depth), rel=3e-3)
    emptying = (firing.kn == 0) & firing.choked
    slope = np.polyfit(firing.time[emptying], np.log(firing.pressure[emptying]), 1)[0]
    assert slope == approx(-RT * THROAT / (C_STAR * free(0.015)), rel=2e-3)
    left_inside = AMBIENT / RT * (free(0.015) - free(0))
    assert expelled(firing) + left_inside == approx(firing.propellant_mass, rel=2e-5)


def test_the_pressure_drop_along_a_port_conserves_momentum(bates):
    motor = replace(bates, grains=[Grain(shape=TUBE, length=0.3, inhibited="both")])
    firing = simulate(eroded(with_nozzle(motor, throat_diameter=0.013), alpha=0))
    mach = firing.mach[0]
    static = firing.nozzle_pressure[0] * (1 + (K - 1) / 2 * mach**2) ** (K / (1 - K))
    assert mach > 0.35
    assert firing.pressure[0] == approx(static * (1 + K * mach**2), rel=1e-3)
    assert "no_erosive_coefficient" in {alert.code for alert in firing.alerts}


def test_erosive_burning_matches_an_integral_along_the_port(bates):
    motor = replace(bates, grains=[Grain(shape=TUBE, length=0.3, inhibited="both")])
    firing = simulate(eroded(with_nozzle(motor, throat_diameter=0.006), alpha=2e-5))
    base = A * firing.pressure[0] ** N  # so slow a flow costs next to no pressure

    def added(z, flux):
        g = max(flux[0], 1e-3)
        most = 2e-5 * g**0.8 / 0.016**0.2
        rate = brentq(lambda r: base + most * math.exp(-53 * DENSITY * r / g) - r, 0, 1)
        return DENSITY * rate * 2 / 0.008

    flux = solve_ivp(added, (0, 0.3), [0], rtol=1e-8).y[0, -1]
    assert flux > 1.03 * DENSITY * base * 2 / 0.008 * 0.3
    assert firing.mass_flux[0] == approx(flux, rel=3e-3)


def test_a_port_narrower_than_the_throat_chokes(bates):
    narrow = Grain(shape=replace(TUBE, core_radius=0.003), length=0.5, inhibited="both")
    firing = simulate(eroded(replace(bates, grains=[narrow]), transient=True))
    assert firing.peak_mach == 1
    assert (firing.pressure / firing.nozzle_pressure).max() > 2
    assert expelled(firing) == approx(firing.propellant_mass, rel=2e-4)


def test_alerts_are_gathered(bates):
    tight = Limits(max_pressure=3e6, max_mass_flux=500, min_port_to_throat=3, max_mach=0.1)
    law = replace(bates.propellant.laws[0], max_pressure=3.5e6)
    motor = replace(bates, limits=tight, propellant=replace(bates.propellant, laws=[law]))
    alerts = {a.code: a for a in simulate(with_nozzle(motor, exit_diameter=0.045)).alerts}
    assert set(alerts) == {
        "pressure",
        "mass_flux",
        "port_to_throat",
        "mach",
        "separation",
        "burn_law_range",
    }
    assert alerts["port_to_throat"].value == approx(1.6**2)
    assert alerts["mass_flux"].where == "grain 3"
    assert "limit of 435.1 psi" in alerts["pressure"].message("imperial")


def test_a_law_used_below_its_range_is_an_alert_but_a_tail_off_is_not(bates):
    def codes(least):
        law = replace(bates.propellant.laws[0], min_pressure=least)
        propellant = replace(bates.propellant, laws=[law])
        motor = replace(bates, propellant=propellant, options=Options(transient=True))
        return [alert.code for alert in simulate(motor).alerts]

    assert (codes(2e6), codes(3.8e6)) == ([], ["burn_law_range"])


@pytest.mark.parametrize(
    ("impulse", "letters"),
    [(0.5, "1/4A"), (1.0, "1/2A"), (2.5, "A"), (2.51, "B"), (2560, "K"), (1e8, "AA")],
)
def test_classes(bates, impulse, letters):
    assert replace(simulate(bates), total_impulse=impulse).motor_class == letters


def test_a_blind_port_fires_only_if_it_opens_aft(bates):
    def fired(wall, inhibited, before=()):
        shape = Revolved(outer_radius=0.023, wall=wall)
        grain = Grain(shape=shape, length=0.1, inhibited=inhibited)
        return simulate(replace(bates, grains=[*before, grain]))

    blind = [(0.03, 0), (0.03, 0.008), (0.1, 0.008)]
    firing = fired(blind, "both")
    assert firing.peak_mass_flux == approx(firing.mass_flow[0] / (math.pi * 0.008**2), rel=0.05)
    for shut_in in (
        (blind, "aft"),
        (blind, "both", bates.grains[:1]),
        ([(0, 0.008), (0.07, 0.008), (0.07, 0)], "forward"),
        ([(0.04, 0, -1), (0.06, 0)], "both"),
    ):
        with pytest.raises(InputError, match="shuts in the gas"):
            fired(*shut_in)


def test_an_end_burner_in_a_dome_has_no_port_to_be_too_narrow(bates):
    grain = Grain(shape=EndBurner(outer_radius=0.023), length=0.1, forward_dome=0.02)
    assert simulate(replace(bates, grains=[grain])).port_to_throat == math.inf


def test_impossible_motors_are_refused(bates):
    with pytest.raises(InputError, match="grain 2 is an end burner"):
        replace(
            bates, grains=[bates.grains[0], Grain(shape=EndBurner(outer_radius=0.02), length=1)]
        )
    with pytest.raises(InputError, match="pressure runs away"):
        simulate(with_nozzle(bates, throat_diameter=1e-5))
    with pytest.raises(InputError, match="two burn laws"):
        replace(bates.propellant, laws=bates.propellant.laws * 2)
