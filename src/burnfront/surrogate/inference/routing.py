"""A regime map's rule, as arithmetic on a cell."""

from dataclasses import dataclass

import numpy as np

from burnfront.chemistry import Mechanism, thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import Real, dot, minimum, total, where_less
from burnfront.chemistry.kinetics import Kinetics
from burnfront.errors import InputError, located
from burnfront.regimes import RegimeMap

Rows = tuple[tuple[float, ...], ...]

_STATE = ("T", "p", "rho")


def _rows(matrix: np.ndarray) -> Rows:
    return tuple(map(tuple, matrix.tolist()))


@dataclass(frozen=True)
class Routing:
    """With no centroids, every cell is in regime 0."""

    features: tuple[int, ...] = ()
    """Positions in the list of T, p, density and the mass fractions."""
    centroids: Rows = ()
    """In SI."""
    metrics: tuple[Rows, ...] = ()

    @classmethod
    def of(cls, regimes: RegimeMap | None, gas: Mechanism) -> "Routing":
        if regimes is None:
            return cls()
        features = tuple(_position(feature, gas) for feature in regimes.features)
        if len(set(features)) < len(features):
            raise InputError("the regimes use one feature twice; fit them again.")
        metrics = regimes.metrics
        if metrics is None:
            metrics = np.array([np.eye(len(features))] * len(regimes.names))
        with np.errstate(over="ignore"):
            centroids, metrics = regimes.states, metrics / regimes.scale
        if not (np.isfinite(centroids).all() and np.isfinite(metrics).all()):
            raise InputError("the regimes' scales are out of all range; fit them again.")
        return cls(features, _rows(centroids), tuple(map(_rows, metrics)))

    def regime_of(self, kinetics: Kinetics, cell: Cell) -> Real:
        moles = total(thermo.amounts_of(kinetics.species, cell.Y))
        state = [cell.T, cell.rho * moles * cell.T * thermo.GAS_CONSTANT, cell.rho, *cell.Y]
        nearest: Real = 0.0
        least: Real = 1e300
        for regime, (centroid, metric) in enumerate(zip(self.centroids, self.metrics, strict=True)):
            offset = [state[k] - centre for k, centre in zip(self.features, centroid, strict=True)]
            scaled = [dot(offset, row) for row in metric]
            distance = dot(scaled, scaled)
            nearest, least = where_less(distance, least, regime, nearest), minimum(distance, least)
        return nearest


def _position(feature: str, gas: Mechanism) -> int:
    if feature in _STATE:
        return _STATE.index(feature)
    if not feature.startswith("Y_"):
        raise InputError(
            f"the regimes use {feature}, which chemistry does not know; fit them on T, p, rho and "
            "mass fractions only."
        )
    with located(f"the regimes use {feature}"):
        return len(_STATE) + gas.species_index(feature.removeprefix("Y_"))
