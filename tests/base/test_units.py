import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.units import _SIZES, conversion, parse_quantity

PINT = pint.UnitRegistry()


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("182mm", "m", 0.182),
        ("5.5in", "m", 0.1397),
        (" 1 atm ", "Pa", 101325),
        ("1e1 ns", "s", 1e-8),
        ("2 µs", "s", 2e-6),
        ("25 °C", "K", 298.15),
        ("1.7 g/cm^3", "kg/m^3", 1700),
        ("1.7 g/cm³", "kg/m^3", 1700),
        ("1.7 g/cm3", "kg/m^3", 1700),
        ("1.7 g cm-3", "kg/m^3", 1700),
        ("2 kg/(m**2*s)", "kg/m^2/s", 2),
    ],
)
def test_quantities_convert(text, unit, value):
    assert parse_quantity(text, unit) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (182, "no unit"),
        ("1,5 mm", "decimal point"),
        ("5.5/16 in", "decimal point"),
        ("3 kg", "converts to m"),
        ("1 m**9**9**9", "not a unit"),
        ("1e999 m", "too large"),
    ],
)
def test_bad_quantities_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_quantity(text, "m")


@pytest.mark.parametrize("unit", _SIZES)
def test_common_units_equal_pints(unit):
    pints = {'"': "in", "″": "in", "”": "in", "psia": "psi", "bara": "bar"}
    theirs = PINT.Quantity(1.0, pints.get(unit, unit)).to_base_units()
    assert _SIZES[unit][0] == pytest.approx(theirs.magnitude, rel=1e-14)
    kinds = ("[length]", "[mass]", "[time]", "[temperature]", "[substance]")
    assert _SIZES[unit][1] == tuple(theirs.dimensionality[kind] for kind in kinds)


@pytest.mark.parametrize(
    ("unit", "target"),
    [("lb/in^2/s", "kg/m^2/s"), ("in/s/psi", "m/s/Pa"), ("mm*MPa/s", "m*Pa/s"), ("lbf*s", "N*s"),
     ("g/cm*ms", "kg*s/m"), ("kN/mm^2", "bar"), ("g/cm**3", "kg/m^3"), ("ft", "mm")],
)  # fmt: skip
def test_products_of_units_equal_pints(unit, target):
    factor = PINT.Quantity(1.0, unit).m_as(target)
    assert conversion(unit, target) == (pytest.approx(factor, rel=1e-14), 0)


@given(st.text("0123456789.e-+ m^*/()kg", max_size=12))
def test_any_text_is_a_number_or_an_input_error(text):
    try:
        assert isinstance(parse_quantity(text, "m"), float)
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("text", "inches"), [("5/16 in", 0.3125), ("1 5/8in", 1.625), ('0.6"', 0.6)]
)
def test_inches_as_a_workshop_writes_them(text, inches):
    assert parse_quantity(text, "m") == pytest.approx(inches * 0.0254)
