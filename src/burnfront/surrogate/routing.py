"""A regime map's rule, as arithmetic on a cell."""

from dataclasses import dataclass

import numpy as np

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import Real, dot, minimum, total, where_less
from burnfront.chemistry.kinetics import Kinetics
from burnfront.errors import InputError
from burnfront.regimes import RegimeMap

Rows = tuple[tuple[float, ...], ...]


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
    def of(cls, regimes: RegimeMap | None, species: tuple[str, ...]) -> "Routing":
        if regimes is None:
            return cls()
        names = ["T", "p", "rho", *(f"Y_{name}" for name in species)]
        metrics = regimes.metrics
        if metrics is None:
            metrics = np.array([np.eye(len(regimes.features))] * len(regimes.names))
        return cls(
            tuple(_position(feature, names) for feature in regimes.features),
            _rows(regimes.states),
            tuple(_rows(metric / regimes.scale) for metric in metrics),
        )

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


def _position(feature: str, names: list[str]) -> int:
    for candidates, name in ((names, feature), ([n.upper() for n in names], feature.upper())):
        if name in candidates:
            return candidates.index(name)
    raise InputError(
        f"the regimes use {feature}, which chemistry does not know; fit them on T, p, rho and "
        "mass fractions of the mechanism's species only."
    )
