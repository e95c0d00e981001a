"""Which fields to cluster by."""

import re
from collections.abc import Sequence

import numpy as np
import xarray as xr

from burnfront.errors import InputError, argument
from burnfront.fields.derived import DERIVED, HEAT, LOGARITHM
from burnfront.fields.derived_streams import some_cells
from burnfront.fields.layout import path_of
from burnfront.fields.names import STATE
from burnfront.regimes.scaling import Moments

_MARKERS = (
    *("H2O", "H", "O", "OH", "HO2", "H2O2"),  # the paper's, for hydrogen
    *("CO2", "CO", "CH2O", "CH3"),
    *("NH2", "NH"),
)
_FUEL = re.compile(r"[YX]_(NH3|[A-Z]{0,3}C\d*H\d+.*)", re.IGNORECASE)
_LEAST_SPREAD = 0.1
"""A smaller range of a feature, relative to its largest value, tells no regimes apart."""
_LEAST_FRACTION = 1e-10
_LONGEST_NAME = 200


def usual_features(runs: Sequence[xr.Dataset]) -> list[str]:
    """Of the fields that all runs have: the state, the marker species, and the main fuel."""
    species = _common_species(runs)
    markers = [species[name] for name in _MARKERS if name in species]
    fuels = [name for name in species.values() if _FUEL.fullmatch(name) and name not in markers]
    peaks = {name: own.max(initial=0) for name, own in some_cells(runs[0], fuels).items()}
    main = [name for name, peak in peaks.items() if peak > 1e-3 and peak == max(peaks.values())]
    if not main and _is_unmixed_hydrogen(runs[0], species):
        main = [species["H2"]]
    return [name for name in STATE if all(name in data for data in runs)] + markers + main


def _is_unmixed_hydrogen(data: xr.Dataset, species: dict[str, str]) -> bool:
    """Whether hydrogen comes as a stream of its own, which the paper's features take for air."""
    if not {"H2", "O2", "H2O"} <= species.keys():
        return False
    H2, O2, H2O = some_cells(data, [species[name] for name in ("H2", "O2", "H2O")]).values()
    return bool(((H2 > 1e-3) & (O2 < 2 * H2) & (H2O < H2)).any())


def naming_fields(runs: Sequence[xr.Dataset]) -> list[str]:
    """What names draw on, besides the usual features."""
    species = _common_species(runs)
    return [species[name] for name in ("O2", "H2") if name in species] + heat_field(runs)


def heat_field(runs: Sequence[xr.Dataset]) -> list[str]:
    """The heat release, if all runs have it."""
    return [HEAT] if all(HEAT in data for data in runs) else []


def _common_species(runs: Sequence[xr.Dataset]) -> dict[str, str]:
    common = [str(name) for name in runs[0].data_vars if all(name in data for data in runs)]
    prefix = "Y_" if any(name.startswith("Y_") for name in common) else "X_"
    return {name[2:].upper(): name for name in common if name.startswith(prefix)}


def varying(names: Sequence[str], moments: Moments) -> list[str]:
    """Drop what scaling would blow up from noise, such as the pressure in a slow flame."""
    floors = np.maximum(_LEAST_SPREAD * moments.most, _LEAST_FRACTION)
    spreads = moments.most - moments.least
    return [name for name, kept in zip(names, spreads > floors, strict=True) if kept] or ["T"]


def require_features(runs: Sequence[xr.Dataset], features: Sequence[str]) -> None:
    """Refuse runs that lack some of a fitted map's features."""
    for data in runs:
        if lacking := [name for name in features if name not in data.variables]:
            raise InputError(
                f"{path_of(data)} lacks {', '.join(map(repr, lacking))}, which the regimes "
                f"were fitted on; fit with {argument('features')} that both have, or use "
                f"{argument('rename')}."
            )


def chosen_features(data: xr.Dataset, wanted: Sequence[str]) -> list[str]:
    """A user's features by the data's names; `OH` stands for `Y_OH`."""
    known = {name.upper(): name for name in (*DERIVED, *map(str, data.data_vars))}

    def spelt(name: str) -> str:
        if name in data:
            return name
        if match := LOGARITHM.fullmatch(name):
            return f"log({spelt(match[1].strip())})"
        return known.get(name.upper().replace(" ", "_")) or known.get(f"Y_{name}".upper(), name)

    if any(len(name) > _LONGEST_NAME for name in wanted):
        raise InputError(f"a feature's name may have {_LONGEST_NAME} characters.")
    names = list(map(spelt, wanted))
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the feature {twice[0]} is listed twice; list each once.")
    return names
