"""A nozzle's throat for a peak pressure or Kn, and its exit for the pressure outside."""

import math
from dataclasses import dataclass, replace

import numpy as np

from burnfront.errors import InputError, argument
from burnfront.motor.figures import entry
from burnfront.motor.firing import Firing
from burnfront.motor.parts.motor import Motor
from burnfront.motor.simulation import simulate
from burnfront.results import Entry, Result, View
from burnfront.units import shown, to_si

_TOLERANCE, _MOST_STEPS = 1e-5, 40
_OPEN_EXIT = 10
"""In throats: wide enough never to stop a throat's erosion."""


@dataclass(frozen=True, eq=False)
class SizedNozzle(Result):
    """A motor with a new throat and exit, from `size_nozzle`.

    Attributes
    ----------
    throat_diameter, exit_diameter : float [m]
    motor : Motor
    firing : Firing
    """

    firing: Firing
    notes: tuple[str, ...] = ()

    @property
    def motor(self) -> Motor:
        return self.firing.motor

    @property
    def throat_diameter(self) -> float:
        return self.motor.nozzle.throat_diameter

    @property
    def exit_diameter(self) -> float:
        return self.motor.nozzle.exit_diameter

    def view(self, units: str = "metric") -> View:
        fired = self.firing.view(units)
        kept = ("designation", "total_impulse", "peak_pressure", "peak_pressure_high", "peak_kn")
        figures = [
            Entry("throat_diameter", self.throat_diameter, "length"),
            Entry("exit_diameter", self.exit_diameter, "length"),
            entry("expansion_ratio", self.motor.nozzle.expansion_ratio),
            *(entry(name, getattr(self.firing, name)) for name in (*kept, "port_to_throat")),
        ]
        return View(
            f"Nozzle for {self.motor.name or 'a motor'}",
            figures=figures,
            charts=fired.charts[:2],
            notes=[*self.notes, *fired.notes],
            details={"alerts": fired.details["alerts"]},
        )


def size_nozzle(
    motor: Motor,
    *,
    peak_pressure: float | str | None = None,
    kn: float | None = None,
    nominal: bool = False,
) -> SizedNozzle:
    """Size the throat for a peak pressure or a peak Kn, and the exit for the most impulse.

    With neither, the throat stays as it is. The exit is no wider than the motor.

    Parameters
    ----------
    peak_pressure : float [Pa] or text, optional
        What the high estimate may reach.
    kn : float, optional
    nominal : bool
        Whether `peak_pressure` is meant for the nominal peak instead.

    Examples
    --------
    >>> sized = size_nozzle(read_motor("examples/bates.toml"), peak_pressure="6 MPa")
    >>> round(sized.throat_diameter, 4)
    0.0088
    """
    pressure = to_si(peak_pressure, "Pa", "peak_pressure")
    if pressure is not None and kn is not None:
        raise InputError(f"give {argument('peak_pressure')} or {argument('kn')}, not both.")
    if kn is not None:
        if not 1 <= kn <= 1e5:
            raise InputError(f"{argument('kn')} must be from 1 to 100,000.")
        motor = _throat_for(motor, "peak_kn", kn)
    elif pressure is not None:
        if not (least := max(2 * motor.options.ambient_pressure, 1e4)) < pressure < 1e9:
            span = f"{shown(least, 'pressure')}, which chokes the throat, to 1 GPa"
            raise InputError(f"{argument('peak_pressure')} must be from {span}.")
        motor = _throat_for(motor, "peak_pressure" if nominal else "peak_pressure_high", pressure)
    best, throat = _best_exit(simulate(motor)), motor.nozzle.throat_diameter
    outlet = max(min(best, motor.diameter), throat)
    notes = ("the exit is as wide as the motor; a wider one would give more impulse.",)
    return SizedNozzle(simulate(_with(motor, throat, outlet)), notes if best > outlet else ())


def _with(motor: Motor, throat: float, outlet: float) -> Motor:
    return replace(
        motor, nozzle=replace(motor.nozzle, throat_diameter=throat, exit_diameter=outlet)
    )


def _throat_for(motor: Motor, figure: str, wanted: float) -> Motor:
    """By secants on logarithms, in which pressure and Kn fall nearly straight with the throat."""
    exponent = 0 if figure == "peak_kn" else motor.propellants[0].laws[0].exponent
    slope, last, least = -2 / (1 - exponent), None, math.inf
    x, widest = math.log(motor.nozzle.throat_diameter), math.log(2 * motor.diameter)
    for _ in range(_MOST_STEPS):
        tried = _with(motor, math.exp(x), _OPEN_EXIT * math.exp(x))
        reached = _figure(tried, figure)
        if reached is None:
            x, last = min(x + 0.3, widest), None
            continue
        miss, least = math.log(reached / wanted) + _TOLERANCE, min(least, reached)
        if abs(miss) <= _TOLERANCE:  # so at the wanted figure, or just under it
            return tried
        if last and x != last[0]:
            slope = min((miss - last[1]) / (x - last[0]), -0.1)
        x, last = min(x + min(max(-miss / slope, -0.5), 0.5), widest), (x, miss)
    if figure == "peak_pressure_high" and wanted < least < math.inf:
        raise InputError(
            f"no throat brings the high estimate below {shown(least, 'pressure')}, since the port "
            f"is too narrow; widen the port, or size for the nominal peak with "
            f"{argument('nominal', True)}."
        )
    raise InputError("no throat gives that; check the burn laws, and that the port is wide enough.")


def _figure(motor: Motor, name: str) -> float | None:
    """None if pressure runs away."""
    try:
        return float(getattr(simulate(motor), name))
    except InputError as error:
        if "runs away" not in str(error):
            raise
        return None


def _best_exit(firing: Firing) -> float:
    """Impulse is greatest where the exit's pressure, averaged over the burn, is the ambient [m]."""
    motor = firing.motor
    if not (ambient := motor.options.ambient_pressure):
        return math.inf
    gamma = motor.propellants[0].law_at(firing.mean_pressure).gamma
    step = np.diff(firing.time) * firing.choked[:-1]
    if not step.sum():
        return motor.nozzle.throat_diameter
    pressure, throat = (
        np.average((curve[1:] + curve[:-1]) / 2, weights=step)
        for curve in (firing.nozzle_pressure, firing.throat_diameter)
    )
    heating = max((pressure / ambient) ** (1 - 1 / gamma), (gamma + 1) / 2)
    mach = math.sqrt(2 * (heating - 1) / (gamma - 1))
    expansion = (2 * heating / (gamma + 1)) ** ((gamma + 1) / (2 * gamma - 2)) / mach
    return float(max(throat * math.sqrt(expansion), firing.throat_diameter.max()))
