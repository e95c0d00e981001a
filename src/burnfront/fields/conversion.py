"""From a file's own fields to ours: renamed, in SI, with mass fractions, and still lazy."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.fields.gas_law import GAS_CONSTANT, mixture_molar_mass
from burnfront.fields.geometry import with_volumes
from burnfront.fields.layout import AXES
from burnfront.fields.lazy import computed, shared
from burnfront.fields.names import QUANTITIES
from burnfront.fields.understanding import Understanding

Fields = dict[str, xr.Variable]


def convert(raw: xr.Dataset, known: Understanding) -> xr.Dataset:
    """Each understood field gets the attributes `units` and `origin`; the rest stay as they are."""
    fields = {ours: _quantity(raw, known, ours) for ours in known.found}
    if "p" not in fields and known.datum:
        uniform = computed(lambda T: np.full(T.shape, known.datum), fields["T"])
        fields["p"] = _described(uniform, "Pa", "the operating pressure")
    fields |= _composition(raw, known, fields)
    used = {one.name for one in known.found.values()}
    used |= {name for name, _ in known.composition.fields.values()}
    for name, variable in raw.variables.items():
        if name not in used:
            # Names that are ours must not pass for fields that were understood.
            taken = name in (*QUANTITIES, "cells", "file") or str(name).startswith("Y_")
            kept = fields[f"file's {name}" if taken else str(name)] = variable.to_base_variable()
            kept.attrs = {key: value for key, value in kept.attrs.items() if key != "origin"}
    data = xr.Dataset(_on_our_dimensions(fields), attrs=raw.attrs)
    data.attrs["notes"] = [*raw.attrs.get("notes", ()), *known.notes]
    return with_volumes(data.set_coords([name for name in (*AXES, "time") if name in data]))


def _described(variable: xr.Variable, units: str, origin: str) -> xr.Variable:
    copy = variable.to_base_variable()
    copy.attrs = {"units": units, "origin": origin}
    return copy


def _scaled(variable: xr.Variable, factor: float, offset: float = 0.0) -> xr.Variable:
    if (factor, offset) == (1, 0):
        return variable
    return computed(lambda values: factor * values + offset, variable)


def _quantity(raw: xr.Dataset, known: Understanding, ours: str) -> xr.Variable:
    found, unit = known.found[ours], QUANTITIES[ours].unit
    variable, (factor, offset) = raw.variables[found.name], known.conversion(ours)
    axes = [axis for axis in AXES if axis in known.found]
    if ours == "volume" and axes and not found.unit:
        power = variable.attrs.get("dimensions", len(axes))
        factor, unit = known.conversion(axes[0])[0] ** power, f"m^{power}"
    stated = found.unit or f"no unit; read as {known.system.upper()}"
    origin = found.name if found.unit and found.unit in found.name else f"{found.name} ({stated})"
    if ours == "p" and known.datum:
        origin += f" + {known.datum:g} Pa"
    return _described(_scaled(variable, factor, offset), unit, origin)


def _composition(raw: xr.Dataset, known: Understanding, state: Fields) -> Fields:
    """The mass fractions, and p or density where the gas law can supply it."""
    basis, sources = known.composition.basis, known.composition.fields
    weights = known.composition.weights
    given = {name: _scaled(raw.variables[own], factor) for name, (own, factor) in sources.items()}
    mass = None
    if known.complete:

        def of_mixture(*values: NDArray[Any]) -> NDArray[Any]:
            return mixture_molar_mass(basis, dict(zip(sources, values, strict=True)), weights)

        mass = shared(computed(of_mixture, *given.values()))
    elif "p" in state and "rho" in state:
        mass = shared(computed(_molar_mass, state["T"], state["p"], state["rho"]))
    density = shared(raw.variables[known.found["rho"].name]) if basis == "density" else None
    fields = {}
    for species, variable in given.items():
        name, origin, weight = f"Y_{species}", sources[species][0], weights.get(species)
        if density is not None:
            variable, origin = computed(np.divide, variable, density), f"{origin} / density"
        elif basis == "mole" and mass is not None and weight:
            variable = computed(lambda X, W, weight=weight: X * weight / W, variable, mass)
            origin += " (mole fraction)"
        elif basis == "mole":
            name, origin = f"X_{species}", f"{origin} (mole fraction; no molar mass to convert by)"
        fields[name] = _described(variable, "1", origin)
    if mass is not None and "p" in state and "rho" not in state:
        rho = computed(lambda T, p, W: p * W / (GAS_CONSTANT * T), state["T"], state["p"], mass)
        fields["rho"] = _described(rho, "kg/m^3", "the gas law")
    if mass is not None and "rho" in state and "p" not in state:
        p = computed(lambda T, rho, W: rho * GAS_CONSTANT * T / W, state["T"], state["rho"], mass)
        fields["p"] = _described(p, "Pa", "the gas law")
    return fields


def _molar_mass(T: NDArray[Any], p: NDArray[Any], rho: NDArray[Any]) -> NDArray[Any]:
    return rho * GAS_CONSTANT * T / p


def _on_our_dimensions(fields: Fields) -> Fields:
    """Name a grid's dimensions after their coordinates, and a list of cells `cell`."""
    spatial = [dim for dim in fields["T"].dims if dim != "time"]
    along = {axis: fields[axis].dims for axis in AXES if axis in fields}
    lines = {dims[0]: axis for axis, dims in along.items() if len(dims) == 1}
    if len(spatial) == 1 and (spatial == ["cell"] or len(along) != 1):
        lines = {spatial[0]: "cell"}
    renamed = {}
    for name, variable in fields.items():
        copy = variable.copy(deep=False)
        copy.dims = tuple(lines.get(dim, dim) for dim in variable.dims)
        if name not in lines or name in lines.values():
            renamed[name] = copy
    return renamed
