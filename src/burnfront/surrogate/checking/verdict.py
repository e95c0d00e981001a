"""A check, as findings that a researcher can act on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from burnfront.surrogate.checking.assessment import Check
from burnfront.surrogate.checking.trials import OVERDRIVE

_MORE_TRAINING = "train with more --steps, or on runs more like these"


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str
    objection: str = ""
    """Why this speaks against the surrogate, and what to do; empty if it does not."""
    is_tested: bool = True
    """False for a trial that could not be made, or that says nothing about the networks."""

    def __str__(self) -> str:
        return f"{self.topic}: {self.text}."


def findings(check: Check) -> list[Finding]:
    return [*_on_cells(check), *_in_trials(check), _speed(check)]


def verdict(check: Check) -> str:
    objections = [finding.objection for finding in findings(check) if finding.objection]
    seen = " It was trained on these data, so check it on another run too." if check.seen else ""
    if objections:
        return f"Not worth using: {'; '.join(objections)}.{seen}"
    gain = check.timing.exact / check.timing.surrogate
    untested = [finding.topic.lower() for finding in findings(check) if not finding.is_tested]
    gaps = f" Not tested: {' and '.join(untested)}." if untested else ""
    return f"Worth using on states like these: {gain:.1f}× as fast as exact chemistry.{gaps}{seen}"


def _unless(passes: bool, objection: str) -> str:
    return "" if passes else objection


def _on_cells(check: Check) -> Iterator[Finding]:
    found = check.accuracy
    what = "rate" if check.model.target == "rates" else f"change over {check.dt:.3g} s"
    text = f"{found.local.mean:.2%} of the deviation of a species' {what}"
    text += f", on {found.sizes.sum():,} hot cells"
    yield Finding(
        "Error", text, _unless(found.local.mean < 0.1, f"its error is over 10 % ({_MORE_TRAINING})")
    )
    if found.baseline:
        winner = "the local networks win" if found.local.mean < found.baseline.mean else "it wins"
        yield Finding("Global network", f"{found.baseline.mean:.2%}, so {winner}")
    if found.border_jump is not None:
        yield Finding("Jump at regime borders", f"{found.border_jump:.2%} of the deviation there")
    yield Finding(
        "Guard",
        f"sends {found.fallback_share:.2%} of the hot cells to exact chemistry",
        _unless(found.fallback_share < 0.2, "many cells lie outside its training (add such runs)"),
    )


def _in_trials(check: Check) -> Iterator[Finding]:
    if check.model.target == "rates":
        return
    if isinstance(ignitions := check.ignitions, str):
        yield Finding("Ignition", f"not tried: {ignitions}", is_tested=False)
    else:
        yield Finding(
            "Ignition",
            f"from {ignitions.start.min():.0f} to {ignitions.start.max():.0f} K with no guard, "
            f"delays are within {ignitions.delay_error:.1%} and ends within "
            f"{ignitions.end_error:.1f} K",
            _unless(
                ignitions.delay_error < 0.05 and ignitions.end_error < 20,
                f"ignition is over 5 % or 20 K off ({_MORE_TRAINING})",
            ),
        )
    if isinstance(planar := check.planar, str):
        text = planar if check.blew_up else f"not tried: {planar}"
        objection = _unless(not check.blew_up, "it blows a run up")
        yield Finding("Planar detonation", text, objection, is_tested=check.blew_up)
        return
    speed, induction = map(planar.error_in, ("front_speed", "induction_length"))
    yield Finding(
        "Planar detonation",
        f"speed {speed:+.2%} and induction length {induction:+.1%} from exact chemistry's, with "
        f"{planar.learned.network_heat_share:.1%} of the heat from the networks (overdrive "
        f"{OVERDRIVE}, {planar.exact.case.resolution:.0f} cells to the induction length)",
        _unless(
            abs(speed) < 0.005 and abs(induction) < 0.05,
            f"a planar wave is over 0.5 % off in speed or 5 % in induction ({_MORE_TRAINING})",
        ),
        is_tested=planar.learned.network_heat_share >= 0.95,
    )


def _speed(check: Check) -> Finding:
    ours, exact, cantera = vars(check.timing).values()
    return Finding(
        "Speed",
        f"{ours * 1e6:.2f} µs a hot cell on one thread: {cantera / ours:.0f}× Cantera's speed, "
        f"and {exact / ours:.2f}× that of burnfront's exact chemistry",
        _unless(
            exact > 1.25 * ours,
            "exact chemistry is as fast or faster (use `burnfront chemistry export`)",
        ),
    )


def check_values(check: Check) -> dict[str, Any]:
    """A check's figures, in SI, with errors as shares."""
    found, timing = check.accuracy, check.timing

    def by_species(values: np.ndarray) -> dict[str, float]:
        return dict(zip(check.changing, values.tolist(), strict=True))

    values: dict[str, Any] = {
        "verdict": verdict(check),
        "worth_using": not any(finding.objection for finding in findings(check)),
        "target": check.model.target,
        "seen_in_training": check.seen,
        "cells": int(found.sizes.sum()),
        "regimes": check.model.networks.names,
        "fallback_share": found.fallback_share,
        "border_jump": found.border_jump,
        "seconds_per_cell": vars(timing),
        "speed_up_over_cantera": timing.cantera / timing.surrogate,
        "speed_up_over_exact": timing.exact / timing.surrogate,
    }
    for name, errors in (("local", found.local), ("global", found.baseline)):
        values[name] = errors and {
            "mean_error": errors.mean,
            "by_species": by_species(errors.by_species),
            "by_regime": [by_species(row) for row in errors.by_regime],
        }
    if not isinstance(ignitions := check.ignitions, str):
        errors_of_delay = {"delay_error": ignitions.delay_error, "end_error": ignitions.end_error}
        values["ignition"] = vars(ignitions) | errors_of_delay
    if not isinstance(planar := check.planar, str):
        values["planar"] = {
            "front_speed_error": planar.error_in("front_speed"),
            "induction_length_error": planar.error_in("induction_length"),
            "network_heat_share": planar.learned.network_heat_share,
        }
    return values
