"""Mangled plans, briefs, tables and models give a right result or one line, and soon."""

import io
import json
import tomllib
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import mangled

from burnfront.design import (
    DatabaseSpec,
    DesignModel,
    DesignSpace,
    Family,
    Goals,
    Prediction,
    Requirement,
    brief_from_table,
    build_database,
    fit_model,
    read_design_table,
    read_spec,
    write_design_table,
)
from burnfront.design.search.target_file import read_target
from burnfront.errors import InputError
from burnfront.grain import Tube

EXAMPLES = Path(__file__).parents[2] / "examples" / "design"
NUMBERS = [0, -1, 1, 7, 0.5, 1e308, 10**400, float("nan"), float("inf"), True]
TEXTS = ["", "web", "5 mm", "-5 mm", "1e300 m", "0 s", "nan %", "5 %", "star", "a\0b", "both"]
ODD = st.sampled_from([*NUMBERS, *TEXTS])
VALUES = ODD | st.lists(ODD, max_size=3) | st.dictionaries(st.sampled_from(TEXTS), ODD, max_size=1)
CELLS = st.sampled_from(["", "0", "-3", "1e308", "inf", "x", "2 kg", "#DIV/0!", "TRUE"])
MANY = settings(max_examples=150)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@pytest.fixture(scope="module")
def tubes(folder):
    ranges = {"outer_radius": (0.04, 0.05), "core_radius": (0.01, 0.039)}
    space = DesignSpace.of(Family(Tube), ranges)
    table = build_database(DatabaseSpec(space, Requirement(limit=15), designs=24, curves=True))
    write_design_table(folder / "tubes.csv", table)
    return table


@pytest.fixture(scope="module")
def tube_model(tubes, folder):
    model = fit_model(tubes, goals=Goals.parse(["neutral", "progressive=60%", "curve"]))
    model.save(folder / "tubes.model")
    return model


@MANY
@given(data=st.data())
def test_plans(folder, data):
    plan = tomllib.loads((EXAMPLES / "finocyl_table.toml").read_text())
    plan["database"] |= {"limit": 1, "measure": "relative", "require": ["fin_length > fin_width"]}
    plan["database"] |= {"sampling": "sobol", "curves": True}
    (folder / "plan.toml").write_text(tomli_w.dumps(mangled(plan, data, VALUES)))
    with suppress(InputError):
        spec = read_spec(folder / "plan.toml")
        assert 0 < spec.size <= 1e7
        assert all(v.allows(low) and v.allows(high) for v, low, high in spec.space.ranges())


@MANY
@given(data=st.data(), name=st.sampled_from(["boost_sustain", "neutral_star", "whole_motor"]))
def test_briefs(data, name):
    document = tomllib.loads((EXAMPLES / f"{name}.toml").read_text())
    document["search"] = {"designs": 2, "aims": ["web"], "effort": 1}
    with suppress(InputError, FileNotFoundError, IsADirectoryError):
        brief = brief_from_table(mangled(document, data, VALUES), EXAMPLES)
        assert brief.most_misfit > 0
        assert all(0 <= limit.bound < np.inf for limit in brief.all_limits)
        for space in brief.spaces:
            assert np.isfinite([space.low, space.high, *brief.machining(space)]).all()


@given(data=st.data(), cell=CELLS)
def test_tables(folder, tubes, data, cell):
    frame = pd.read_csv(folder / "tubes.csv", dtype=str)
    column = data.draw(st.sampled_from([*frame.columns[:8], *frame.columns[-8:]]))
    if data.draw(st.integers(0, 3)):
        frame.loc[5, column] = cell
    else:
        del frame[column]
    frame.to_csv(folder / "odd.csv", index=False)
    with suppress(InputError):
        table = read_design_table(folder / "odd.csv")
        others = np.arange(len(tubes)) != 5
        np.testing.assert_allclose(table.designs[others], tubes.designs[others])
        assert table.family.are_possible(table.valid.designs).all()
        curves = table.valid.curves.rows
        assert (np.isfinite(curves).all(axis=1) | np.isnan(curves).all(axis=1)).all()


@given(row=st.integers(0, 3), column=st.integers(0, 1), cell=CELLS)
def test_target_curves(folder, row, column, cell):
    rows = [["0", "2"], ["1", "2"], ["2", "1"], ["3", "1"]]
    wanted = np.array(rows, dtype=float) * (1, 1e3)
    rows[row][column] = cell
    (folder / "curve.csv").write_text("\n".join(["time [s],thrust [kN]", *map(",".join, rows)]))
    with suppress(InputError), np.errstate(over="ignore"):
        points = read_target(folder / "curve.csv", "thrust").points
        wanted[row, column] = float(cell) * (1, 1e3)[column]
        np.testing.assert_array_equal(points, wanted)


ARRAY_FAULTS = [
    lambda a: a * np.nan,
    lambda a: a + np.inf,
    lambda a: a.astype(str),
    lambda a: a.astype(complex),
    lambda a: a.astype(int),
    lambda a: a[None],
    lambda a: a.ravel()[:0],
    lambda a: a.ravel()[:1],
    lambda a: a.T,
]


@MANY
@given(data=st.data())
def test_models(folder, tubes, tube_model, data):
    with zipfile.ZipFile(folder / "tubes.model") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if is_header := data.draw(st.booleans()):
        members["model.json"] = json.dumps(mangled(json.loads(members["model.json"]), data, VALUES))
    else:
        name, buffer = data.draw(st.sampled_from(list(members)[1:])), io.BytesIO()
        np.save(
            buffer, data.draw(st.sampled_from(ARRAY_FAULTS))(np.load(io.BytesIO(members[name])))
        )
        members[name] = buffer.getvalue()[: data.draw(st.sampled_from([None, None, None, -4]))]
    with zipfile.ZipFile(folder / "odd.model", "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)
    with suppress(InputError):
        said = Prediction(model := DesignModel.load(folder / "odd.model"), tubes.designs)
        assert all(v.allows(low) and v.allows(high) for v, low, high in model.space.ranges())
        if not is_header:
            pd.testing.assert_frame_equal(
                said.to_pandas(), Prediction(tube_model, tubes.designs).to_pandas()
            )


def test_a_damaged_journal_is_burnt_back_again(tubes, tmp_path):
    (tmp_path / "part-1.parquet").write_bytes(b"PAR1 cut short")
    spec = DatabaseSpec(tubes.space, designs=8)
    write_design_table(tmp_path / "part-2.parquet", build_database(replace(spec, designs=3)))
    resumed = build_database(spec, journal=tmp_path)
    pd.testing.assert_frame_equal(resumed.frame, build_database(spec).frame)


def test_a_vast_grid_is_refused_at_once(refused_under_caps, tmp_path):
    plan = (EXAMPLES / "finocyl_table.toml").read_text().replace("designs = 256", "")
    plan = plan.replace(' mm"]', ' mm", 100000]').replace("0.9]", "0.9, 100000]")
    (tmp_path / "plan.toml").write_text(plan)
    options = ["design", "database", tmp_path / "plan.toml", "-o", tmp_path / "t.csv"]
    assert "from 1 to 10,000,000" in refused_under_caps(*options)


def test_too_long_a_target_is_refused_at_once(refused_under_caps, tmp_path):
    pd.DataFrame({"depth [mm]": np.arange(1_000_001), "area [cm^2]": 1}).to_parquet(
        tmp_path / "curve.parquet"
    )
    brief = '[target]\narea = "curve.parquet"\n[grain]\nouter_radius = "1 m"\nlength = "2 m"'
    (tmp_path / "brief.toml").write_text(brief)
    assert "to 1,000,000 points" in refused_under_caps(
        "design", "optimize", tmp_path / "brief.toml"
    )
