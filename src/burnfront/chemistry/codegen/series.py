"""The constants of the vectorised `exp` and `log` that every target prints.

exp(x) is 2^k times a polynomial in x − k·ln 2. For x = 2^k·m, with m within √2 of one, log(x) is
k·ln 2 + 2·atanh((m − 1) / (m + 1)).
"""

import math

import numpy as np


def _exponential(log_base: float, degree: int) -> list[float]:
    """The series of base^r over half an octave on each side of r = 0, where it is exact."""
    reach = math.log(2) / 2 / log_base
    rest = np.polynomial.Chebyshev.interpolate(
        lambda r: np.expm1(log_base * r) / r, degree - 1, (-reach, reach)
    )
    return [1.0, *map(float, rest.convert(kind=np.polynomial.Polynomial).coef)]


EXP_SERIES = _exponential(1.0, 10)
EXP2_SERIES = _exponential(math.log(2), 8)
ATANH_SERIES = [2 / (2 * power + 1) for power in range(10)]
"""Of 2·atanh(r) / r, in powers of r²."""
ROUNDER = 1.5 * 2**52
"""Adding this leaves a number's nearest integer in the low bits of the sum."""
