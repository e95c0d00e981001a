"""AMReX plotfiles: a text `Header`, and for each level a list of boxes and their raw values."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.layout import AXES, Floats
from burnfront.fields.lazy import in_pieces
from burnfront.fields.options import ReadOptions

_FLUID_SHARES = ("vfrac", "volFrac")
"""Where a solid is embedded in the mesh, the share of each cell that is not in it."""
_BOX = re.compile(r"\(\(([-\d,]+)\) \(([-\d,]+)\) \([\d,]+\)\)")
_NUMBER_FORMAT = re.compile(r"FAB \(\(\d+, \([\d ]+\)\),\((\d), \((\d)")
"""The bytes in a number, and where the first of them comes."""


@dataclass(frozen=True)
class _Box:
    file: Path
    offset: int
    """Of its first value [bytes]. Fields follow one another, each with x running fastest."""
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    corner: Floats
    spacing: Floats
    leaves: NDArray[np.uint8] | None = None
    """A bit for each cell that counts; None if all do."""

    def kept(self, values: Floats) -> Floats:
        if self.leaves is None:
            return values
        return values[np.unpackbits(self.leaves, count=len(values)).view(bool)]

    def field(self, index: int) -> Floats:
        count = math.prod(self.shape)
        start = self.offset + index * count * self.dtype.itemsize
        return self.kept(np.fromfile(self.file, self.dtype, count, offset=start))

    def centres(self, axis: int) -> Floats:
        indices = np.indices(self.shape)[axis].ravel(order="F")
        return self.kept(self.corner[axis] + (indices + 0.5) * self.spacing[axis])

    def uniform(self, value: float) -> Floats:
        return self.kept(np.full(math.prod(self.shape), value))

    def volumes(self, system: int, fluid: int | None) -> Floats:
        """In AMReX's coordinate systems: 0 is Cartesian, 1 cylindrical, and 2 spherical."""
        volumes = self.uniform(self.spacing.prod())
        if system == 1:
            volumes *= 2 * np.pi * self.centres(0)
        elif system == 2:
            volumes *= 4 * np.pi * (self.centres(0) ** 2 + self.spacing[0] ** 2 / 12)
        return volumes if fluid is None else volumes * self.field(fluid)


def read(path: Path, options: ReadOptions) -> list[xr.Dataset]:
    names, time, steps, system, levels = _header(path)
    fluid = next((names.index(name) for name in _FLUID_SHARES if name in names), None)
    counted = [
        pair
        for own, finer in zip(levels, [*levels[1:], []], strict=True)
        for pair in _with_leaves(own, finer, fluid)
    ]
    boxes, sizes = zip(*(pair for pair in counted if pair[1]), strict=True)

    def over_boxes(values: Any) -> xr.Variable:
        return in_pieces(sizes, lambda box: values(boxes[box]))

    fields = {name: over_boxes(partial(_Box.field, index=i)) for i, name in enumerate(names)}
    dimensions = len(boxes[0].shape)
    for place, axis in enumerate(AXES[:dimensions]):
        fields[axis] = over_boxes(partial(_Box.centres, axis=place))
        fields[f"d{axis}"] = over_boxes(lambda box, place=place: box.uniform(box.spacing[place]))
    fields["volume"] = over_boxes(partial(_Box.volumes, system=system, fluid=fluid))
    fields["volume"].attrs["dimensions"] = dimensions + system
    attrs: dict[str, Any] = {"format": "AMReX plotfile", **_units(path, names)}
    if steps > 0 and time > 0:
        attrs["time_step"] = time / steps
    if len(levels) > 1:
        total = sum(math.prod(box.shape) for box, _ in counted)
        attrs["notes"] = [
            f"{sum(sizes):,} of the {total:,} cells on {len(levels)} levels are leaves."
        ]
    elif fluid is None:
        attrs["mesh"] = str(hash(tuple((*box.shape, *box.corner, *box.spacing) for box in boxes)))
    return [xr.Dataset(fields, {"time": time}, attrs)]


def _units(path: Path, names: list[str]) -> dict[str, Any]:
    """A plotfile states no units. PeleC writes CGS and names T `Temp`; PeleLMeX, SI and `temp`."""
    record = path / "job_info"
    solver = record.read_text("latin-1")[:500] if record.is_file() else ""
    if "PeleC Job" in solver or {"rho_E", "Temp"} <= set(names):
        return {"unit_system": "cgs"}
    if "PeleLM" in solver or "RhoRT" in names:
        return {"unit_system": "si"}
    if "density" not in names and {"Temp", "temp"} & set(names):  # else the gas law decides
        return {"unit_system": "cgs" if "Temp" in names else "si"}
    return {"ask_units": True}


def _header(path: Path) -> tuple[list[str], float, int, int, list[list[_Box]]]:
    """The fields' names, time, steps taken, coordinate system, and each level's boxes."""
    lines = [line.strip() for line in (path / "Header").read_text("latin-1").splitlines()]
    names, rest = lines[2 : 2 + int(lines[1])], lines[2 + int(lines[1]) :]
    dimensions, time, finest, corner, _, _, domains, steps, *rest = rest
    count, system = int(finest) + 1, int(rest[int(finest) + 1])
    if system not in (0, 1, 2) or int(dimensions) + system > 3:
        raise InputError(f"its coordinate system ({system}) cannot be read in {dimensions}-D.")
    lists = [line for line in rest if "/" in line]
    levels = []
    for level in range(count):
        spacing = np.array(rest[level].split(), float)
        first = np.array(_BOX.findall(domains)[level][0].split(","), int)
        origin = np.array(corner.split(), float) - first * spacing
        levels.append(_boxes(path / f"{lists[level]}_H", len(names), origin, spacing))
    return names, float(time), int(steps.split()[0]), system, levels


def _boxes(listing: Path, fields: int, origin: Floats, spacing: Floats) -> list[_Box]:
    text, boxes = listing.read_text("latin-1"), []
    places = re.findall(r"FabOnDisk: (\S+) (\d+)\s", text)
    if len(places) != int(re.findall(r"\((\d+) \d", text)[0]) or not places:
        raise InputError(f"{listing.parent.name}/{listing.name} is cut short or damaged.")
    for ends, (name, start) in zip(_BOX.findall(text), places, strict=True):
        with (file := listing.with_name(name)).open("rb") as stream:
            stream.seek(int(start))
            header, offset = stream.readline(1000).decode("latin-1"), stream.tell()
        low, high = (np.array(end.split(","), int) for end in ends)
        shape, stated = tuple((high - low + 1).tolist()), _NUMBER_FORMAT.match(header)
        if not stated or file.stat().st_size < offset + fields * math.prod(shape) * int(stated[1]):
            raise InputError(f"{file.parent.name}/{name} is cut short or damaged.")
        if _BOX.findall(header) != [ends] or stated[1] not in "48":
            raise InputError(f"{file.parent.name}/{name} has ghost cells, or is damaged.")
        dtype = np.dtype(f"{'>' if stated[2] == '1' else '<'}f{stated[1]}")
        boxes.append(_Box(file, offset, dtype, shape, origin + low * spacing, spacing))
    return boxes


def _with_leaves(boxes: list[_Box], finer: list[_Box], fluid: int | None) -> list[tuple[_Box, int]]:
    """Each box with the cells that no finer box or solid covers, and their count."""
    covers = np.array([(box.corner, box.corner + box.shape * box.spacing) for box in finer])
    counted = []
    for box in boxes:
        leaves = np.ones(box.shape, bool, order="F")
        if finer:
            ends = np.rint((covers - box.corner) / box.spacing).astype(int).clip(0, box.shape)
            for low, high in ends[(ends[:, 0] < ends[:, 1]).all(axis=1)]:
                leaves[tuple(map(slice, low, high))] = False
        flat = leaves.ravel(order="F")
        if fluid is not None:
            flat = flat & (box.field(fluid) > 0)
        counted.append((box if flat.all() else replace(box, leaves=np.packbits(flat)), flat.sum()))
    return counted
