"""What a run is asked to do. Quantities are text with a unit or, from Python, SI numbers."""

import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import xarray as xr
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from burnfront.chemistry.mixture import Composition
from burnfront.detonation.solver import Side
from burnfront.errors import InputError
from burnfront.units import parse_quantity, to_si

MAX_STEPS = 10**7
GRID = ("length", "height", "resolution", "front", "wrinkle", "columns", "strata")
GAS = ("mixture", "fuel", "oxidiser", "equivalence_ratio", "pressure", "temperature")
"""A snapshot takes the place of the keys in `GRID` and, unless they describe a plenum, in `GAS`."""
ENDS = ("duration", "travel", "steps", "laps")


class Length(NamedTuple):
    value: float
    relative: bool
    """Whether `value` counts the mixture's ZND induction lengths, or else metres."""


def _in_unit(entry: Any, unit: str, info: ValidationInfo) -> float:
    is_number = isinstance(entry, int | float) and not isinstance(entry, bool)
    if (is_number and not _is_from_file(info)) or hasattr(entry, "m_as"):
        return float(to_si(entry, unit, str(info.field_name)))
    return parse_quantity(entry, unit)


def _is_from_file(info: ValidationInfo) -> bool:
    return bool(info.context and info.context["from_file"])


def _quantity(unit: str) -> BeforeValidator:
    return BeforeValidator(lambda entry, info: _in_unit(entry, unit, info))


def _position(entry: Any, info: ValidationInfo) -> Length:
    if isinstance(entry, Length):
        return entry
    if count := re.fullmatch(r"(.{1,40}?)\s*induction[ _-]lengths?\s*", str(entry), re.IGNORECASE):
        return Length(parse_quantity(f"{count[1]} m", "m"), True)
    return Length(_in_unit(entry, "m", info), False)


def _extent(entry: Any, info: ValidationInfo) -> Length:
    length = _position(entry, info)
    if not 1e-9 <= length.value <= 1e9:
        raise InputError(f"it is {entry}; it must be a positive length.")
    return length


Position = Annotated[Length, BeforeValidator(_position)]
Extent = Annotated[Length, BeforeValidator(_extent)]
Pressure = Annotated[float, _quantity("Pa")]
Temperature = Annotated[float, _quantity("K")]
Velocity = Annotated[float, _quantity("m/s"), Field(gt=-1e5, lt=1e5)]
Duration = Annotated[float, _quantity("s"), Field(gt=0)]


class _Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, arbitrary_types_allowed=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _is_no_stray_flag(cls, entry: Any, info: ValidationInfo) -> Any:
        """Pydantic would read `steps = true` as one step."""
        if (
            isinstance(entry, bool)
            and cls.model_fields[str(info.field_name)].annotation is not bool
        ):
            raise InputError("it cannot be true or false; give its value.")
        return entry


class Columns(_Table):
    """Columns of the mixture that stand on the bottom, with its oxidiser between and above."""

    pitch: Extent
    gap: Extent
    height: float = Field(1.0, gt=0, le=1)
    """As a share of the channel's."""


class Strata(_Table):
    """Smooth random patches, in which the mixture's fuel is scaled by up to 1 ± `spread`."""

    size: Extent
    spread: float = Field(gt=0, le=1)


class Region(_Table):
    """A box of other gas at the start. What it leaves out is the case's fresh gas."""

    x: tuple[Position, Position] | None = None
    y: tuple[Position, Position] | None = None
    mixture: Composition | None = None
    pressure: Pressure | None = None
    temperature: Temperature | None = None
    u: Velocity = 0.0
    v: Velocity = 0.0


class Case(_Table):
    """The keys of a case file, which docs/detonation-files.md explains. `load_case` makes one."""

    name: str = "case"

    mechanism: str | Path = "h2o2.yaml"
    phase: str | None = None
    thermo: Path | None = None
    mixture: Composition | None = None
    fuel: Composition | None = None
    oxidiser: Composition | None = None
    equivalence_ratio: float | None = None
    pressure: Pressure = 101325.0
    temperature: Temperature = 300.0
    columns: Columns | None = None
    strata: Strata | None = None
    seed: int = Field(0, ge=0)

    length: Extent | None = None
    height: Extent | None = None
    resolution: float | None = Field(None, gt=0, le=1e6)
    cell_size: Extent | None = None
    left: Side = "inflow"
    right: Side = "outflow"
    bottom: Side = "wall"
    top: Side = "wall"
    back_pressure: Pressure | None = None
    follow: bool = False

    front: float | None = Field(None, gt=0, lt=1)
    overdrive: float = 1.0
    wrinkle: Position | None = None
    region: tuple[Region, ...] = Field((), max_length=1000)
    start: Path | xr.Dataset | None = Field(None, exclude=True, repr=False)
    snapshot: int = 0

    duration: Duration | None = None
    travel: Extent | None = None
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)
    laps: float | None = Field(None, gt=0)
    snapshots: int | None = Field(None, ge=2, le=100_000)
    double_precision: bool = False
    cfl: float = Field(0.8, gt=0, le=0.95)
    rtol: float = Field(1e-5, ge=1e-13, le=0.1)
    atol: float = Field(1e-10, ge=1e-100, le=0.1)

    @model_validator(mode="after")
    def _is_possible(self, info: ValidationInfo) -> Self:
        if _is_from_file(info):  # changes may yet supply what the whole case lacks
            return self
        for keys in (("resolution", "cell_size"), ENDS):
            if len(given := [key for key in keys if getattr(self, key) is not None]) > 1:
                raise InputError(f"give only one of {' and '.join(given)}.")
        if self.columns and self.strata:
            raise InputError("give only one of [columns] and [strata].")
        for low, high in (("left", "right"), ("bottom", "top")):
            if (getattr(self, low) == "periodic") != (getattr(self, high) == "periodic"):
                raise InputError(f"{low} and {high} must both be periodic, or neither.")
        if self.follow and {self.left, self.right} & {"wall", "periodic"}:
            raise InputError(
                "a window that follows the front needs inflow or outflow on its left and right; "
                "change those sides, or set follow = false."
            )
        self._check_annulus()
        if self.start is None:
            if self.snapshot:
                raise InputError("a snapshot is chosen from data; name them as the start.")
            if not (self.length and (self.resolution or self.cell_size)):
                raise InputError(
                    "give a length with a resolution or a cell_size, or build on a case that has "
                    'them: base = "planar".'
                )
            if not (any(getattr(self, key) for key in ENDS) or (self.front and not self.follow)):
                raise InputError("nothing ends the run; give a duration, a travel or steps.")
        else:
            for key in GRID if self.is_annulus else GRID + GAS:
                if key in self.model_fields_set:
                    raise InputError(f"a snapshot brings its own grid and gas; leave out {key}.")
        return self

    @property
    def is_annulus(self) -> bool:
        return self.bottom == "plenum"

    def _check_annulus(self) -> None:
        sides = (self.left, self.right, self.bottom, self.top)
        if not ({"plenum", "outlet"} & set(sides) or self.laps or self.back_pressure is not None):
            return
        if sides != ("periodic", "periodic", "plenum", "outlet") or not (
            self.height or self.start is not None
        ):
            raise InputError(
                "laps, a plenum, an outlet and a back_pressure belong to an annulus, which has a "
                "height, periodic left and right, a plenum below and an outlet on top; build on "
                'base = "rotating".'
            )
        if not 0 < (self.back_pressure or 0) < self.pressure:
            raise InputError("give a back_pressure above zero and below the plenum's pressure.")
        for key in ("front", "wrinkle", "columns", "strata"):
            if getattr(self, key):
                raise InputError(f"an annulus starts its own wave, in even gas; leave out {key}.")
