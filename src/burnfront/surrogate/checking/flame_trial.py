"""Premixed flames with a surrogate in the loop, beside exact chemistry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.mixture import Mixture
from burnfront.errors import InputError
from burnfront.results import Entry
from burnfront.runtime.progress import track
from burnfront.surrogate.checking.trials import Trial, comparison
from burnfront.surrogate.checking.verdict import Finding
from burnfront.surrogate.flames import Flames, premixed_flames
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.sources import flame_gas

_TOPIC, _STEPS = "Flame", 3000
_PEAKS = ("CO", "OH")


@dataclass(frozen=True)
class _Burnt:
    """Means over the second half of a run, for each flame."""

    speed: Floats
    peaks: Floats
    """Each species' highest mass fraction, (flames, species)."""
    network_heat_share: float
    last: Flames


def _burnt(flames: Flames, chemistry: Mechanism | Surrogate, dt: Floats) -> _Burnt:
    flames, heat, peaks, half = flames.copy(), np.zeros(2), [], _STEPS // 2
    for step in track(range(_STEPS), "Burning flames"):
        if step == half:
            midway = flames.position()
        flames.diffuse(dt)
        heat += np.sum(flames.burn(chemistry, dt), axis=(1, 2))
        if step >= half and step % 10 == 0:
            peaks.append(flames.Y.max(axis=1))
    speed = (flames.position() - midway) / (half * dt)
    return _Burnt(speed, np.mean(peaks, axis=0), 1 - heat[1] / heat[0], flames)


def burn(model: Surrogate, mixtures: Sequence[Mixture], step: float) -> Trial:
    """A flame in each mixture, at that `step` [s] or else one that resolves the flame."""
    gas, job = model.mechanism, model.scope.job
    try:
        flames = premixed_flames(gas, flame_gas(mixtures))
    except InputError as error:
        return Trial.untried(_TOPIC, str(error).partition(";")[0])
    dt = np.minimum(step, flames.time_scale / 30).clip(job.steps[0])
    if (dt > flames.time_scale / 10).any() or (_STEPS * dt < flames.time_scale / 2).all():
        return Trial.untried(_TOPIC, f"it needs steps near {flames.time_scale.min() / 100:.0e} s")
    exact, learned = _burnt(flames, gas, dt), _burnt(flames, replace(model), dt)

    speed_errors = learned.speed / exact.speed - 1
    peak_errors = {
        name.upper(): learned.peaks[:, k] / exact.peaks[:, k] - 1
        for k, name in enumerate(gas.species)
        if name.upper() in _PEAKS and exact.peaks[:, k].min() > 1e-8
    }
    speed_error = np.abs(speed_errors).max()
    worst = {name: np.abs(errors).max() for name, errors in peak_errors.items()}
    finding = Finding(
        _TOPIC,
        f"speed within {speed_error:.2%}"
        + "".join(f", peak {name} within {error:.1%}" for name, error in worst.items())
        + f", with {learned.network_heat_share:.1%} of the heat from the networks",
        speed_error < 0.01 and all(error < 0.05 for error in worst.values()),
        "a flame is over 1 % off in speed or 5 % in peak CO or OH",
        is_tested=learned.network_heat_share >= 0.9,
    )
    figures = {
        "dt": dt,
        "speeds": [exact.speed, learned.speed],
        "speed_errors": speed_errors,
        "peak_errors": peak_errors,
        "network_heat_share": learned.network_heat_share,
    }
    profiles = []
    for last in (exact.last, learned.last):
        T, rho = last.states()[len(dt) // 2, :, :2].T
        profiles.append((np.cumsum(last.mass[len(dt) // 2] / rho), T))
    axes = Entry("place_in_the_flame", (), "length"), Entry("temperature", (), "temperature")
    return Trial(finding, figures, comparison(*axes, *profiles))
