import pytest

from burnfront.cli.ranges import bounds, sweep
from burnfront.errors import InputError


@pytest.mark.parametrize(
    "text, unit, expected",
    [
        ("0.5..2", "", [0.5, 1, 1.5, 2]),
        ("1", "", [1]),
        ("0.5, 1,3", "", [0.5, 1, 3]),
        ("900K..1500K:3", "K", [900, 1200, 1500]),
        ("0.9 .. 1.5 kK:2", "K", [900, 1500]),
        ("0degC..300K:2", "K", [273.15, 300]),
        ("1bar..100MPa", "Pa", [1e5, 1e6, 1e7, 1e8]),
        ("1bar,2bar", "Pa", [1e5, 2e5]),
    ],
)
def test_sweeps(text, unit, expected):
    assert sweep("--x", text, unit, points=4) == pytest.approx(expected)


def test_one_value_is_both_ends():
    assert bounds("--dt", "1us", "s") == (1e-6, 1e-6)
    assert bounds("--dt", "0.1us..10us", "s") == pytest.approx((1e-7, 1e-5))


@pytest.mark.parametrize(
    "text, unit, message",
    [
        ("2..1", "", "backwards"),
        ("1...2", "", "not a range"),
        ("1..2..3", "", "not a range"),
        ("0,5..2", "", "not a number"),
        ("1..", "", "not a number"),
        ("nan", "", "not a number"),
        ("1..2:1", "", "count"),
        ("900..1500", "K", "no unit"),
        ("1,5atm", "Pa", "no unit"),
    ],
)
def test_refusals_name_the_flag(text, unit, message):
    with pytest.raises(InputError, match=f"--x: .*{message}"):
        sweep("--x", text, unit)
