"""Static fires: reducing a log, fitting a motor to it, and a burn law from several."""

from benchmarks.features import Feature, Peer
from benchmarks.features.motors import example, open_on_page, write_toml

SAMPLES = (1000, 1_000_000)
FIRINGS = ("low", "middle", "high")


def _write_log(name, motor, samples):
    """A firing that is a little slow and weak, with noise, a tare, and quiet at either end."""
    import numpy as np
    import pandas as pd

    from burnfront.motor import read_motor, simulate
    from burnfront.tables import write_table

    firing, random = simulate(read_motor(motor)), np.random.default_rng(0)
    time = np.linspace(0, 3 * firing.time[-1], samples)
    burning, columns = (time - firing.time[-1]) / 1.05, {"time [s]": time.round(7)}
    gauge = firing.pressure / 1e3 - 101.325
    for header, curve in (("thrust [N]", firing.thrust), ("pressure [kPag]", gauge)):
        noise = random.normal(0.01, 0.005, samples) * curve.max()
        columns[header] = (0.95 * np.interp(burning, firing.time, curve, 0, 0) + noise).round(2)
    write_table(name, pd.DataFrame(columns))


def write_log(samples):
    write_toml("stack.toml", example())
    _write_log("log.csv", "stack.toml", samples)


def write_logs(samples):
    for name in FIRINGS:
        _write_log(f"stand/{name}.csv", f"stand/{name}.toml", samples)


def reduce(samples):
    from burnfront.motor import reduce_log

    return reduce_log("log.csv").to_dict()


def reduce_by_pandas(samples):
    """It takes off a tare and integrates, and looks for no faults."""
    import numpy as np
    import pandas as pd

    time, thrust, pressure = pd.read_csv("log.csv").to_numpy().T
    thrust = thrust - np.median(thrust[: len(thrust) // 10])
    first, last = np.flatnonzero(thrust > 0.05 * thrust.max())[[0, -1]]
    return np.trapezoid(thrust[first:last], time[first:last]), pressure.max()


def compare(samples):
    from burnfront.motor import calibrate, read_motor, reduce_log

    return calibrate(read_motor("stack.toml"), reduce_log("log.csv"))


def characterize(samples):
    from burnfront import motor

    return motor.characterize(
        [
            (motor.read_motor(f"stand/{name}.toml"), motor.reduce_log(f"stand/{name}.csv"))
            for name in FIRINGS
        ]
    )


def reduce_on_page(bench, samples):
    open_on_page(bench, samples)
    return bench.press("Open", "Static fire", "log.csv")


def compare_on_page(bench, samples):
    return reduce_on_page(bench, samples) + bench.press("Fit the motor to it")


def characterize_on_page(bench, samples):
    for name in FIRINGS:
        bench.press("Open", "Motor or grain", "Workbench folder", "stand", f"{name}.toml")
        bench.press("Open", "Static fire", f"{name}.csv", "Add to the burn law")
    return bench.press("Fit the burn law")


FEATURES = (
    Feature(
        "reduce a log of {:,} rows",
        SAMPLES,
        write_log,
        reduce,
        "motor reduce log.csv",
        Peer("pandas, unchecked", reduce_by_pandas),
        reduce_on_page,
    ),
    Feature(
        "fit a motor to a log of {:,} rows",
        SAMPLES,
        write_log,
        compare,
        "motor compare stack.toml log.csv",
        page=compare_on_page,
    ),
    Feature(
        "burn law from three logs of {:,} rows",
        (1000, 100_000),
        write_logs,
        characterize,
        "motor characterize " + " ".join(f"stand/{name}.toml stand/{name}.csv" for name in FIRINGS),
        page=characterize_on_page,
    ),
)
