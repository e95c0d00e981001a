"""A design's figures as users write and read them. A kind is a motor's, or one of three more:
`area`, `share` (from 0 to 1) and `change` (a share of either sign)."""

from burnfront.errors import InputError
from burnfront.units import parse_quantity

_PER_CENT = ("share", "change")


def parse_value(entry: object, kind: str) -> float:
    """The SI value of a file's entry. A share may be written as 0.15 or as "15 %"."""
    from burnfront.units import si_unit

    if unit := "m^2" if kind == "area" else si_unit(kind):
        return parse_quantity(entry, unit)
    text = str(entry).strip()
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError as error:
        raise InputError(f"{entry!r:.40} is not a number.") from error
    if kind == "share" and not 0 <= value <= 1:
        raise InputError(f'{entry!r:.40} is no share; write it like "15 %" or 0.15.')
    if kind == "change" and abs(value) >= 1 and not text.endswith("%"):
        raise InputError(f"{text} could be a share or per cent; write {text}% or {100 * value:g}%.")
    if kind not in _PER_CENT and text.endswith("%"):
        raise InputError(f"{entry!r:.40} must be a plain number.")
    return value


def show_value(value: float, kind: str) -> str:
    """An SI value for a person to read."""
    from burnfront.units import shown

    if kind in _PER_CENT:
        return f"{round(100 * value, 6) + 0.0:.3g} %"
    return f"{shown(1e4 * value, 'fraction')} cm²" if kind == "area" else shown(value, kind)
