"""Learned hydrogen chemistry: training, checking, using and exporting it."""

from pathlib import Path

from benchmarks.features import Feature, Peer, chemistry, regimes


def _write_run(name, **changes):
    from burnfront.detonation import load_case, simulate

    simulate(load_case("planar", overdrive=1.3, **changes), output=name, restart=True)


def write_training_run(size):
    if not Path("planar.nc").exists():
        _write_run("planar.nc", steps=600)


def write_model(size):
    write_training_run(size)
    if not Path("step.model").exists():
        train(2000)


def write_model_and_states(cells):
    write_model(cells)
    chemistry.write_states(cells)


def write_model_and_run(cells):
    write_model(cells)
    _write_run("unseen.nc", length=f"{cells // 60} induction lengths", steps=200, snapshots=10)


def train(steps):
    from burnfront.chemistry import Mechanism
    from burnfront.fields import open_runs
    from burnfront.regimes import fit_regimes
    from burnfront.surrogate import Job
    from burnfront.surrogate.training import pipeline as training

    runs, effort = open_runs(["planar.nc"]), training.Effort(steps, 100 * steps, baseline=False)
    model = training.train(
        runs, Mechanism.load("h2o2.yaml"), fit_regimes(runs), Job("step"), effort
    )
    model.save("step.model")


def step(cells):
    from burnfront.surrogate import Surrogate

    return Surrogate.load("step.model").advance(*chemistry.states(), 1e-8)


def check(cells):
    from burnfront.fields import open_runs
    from burnfront.surrogate import Surrogate
    from burnfront.surrogate.checking import assessment as checking

    return checking.check(Surrogate.load("step.model"), open_runs(["unseen.nc"]))


def export(form):
    from burnfront.surrogate import Surrogate
    from burnfront.surrogate.export.c import export_c
    from burnfront.surrogate.export.onnx import export_onnx

    write = export_c if form == "c" else export_onnx
    write(Surrogate.load("step.model"), Path(f"learned.{form}"))


def train_on_page(bench, size):
    regimes.open_on_page(bench, size, "planar.nc")
    bench.press("Find regimes")
    bench.choose("Effort", "quick trial")
    return bench.press("Train")


def check_on_page(bench, cells):
    train_on_page(bench, cells)
    bench.press("Check on", "unseen.nc")
    bench.page.get_by_role("button", name="Check", exact=True).click()
    return bench.settle()


FEATURES = (
    Feature(
        "train a surrogate, {:,} steps",
        (300, 2000, 20_000),
        write_training_run,
        train,
        "surrogate train planar.nc -m h2o2.yaml --steps {0} --examples {0}00 --no-baseline "
        "-o step.model",
        page=train_on_page,
        page_sizes=(300,),
    ),
    Feature(
        "surrogate step of 10 ns, {:,} cells",
        (100, 10_000, 100_000),
        write_model_and_states,
        step,
        peer=Peer("Cantera", chemistry.step_by_cantera),
    ),
    Feature(
        "check a surrogate on {:,} cells",
        (2400, 120_000, 1_200_000),
        write_model_and_run,
        check,
        "surrogate check step.model unseen.nc",
        page=check_on_page,
    ),
    Feature(
        "export a surrogate to {}",
        ("c", "onnx"),
        write_model,
        export,
        "surrogate export step.model --to {0} -o learned.{0}",
    ),
)
