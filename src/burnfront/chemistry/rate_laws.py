"""Rate constants as functions of the gas's state. Units are kmol, m³, s, K and Pa."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from burnfront.chemistry.codegen.expressions import (
    OCTAVES,
    Real,
    bounded_exp2,
    chained,
    dot,
    exp,
    exp2,
    log,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.thermo import GAS_CONSTANT

TINY = 1e-300
COLDEST, HOTTEST = 150.0, 1e6
"""Gas beyond these temperatures [K], far outside any fit's range, has their rate constants."""
_LN2, _LN10 = math.log(2), math.log(10)


@dataclass(frozen=True)
class Conditions:
    """What a rate constant may depend on."""

    T: Real
    molar_density: Real
    concentrations: Sequence[Real]

    @cached_property
    def log_T(self) -> Real:
        return log(self.T)

    @cached_property
    def inverse_T(self) -> Real:
        return 1 / self.T

    @cached_property
    def log_pressure(self) -> Real:
        return log(self.molar_density * self.T * GAS_CONSTANT)


class RateLaw(Protocol):
    def __call__(self, at: Conditions) -> Real: ...


def _log10(x: Real) -> Real:
    return log(maximum(TINY, x)) / _LN10


@dataclass(frozen=True)
class Arrhenius:
    factor: float
    exponent: float
    activation: float
    """The activation energy over the gas constant [K]."""

    def octaves(self, at: Conditions) -> Real:
        """log₂ of the rate constant's size: the two limits of a falloff may both be negative."""
        size = math.log2(max(abs(self.factor), TINY))
        return size + self.exponent / _LN2 * at.log_T + -self.activation / _LN2 * at.inverse_T

    def logarithm(self, at: Conditions) -> Real:
        return self.octaves(at) * _LN2

    @property
    def sign(self) -> float:
        return math.copysign(1.0, self.factor) if self.factor else 0.0

    def __call__(self, at: Conditions) -> Real:
        if self.exponent == self.activation == 0:
            return self.factor
        reach = abs(math.log(max(abs(self.factor), TINY)))
        reach += abs(self.exponent) * math.log(HOTTEST) + abs(self.activation) / COLDEST
        power = exp2 if reach < OCTAVES * _LN2 else bounded_exp2
        return self.sign * power(self.octaves(at))


@dataclass(frozen=True)
class ThirdBody:
    """The concentration of collision partners, each weighted by its efficiency."""

    default: float = 1.0
    efficiencies: tuple[tuple[int, float], ...] = ()

    def __call__(self, at: Conditions) -> Real:
        # Only the exceptions appear by name, which keeps the Jacobian sparse.
        return self.default * at.molar_density + total(
            (efficiency - self.default) * at.concentrations[species]
            for species, efficiency in self.efficiencies
        )


@dataclass(frozen=True)
class ThreeBody:
    rate: RateLaw
    partners: ThirdBody

    def __call__(self, at: Conditions) -> Real:
        return self.rate(at) * self.partners(at)


def _decay(at: Conditions, scale: float) -> Real:
    """exp(−T / scale). Mechanisms switch such a term off, or on, with an extreme scale."""
    if -TINY < scale < COLDEST / OCTAVES:
        return 0.0
    return 1.0 if abs(scale) > 1e20 else bounded_exp2(at.T * (-1 / scale / _LN2))


@dataclass(frozen=True)
class Troe:
    """Gilbert, Luther and Troe's broadening factor. `T2 = 0` leaves out its term."""

    A: float
    T3: float
    T1: float
    T2: float = 0.0

    def octaves(self, at: Conditions, log_reduced_pressure: Real) -> Real:
        centre = (1 - self.A) * _decay(at, self.T3) + self.A * _decay(at, self.T1)
        log_centre = _log10(centre + (Arrhenius(1.0, 0.0, self.T2)(at) if self.T2 else 0.0))
        shifted = log_reduced_pressure - 0.4 - 0.67 * log_centre
        width = 0.75 - 1.27 * log_centre - 0.14 * shifted
        return _LN10 / _LN2 * log_centre * (width * width) / (width * width + shifted * shifted)


@dataclass(frozen=True)
class Sri:
    """Stewart, Larson and Golden's broadening factor."""

    A: float
    B: float
    C: float
    D: float = 1.0
    E: float = 0.0

    def octaves(self, at: Conditions, log_reduced_pressure: Real) -> Real:
        base = maximum(TINY, Arrhenius(self.A, 0.0, self.B)(at) + _decay(at, self.C))
        spread = 1 + log_reduced_pressure * log_reduced_pressure
        return log(base) / spread / _LN2 + Arrhenius(self.D, self.E, 0.0).octaves(at)


@dataclass(frozen=True)
class Falloff:
    """Lindemann's blend of two limits, with an optional broadening factor."""

    low: Arrhenius
    high: Arrhenius
    partners: ThirdBody
    broadening: Troe | Sri | None
    chemically_activated: bool

    def __call__(self, at: Conditions) -> Real:
        return chained(lambda partners: self._rate(at, partners), self.partners(at))

    def _rate(self, at: Conditions, partners: Real) -> Real:
        # Dividing the limits in log space survives cold gas, where both underflow.
        ratio = self.low.octaves(at) - self.high.octaves(at)
        reduced = partners * bounded_exp2(ratio)
        limit = self.low if self.chemically_activated else self.high
        octaves = limit.octaves(at)
        if self.broadening:
            log_reduced = _log10(partners) + ratio * (_LN2 / _LN10)
            log_reduced = where_less(TINY, partners, log_reduced, math.log10(TINY))
            octaves = octaves + self.broadening.octaves(at, log_reduced)
        share = (1.0 if self.chemically_activated else reduced) / (1 + reduced)
        return limit.sign * bounded_exp2(octaves) * share


@dataclass(frozen=True)
class Plog:
    """Log-log interpolation between pressures, constant outside them."""

    log_pressures: tuple[float, ...]
    rates: tuple[tuple[Arrhenius, ...], ...]
    """The terms to sum at each pressure."""

    def __call__(self, at: Conditions) -> Real:
        levels = [
            terms[0].logarithm(at)
            if len(terms) == 1
            else log(maximum(TINY, total(term(at) for term in terms)))
            for terms in self.rates
        ]
        result = levels[0]
        for (start, below), (end, above) in pairwise(zip(self.log_pressures, levels, strict=True)):
            share = minimum(1.0, (at.log_pressure - start) / (end - start))
            result = where_less(at.log_pressure, start, result, below + (above - below) * share)
        return exp(result)


def _chebyshev_basis(x: Real, ends: tuple[float, float], terms: int) -> list[Real]:
    reduced = (2 * x - sum(ends)) / (ends[1] - ends[0])
    basis = [1.0, reduced]
    while len(basis) < terms:
        basis.append(2 * reduced * basis[-1] - basis[-2])
    return basis[:terms]


@dataclass(frozen=True)
class Chebyshev:
    """log₁₀ k as a Chebyshev series in 1/T (rows) and ln p (columns)."""

    inverse_temperatures: tuple[float, float]
    log_pressures: tuple[float, float]
    coefficients: tuple[tuple[float, ...], ...]

    def __call__(self, at: Conditions) -> Real:
        rows = self.coefficients
        in_T = _chebyshev_basis(at.inverse_T, self.inverse_temperatures, len(rows))
        in_p = _chebyshev_basis(at.log_pressure, self.log_pressures, len(rows[0]))
        return exp(_LN10 * dot(in_T, (dot(row, in_p) for row in rows)))


@dataclass(frozen=True)
class Collider:
    species: int
    efficiency: Arrhenius
    rate: RateLaw | None
    """Its own pressure dependence, if it differs from the reference collider's."""


@dataclass(frozen=True)
class LinearBurke:
    """The linear mixture rule in reduced pressure (Singal, Lee, Lei, Speth and Burke)."""

    reference: RateLaw
    colliders: tuple[Collider, ...]

    def __call__(self, at: Conditions) -> Real:
        named = [at.concentrations[collider.species] for collider in self.colliders]
        efficiencies = [collider.efficiency(at) for collider in self.colliders]
        effective = at.molar_density - total(named) + dot(named, efficiencies)
        rate: Real = 0.0
        like_reference = effective
        for collider, concentration, efficiency in zip(
            self.colliders, named, efficiencies, strict=True
        ):
            if collider.rate:
                own = collider.rate(Conditions(at.T, effective / efficiency, ()))
                rate = rate + own * concentration * efficiency
                like_reference = like_reference - concentration * efficiency
        rate = rate + self.reference(Conditions(at.T, effective, ())) * like_reference
        return rate / effective
