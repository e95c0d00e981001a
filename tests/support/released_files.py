"""One file of each kind that release 0.1.0 stored, and what a release reads from them.

Run in an empty folder, with that release on `PYTHONPATH` and its `examples` as the argument, this
makes `tests/product/released`. So it uses only what every release has.
"""

import json
import shlex
import shutil
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from burnfront.chemistry import Mechanism
from burnfront.cli import main
from burnfront.design import build_database, read_design_table, read_spec
from burnfront.detonation import load_case, simulate
from burnfront.fields import open_fields
from burnfront.grain import burn_back, read_grain
from burnfront.motor import read_motor
from burnfront.motor import simulate as fire
from burnfront.regimes import RegimeMap
from burnfront.runtime.progress import showing_progress
from burnfront.surrogate import Surrogate

PLAN = """[database]
shape = "finocyl"
designs = 40
inhibited = "forward"
limit = 5

[ranges]
outer_radius = "40 mm"
core_radius = ["8 mm", "14 mm"]
fins = [4, 6]
fin_width = "4 mm"
fin_length = ["5 mm", "15 mm"]
length = "300 mm"
"""
ROD = """[grain]
shape = "rod_and_tube"
outer_radius = "40 mm"
core_radius = "28 mm"
rod_radius = "12 mm"
length = "100 mm"
"""
SMALL = "--length '6 induction lengths' --resolution 3 --steps 20 --snapshots 2"
COMMANDS = f"""
grain burnback rod.toml --export rod.dxf
grain burnback rod.dxf --export drawn.toml
motor simulate examples/boost_sustain.toml --export motor.toml
motor simulate examples/bates.toml --export motor.ric --export motor.eng --export motor.rse
motor compare examples/bates.toml examples/static_fire.csv -o fitted.toml
design database plan.toml -o table.csv
design database plan.toml -o table.parquet
design database plan.toml -o table.xlsx
design train table.csv --learn neutral --learn trend --learn curve -o goals.model
design train examples/design/past_stars.csv --limit 2 --method classic -o classic.model
detonation run cellular {SMALL} --height '1 induction lengths' -o run.nc
regimes fit run.nc --clusters 3 --jacobian h2o2.yaml -o jacobian.regimes
regimes label jacobian.regimes run.nc -o labels.nc
surrogate train run.nc -m h2o2.yaml --regimes jacobian.regimes --target rates --steps 200 \
--examples 5000 --width 8 -o rates.model
"""


def case():
    return load_case("planar", length="8 induction lengths", steps=40, snapshots=5)


def stopping_after(work):
    """Progress that interrupts as Ctrl-C does."""
    done = []

    def advance(amount):
        done.append(amount)
        if sum(done) >= work:
            raise KeyboardInterrupt

    return showing_progress(lambda *task: nullcontext(advance))


def make(examples):
    shutil.copytree(examples, "examples")
    Path("plan.toml").write_text(PLAN)
    Path("rod.toml").write_text(ROD)
    for line in COMMANDS.strip().splitlines():
        try:
            main(shlex.split(line))
        except SystemExit as stop:
            assert stop.code == 0, line
    with stopping_after(25), suppress(KeyboardInterrupt):
        simulate(case(), output=Path("unfinished.nc"))
    with stopping_after(10), suppress(KeyboardInterrupt):
        build_database(read_spec("plan.toml"), journal=Path("unfinished.csv.partial"))
    found = {name: np.asarray(value).tolist() for name, value in answers().items()}
    found["finished run"] = simulate(case()).snapshots["T"][-1].values.tolist()
    Path("answers.json").write_text(json.dumps(found))


def answers():
    """Numbers that between them depend on every part of each file in the working folder."""
    found = {}
    for name in ("rod.dxf", "drawn.toml"):
        found[name] = burn_back(read_grain(name)).at([0, 0.003, 0.006]).perimeter
    for name in ("motor.toml", "motor.ric", "fitted.toml"):
        firing = fire(read_motor(name))
        found[name] = [firing.total_impulse, firing.peak_pressure, firing.propellant_mass]
    for name in ("table.csv", "table.parquet", "table.xlsx"):
        frame = read_design_table(name).frame.select_dtypes("number")
        found[name] = frame[sorted(frame)].sum()
    for name, table in (
        ("goals.model", "table.csv"),
        ("classic.model", "examples/design/past_stars.csv"),
    ):
        output = Path(f"{name}.csv")
        with suppress(SystemExit):
            main(["design", "predict", name, table, "-o", str(output)])
        found[name] = pd.read_csv(output).filter(regex="margin|estimated_(trend$|curve)").sum()
        output.unlink()
    run = open_fields("run.nc").load()
    found["run.nc"] = [run[name].astype(float).sum() for name in sorted(run.data_vars)]
    found["jacobian.regimes"] = np.ravel(RegimeMap.load("jacobian.regimes").label(run))
    with xr.open_dataset("labels.nc") as labels:
        found["labels.nc"] = labels["regime"].values.ravel()
    cells = run.isel(time=-1, y=0, x=slice(0, 12, 3))
    Y = np.transpose([cells[f"Y_{name}"] for name in Mechanism.load("h2o2.yaml").species])
    bare = Surrogate.load("rates.model", guard=False)
    rates = bare.production_rates(cells["T"].values, cells["rho"].values, Y)
    found["rates.model"] = abs(np.asarray(rates)).sum(axis=0)
    return found


if __name__ == "__main__":
    make(sys.argv[1])
