"""Numbers that tell one mechanism from another, however its file is ordered or spelt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cantera
import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism
from burnfront.errors import InputError

CONCENTRATION = 1e-3
"""A probe holds one to two times this of every species [kmol/m³]."""
NEGLIGIBLE = 1e-200
"""A rate below this counts as none [kmol/m³/s]."""
_SAME_MECHANISM = 0.05
"""Converters round, and entropies at 1 bar for 1 atm move a reverse rate by 1.3 % a molecule."""

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Probe:
    """A mechanism at one state."""

    T: float
    concentrations: Floats
    enthalpies: Floats
    """Each species' asinh(h/RT)."""
    reactions: Floats
    """For each direction of each reaction, its rate's logarithm plus a term for what it makes and
    uses; ascending."""
    production: Floats
    """Each species' net rate [kmol/m³/s]."""
    turnover: Floats
    """Each species' rate of creation plus that of destruction [kmol/m³/s]."""


def probe_at(gas: Any, T: float) -> Probe:
    """`gas` is a `cantera.Solution`, whose state this sets."""
    concentrations = CONCENTRATION * (1 + np.arange(gas.n_species) * np.sqrt(2) % 1)
    gas.TP = T, None
    gas.concentrations = concentrations
    made = gas.product_stoich_coeffs - gas.reactant_stoich_coeffs
    change = concentrations @ made / CONCENTRATION
    rates = np.abs([gas.forward_rates_of_progress, gas.reverse_rates_of_progress])
    counted = rates > NEGLIGIBLE
    reactions = np.log(rates[counted]) + np.array([change, -change])[counted]
    return Probe(
        T,
        concentrations,
        np.arcsinh(gas.standard_enthalpies_RT),
        np.sort(reactions),
        gas.net_production_rates,
        np.abs(gas.creation_rates) + np.abs(gas.destruction_rates),
    )


def probes(gas: Any) -> list[Probe]:
    """A cold and a hot probe. Between the species' borders, OpenFOAM mixes their ranges up."""
    fits = [species.thermo.input_data["temperature-ranges"] for species in gas.species()]
    borders = [border for fit in fits for border in fit[1:-1]]
    cold, hot = 0.9 * min([1000, *borders]), 1.1 * max([2000, *borders])
    return [probe_at(gas, cold), probe_at(gas, hot)]


def reordered(gas: Any, names: Sequence[str]) -> Any:
    """A `cantera.Solution` with its species in another order."""
    if list(names) == gas.species_names:
        return gas
    species = [cantera.Species.from_dict(gas.species(name).input_data) for name in names]
    return cantera.Solution(
        thermo="ideal-gas", kinetics="gas", species=species, reactions=gas.reactions()
    )


def names_in(wanted: Mechanism, trained: Mechanism) -> list[str]:
    """What `wanted` calls each species of a surrogate's mechanism, which must be the same one."""
    advice = f"train one on {wanted.name}."
    if len(trained.species) != len(wanted.species):
        raise InputError(
            f"the surrogate's mechanism ({trained.name}) has {len(trained.species)} species, not "
            f"{len(wanted.species)}; {advice}"
        )
    names = [wanted.species[wanted.species_index(name)] for name in trained.species]
    for ours in probes(reordered(wanted.solution(), names)):
        theirs = probe_at(trained.solution(), ours.T)
        if theirs.reactions.shape != ours.reactions.shape or not np.allclose(
            theirs.reactions, ours.reactions, rtol=0, atol=_SAME_MECHANISM
        ):
            raise InputError(
                f"the surrogate's mechanism ({trained.name}) has other rates; {advice}"
            )
    return names
