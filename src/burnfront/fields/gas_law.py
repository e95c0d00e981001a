"""What p = ρRT/W says about a sample of cells: their units, and mass or mole fractions."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import BurnfrontWarning, InputError, argument
from burnfront.fields.layout import Floats
from burnfront.fields.options import unit_argument

GAS_CONSTANT = 8314.46261815324
"""[J/kmol/K]"""
_BASES = ("mass", "mole")
_USUAL_MOLAR_MASS = 25.0
_CLOSE = 0.02
"""The relative misfit that rounding, interpolation and a solver's splitting may leave."""


def mixture_molar_mass(
    basis: str, fractions: Mapping[str, NDArray[Any]], weights: Mapping[str, float]
) -> NDArray[Any]:
    """[kg/kmol] A trace species of unknown weight counts as an average one."""
    masses = {species: weights.get(species, _USUAL_MOLAR_MASS) for species in fractions}
    total: Any = sum(fractions.values())
    if basis == "mole":
        return sum(fractions[name] * mass for name, mass in masses.items()) / total
    return total / sum(fractions[name] / mass for name, mass in masses.items())


def sums_to_one(fractions: Mapping[str, Floats]) -> bool:
    """In nine cells of ten."""
    total = sum(fractions.values(), np.zeros(1))
    return bool(np.mean(np.abs(total - 1) < 0.01) >= 0.9)


@dataclass(frozen=True)
class Sample:
    """Cells in SI. `fractions` is empty unless the composition is complete."""

    T: Floats
    p: Floats | None
    rho: Floats
    fractions: Mapping[str, Floats]
    weights: Mapping[str, float]

    def ideal_pressure(self, basis: str) -> Floats:
        mass: Any = _USUAL_MOLAR_MASS
        if self.fractions:
            mass = mixture_molar_mass(basis, self.fractions, self.weights)
        return np.maximum(self.rho * GAS_CONSTANT * self.T / mass, 1e-300)

    def misfit(self, basis: str) -> float:
        """The mean relative error of the gas law; with no p, how far it is from being uniform."""
        ideal = self.ideal_pressure(basis)
        pressure = np.median(ideal) if self.p is None else np.maximum(self.p, 1e-300)
        return float(np.mean(np.abs(np.log(ideal) - np.log(pressure))))

    def basis(self) -> str:
        """`mass` or `mole` if the law clearly holds for one and not the other; else empty."""
        (least, best), (other, _) = sorted((self.misfit(one), one) for one in _BASES)
        return best if least < _CLOSE and other > 4 * least + 1e-4 else ""


def unit_system(as_si: Sample, as_cgs: Sample) -> str:
    """`si` or `cgs`, given the same cells read both ways."""
    if as_si.p is not None:
        return "cgs" if as_cgs.misfit("mass") < min(as_si.misfit("mass"), np.log(20)) else "si"
    pressure = np.median(as_si.ideal_pressure("mass"))
    if 500 < pressure < 1e4:
        raise InputError(
            f"the density implies about {pressure:.0f} Pa if in kg/m³, or {pressure / 100:.0f} bar "
            f"if in g/cm³; say which, as in {argument('unit_system', 'cgs')}."
        )
    return "cgs" if pressure <= 500 else "si"


def check_celsius(sample: Sample) -> None:
    """Refuse a temperature that suits the law only if it is in Celsius."""
    if _explains(replace(sample, T=sample.T + 273.15), sample):
        raise InputError(
            "p = ρRT/W holds only if the temperature is in Celsius; give "
            f"{unit_argument('T', 'degC')} or {unit_argument('T', 'K')}."
        )


def check_gauge(sample: Sample, datum: float) -> None:
    """Refuse a pressure that suited the law before `datum` [Pa] was added to it."""
    assert sample.p is not None
    if _explains(replace(sample, p=sample.p - datum), sample):
        raise InputError(
            "p = ρRT/W shows that the pressure is absolute already; leave out "
            f"{argument('operating_pressure')}."
        )


def _explains(changed: Sample, sample: Sample) -> bool:
    """Whether the law holds for `changed`, and clearly less well for `sample`."""
    after, before = (min(map(one.misfit, _BASES)) for one in (changed, sample))
    return bool(sample.fractions) and after < _CLOSE / 4 and before > 4 * after + 1e-3


def check_pressure(sample: Sample, basis: str, trusted: bool, path: str) -> str:
    """A note on how well the law holds. A misfit that has a plain cause is refused."""
    assert sample.p is not None
    basis = basis or min(_BASES, key=sample.misfit)
    ideal, misfit = sample.ideal_pressure(basis), sample.misfit(basis)
    if not sample.fractions and misfit < np.log(25):
        return "T, p and density are of sizes that suit a gas."
    if misfit < _CLOSE:
        return f"p = ρRT/W holds to {misfit:.1e} with {basis} fractions."
    ratio, gap = ideal / np.maximum(sample.p, 1e-300), ideal - sample.p
    finding = f"p = ρRT/W gives {np.median(ratio):.3g} times the stored pressure"
    atmosphere = bool(sample.fractions) and 9e4 < np.median(gap) < 1.05e5 and _spread(gap) < 5e3
    # Any other gap counts only if a constant factor, as of a real gas, does not do as well.
    shifted, stretched = sample.p + np.median(gap), sample.p * np.median(ratio)
    gauge = np.median(gap) > 0 and _explains(*(replace(sample, p=p) for p in (shifted, stretched)))
    steady = _spread(np.log(ratio)) < (0.1 if sample.fractions else 0.7)
    if not trusted and (atmosphere or gauge or (steady and misfit > np.log(3))):
        raise InputError(f"{finding}; {pressure_advice()}")
    note = f"{finding}, and is off by {np.expm1(min(misfit, 9)):.0%} on average."
    warnings.warn(f"{path}: {note}", BurnfrontWarning, stacklevel=2)
    return note


def pressure_advice() -> str:
    return (
        f"if that is gauge pressure give {argument('operating_pressure')}, or else the right unit, "
        f"as in {unit_argument('p', 'bar')}."
    )


def check_basis(sample: Sample, named: str, evident: str) -> None:
    """Refuse fractions whose names say one kind, where the law shows the other."""
    if named != evident and sample.p is not None and sample.misfit(named) > _CLOSE:
        raise InputError(
            f"the species are named as {named} fractions, but p = ρRT/W holds only if they are "
            f"{evident} fractions; say which with {argument('fractions')}."
        )


def _spread(values: Floats) -> float:
    return float(np.ptp(np.quantile(values, [0.25, 0.75])))
