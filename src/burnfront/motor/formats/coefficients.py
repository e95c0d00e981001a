"""A burn law as it is published: the `a` and `n` of r = a pⁿ."""

import re
from collections.abc import Mapping
from typing import Any

from burnfront.errors import InputError

_PER_PRESSURE = re.compile(
    r"(?P<length>.*?[a-z])\s*/\s*\(?\s*s(?:ec)?\s*\)?\s*(?:[/*·\s]|per)\s*"
    r"\(?(?P<pressure>[a-z]+)\)?\s*(?:\^n|\*\*n|ⁿ)\s*\)?\s*",
    re.IGNORECASE,
)


def with_rate_and_exponent(entries: Mapping[str, Any]) -> dict[str, Any]:
    """A law's entries, with `a = "0.03 in/s/psi^n"` as a rate at 1 psi, and `n` as the exponent."""
    found = dict(entries)
    for short, name in (("a", "rate"), ("n", "exponent")):
        if short in found:
            if name in found:
                raise InputError(f"{name} and {short} are both given; keep one.")
            found[name] = found.pop(short)
    if "a" not in entries:
        return found
    match = _PER_PRESSURE.fullmatch(str(entries["a"])[:100])
    if match and "reference_pressure" in found:
        raise InputError("a has its own unit of pressure; leave out reference_pressure.")
    if match:
        found["rate"] = f"{match['length']}/s"
        found["reference_pressure"] = f"1 {match['pressure']}"
    elif "reference_pressure" not in found:
        raise InputError(
            f"a ({entries['a']!r:.40}) needs its units of rate and of pressure; write it like "
            "'0.03 in/s/psi^n' or '3.4 mm/s/MPa^n'."
        )
    return found
