"""Reading snapshots, and checking every value, beside each format's usual reader."""

import math
from pathlib import Path

from benchmarks.features import Feature, Peer
from benchmarks.features.regimes import CELLS, open_on_page, write_snapshots

MESH_CELLS = (10_000, 1_000_000)


def _snapshot(cells):
    """Each field of one snapshot, flat, and the cells along a side."""
    import xarray as xr

    write_snapshots(cells)
    fields = {name: own.values.ravel() for name, own in xr.load_dataset("wave.nc").items()}
    return fields, math.isqrt(cells)


def write_vtkhdf(cells):
    import pyvista

    fields, side = _snapshot(cells)
    box = pyvista.ImageData(dimensions=(side + 1, side + 1, 2), spacing=(1 / side,) * 3)
    grid = box.cast_to_unstructured_grid()
    grid.cell_data.update(fields)
    grid.save("wave.vtkhdf")


def write_tecplot(cells):
    import numpy as np

    fields, side = _snapshot(cells)
    y, x = np.indices((side, side)).reshape(2, -1) / side
    names = " ".join(f'"{name}"' for name in ("x", "y", *fields))
    header = f"VARIABLES = {names}\nZONE I={side}, J={side}, F=POINT"
    rows = np.column_stack([x, y, *fields.values()])
    np.savetxt("wave.dat", rows, "%.6e", header=header, comments="")


def _inspect(name):
    from burnfront.fields import open_fields, summarise

    return summarise(open_fields(Path(name)))


def inspect_netcdf(cells):
    return _inspect("wave.nc")


def inspect_vtkhdf(cells):
    return _inspect("wave.vtkhdf")


def inspect_tecplot(cells):
    return _inspect("wave.dat")


def netcdf_by_xarray(cells):
    import xarray as xr

    with xr.open_dataset("wave.nc") as data:
        return data.min(), data.mean(), data.max()


def _ranges(fields):
    assert len(fields) >= 9
    return [(own.min(), own.mean(), own.max()) for own in fields.values()]


def vtkhdf_by_pyvista(cells):
    """With the cells' centres and volumes, which ours also finds."""
    import pyvista

    grid = pyvista.read("wave.vtkhdf").compute_cell_sizes(length=False, area=False)
    return _ranges(grid.cell_data), grid.cell_centers().bounds


def tecplot_by_pyvista(cells):
    import pyvista

    return _ranges(pyvista.read("wave.dat")[0].point_data)


FEATURES = (
    Feature(
        "inspect netCDF, {:,} cells",
        CELLS,
        write_snapshots,
        inspect_netcdf,
        "inspect wave.nc",
        Peer("xarray", netcdf_by_xarray),
        open_on_page,
    ),
    Feature(
        "inspect VTKHDF, {:,} cells",
        MESH_CELLS,
        write_vtkhdf,
        inspect_vtkhdf,
        "inspect wave.vtkhdf",
        Peer("PyVista", vtkhdf_by_pyvista),
        lambda bench, cells: open_on_page(bench, cells, "wave.vtkhdf"),
    ),
    Feature(
        "inspect Tecplot, {:,} cells",
        MESH_CELLS,
        write_tecplot,
        inspect_tecplot,
        "inspect wave.dat",
        Peer("PyVista", tecplot_by_pyvista),
        lambda bench, cells: open_on_page(bench, cells, "wave.dat"),
    ),
)
