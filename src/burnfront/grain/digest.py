"""A burn-back's figures and curves by name, as the command, its files and its report give them."""

from typing import Any

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.grain.burnback import BurnBack, GrainBurnBack
from burnfront.store import PathLike

Burn = BurnBack | GrainBurnBack

UNITS = {
    "depth": ("m", "mm", 1e3),
    "perimeter": ("m", "mm", 1e3),
    "port_area": ("m2", "mm²", 1e6),
    "face_area": ("m2", "mm²", 1e6),
    "area": ("m2", "cm²", 1e4),
    "volume": ("m3", "cm³", 1e6),
    "centre_of_mass": ("m", "mm", 1e3),
}
"""Each curve's SI unit, the unit that people are shown, and the factor between them."""


def label(name: str) -> str:
    """A curve's name and shown unit."""
    return f"{name.replace('_', ' ')} [{UNITS[name][1]}]"


def _plain_curves(burn: Burn) -> dict[str, Floats]:
    return {name: getattr(burn, name) for name in UNITS if hasattr(burn, name)}


def curves(burn: Burn) -> dict[str, Any]:
    """The curves in SI; for a grain also the port area and its position, as (stations, depths)."""
    if isinstance(burn, BurnBack):
        return _plain_curves(burn)
    stations = burn.stations()
    along = {
        key: [np.interp(burn.depth, stations.depth, row) for row in table]
        for key, table in (("port_area", stations.port_area), ("position", stations.position))
    }
    return {**_plain_curves(burn), "stations": along}


def figures(burn: Burn, measure: str = "relative") -> dict[str, Any]:
    """The figures of the whole burn, in SI."""
    is_section = isinstance(burn, BurnBack)
    mean = "mean_perimeter" if is_section else "mean_area"
    names = ("web", "burnout", "sliver_fraction", "loading", mean)
    return {
        "shape": burn.section.name if isinstance(burn, BurnBack) else burn.grain.shape.name,
        **{name: getattr(burn, name) for name in names},
        "neutrality": burn.neutrality(measure),
        "measure": measure,
    }


def figure_rows(burn: Burn, measure: str = "relative") -> list[tuple[str, str]]:
    """`figures` for a person to read."""
    found = figures(burn, measure)
    surface = "perimeter" if isinstance(burn, BurnBack) else "area"
    _, unit, factor = UNITS[surface]
    over = "over the web" if burn.web else "over the first 95 % of the propellant"
    web = f"{burn.web * 1e3:.5g} mm" if burn.web else "0: the port touches the case from the start"
    return [
        ("shape", found["shape"]),
        ("web", web),
        ("burn-out", f"{burn.burnout * 1e3:.5g} mm"),
        ("loading", f"{found['loading']:.1%} of the case"),
        (f"mean {surface}", f"{found[f'mean_{surface}'] * factor:.5g} {unit} {over}"),
        (
            f"neutrality ({measure})",
            f"{found['neutrality']:.3f}{' %' * (measure == 'relative')} {over}",
        ),
        ("slivers", f"{burn.sliver_fraction:.1%} of the propellant burns after the web"),
    ]


def curve_table(burn: Burn) -> tuple[list[str], list[list[str]]]:
    """A header and one row for each depth, for a person to read."""
    columns = {label(name): curve * UNITS[name][2] for name, curve in _plain_curves(burn).items()}
    rows = zip(*columns.values(), strict=True)
    return list(columns), [[f"{round(value, 6):.6g}" for value in row] for row in rows]


def write_curves(path: PathLike, burn: Burn) -> None:
    """Write the curves as CSV, in SI."""
    import pandas as pd  # half a second, which only this export pays

    from burnfront.tables import write_table

    columns = {f"{name} [{UNITS[name][0]}]": curve for name, curve in _plain_curves(burn).items()}
    write_table(path, pd.DataFrame(columns))
