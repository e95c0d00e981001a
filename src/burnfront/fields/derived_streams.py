"""Fuel and oxidiser in a data set, and Bilger's mixture fraction between them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError, argument, located
from burnfront.fields.chunks import chunks
from burnfront.fields.formulas import atoms_in, molar_mass
from burnfront.fields.layout import snapshot_count, species_of
from burnfront.fields.lazy import computed

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.mixture import Composition

_OXYGEN_TO_BURN = {"C": 2.0, "S": 2.0, "H": 0.5, "O": -1.0}
_TRACE = 1e-4
_CELLS_SEEN = 2**14


def demand_and_weight(species: str, mechanism: Mechanism | None = None) -> tuple[float, float]:
    """The oxygen atoms that burn a species [kmol/kg], negative for an oxidiser; its molar mass."""
    if mechanism:
        index = mechanism.species_index(species)
        atoms = {name: mechanism.atoms(name)[index] for name in _OXYGEN_TO_BURN}
        weight = mechanism.weights[index]
    else:
        atoms, weight = atoms_in(species) or {}, molar_mass(species)
        if not weight:
            raise InputError(f"{species!r} is no formula; name the data's {argument('mechanism')}.")
    return sum(need * atoms.get(name, 0) for name, need in _OXYGEN_TO_BURN.items()) / weight, weight


def mole_ratios_of(stream: Composition) -> Mapping[str, float]:
    from burnfront.chemistry.mixture import mole_ratios  # and so Cantera, which is slow to load

    return mole_ratios(stream) if stream else {}


def usual_streams(data: xr.Dataset, mechanism: Mechanism | None) -> dict[str, dict[str, float]]:
    """The main fuel, pure; and the gas that is richest in oxygen, without its fuel."""
    cells, oxidiser = _some_species(data), {}
    known = {name: demand_and_weight(name, mechanism) for name in cells}
    rest = {name: Y for name, Y in cells.items() if known[name][0] <= 0}
    offered = sum(-known[name][0] * Y for name, Y in rest.items())
    if rest:
        richest = np.argmax(offered / np.maximum(sum(rest.values()), 0.1))
        for name, Y in rest.items():
            if Y[richest] > 0:
                oxidiser[name] = float(Y[richest] / known[name][1])
    return {"fuel": main_fuel(data, mechanism), "oxidiser": oxidiser}


def main_fuel(data: xr.Dataset, mechanism: Mechanism | None) -> dict[str, float]:
    """The species that takes the most oxygen anywhere, as a composition; empty if none does."""
    cells = _some_species(data)
    peaks = {name: demand_and_weight(name, mechanism)[0] * Y.max() for name, Y in cells.items()}
    fuel = max(peaks, key=peaks.__getitem__)
    return {fuel: 1.0} if peaks[fuel] > 0 and cells[fuel].max() > _TRACE else {}


def _some_species(data: xr.Dataset) -> dict[str, NDArray[Any]]:
    cells = some_cells(data, [f"Y_{name}" for name in species_of(data)])
    if not all(map(len, cells.values())):
        raise InputError(f"give the {argument('fuel')} and the {argument('oxidiser')}.")
    return {name[2:]: values for name, values in cells.items()}


def some_cells(data: xr.Dataset, names: Sequence[str]) -> dict[str, NDArray[Any]]:
    """Thousands of cells from across the first and the last snapshot, without any that are NaN."""
    if not names:
        return {}
    parts = []
    for snapshot in {0, snapshot_count(data) - 1}:
        pieces = chunks(data, names, snapshot)
        for chunk in {0: pieces[0], len(pieces) // 2: pieces[len(pieces) // 2]}.values():
            values = np.array([chunk.load(name) for name in names])
            known = np.flatnonzero(np.isfinite(values).all(axis=0))
            parts.append(values[:, np.random.default_rng(0).permutation(known)[:_CELLS_SEEN]])
    return dict(zip(names, np.concatenate(parts, axis=1), strict=True))


def mixture_fraction(
    data: xr.Dataset,
    mechanism: Mechanism | None,
    fuel: Composition | None,
    oxidiser: Composition | None,
) -> xr.Variable:
    """From 0 in the oxidiser to 1 in the fuel, by the oxygen that the gas's atoms lack."""
    usual = {} if fuel and oxidiser else usual_streams(data, mechanism)
    ends = []
    for role, stream, sign in (("oxidiser", oxidiser, -1), ("fuel", fuel, 1)):
        with located(argument(role)):
            ends.append(_stream_demand(stream or usual[role], mechanism))
            if not sign * ends[-1] > 0:
                raise InputError(f"this stream is no {role}; give its mole ratios.")
    names = species_of(data)
    demands = [demand_and_weight(name, mechanism)[0] for name in names]
    active = {name: demand for name, demand in zip(names, demands, strict=True) if demand}
    between = partial(_between, ends[0], ends[1], list(active.values()))
    return computed(between, *(data[f"Y_{name}"].variable for name in active))


def _stream_demand(stream: Composition, mechanism: Mechanism | None) -> float:
    mass = demand = 0.0
    for name, moles in mole_ratios_of(stream).items():
        own, weight = demand_and_weight(name, mechanism)
        mass, demand = mass + moles * weight, demand + moles * weight * own
    return demand / (mass or 1)


def _between(low: float, high: float, demands: list[float], *Y: NDArray[Any]) -> NDArray[Any]:
    demand = sum(own * fraction for own, fraction in zip(demands, Y, strict=True))
    return np.clip((demand - low) / (high - low), 0, 1)
