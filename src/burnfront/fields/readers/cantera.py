"""What Cantera's HDF files need beyond plain HDF5: names for the columns of `Y` or `X`."""

from pathlib import Path, PureWindowsPath

import xarray as xr

from burnfront.errors import InputError


def with_species_names(data: xr.Dataset, phase: xr.Dataset | None, folder: Path) -> xr.Dataset:
    """The stored values on the dimensions `cell` and `species`; Cantera would renormalise them."""
    fields = {
        name: (("cell", "species")[: variable.ndim], variable.values)
        for name, variable in data.variables.items()
        if variable.ndim == 1 or name in ("X", "Y")
    }
    named = xr.Dataset(fields)
    species = [name for name in data.attrs.get("components", ()) if name not in fields]
    if "species" not in named.dims:
        return named
    if len(species) != named.sizes["species"] and phase is not None:
        species = _species_of(phase, folder)
    if len(species) != named.sizes["species"]:
        raise InputError("its species cannot be named; save it again with a newer Cantera.")
    return named.assign_coords(species=species)


def _species_of(phase: xr.Dataset, folder: Path) -> list[str]:
    """Files from before Cantera 3 name only their mechanism."""
    from burnfront.chemistry.files import read_phase

    name = PureWindowsPath(phase.attrs.get("source", "")).name
    try:
        source = folder / name if (folder / name).is_file() else name
        return list(read_phase(source, phase.attrs.get("name"), None).species_names)
    except InputError as error:
        raise InputError(f"its species are those of {name}; put that file beside it.") from error
