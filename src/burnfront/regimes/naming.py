"""A name for each regime: from the physics where a rule holds, or else one that only describes."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from burnfront.regimes.burning import Columns
from burnfront.regimes.cells import Labels
from burnfront.regimes.scaling import Floats
from burnfront.regimes.traits import Traits, traits_of

_MOST = 0.7

RULES: dict[str, Callable[[Traits], bool]] = {
    "triple point": lambda r: r.is_shocked and r.is_reacting and r.overpressure > 2,
    "detonation front": lambda r: r.is_shocked and r.is_reacting,
    "deflagration": lambda r: r.is_reacting and r.has_shock,
    "premixed flame": lambda r: r.is_reacting and r.fed_premixed > 0.8,
    "diffusion flame": lambda r: r.is_reacting and r.fed_premixed < 0.2,
    "flame": lambda r: r.is_reacting,
    "shocked unburnt": lambda r: r.products < 0.15 and r.is_shocked,
    "preheated fuel": lambda r: r.products < 0.15 and r.is_warm and r.fuel > 0.9,
    "preheated oxidiser": lambda r: r.products < 0.15 and r.is_warm and r.oxidiser > 0.9,
    "preheated premixed gas": lambda r: r.products < 0.15 and r.is_warm and r.premixed > _MOST,
    "hot unburnt gas": lambda r: r.products < 0.15 and r.is_warm,
    "fuel": lambda r: r.products < 0.15 and r.fuel > _MOST,
    "oxidiser": lambda r: r.products < 0.15 and r.oxidiser > _MOST,
    "premixed gas": lambda r: r.products < 0.15 and r.premixed > _MOST,
    "unburnt gas": lambda r: r.products < 0.15,
    "products": lambda r: r.progress > 0.9 and r.products > _MOST,
    "products in fuel": lambda r: r.progress > 0.7 and r.fuel > _MOST,
    "diluted products": lambda r: r.progress > 0.9,
    "partly burnt": lambda r: r.progress <= 0.9,
    "shocked gas": lambda r: r.is_shocked,
}
"""The first rule that holds gives the name."""
_UNKNOWN = "gas"


def name_regimes(
    cells: Columns, weights: Floats, labels: Labels, centroids: Columns, has_shock: bool
) -> list[str]:
    """From a sample of labelled cells, and each feature's value at the centroids; all in SI."""
    count = len(next(iter(centroids.values())))
    kinds = []
    for traits in traits_of(cells, weights, labels, count, has_shock):
        kinds.append(next((name for name, holds in RULES.items() if holds(traits)), _UNKNOWN))
    names = list(kinds)
    for kind in set(kinds):
        alike = [regime for regime, own in enumerate(kinds) if own == kind]
        if len(alike) > 1 or kind == _UNKNOWN:
            feature = _separating(alike, cells, weights, labels, centroids)
            for regime, text in zip(
                alike, _distinct(feature, centroids[feature][alike]), strict=True
            ):
                names[regime] = f"{kind} ({text})"
    return names


def numbered(names: list[str]) -> tuple[str, ...]:
    """With the regime's number after any name that nothing else tells apart."""
    return tuple(f"{name} #{i}" if names.count(name) > 1 else name for i, name in enumerate(names))


def _separating(
    alike: Sequence[int], cells: Columns, weights: Floats, labels: Labels, centroids: Columns
) -> str:
    """Temperature if it parts them all; else the feature in which the closest two overlap least."""

    def separation(feature: str) -> float:
        values, centres = cells[feature], centroids[feature]
        squares = weights * (values - centres[labels]) ** 2
        sizes = np.bincount(labels, weights, len(centres))
        spreads = np.sqrt(np.bincount(labels, squares, len(centres)) / (sizes + 1e-300))
        # A sharp difference is no use if it is a speck of the feature's range.
        spreads += 0.02 * np.ptp(values) + 1e-300
        pairs = combinations(alike, 2)
        return min(
            (abs(centres[a] - centres[b]) / (spreads[a] + spreads[b]) for a, b in pairs), default=0
        )

    return "T" if "T" in centroids and separation("T") > 1 else max(centroids, key=separation)


def _distinct(feature: str, values: Floats) -> list[str]:
    """With the fewest digits that tell them apart."""
    form = {"T": "{} K", "p": "{} MPa", "rho": "{} kg/m³"}.get(feature)
    label = feature.removeprefix("Y_")[:20]
    for digits in (2, 3, 4):
        shown = values / 1e6 if feature == "p" else values
        numbers = [f"{float(f'{value:.{digits}g}'):g}" for value in shown]
        if len(set(numbers)) == len(numbers):
            break
    return [form.format(number) if form else f"{label} {number}" for number in numbers]
