"""Propellants as kernels take them."""

import math
from itertools import pairwise

import numpy as np

from burnfront.grain.arrays import Records
from burnfront.motor.ballistics.gas import characteristic_velocity, choking_ratio
from burnfront.motor.parts.propellant import GAS_CONSTANT, Propellant

_FIELDS = "low high coefficient exponent gamma energy c_star choking density alpha beta mukunda"
LAW = np.dtype([(name, float) for name in _FIELDS.split()])


def law_records(propellant: Propellant, mukunda: bool = False) -> Records:
    """One record a law, with ranges stretched to meet and to cover every pressure.

    With `mukunda`, burning is at least as erosive as Mukunda and Paul's law says.
    """
    borders = [(a.max_pressure + b.min_pressure) / 2 for a, b in pairwise(propellant.laws)]
    solid = (propellant.density, propellant.erosive_alpha, propellant.erosive_beta, mukunda)
    records = []
    for law, span in zip(propellant.laws, pairwise([0.0, *borders, math.inf]), strict=True):
        energy = GAS_CONSTANT / law.molar_mass * law.temperature
        energy *= propellant.combustion_efficiency**2
        gas = (characteristic_velocity(law.gamma, energy), choking_ratio(law.gamma))
        records.append((*span, law.coefficient, law.exponent, law.gamma, energy, *gas, *solid))
    return np.array(records, LAW)
