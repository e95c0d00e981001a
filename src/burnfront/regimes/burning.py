"""How far and how fast cells burn, judged from their state with no mechanism."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.fields.derived import HEAT
from burnfront.fields.derived_streams import demand_and_weight
from burnfront.fields.formulas import molar_mass
from burnfront.regimes.cells import Block, Labels

Columns = Mapping[str, NDArray[Any]]

_OXYGEN_IN_PRODUCTS = {"H2O": 1, "CO2": 2}
_INTENSE = 0.1
"""The front is the cells that burn at over this share of the highest rate."""
_OWN = 0.25
"""A regime is the front's own if the front fills this share of it."""
_MOST_BOOST = 200.0


def species_in(columns: Columns) -> dict[str, NDArray[Any]]:
    """Mass fractions, or else mole fractions, by upper-case name."""
    prefix = "Y_" if any(name.startswith("Y_") for name in columns) else "X_"
    return {name[2:].upper(): own for name, own in columns.items() if name.startswith(prefix)}


@dataclass(frozen=True)
class OxygenBalance:
    """Oxygen atoms in each cell [kmol/kg], as far as its species are known."""

    wanted: NDArray[Any]
    """To burn its fuel."""
    free: NDArray[Any]
    """As O2."""
    bound: NDArray[Any]
    """In products."""

    @classmethod
    def of(cls, columns: Columns) -> "OxygenBalance":
        by_mass = any(name.startswith("Y_") for name in columns)
        wanted, free, bound = np.zeros((3, len(columns["T"])), columns["T"].dtype)
        for name, fraction in species_in(columns).items():
            if not molar_mass(name):
                continue
            demand, weight = demand_and_weight(name)
            moles = np.maximum(fraction, 0) / (weight if by_mass else 29.0)  # 29 is air's
            if name == "O2":
                free += 2 * moles
            elif demand > 0:
                wanted += demand * weight * moles
            bound += _OXYGEN_IN_PRODUCTS.get(name, 0) * moles
        return cls(wanted, free, bound)

    @property
    def unburnt(self) -> NDArray[Any]:
        """Those that could still burn."""
        return np.minimum(self.wanted, self.free)

    @property
    def equivalence_ratio(self) -> NDArray[Any]:
        return (self.wanted + self.bound) / (self.free + self.bound + 1e-9)


def burning_rate(columns: Columns) -> NDArray[Any]:
    """The heat release or, failing that, how often H atoms meet gas that can burn. Any scale."""
    if HEAT in columns:
        return columns[HEAT]
    radical = species_in(columns).get("H", 0.0)
    return OxygenBalance.of(columns).unburnt * radical * columns.get("rho", 1 / columns["T"]) ** 2


@dataclass(frozen=True)
class FrontBoost:
    """Extra weight for a thin front, which k-means would otherwise merge with its neighbours."""

    names: tuple[str, ...]
    least_rate: float
    factor: float

    @classmethod
    def of(cls, names: tuple[str, ...], sample: Block, share: float) -> "FrontBoost | None":
        """Makes the front weigh `share` of the whole. None if it does already, or there is none."""
        if not share:
            return None
        rates = burning_rate(dict(zip(names, sample.values, strict=True)))
        least = _INTENSE * float(rates.max())
        own = sample.weights[rates > least].sum(dtype=float) / sample.weights.sum(dtype=float)
        if least <= 0 or own >= share:
            return None
        return cls(names, least, min(share / own, _MOST_BOOST))

    def is_needed(self, sample: Block, labels: Labels) -> bool:
        """Whether most of the front lies in regimes that are mostly other gas."""
        front = np.bincount(labels, sample.weights * self._in_front(sample))
        is_own = front > _OWN * np.bincount(labels, sample.weights)
        return bool(front[is_own].sum() < front.sum() / 2)

    def __call__(self, block: Block) -> Block:
        weights = block.weights.copy()
        weights[self._in_front(block)] *= self.factor
        return Block(block.values, weights)

    def _in_front(self, block: Block) -> NDArray[np.bool_]:
        return burning_rate(dict(zip(self.names, block.values, strict=True))) > self.least_rate
