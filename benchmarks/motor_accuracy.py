"""The tables of docs/motors.md: `python -m benchmarks.motor_accuracy MOTORS [OPENMOTOR]`.

MOTORS holds `ric/`, `static-fire/` and `openmotor-results.json`; OPENMOTOR is a checkout.
"""

import json
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

from benchmarks import openmotor
from burnfront.motor import calibrate, compare, read_motor, reduce_log, simulate

THEIR_KEYS = {"total_impulse": "total_impulse_Ns", "peak_pressure": "peak_pressure_Pa"}
SHORT_STEPS = {"time_step": 0.004, "web_threshold": 2.54e-5}


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)).replace("| -", "| −").replace("/ -", "/ −"), "|")


def _errors(errors: dict[str, float]) -> str:
    cells = [f"{100 * errors[name]:+.1f}" if name in errors else "–" for name in THEIR_KEYS]
    rms = [f"{100 * errors['pressure_rms']:.0f}"] if "pressure_rms" in errors else []
    return " / ".join(cells + rms)


def _high(found) -> str:
    return f"{100 * (found.firing.peak_pressure_high / found.measured['peak_pressure'] - 1):+.1f}"


def static_fires(folder: Path, results: dict) -> None:
    """Errors in percent: impulse / peak pressure / RMS pressure, and the high estimate."""
    cases, fits = {}, {}
    for log in sorted((folder / "static-fire").glob("*.csv")):
        motor = read_motor(folder / "ric" / f"{log.stem}.ric")
        fire = reduce_log(log, {"time": "s"})
        plain, fit = calibrate(motor, fire, erosive=False), calibrate(motor, fire)
        cases[log.stem], fits[log.stem] = (motor, fire), (plain, fit)
        measured, theirs = fit.before.measured, results[f"{log.stem}.ric"]
        errors = {
            n: theirs[key] / measured[n] - 1 for n, key in THEIR_KEYS.items() if n in measured
        }
        ours = (each.errors for each in (fit.before, plain.after, fit.after))
        _row(log.stem, *map(_errors, (errors, *ours)), _high(fit.before))
    motor, fire = cases["om-o3800"]
    fitted = fits["om-o3100"][1].motor
    nozzle = replace(
        motor.nozzle, efficiency=fitted.nozzle.efficiency, erosion=fitted.nozzle.erosion
    )
    for name, each in (("none", motor), ("om-o3100", replace(fitted, nozzle=nozzle))):
        found = compare(simulate(each), fire)
        _row("om-o3800, fit:", name, _errors(found.errors), _high(found))


def convergence(folder: Path, results: dict, checkout: Path) -> None:
    """Our impulse over openMotor's in percent, as its time step and then its pixels shrink."""
    for name, theirs in results.items():
        if not theirs.get("success"):
            continue
        motor = read_motor(folder / "ric" / name)
        ours = simulate(motor).total_impulse
        if abs(ours / theirs["total_impulse_Ns"] - 1) < 0.025:
            continue
        cells = []
        for finer in ({}, SHORT_STEPS, SHORT_STEPS | {"map_size": 1500}):
            with tempfile.TemporaryDirectory() as scratch:
                refined = replace(motor, openmotor=replace(motor.openmotor, **finer))
                impulse = openmotor.runner(checkout, refined, Path(scratch))().getImpulse()
            cells.append(f"{100 * (ours / impulse - 1):+.2f}")
        _row(motor.name, *cells)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    motors = Path(sys.argv[1])
    stored = json.loads((motors / "openmotor-results.json").read_text())
    static_fires(motors, stored)
    for peer in sys.argv[2:]:
        convergence(motors, stored, Path(peer))
