"""The constants of the vectorised `exp` and `log` that every target prints.

exp(x) is 2^k times a polynomial in x − k·ln 2. For x = 2^k·m, with m within √2 of one, log(x) is
k·ln 2 + 2·atanh((m − 1) / (m + 1)).
"""

import math

import numpy as np

_HALF_OCTAVE = math.log(2) / 2
EXP_SERIES: list[float] = [
    1.0,  # exact, so that exp(0) is 1
    *np.polynomial.Chebyshev.interpolate(
        lambda r: np.expm1(r) / r, 9, (-_HALF_OCTAVE, _HALF_OCTAVE)
    )
    .convert(kind=np.polynomial.Polynomial)
    .coef.tolist(),
]
ATANH_SERIES = [2 / (2 * power + 1) for power in range(10)]
"""Of 2·atanh(r) / r, in powers of r²."""
ROUNDER = 1.5 * 2**52
"""Adding this leaves a number's nearest integer in the low bits of the sum."""
