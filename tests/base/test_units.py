import pytest
from hypothesis import given
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.units import parse_quantity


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
        ("3 kg", "converts to m"),
        ("1 m**9**9**9", "not a unit"),
        ("1e999 m", "too large"),
    ],
)
def test_bad_quantities_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_quantity(text, "m")


@given(st.text("0123456789.e-+ m^*/()kg", max_size=12))
def test_any_text_is_a_number_or_an_input_error(text):
    try:
        assert isinstance(parse_quantity(text, "m"), float)
    except InputError as error:
        assert str(error).endswith(".")
