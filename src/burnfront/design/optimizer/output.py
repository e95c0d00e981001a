"""A search's designs as files."""

from dataclasses import replace
from pathlib import Path

from burnfront.design.optimizer.results import Candidate, Optimization
from burnfront.grain import write_grain
from burnfront.motor import write_motor
from burnfront.store import PathLike

_NAMES = ("design-[0-9]*", "nearest", "relaxed-m*", "trade-*-[0-9]")


def design_paths(folder: PathLike, found: Optimization) -> dict[Path, Candidate]:
    """Every design in a result, by its file."""
    named = found.named
    for aim, front in found.trade_offs.items():
        named |= {f"trade-{aim}-{number}": each for number, each in enumerate(front, 1)}
    return {Path(folder) / f"{name}.toml": design for name, design in named.items()}


def write_designs(folder: PathLike, found: Optimization) -> list[Path]:
    """Write a motor file for each design or, if the brief has no motor, a grain file."""
    paths = design_paths(folder, found)
    for path, design in paths.items():
        if design.motor:
            write_motor(path, replace(design.motor, name=path.stem))
        else:
            write_grain(path, design.grain)
    return list(paths)


def earlier_files(folder: PathLike) -> list[Path]:
    """Files in the folder that are named like a search's."""
    return sorted(path for name in _NAMES for path in Path(folder).glob(f"{name}.toml"))
