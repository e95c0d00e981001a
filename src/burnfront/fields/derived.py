"""Fields that follow from the others, computed only for the cells that are read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError, argument, located
from burnfront.fields.derived_gradients import flame_index
from burnfront.fields.derived_streams import main_fuel, mixture_fraction, mole_ratios_of
from burnfront.fields.layout import path_of, require_fields, species_of
from burnfront.fields.lazy import computed

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.mixture import Composition

HEAT = "Qdot"
DERIVED = (HEAT, "heat_release", "mixture_fraction", "progress_variable", "flame_index")
LOGARITHM = re.compile(r"log(?:10)?\((.{1,200})\)", re.IGNORECASE)
_PRODUCTS = ("H2O", "CO2", "CO")
_LEAST, _LEAST_HEAT = 1e-12, 1.0
"""Smaller values are a solver's noise, and would fill most of a logarithm's range."""
_STANDARD_TEMPERATURE = 298.15


def derive(
    data: xr.Dataset,
    names: str | Iterable[str],
    mechanism: Mechanism | None = None,
    fuel: Composition | None = None,
    oxidiser: Composition | None = None,
) -> xr.Dataset:
    """The data with derived fields. A field that they hold already is kept as it is.

    Parameters
    ----------
    names : str, or several
        `"heat_release"` or `"Qdot"` [W/m³], `"mixture_fraction"`, `"progress_variable"`,
        `"flame_index"`, or the decimal logarithm of any field, as in `"log(Y_OH)"`.
    mechanism : Mechanism, optional
        For the heat release, and for species whose names are not their formulas.
    fuel, oxidiser : str or dict, optional
        The streams' mole ratios. By default, the data's main fuel and their own oxidiser.

    Examples
    --------
    >>> data = xr.Dataset({"Y_H2": ("cell", [0.0, 1.0]), "Y_O2": ("cell", [1.0, 0.0])})
    >>> derive(data, "mixture_fraction")["mixture_fraction"].values.tolist()
    [0.0, 1.0]
    """
    for name in [names] if isinstance(names, str) else names:
        if name in data.variables:
            continue
        if match := LOGARITHM.fullmatch(name):
            data = derive(data, match[1], mechanism, fuel, oxidiser)
            least = _LEAST_HEAT if match[1] in (HEAT, "heat_release") else _LEAST
            field = computed(partial(_logarithm, least), data[match[1]].variable)
        elif name in DERIVED:
            with located(f"{path_of(data)}: {name}"):
                field = _derived(data, name, mechanism, fuel, oxidiser)
        else:
            require_fields(data, [name])
        data = data.assign({name: field})
    return data


def derived_names(data: xr.Dataset, mechanism: Mechanism | None = None) -> list[str]:
    """The fields that these data lack and `derive` can add, logarithms aside."""
    names = []
    for name in DERIVED:
        if name not in data and name != "heat_release":  # which is `HEAT` by another name
            with suppress(InputError):
                derive(data, name, mechanism)
                names.append(name)
    return names


def is_derived(name: str) -> bool:
    return name in DERIVED or bool(LOGARITHM.fullmatch(name))


def _derived(
    data: xr.Dataset,
    name: str,
    mechanism: Mechanism | None,
    fuel: Composition | None,
    oxidiser: Composition | None,
) -> xr.Variable:
    if name == "heat_release" and HEAT in data:
        return data[HEAT].variable
    if not species_of(data):
        raise InputError("it needs mass fractions, and the data hold none.")
    if name == "mixture_fraction":
        return mixture_fraction(data, mechanism, fuel, oxidiser)
    if name == "flame_index":
        return flame_index(data, list(mole_ratios_of(fuel or main_fuel(data, mechanism))))
    if name == "progress_variable":
        products = [
            data[f"Y_{own}"].variable for own in species_of(data) if own.upper() in _PRODUCTS
        ]
        if not products:
            raise InputError(f"it needs one of {', '.join(_PRODUCTS)}, and the data hold none.")
        return computed(_sum, *products)
    if mechanism is None:
        raise InputError(f"the data hold no heat release; name their {argument('mechanism')}.")
    return _heat_release(data, mechanism)


def _logarithm(least: float, values: NDArray[Any]) -> NDArray[Any]:
    return np.log10(np.maximum(values, least))


def _sum(*fields: NDArray[Any]) -> NDArray[Any]:
    return np.sum(fields, axis=0)


def _heat_release(data: xr.Dataset, mechanism: Mechanism) -> xr.Variable:
    """The rates of the moment, times the enthalpies of formation."""
    require_fields(data, ["T", "rho"])
    columns = [mechanism.species_index(name) for name in species_of(data)]
    gas = mechanism.solution()
    gas.TP = _STANDARD_TEMPERATURE, gas.P
    formation = gas.partial_molar_enthalpies / mechanism.weights
    inputs = [data[name].variable for name in ("T", "rho", *(f"Y_{n}" for n in species_of(data)))]
    field = computed(partial(_heat_of, mechanism, columns, formation), *inputs)
    field.attrs["units"] = "W/m^3"
    return field


def _heat_of(
    mechanism: Mechanism,
    columns: list[int],
    formation: NDArray[Any],
    T: NDArray[Any],
    rho: NDArray[Any],
    *fractions: NDArray[Any],
) -> NDArray[Any]:
    known = np.isfinite(T + rho + sum(fractions))  # whoever reads the cells judges a NaN
    Y = np.zeros((np.count_nonzero(known), len(formation)))
    for column, fraction in zip(columns, fractions, strict=True):
        Y[:, column] = np.maximum(fraction[known], 0)
    total = Y.sum(axis=1, keepdims=True)
    if len(wrong := total[abs(total - 1) > 0.01]):
        raise InputError(f"mass fractions sum to {wrong[0]:.2f}; heat release needs all species.")
    heat = np.full(T.shape, np.nan)
    if known.any():
        heat[known] = -mechanism.production_rates(T[known], rho[known], Y / total) @ formation
    return heat
