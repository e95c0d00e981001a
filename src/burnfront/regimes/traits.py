"""What is true of each regime, as far as a sample of its cells shows it."""

from dataclasses import dataclass, replace

import numpy as np

from burnfront.fields.derived import HEAT
from burnfront.regimes.burning import Columns, OxygenBalance, species_in
from burnfront.regimes.cells import Labels
from burnfront.regimes.scaling import Floats

_INTERMEDIATES = ("H", "O", "HO2", "H2O2", "CH2O", "CH3", "NH2")
"""Without a heat release, these show where gas reacts."""
_FEW_PRODUCTS, _LEAST_BOUND = 0.15, 1e-3
"""Fresh gas has under this share of the most products; and the least that counts as the most."""
_OXIDISER_RATIO, _FUEL_RATIO = 0.05, 2.0
"""Equivalence ratios that part oxidiser, premixed gas and, beside an oxidiser, fuel."""
_SHOCKED = 2.5
"""A shocked regime has over this many times the coldest one's pressure."""
_COOLEST_FLAME = 900.0
"""[K]"""


@dataclass(frozen=True)
class Traits:
    """Of one regime. Shares run from 0 to 1, and are NaN where the data cannot tell."""

    products: float
    """Its mean of products, over the highest in any regime."""
    progress: float
    """The share of what could burn in it that has."""
    fuel: float
    """The share of its volume that is fuel; likewise `oxidiser` and `premixed`."""
    oxidiser: float
    premixed: float
    is_warm: bool
    is_shocked: bool
    is_reacting: bool
    overpressure: float
    """Its pressure over the lowest of a shocked, reacting regime."""
    has_shock: bool
    """Of the whole flow, as is `fed_premixed`."""
    fed_premixed: float
    """The share of the unburnt fuel that is mixed with oxidiser."""


def traits_of(
    cells: Columns, weights: Floats, labels: Labels, count: int, has_shock: bool
) -> list[Traits]:
    sizes = np.bincount(labels, weights, count)

    def mean(values: np.ndarray) -> Floats:
        return np.bincount(labels, weights * values, count) / np.where(sizes > 0, sizes, np.nan)

    T = mean(cells["T"])
    coldest = np.nanargmin(T)
    if T[coldest] < _COOLEST_FLAME and species_in(cells).get("O2", np.ones(1)).max() < 1e-3:
        # Gas that burns without oxygen, or fractions that its solver never updated.
        cells = {name: values for name, values in cells.items() if name[:2] not in ("Y_", "X_")}
    species, oxygen = species_in(cells), OxygenBalance.of(cells)
    if T[coldest] < _COOLEST_FLAME:  # steam or CO2 in all of the cold gas is a diluent
        diluent = np.quantile(oxygen.bound[labels == coldest], 0.1)
        oxygen = replace(oxygen, bound=np.maximum(oxygen.bound - diluent, 0))
    bound = mean(oxygen.bound) if {"H2O", "CO2"} & species.keys() else np.full(count, np.nan)
    most_bound = np.fmax.reduce(bound, initial=_LEAST_BOUND)
    products = bound / most_bound
    progress, streams, fed_premixed = products, np.full((3, count), np.nan), np.nan
    if "O2" in species and oxygen.wanted.any():
        progress = bound / (bound + mean(oxygen.unburnt) + 1e-30)
        is_fresh = oxygen.bound < _FEW_PRODUCTS * most_bound
        kinds = _streams(oxygen, weights * is_fresh)
        streams = np.array([mean(kind) for kind in kinds])
        fresh_fuel = weights * is_fresh * oxygen.wanted
        # A trace of fuel among hot gas says nothing of how the flame is fed.
        if fresh_fuel.sum() > 0.1 * (weights * oxygen.wanted).sum():
            fed_premixed = fresh_fuel @ kinds[2] / fresh_fuel.sum()
    p = mean(cells["p"]) if has_shock else np.ones(count)
    is_shocked = p > _SHOCKED * p[coldest]
    could_react = (T > _COOLEST_FLAME) & (products > 0.1) & (progress < 0.95)
    is_reacting = np.zeros(count, bool)
    # Rates behind a shock dwarf a flame's, so each is compared with its own kind.
    for kind in (is_shocked, ~is_shocked):
        if HEAT in cells:
            heat = mean(cells[HEAT])
            is_active = (_relative(heat, kind) > 0.1) & (
                heat * sizes > 0.005 * np.nansum(heat * sizes)
            )
        else:
            markers = [
                mean(species[n]) for n in _INTERMEDIATES if n in species and species[n].max() > 0
            ]
            is_active = (
                np.mean([_relative(m, kind) for m in markers] or [np.ones(count)], axis=0) > 0.35
            )
        is_reacting |= kind & could_react & is_active
    overpressure = p / p[is_shocked & is_reacting].min(initial=np.inf)
    is_warm = min(1.5 * np.nanmin(T), _COOLEST_FLAME) < T
    columns = (products, progress, *streams, is_warm, is_shocked, is_reacting, overpressure)
    return [Traits(*own, has_shock, fed_premixed) for own in zip(*columns, strict=True)]  # type: ignore[call-arg]


def _streams(oxygen: OxygenBalance, fresh_weights: Floats) -> list[np.ndarray]:
    """Which cells are fuel, oxidiser and premixed gas. Rich gas is fuel only beside an oxidiser."""
    ratio, amount = oxygen.equivalence_ratio, oxygen.wanted + oxygen.free
    is_reactive = amount > 0.05 * oxygen.free.max()
    is_oxidiser = is_reactive & (ratio < _OXIDISER_RATIO)
    has_oxidiser = fresh_weights @ is_oxidiser > 0.01 * fresh_weights.sum()
    is_fuel = is_reactive & (ratio > (_FUEL_RATIO if has_oxidiser else 1 / _OXIDISER_RATIO))
    return [is_fuel, is_oxidiser, is_reactive & ~is_fuel & ~is_oxidiser]


def _relative(means: Floats, among: np.ndarray) -> Floats:
    return means / np.fmax.reduce(means[among], initial=1e-300)
