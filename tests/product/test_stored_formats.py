"""Each stored format's sample opens, and the same file from a newer version is refused.

A checkpoint opens only within its own run; `tests/detonation` has its sample.
"""

import json
import zipfile

import netCDF4
import pandas as pd
import pytest
import tomli_w

from burnfront.design import DesignModel, read_brief, read_design_table, read_spec
from burnfront.detonation import load_case
from burnfront.documents import read_toml
from burnfront.errors import InputError
from burnfront.fields import open_fields
from burnfront.grain import read_grain
from burnfront.motor import read_motor
from burnfront.regimes import RegimeMap
from burnfront.surrogate import Surrogate


def newer_toml(path):
    # A newer format may well have keys that this one lacks; the version is the cause to name.
    path.write_text(tomli_w.dumps(read_toml(path) | {"version": 9, "novelty": {"a": 1}}))


def newer_model(path):
    with zipfile.ZipFile(path) as archive:
        header = json.loads(archive.read("model.json"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(header | {"version": 9}))


def newer_table(path):
    pd.read_csv(path).assign(format_version=9).to_csv(path, index=False)


def newer_snapshots(path):
    with netCDF4.Dataset(path, "a") as file:
        file.burnfront_format = 9


@pytest.mark.parametrize(
    ("name", "read", "make_newer"),
    [
        ("grain.toml", read_grain, newer_toml),
        ("motor.toml", read_motor, newer_toml),
        ("case.toml", load_case, newer_toml),
        ("plan.toml", read_spec, newer_toml),
        ("brief.toml", read_brief, newer_toml),
        ("stars.csv", read_design_table, newer_table),
        ("stars.model", DesignModel.load, newer_model),
        ("sample.regimes", RegimeMap.load, newer_model),
        ("surrogate.model", Surrogate.load, newer_model),
        ("unfinished.nc", lambda path: open_fields(path).load(), newer_snapshots),
    ],
)
def test_a_sample_opens_and_a_newer_file_is_refused(folder, name, read, make_newer):
    read(folder / name)
    newer = (folder / name).with_stem("newer")
    newer.write_bytes((folder / name).read_bytes())
    make_newer(newer)
    with pytest.raises(InputError, match=rf"{newer.name}: written by a newer .* 9, .* upgrade"):
        read(newer)


@pytest.mark.parametrize("version", ['"1"', "true", "1.5", "nan", "inf", "[1]"])
def test_a_version_must_be_a_whole_number(tmp_path, version):
    (tmp_path / "case.toml").write_text(f"version = {version}")
    with pytest.raises(InputError, match="must be a whole number"):
        load_case(tmp_path / "case.toml")
