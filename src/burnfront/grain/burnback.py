"""How a section or a grain burns."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.grain.grain import Grain
from burnfront.grain.neutrality import neutrality
from burnfront.grain.plane.fronts import front_paths
from burnfront.grain.plane.outline import ARC_STEP, flatten
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.prism import PrismSweep
from burnfront.grain.shape import Section, Shape
from burnfront.grain.star_sweep import section_sweep
from burnfront.grain.stations import DEFAULT_STATIONS, Stations
from burnfront.grain.sweep import GrainSweep, Sweep
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.results.view import json_ready

MAX_STATIONS = 1000
_MOST_ROWS, _SPARSE_ROWS = 50, 11


@dataclass(frozen=True, eq=False)
class Burn(Result):
    """What a section's and a grain's burn-back share: the figures of the whole burn.

    They do not depend on the depths that a result holds.
    """

    sweep: Sweep = field(kw_only=True)
    measure: str = field(default="relative", kw_only=True)
    """Of the neutrality that the result shows."""
    _curve_kinds: ClassVar[dict[str, str]]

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

    def neutrality(self, measure: str | None = None) -> float:
        """The `relative` or `published` measure over the web or, without one, 95 % of the burn."""
        return float(neutrality(*self.perimeter_spread, measure or self.measure))

    @property
    def subject(self) -> Any:
        """The section or the grain that burns."""
        raise NotImplementedError

    @property
    def loading(self) -> float:
        """Share of the case that propellant fills at ignition."""
        whole = getattr(self.subject, "case_volume", math.pi * self.subject.outer_radius**2)
        return float(self.sweep.curves(np.zeros(1))[1][0]) / whole

    def at(self, depth: Any) -> Self:
        """The same burn at other depths, in metres or as text with units, without solving again."""
        return _read(type(self), self.subject, self.sweep, depth, self.measure)

    def curves(self) -> list[Entry]:
        """The depth, then the burning surface, then the other curves."""
        kinds = {"depth": "length", **self._curve_kinds}
        return [Entry(name, getattr(self, name), kind) for name, kind in kinds.items()]

    def figures(self) -> list[Entry]:
        """The figures of the whole burn, each with its name and kind."""
        surface, kind = next(iter(self._curve_kinds.items()))
        over = "over the web" if self.web else "over the first 95 % of the propellant"
        unit = "% " if self.measure == "relative" else ""
        touching = "" if self.web else "(the port touches the case from the start)"
        return [
            Entry("shape", getattr(self.subject, "shape", self.subject).name),
            Entry("web", self.web, "length", note=touching, digits=5),
            Entry("burnout", self.burnout, "length", "burn-out", digits=5),
            Entry("loading", self.loading, "share", note="of the case"),
            Entry(f"mean_{surface}", self.sweep.spread[0], kind, note=over, digits=5),
            Entry("neutrality", self.neutrality(), "", f"neutrality ({self.measure})", unit + over),
            Entry("sliver_fraction", self.sliver_fraction, "share", "slivers", "of the propellant"),
        ]

    def view(self, units: str = "metric") -> View:
        depth, *curves = self.curves()
        shown = self
        if len(depth.value) > _MOST_ROWS:
            shown = self.at(np.linspace(depth.value.min(), depth.value.max(), _SPARSE_ROWS))
        table = Table([_tidied(curve) for curve in shown.curves()])
        return View(
            "Burn-back",
            self.figures(),
            [depth, *curves],
            [table] if len(depth.value) else [],
            [self._chart(depth, curve) for curve in curves],
            details={"measure": self.measure},
        )

    def _chart(self, depth: Entry, curve: Entry) -> Chart:
        """Dashed past the web, where only slivers burn."""
        order = np.argsort(depth.value)
        x, y = depth.value[order], curve.value[order]
        parts: Any = [(x <= self.web, "line", "web"), (x >= self.web, "dashes", "slivers")]
        if not x.min(initial=math.inf) < self.web < x.max(initial=0):
            parts = [(slice(None), "line", "")]
        series = [
            Series(replace(depth, value=x[part]), replace(curve, value=y[part]), style, label)
            for part, style, label in parts
        ]
        return Chart(series, from_zero=True)


@dataclass(frozen=True, eq=False)
class BurnBack(Burn):
    """How a cross-section's burning surface changes as it burns. `burn_back` makes one.

    Attributes
    ----------
    section : Section
    depth : (depths,) array
        Distance burnt [m].
    perimeter : (depths,) array
        Burning perimeter [m].
    face_area : (depths,) array
        Propellant left [m²].

    Examples
    --------
    >>> from burnfront.grain import Tube
    >>> burn = burn_back(Tube(outer_radius="40 mm", core_radius="10 mm"))
    >>> round(burn.web, 6), burn.at("5 mm").perimeter.round(4)
    (0.03, array([0.0942]))
    """

    section: Section
    depth: Floats
    perimeter: Floats
    face_area: Floats
    sweep: PlaneSweep = field(kw_only=True)
    _curve_kinds: ClassVar = {"perimeter": "length", "port_area": "area", "face_area": "area"}

    @property
    def port_area(self) -> Floats:
        """Open area at each depth [m²]."""
        return self.sweep.open_area - self.face_area

    @property
    def subject(self) -> Section:
        return self.section


@dataclass(frozen=True, eq=False)
class GrainBurnBack(Burn):
    """How a whole grain's burning surface changes as it burns. `burn_back` makes one.

    Attributes
    ----------
    grain : Grain
    depth : (depths,) array
        Distance burnt [m].
    area : (depths,) array
        Burning area [m²].
    volume : (depths,) array
        Propellant left [m³].
    centre_of_mass : (depths,) array
        Its centre's distance from the grain's forward end at ignition [m].

    Examples
    --------
    >>> from burnfront.grain import Tube
    >>> tube = Tube(outer_radius="40 mm", core_radius="10 mm")
    >>> burn_back(Grain(shape=tube, length="1 m", inhibited="both"), "5 mm").area.round(4)
    array([0.0942])
    """

    grain: Grain
    depth: Floats
    area: Floats
    volume: Floats
    centre_of_mass: Floats
    sweep: GrainSweep = field(kw_only=True)
    _curve_kinds: ClassVar = {"area": "area", "volume": "volume", "centre_of_mass": "length"}

    @property
    def subject(self) -> Grain:
        return self.grain

    @property
    def mean_area(self) -> float:
        """Over the same depths as neutrality [m²]."""
        return self.sweep.spread[0]

    @property
    def perimeter_spread(self) -> tuple[float, float]:
        """The area's mean and deviation, over the grain's length [m]."""
        mean, deviation = self.sweep.spread
        return mean / self.grain.length, deviation / self.grain.length

    def stations(self, count: int = DEFAULT_STATIONS) -> Stations:
        """The whole burn at the two faces and `count` stations between, at the default depths."""
        if not 1 <= count <= MAX_STATIONS:
            raise InputError(f"the number of stations must be from 1 to {MAX_STATIONS}.")
        return self.sweep.stations(count, self.sweep.depths(None))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints, in SI. Its `stations` are (stations, depths)."""
        stations = self.stations()
        along = {
            name: [np.interp(self.depth, stations.depth, row) for row in getattr(stations, name)]
            for name in ("port_area", "position")
        }
        return super().to_dict() | {"stations": json_ready(along)}


def _tidied(curve: Entry) -> Entry:
    """For a table, where the round-off that is left at burn-out would look like a figure."""
    is_noise = curve.value < 1e-7 * curve.value.max(initial=0)
    return replace(curve, value=np.where(is_noise, 0.0, curve.value), digits=6)


def _read(result: Any, subject: Any, sweep: Sweep, depth: Any, measure: str = "relative") -> Any:
    depths = sweep.depths(depth)
    return result(subject, depths, *sweep.curves(depths), sweep=sweep, measure=measure)


@overload
def burn_back(subject: Shape, /, depth: ArrayLike | None = None) -> BurnBack: ...
@overload
def burn_back(subject: Grain, /, depth: ArrayLike | None = None) -> GrainBurnBack: ...
def burn_back(
    subject: Shape | Grain, /, depth: ArrayLike | None = None
) -> BurnBack | GrainBurnBack:
    """Burn back a section or a whole grain.

    Parameters
    ----------
    subject : Section or Grain
    depth : float [m], text with a unit, or a list of them in any order, optional
        By default about 400 ascending depths from ignition to burn-out, among them the web and
        both sides of each jump. At burn-out itself the surface is the last that burns. `()` is
        the cheapest start for `at`.

    Returns
    -------
    BurnBack for a section, and GrainBurnBack for a grain.

    Examples
    --------
    >>> from burnfront.grain import Moon
    >>> burn = burn_back(Moon(outer_radius="40 mm", core_radius="10 mm", offset="12 mm"))
    >>> round(burn.web, 6), round(burn.burnout, 6)
    (0.018, 0.042)
    """
    if not isinstance(subject, Grain):
        section = _as_section(subject)
        return _read(BurnBack, section, section_sweep(section), depth)
    if subject.is_prism:
        return _read(GrainBurnBack, subject, PrismSweep(subject, _as_section(subject.shape)), depth)
    from burnfront.grain.space.sweep import SpaceSweep  # prisms need not load the mesh library

    return _read(GrainBurnBack, subject, SpaceSweep(subject), depth)


def fronts(section: Shape, depth: ArrayLike = 0.0, step: float = ARC_STEP) -> list[Floats]:
    """A section's burning fronts, as (points, 2) polylines [m].

    Parameters
    ----------
    section : Section
    depth : float [m], text with a unit, or a list of them
    step : float [rad]
        The most that an arc turns between two points.

    Examples
    --------
    >>> from burnfront.grain import Tube
    >>> len(fronts(Tube(outer_radius="40 mm", core_radius="10 mm"), ["5 mm", "10 mm"]))
    2
    """
    sweep = PlaneSweep(_as_section(section), use_symmetry=False)
    paths = (path for each in sweep.depths(depth) for path in front_paths(sweep, each))
    return [flatten(path, step, closed=False) for path in paths]


def _as_section(shape: object) -> Section:
    if not isinstance(shape, Section):
        raise InputError(
            f"a {type(shape).__name__} is not a section; a solid burns as Grain(shape=…, length=…)."
        )
    return shape
