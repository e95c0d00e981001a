"""A name for each regime, from its mean state."""

from collections.abc import Mapping

import numpy as np

from burnfront.regimes.scaling import Floats

_PRODUCTS = ("H2O", "CO2")
_INTERMEDIATES = ("H", "O", "HO2", "H2O2", "CH2O", "CH3", "NH2")


def name_regimes(means: Mapping[str, Floats], sizes: Floats) -> tuple[str, ...]:
    """Names from each field's mean in each regime (SI), and the regimes' sizes."""
    temperature = means["T"]
    pressure = means.get("p", np.ones_like(temperature))
    species = {name[2:].upper(): mean for name, mean in means.items() if name[:2] in ("Y_", "X_")}
    progress = _progress(temperature, species)
    activity = _activity(progress, species)
    shocked = pressure > 2 * pressure[temperature.argmin()]
    behind = (sizes * shocked) @ pressure / ((sizes * shocked).sum() or 1)
    # Above a plain front too, whose pressure is nearly twice that of the gas behind it.
    overdriven = max(2 * behind, 1.25 * np.sort(pressure)[-2:][0])
    cold = temperature < min(1.5 * temperature.min(), 1000)
    rules = [
        ("triple point", shocked & (progress >= 0.15) & (pressure > overdriven)),
        ("shocked unburnt", shocked & (progress < 0.15)),
        ("ambient", cold & (progress < 0.15)),
        ("preheated", progress < 0.15),
        ("reaction front", shocked & (activity > 0.45)),
        ("deflagration", (activity > 0.45) | (shocked & (progress < 0.7))),
        ("partly burnt", progress < 0.7),
    ]
    kinds = np.select([holds for _, holds in rules], [name for name, _ in rules], "burnt").tolist()
    names = [
        f"{kind} ({round(T, -1):.0f} K)" if kinds.count(kind) > 1 else kind
        for kind, T in zip(kinds, temperature, strict=True)
    ]
    return tuple(f"{name} #{i}" if names.count(name) > 1 else name for i, name in enumerate(names))


def _progress(temperature: Floats, species: Mapping[str, Floats]) -> Floats:
    """From 0 (unburnt) to 1: by the products or, with no composition, by temperature."""
    if not species:
        return (temperature - temperature.min()) / max(np.ptp(temperature), 500)
    products = np.sum([species.get(name, 0 * temperature) for name in _PRODUCTS], axis=0)
    return products / max(products.max(), 0.02)


def _activity(progress: Floats, species: Mapping[str, Floats]) -> Floats:
    """From 0 to 1: how near the short-lived species are to their largest mean in any regime."""
    present = [species[name] for name in _INTERMEDIATES if species.get(name, np.zeros(1)).max() > 0]
    if not present:
        return (progress < 0.7).astype(float)
    return np.mean([mean / mean.max() for mean in present], axis=0)
