"""From a log, or a commercial motor's file, to its burn."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.errors import InputError, argument, located
from burnfront.grain.arrays import Floats
from burnfront.motor.figures import ACTION_LEVEL, thrust_span
from burnfront.motor.formats.flight_reading import FLIGHT_FORMATS, read_flight_file
from burnfront.motor.stand import filters
from burnfront.motor.stand.notes import Note
from burnfront.motor.stand.reduction import Reduction
from burnfront.motor.stand.static_fire import MIN_SAMPLES, StaticFire, read_static_fire
from burnfront.motor.stand.trace import Trace, clean
from burnfront.store import PathLike
from burnfront.units import to_si

MOST_SAMPLES = 10_000
"""A longer burn is averaged down to about this many, once its peaks are known."""
_DRAWN = 4000


def reduce_log(
    log: PathLike | Sequence[PathLike] | StaticFire,
    choices: Mapping[str, str] | None = None,
    *,
    start: float | str | None = None,
    end: float | str | None = None,
    propellant_mass: float | str | None = None,
    throat_diameter: float | str | None = None,
    ambient_pressure: float | str = 101325.0,
    **reading: Any,
) -> Reduction:
    """Find the burn in a log, and remove its tare, shifted zero, glitches and other loads.

    Parameters
    ----------
    log : path, two paths, or StaticFire
        A table, `.eng` or `.rse`; or one file of thrust and one of pressure.
    choices, columns, gauge, sheet, thrust_calibration, pressure_calibration
        As in `read_static_fire`.
    start, end : float [s] or text, optional
        The part of the log to use, on its own clock. Times of day count from the first row.
    propellant_mass, throat_diameter : float [kg], [m] or text, optional
        For specific impulse, c* and the thrust coefficient.
    ambient_pressure : float [Pa] or text

    Examples
    --------
    >>> burn = reduce_log("examples/static_fire.csv", propellant_mass="574 g")
    >>> burn.designation[0], round(burn.specific_impulse)
    ('J', 186)
    """
    ambient = to_si(ambient_pressure, "Pa", "ambient_pressure")
    window = to_si(start, "s", "start"), to_si(end, "s", "end")
    sizes = {
        "propellant_mass": to_si(propellant_mass, "kg", "propellant_mass"),
        "throat_diameter": to_si(throat_diameter, "m", "throat_diameter"),
    }
    sizes = {name: value for name, value in sizes.items() if value is not None}
    for name, value in sizes.items():
        if not value > 0:
            raise InputError(f"{argument(name)} must be above zero.")
    if isinstance(log, StaticFire):
        return replace(_reduced(log, window, ambient), **sizes)

    def read(path: PathLike, **changes: Any) -> Reduction:
        if Path(path).suffix.lower() in FLIGHT_FORMATS:
            return _of_flight_file(path, ambient)
        settings: dict[str, Any] = {"choices": choices, **reading, **changes}
        fire = read_static_fire(path, **settings)
        with located(path):
            return _reduced(fire, window, ambient)

    def read_only(name: str, other: str, path: PathLike) -> Reduction:
        changes = {"choices": {**(choices or {}), other: "none"}, f"{other}_calibration": ""}
        if len(columns := reading.get("columns") or []) == 3:
            changes["columns"] = [columns[0], columns[1 if name == "thrust" else 2]]
        if name not in (found := read(path, **changes)).curves:
            raise InputError(f"{path}: it holds no {name}.")
        return found

    paths = [log] if isinstance(log, str | os.PathLike) else list(log)
    if len(paths) not in (1, 2):
        raise InputError("give one log of a firing, or one of its thrust and one of its pressure.")
    found = read(paths[0]) if len(paths) == 1 else _from_two_files(paths, read_only)
    return replace(found, name=Path(paths[0]).name, **sizes)


def _from_two_files(paths: list[PathLike], read_only: Any) -> Reduction:
    faults = []
    for first, second in (paths, paths[::-1]):
        try:
            thrust = read_only("thrust", "pressure", first)
            return _joined(thrust, read_only("pressure", "thrust", second))
        except InputError as error:
            faults.append(error)
    raise InputError(f"{faults[0]} Of two logs, one must hold thrust and the other pressure.")


def _joined(thrust: Reduction, pressure: Reduction) -> Reduction:
    time = np.union1d(thrust.time, pressure.time)
    curves = {
        name: np.interp(time, each.time, each.curves[name], 0, 0)
        for name, each in (("thrust", thrust), ("pressure", pressure))
    }
    offset = pressure.ignition - thrust.ignition
    note = Note(
        f"the two logs are aligned at ignition, which their clocks put {offset:.4g} s apart."
    )
    return replace(
        thrust,
        time=time,
        curves=curves,
        peaks=thrust.peaks | pressure.peaks,
        ceilings=thrust.ceilings | pressure.ceilings,
        raw=thrust.raw | pressure.raw,
        is_whole=thrust.is_whole and pressure.is_whole,
        remarks=(*dict.fromkeys(thrust.remarks + pressure.remarks), note),
    )


def _of_flight_file(path: PathLike, ambient: float) -> Reduction:
    """Such a curve is clean already, and too coarse to tell noise in."""
    engine, others = read_flight_file(path)
    time = np.union1d(engine.time, np.linspace(engine.time[0], engine.time[-1], 201))
    thrust = np.interp(time, engine.time, engine.thrust)
    ignition = thrust_span(time, thrust, ACTION_LEVEL)[0]
    several = [Note(f"the file holds {others + 1} motors; the first is read.")] if others else []
    return Reduction(
        time=time - ignition,
        curves={"thrust": thrust},
        peaks={"thrust": float(thrust.max())},
        ambient_pressure=ambient,
        ignition=ignition,
        remarks=tuple(several),
        propellant_mass=engine.propellant_mass or None,
        hardware=engine.hardware,
    )


def _within(fire: StaticFire, start: float | None, end: float | None) -> StaticFire:
    if start is None and end is None:
        return fire
    first = 0 if start is None else np.searchsorted(fire.time, start)
    kept = slice(first, None if end is None else np.searchsorted(fire.time, end, "right"))
    if len(time := fire.time[kept]) < MIN_SAMPLES:
        raise InputError(
            f"{argument('start')} and {argument('end')} leave next to nothing of a log that runs "
            f"from {fire.time[0]:.10g} to {fire.time[-1]:.10g} s."
        )
    whole = {name: getattr(fire, name) for name in ("thrust", "pressure", "rows")}
    parts = {name: values[kept] for name, values in whole.items() if values is not None}
    note = Note(f"only the log from {time[0]:.10g} to {time[-1]:.10g} s is used.")
    return replace(fire, time=time, notes=(*fire.notes, note), **parts)


def _traces(fire: StaticFire, ambient: float) -> tuple[dict[str, Trace], list[Note]]:
    """Pressure goes first, since no weight or knock shows in it."""
    rows = np.arange(1, len(fire.time) + 1) if fire.rows is None else fire.rows
    traces, notes, near = dict[str, Trace](), list[Note](), None
    curves = fire.curves(ambient)
    for name, readings in reversed(curves.items()):
        other = curves.get("thrust" if name == "pressure" else "pressure")
        if trace := clean(name, fire.time, readings, rows, near, other):
            traces, notes, near = {name: trace} | traces, trace.notes + notes, trace.burn
        else:
            notes.append(Note(f"{name} shows no burn, and is left out."))
    if not traces:
        raise InputError("it shows no burn: nothing rises clearly above its noise.")
    if "pressure" in traces and not traces["pressure"].is_zeroed:
        notes.append(Note(f"pressure is read as {'gauge' if fire.gauge else 'absolute'}."))
    return traces, notes


def _reduced(whole: StaticFire, window: Sequence[float | None], ambient: float) -> Reduction:
    fire = _within(whole, *window)
    traces, notes = _traces(fire, ambient)
    first = min(trace.burn.start for trace in traces.values())
    burn = slice(first, max(trace.burn.stop for trace in traces.values()))
    if len(fire.time[burn]) < MIN_SAMPLES:
        raise InputError(f"the log has fewer than {MIN_SAMPLES} samples during the burn.")
    width = len(fire.time[burn]) // MOST_SAMPLES + 1
    time = _thinned(fire.time[burn], width)
    curves = {name: _thinned(trace.values[burn], width) for name, trace in traces.items()}
    name, lead = next(iter(traces.items()))
    ignition = thrust_span(time, curves[name].clip(max=lead.peak), ACTION_LEVEL)[0]
    notes += _missing_parts(fire.time, lead)
    raw = {}
    for name in traces:
        readings = getattr(whole, name) + (ambient if name == "pressure" and whole.gauge else 0)
        drawn = filters.envelope(readings, _DRAWN)
        raw[name] = whole.time[drawn] - ignition, readings[drawn]
    return Reduction(
        time=time - ignition,
        curves=curves,
        peaks={name: trace.peak for name, trace in traces.items()},
        ceilings={name: trace.ceiling for name, trace in traces.items() if trace.ceiling},
        raw=raw,
        ambient_pressure=ambient,
        ignition=ignition,
        is_whole=lead.is_whole,
        remarks=(*fire.notes, *notes),
    )


def _thinned(values: Floats, width: int) -> Floats:
    if width == 1:
        return values
    return np.r_[values[0], filters.block_means(values[1:-1], width), values[-1]]


def _missing_parts(time: Floats, trace: Trace) -> list[Note]:
    notes, first, last = [], trace.values[0] / trace.peak, trace.values[-1] / trace.peak
    if trace.burn.start == 0 and first > ACTION_LEVEL:
        notes.append(Note(f"the log starts late, at {first:.0%} of the peak, and misses ignition."))
    if not trace.is_whole:
        text = f"the log ends early, at {last:.0%} of the peak, before the burn does"
        notes.append(Note(f"{text}; its impulse and time are too small.", is_fault=True))
    steps = np.diff(time[trace.burn])
    if len(steps) and steps.max() > max(0.05 * steps.sum(), 10 * np.median(steps)):
        notes.append(Note(f"a gap of {steps.max():.3g} s in the burn is bridged."))
    return notes
