"""Names, units and kinds of fraction, against Cantera's states."""

import cantera
import numpy as np
import pandas as pd
import pytest

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields import ReadOptions, open_fields, species_of
from burnfront.fields.formulas import molar_mass


@pytest.fixture
def opened(tmp_path):
    def open_columns(columns, **options):
        pd.DataFrame(columns).to_csv(tmp_path / "cells.csv", index=False)
        return open_fields(tmp_path / "cells.csv", ReadOptions(**options))

    return open_columns


def species(states, pattern, basis="Y", case=str, factor=1):
    values = factor * getattr(states, basis).T
    return {pattern.format(case(n)): v for n, v in zip(states.species_names, values, strict=True)}


@pytest.mark.parametrize(
    "T, p, rho, pattern, basis, case",
    [
        ("temp", "RhoRT", "density", "Y({})", "Y", str),
        ("TEMPERATURE", "PRESSURE", "DENSITY", "MASSFRAC_{}", "Y", str),
        ("T_K", "P_Pa", "RHO_kgm-3", "Y{}", "Y", str),
        ("T (K)", "p [Pa]", "rho (kg/m3)", "X_{}", "X", str),
        ("temperature", "absolute-pressure", "density", "molef-{}", "X", str.lower),
        ("Temperature [ K ]", "Pressure [ Pa ]", "D", "Mass fraction of {}", "Y", str.lower),
        ("t", "P", "Rho", "y_{}", "Y", str.title),
        ("T", "p", "rho", "Y {}", "Y", str),
        ("T", "p", "rho", "{}", "Y", str),
        ("T", "p", "rho", "{}", "X", str),
    ],
)
def test_solvers_names(opened, states, same_states, T, p, rho, pattern, basis, case):
    state = {T: states.T, p: states.P, rho: states.density}
    same_states(opened(state | species(states, pattern, basis, case)))


def test_cgs_and_partial_densities_are_found_by_the_gas_law(opened, states, same_states):
    rho = states.density / 1000
    state = {"x": np.arange(60), "Temp": states.T, "pressure": 10 * states.P, "density": rho}
    others = {"rho_E": rho, "rho_e": rho, "rho_omega_H2": rho, "x_velocity": 100.0}
    data = opened(state | others | species(states, "rho_{}", factor=rho))
    same_states(data)
    assert species_of(data) == tuple(states.species_names)
    assert (data["x"].values[-1], data["u"].values[0]) == pytest.approx((0.59, 1))


def test_declared_and_given_units(opened, states, same_states):
    fractions = species(states, "X_{} [%]", "X", factor=100)
    same_states(opened({"T [°C]": states.T - 273.15, "p (bar)": states.P / 1e5} | fractions))
    columns = {"Tmean": states.T - 273.15, "p": states.P / 1e5} | fractions
    same_states(opened(columns, rename={"Tmean": "T"}, units={"T": "degC", "p": "bar"}))


@pytest.mark.parametrize("absent", ["p", "rho"])
def test_the_gas_law_supplies_what_is_absent(opened, table, same_states, absent):
    same_states(opened(table.drop(columns=absent)))


def test_some_mole_fractions_are_weighed_by_the_state(opened, states, table):
    data = opened(table[["T", "p", "rho"]].assign(X_OH=states("OH").X[:, 0]))
    np.testing.assert_allclose(data["Y_OH"], table["Y_OH"], 1e-9)


@pytest.mark.parametrize(
    "change, option, settled",
    [
        (
            lambda t: t.assign(p=t.p - 101325),
            "operating_pressure",
            {"operating_pressure": 101325},
        ),
        (lambda t: t.assign(p=t.p / 1e5), "units={'p': 'bar'}", {"units": {"p": "bar"}}),
        (lambda t: t.assign(p=t.p / 1e3), "units={'p'", {"units": {"p": "kPa"}}),
        (lambda t: t.assign(T=t["T"] - 273.15), "units={'T': 'degC'}", {"units": {"T": "degC"}}),
        (lambda t: t.rename(columns={"T": "hot"}), "rename=", {"rename": {"hot": "T"}}),
        (
            lambda t: t.rename(columns={"T": "Temp"}).assign(temperature=1.0),
            "rename=",
            {"rename": {"Temp": "T"}},
        ),
        (
            lambda t: t.drop(columns="rho").rename(columns=lambda name: name.removeprefix("Y_")),
            "fractions",
            {"fractions": "mass"},
        ),
        (
            lambda t: t.rename(columns=lambda name: name.replace("Y_", "X_")),
            "fractions",
            {"fractions": "mass"},
        ),
        (
            lambda t: t.assign(cellnumber=1, p=t.p - 1e4).rename(columns={"p": "pressure"}),
            "operating_pressure",
            {"operating_pressure": 1e4},
        ),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(
    opened, table, same_states, change, option, settled
):
    with pytest.raises(InputError, match=option):
        opened(change(table))
    same_states(opened(change(table), **settled))


def test_gauge_pressure_that_stays_positive_shows_in_the_gas_law(opened, table):
    with pytest.raises(InputError, match="operating_pressure"):
        opened(table.assign(p=table.p - 101325)[5:])


@pytest.mark.parametrize("name", ["p [psig]", "pressure (psi gauge)", "p_psig"])
def test_a_unit_that_says_gauge_needs_its_datum(opened, table, name):
    gauge = {"T": table["T"], name: (table.p - 5e4) / 6894.757293168}
    with pytest.raises(InputError, match="is gauge pressure"):
        opened(gauge)
    np.testing.assert_allclose(opened(gauge, operating_pressure="0.5 bar")["p"], table.p)


@pytest.mark.parametrize(
    "name, ours, size",
    [
        ("p [mbar]", "p", 100),
        ("p [hPa]", "p", 100),
        ("time (microSec)", "time", 1e-6),
        ("time [min]", "time", 60),
        ("Time (milliseconds)", "time", 1e-3),
        ("time_s", "time", 1),
        ("UX_ms-1", "u", 1),
    ],
)
def test_headers_read_as_in_any_table(opened, name, ours, size):
    data = opened({"T": [300, 400, 500], "T_min": [1, 2, 3], name: 1000})
    np.testing.assert_allclose(data[ours], 1000 * size)


def test_a_unit_in_brackets_wins_over_the_name(opened):
    with pytest.raises(InputError, match="'V', does not convert to Pa"):
        opened({"T": [300, 400], "Pressure psi [V]": 2500})


def test_a_workbook_of_several_tables_needs_its_sheet(burnfront, tmp_path, table):
    with pd.ExcelWriter(book := tmp_path / "cells.xlsx") as sheets:
        table.to_excel(sheets, sheet_name="old", index=False)
        table[:9].to_excel(sheets, sheet_name="new", index=False)
    assert "--sheet" in burnfront("inspect", book).error
    assert burnfront("inspect", book, "--sheet", "new", "--json").json["cells"] == 9


def test_a_misfit_with_no_plain_cause_is_a_notice(opened, table):
    with pytest.warns(BurnfrontWarning, match="ρRT/W"):
        opened(table.assign(rho=table.rho * np.linspace(1, 2, 60)))


def test_names_that_collide(opened, states):
    others = {"X": np.arange(60), "Y": 0.0, "c": 0.5, "Cs": 0.1, "h": 3e5, "Ydefault": 0, "C": 0.0}
    state = {"T": states.T, "p": states.P, "rho": states.density}
    data = opened(state | others | species(states, "{}") | {"C3H4,1": 0.0})
    assert set(species_of(data)) == {*states.species_names, "C", "C3H4,1"}
    assert {"x", "y"} <= set(data.coords)
    assert "z" not in opened(state | {"Z": np.linspace(0, 1, 60)}).variables


@pytest.mark.parametrize("mechanism", ["gri30.yaml", "nDodecane_Reitz.yaml"])
def test_molar_masses_from_names_equal_canteras(mechanism):
    weights = {one.name: one.molecular_weight for one in cantera.Species.list_from_file(mechanism)}
    weighed = {name: molar_mass(name) for name in weights if molar_mass(name)}
    weighed.pop("c6h11o2-4", None)  # this mechanism's species has one O, whatever its name says
    assert len(weighed) > 0.7 * len(weights)
    assert weighed == pytest.approx({name: weights[name] for name in weighed})


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda cells, _: cells.assign(p=10 * cells.p, rho=cells.rho / 1000), "CGS units here"),
        (lambda cells, gas: cells.assign(**species(gas, "{}", "X")), "mole fractions here"),
        (lambda cells, _: cells.assign(T=cells["T"] - 273.15), "'T': 'degC'"),
    ],
)
def test_a_file_unlike_the_rest_of_its_series_is_refused(tmp_path, table, states, change, message):
    cells = table.rename(columns=lambda name: name.removeprefix("Y_"))
    for number, snapshot in enumerate([change(cells, states), cells, cells]):
        snapshot.to_csv(tmp_path / f"cells{number}.csv", index=False)
    with pytest.raises(InputError, match=rf"cells0\.csv: .*{message}"):
        open_fields(tmp_path)
    kept = open_fields(tmp_path, ReadOptions(snapshots=slice(1, None)))
    np.testing.assert_allclose(kept["Y_OH"], [table["Y_OH"]] * 2)


def test_a_uniform_first_file_is_read_as_the_later_ones_are(tmp_path, table, states):
    cells = pd.DataFrame({"T": states.T, "p": states.P, "rho": states.density})
    cells = cells.assign(**species(states, "{}", "X"))
    nitrogen = cells.assign(**dict.fromkeys(states.species_names, 0.0)).assign(N2=1.0)
    nitrogen["rho"] = nitrogen["p"] * molar_mass("N2") / cantera.gas_constant / nitrogen["T"]
    for number, snapshot in enumerate([nitrogen, cells]):
        snapshot.to_csv(tmp_path / f"cells{number}.csv", index=False)
    np.testing.assert_allclose(open_fields(tmp_path)["Y_N2"], [np.ones(60), table["Y_N2"]])


def test_two_spellings_of_one_species_are_not_merged(opened, table):
    with pytest.raises(InputError, match="both 'Y_OH' and 'Y_Oh' could be OH"):
        opened(table.assign(Y_Oh=0.0))
