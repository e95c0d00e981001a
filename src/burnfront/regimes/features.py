"""Which fields to cluster by."""

import re
from collections.abc import Sequence

import numpy as np
import xarray as xr

from burnfront.errors import InputError, argument
from burnfront.fields.chunks import glimpse
from burnfront.fields.layout import path_of, require_fields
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


def usual_features(runs: Sequence[xr.Dataset]) -> list[str]:
    """Of the fields that all runs have: the state, the marker species, and the main fuel."""
    common = [str(name) for name in runs[0].data_vars if all(name in data for data in runs)]
    prefix = "Y_" if any(name.startswith("Y_") for name in common) else "X_"
    species = {name[2:].upper(): name for name in common if name.startswith(prefix)}
    markers = [species[name] for name in _MARKERS if name in species]
    fuels = [name for name in species.values() if _FUEL.fullmatch(name) and name not in markers]
    peaks = {name: values.max() for name, values in glimpse(runs[0], fuels, 0).items()}
    main = [name for name, peak in peaks.items() if peak > 1e-3 and peak == max(peaks.values())]
    return [name for name in STATE if name in common] + markers + main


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


def chosen_features(runs: Sequence[xr.Dataset], wanted: Sequence[str]) -> list[str]:
    """A user's features by the data's names; `OH` stands for `Y_OH`."""
    known = {str(name).upper(): str(name) for name in runs[0].data_vars}
    names = [
        name if name in runs[0] else known.get(name.upper()) or known.get(f"Y_{name}".upper(), name)
        for name in wanted
    ]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the feature {twice[0]} is listed twice; list each once.")
    for data in runs:
        require_fields(data, names)
    return names
