"""The figures of docs/rotating.md: `python -m benchmarks.rotating [finer | surrogate [SEED]]`.

The default run, its regimes and its heat balance take about a minute of one core. `finer` adds two
laps with cells of half the size. `surrogate` instead trains on the first two laps, and drives five
more; a number after it is the seed.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.detonation import load_case, simulate
from burnfront.regimes import analyse_regimes, fit_regimes, label_runs

HEATING_VALUE = 119.96e6
"""Of hydrogen, with the water as vapour [J/kg]."""
SNAPSHOTS_A_LAP = 4


def timed(*arguments, **settings):
    started = time.process_time()
    return simulate(*arguments, **settings), time.process_time() - started


def heat_over_fuel(run, first_lap=2):
    """The snapshots' heat release, over that of the hydrogen which came in and is gone."""
    data = run.snapshots.isel(time=slice(first_lap * SNAPSHOTS_A_LAP, None)).astype(float)
    times, area = data["time"].values, run.grid.dx * run.grid.dy
    hydrogen = data["rho"] * data["Y_H2"]
    fraction = run.mixture.state.Y[run.mixture.mechanism.species_index("H2")]
    fed = fraction * sum(lap.mass_in * lap.time for lap in run.laps[first_lap:])
    lost = np.trapezoid((hydrogen * data["v"]).isel(y=-1).sum("x") * run.grid.dx, times)
    stored = float((hydrogen[-1] - hydrogen[0]).sum() * area)
    heat = np.trapezoid(data["Qdot"].sum(["x", "y"]) * area, times)
    return heat / (HEATING_VALUE * (fed - lost - stored))


def heat_shares(regimes, run):
    with tempfile.TemporaryDirectory() as folder:
        return label_runs(regimes, run.snapshots, Path(folder, "labels.nc"))[0].heat_shares


def with_finer_cells(run, regimes):
    start = {"start": run.snapshots, "snapshot": -1, "cell_size": run.grid.dx / 2}
    finer, seconds = timed(load_case("rotating", **start, laps=2, snapshots=9))
    print(f"\n{finer}\n{seconds:.0f} s of CPU")
    print("heat shares, %:", (100 * heat_shares(regimes, finer)).round(1))


def with_surrogate(gas, seed=0):
    from burnfront.surrogate import Effort, train

    first = simulate(
        load_case("rotating", laps=2, snapshots=2 * SNAPSHOTS_A_LAP + 1), gas
    ).snapshots
    regimes, started = fit_regimes(first), time.process_time()
    model = train(first, gas, regimes, effort=Effort(baseline=False, seed=int(seed)))
    print(f"\ntraining took {time.process_time() - started:.0f} s of CPU")
    case = load_case("rotating", start=first, snapshot=-1, laps=5, snapshots=21)
    simulate(load_case("rotating", steps=1), gas, model)  # compiles
    (exact, slow), (learnt, fast) = timed(case, gas), timed(case, gas, model)
    print(f"{learnt}\n\n{model.audit}\n")
    print(f"speed over exact chemistry's: {learnt.wave_speed / exact.wave_speed:.4f}")
    for name, own in (("exact", exact), ("surrogate", learnt)):
        print(f"heat shares, %, {name}:", (100 * heat_shares(regimes, own)).round(1))
    print(f"whole run: {slow:.1f} s exact, {fast:.1f} s with the surrogate, {slow / fast:.2f}×")


def main(parts):
    gas = Mechanism.load("h2o2.yaml")
    if parts[:1] == ["surrogate"]:
        with_surrogate(gas, *parts[1:])
        return
    run, seconds = timed(load_case("rotating"), gas)
    times = [lap.time for lap in run.laps[-3:]]
    print(f"{run}\n{seconds:.0f} s of CPU")
    print(f"the last three lap times differ by {max(times) / min(times) - 1:.2%}")
    print(f"speed over CJ: {run.wave_speed / run.cj_speed:.3f}")
    analysis = analyse_regimes(run.snapshots)
    print(f"\n{analysis}\nheat released over fuel burnt: {heat_over_fuel(run):.3f}")
    if "finer" in parts:
        with_finer_cells(run, analysis.regimes)


if __name__ == "__main__":
    main(sys.argv[1:])
