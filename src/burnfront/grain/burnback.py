"""How a section or a grain burns."""

import math
from dataclasses import dataclass, field
from typing import Any, overload

from numpy.typing import ArrayLike

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.grain import Grain
from burnfront.grain.neutrality import neutrality
from burnfront.grain.plane.fronts import front_paths
from burnfront.grain.plane.outline import flatten
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.prism import PrismSweep
from burnfront.grain.shape import Section, Shape
from burnfront.grain.star_sweep import section_sweep
from burnfront.grain.stations import DEFAULT_STATIONS, Stations
from burnfront.grain.sweep import GrainSweep, Sweep

MAX_STATIONS = 1000


class _Figures:
    """The figures of a whole burn, which do not depend on the depths that a result holds."""

    sweep: Sweep

    @property
    def web(self) -> float:
        """Depth of first contact with the case [m]; 0 if the port touches it from the start."""
        return self.sweep.web

    @property
    def burnout(self) -> float:
        """The last depth [m]."""
        return self.sweep.burnout

    @property
    def jumps(self) -> Floats:
        """Depths before burn-out just after which the surface drops at once [m]."""
        return self.sweep.jumps

    @property
    def sliver_fraction(self) -> float:
        """Share of the propellant that burns after the web."""
        return self.sweep.sliver_fraction

    @property
    def perimeter_spread(self) -> tuple[float, float]:
        """The perimeter's mean and deviation over the same depths as neutrality [m]."""
        return self.sweep.spread

    @property
    def mean_perimeter(self) -> float:
        """Over the same depths as neutrality [m]."""
        return self.perimeter_spread[0]

    def neutrality(self, measure: str = "relative") -> float:
        """The `relative` or `published` measure over the web or, without one, 95 % of the burn."""
        return float(neutrality(*self.perimeter_spread, measure))


@dataclass(frozen=True, eq=False)
class BurnBack(_Figures):
    """How a cross-section's burning surface changes as it burns."""

    section: Section
    depth: Floats
    """Distance burnt [m]."""
    perimeter: Floats
    """Burning perimeter at each depth [m]."""
    face_area: Floats
    """Propellant left at each depth [m²]."""
    sweep: PlaneSweep = field(repr=False)

    @property
    def port_area(self) -> Floats:
        """Open area at each depth [m²]."""
        return self.sweep.open_area - self.face_area

    @property
    def loading(self) -> float:
        """Share of the case that propellant fills at ignition."""
        return float(self.at(0.0).face_area[0]) / (math.pi * self.section.outer_radius**2)

    def at(self, depth: ArrayLike | None) -> "BurnBack":
        """The same burn at other depths [m], without solving it again."""
        return _read(BurnBack, self.section, self.sweep, depth)


@dataclass(frozen=True, eq=False)
class GrainBurnBack(_Figures):
    """How a whole grain's burning surface changes as it burns."""

    grain: Grain
    depth: Floats
    """Distance burnt [m]."""
    area: Floats
    """Burning area at each depth [m²]."""
    volume: Floats
    """Propellant left at each depth [m³]."""
    centre_of_mass: Floats
    """Its centre's distance from the grain's forward end at ignition [m]."""
    sweep: GrainSweep = field(repr=False)

    @property
    def loading(self) -> float:
        """Share of the case that propellant fills at ignition."""
        return float(self.at(0.0).volume[0]) / self.grain.case_volume

    @property
    def mean_area(self) -> float:
        """Over the same depths as neutrality [m²]."""
        return self.sweep.spread[0]

    @property
    def perimeter_spread(self) -> tuple[float, float]:
        """The area's mean and deviation, over the grain's length [m]."""
        mean, deviation = self.sweep.spread
        return mean / self.grain.length, deviation / self.grain.length

    def at(self, depth: ArrayLike | None) -> "GrainBurnBack":
        """The same burn at other depths [m], without solving it again."""
        return _read(GrainBurnBack, self.grain, self.sweep, depth)

    def stations(self, count: int = DEFAULT_STATIONS) -> Stations:
        """The whole burn at the two faces and `count` stations between, at the default depths."""
        if not 1 <= count <= MAX_STATIONS:
            raise InputError(f"the number of stations must be from 1 to {MAX_STATIONS}.")
        return self.sweep.stations(count, self.sweep.depths(None))


def _read(result: Any, subject: Shape | Grain, sweep: Sweep, depth: ArrayLike | None) -> Any:
    depths = sweep.depths(depth)
    return result(subject, depths, *sweep.curves(depths), sweep)


@overload
def burn_back(subject: Shape, /, depth: ArrayLike | None = None) -> BurnBack: ...
@overload
def burn_back(subject: Grain, /, depth: ArrayLike | None = None) -> GrainBurnBack: ...
def burn_back(
    subject: Shape | Grain, /, depth: ArrayLike | None = None
) -> BurnBack | GrainBurnBack:
    """Burn a section or a grain to each `depth` [m], in any order.

    By default there are about 400 ascending depths from ignition to burn-out, among them the web
    and both sides of each jump. At burn-out itself the surface is the last that burns.
    """
    if not isinstance(subject, Grain):
        section = _as_section(subject)
        return _read(BurnBack, section, section_sweep(section), depth)
    if subject.is_prism:
        return _read(GrainBurnBack, subject, PrismSweep(subject, _as_section(subject.shape)), depth)
    from burnfront.grain.space.sweep import SpaceSweep  # prisms need not load the mesh library

    return _read(GrainBurnBack, subject, SpaceSweep(subject), depth)


def fronts(section: Shape, depth: ArrayLike = 0.0) -> list[Floats]:
    """The burning fronts at one depth or several [m], as (points, 2) polylines [m]."""
    sweep = PlaneSweep(_as_section(section), use_symmetry=False)
    paths = (path for each in sweep.depths(depth) for path in front_paths(sweep, each))
    return [flatten(path, closed=False) for path in paths]


def _as_section(shape: object) -> Section:
    if not isinstance(shape, Section):
        raise InputError(
            f"a {type(shape).__name__} is not a section; a solid burns as Grain(shape=…, length=…)."
        )
    return shape
