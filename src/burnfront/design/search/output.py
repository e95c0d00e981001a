"""A search's designs as files."""

from dataclasses import replace
from pathlib import Path

from burnfront.design.search.results import Optimization
from burnfront.grain import write_grain
from burnfront.motor import write_motor
from burnfront.store import PathLike

_NAMES = ("design-[0-9]*", "nearest", "relaxed-m*", "trade-*-[0-9]")


def write_designs(folder: PathLike, found: Optimization) -> list[Path]:
    """Write a motor file for each design or, if the brief has no motor, a grain file.

    Examples
    --------
    >>> paths = write_designs("motors", optimize(read_brief("examples/design/whole_motor.toml")))
    """
    paths = []
    for named in (found.named, *map(found.trades, found.trade_offs)):
        for name, design in named.items():
            paths.append(Path(folder) / f"{name}.toml")
            if design.motor:
                write_motor(paths[-1], replace(design.motor, name=name))
            else:
                write_grain(paths[-1], design.grain)
    return paths


def earlier_files(folder: PathLike) -> list[Path]:
    """Files in the folder that are named like a search's."""
    return sorted(path for name in _NAMES for path in Path(folder).glob(f"{name}.toml"))
