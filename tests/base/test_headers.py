import pandas as pd
import pytest

from burnfront.errors import InputError
from burnfront.tables import Role, find_column, read_column, read_header, read_table

TIME = Role("time", "s", words=("time", "t"), choosable=True)
THRUST = Role("thrust", "N", words=("thrust", "force", "load"), choosable=True)
PRESSURE = Role("pressure", "Pa", words=("pressure", "p"), choosable=True)
LBF, PSI = 4.4482216152605, 6894.757293168


def one(header, role, choice=""):
    """What a cell of 1 under this header is in SI."""
    frame = pd.DataFrame({header: [1.0]})
    return read_column(frame, find_column(frame, role, choice), role)[0]


@pytest.mark.parametrize(
    ("header", "role", "size"),
    [
        ("time (microSec)", TIME, 1e-6),
        ("time [min]", TIME, 60),
        ("Time (milliseconds)", TIME, 1e-3),
        ("time_s", TIME, 1),
        ("Time/ms", TIME, 1e-3),
        ("timeMilliSec", TIME, 1e-3),
        ("Time in seconds", TIME, 1),
        ("thrust_N", THRUST, 1),
        ("force (n)", THRUST, 1),
        ("Thrust [daN]", THRUST, 10),
        ("THRUST, KN", THRUST, 1e3),
        ("Thrust (k newtons)", THRUST, 1e3),
        ("Load cell 500 kg (lbs)", THRUST, LBF),
        ("thrust_lbf (filtered)", THRUST, LBF),
        ("Thrust (lbf) (filtered)", THRUST, LBF),
        ("Pressure [mbar]", PRESSURE, 100),
        ("Pressure [hPa]", PRESSURE, 100),
        ("Pressure (psi gauge)", PRESSURE, PSI),
        ("Pressure 2500 psi sensor [bar]", PRESSURE, 1e5),
        ("p [torr]", PRESSURE, 101325 / 760),
    ],
)
def test_a_header_gives_its_unit(header, role, size):
    assert one(header, role) == pytest.approx(size)


@pytest.mark.parametrize(
    ("header", "role", "cause"),
    [
        ("Load cell 500 kg (mV)", THRUST, "'mV' is no unit of thrust"),
        ("Pressure 2500 psi sensor [V]", PRESSURE, "'V' is no unit of pressure"),
        ("Load cell 500 kg", THRUST, "states no unit"),
        ("Thrust N (x1000)", THRUST, "'x1000' is no unit"),
        ("Thrust (N x1000)", THRUST, "is no unit"),
        ("Thrust (N/s)", THRUST, "is no unit"),
        ("Thrust (raw)", THRUST, "'raw' is no unit"),
    ],
)
def test_a_unit_that_is_not_stated_is_asked_for(header, role, cause):
    with pytest.raises(InputError, match=cause):
        one(header, role)
    assert one(header, role, role.unit) == 1


@pytest.mark.parametrize("header", ["Y(H2)", "rho(H2O)", "X[N]", "Y(CH2(S))", "T(OH)", "D(AR)"])
@pytest.mark.parametrize("target", ["m", "K", "kg/m^3", "s"])
def test_a_species_in_brackets_is_no_unit(header, target):
    found = read_header(header, target)
    assert (found.name, found.unit, found.stray) == (header, "", "")


def test_the_column_with_a_fitting_unit_is_the_one_meant():
    assert find_column(["T [K]", "elapsed time [s]"], TIME).text == "elapsed time [s]"
    with pytest.raises(InputError, match=r"could both be thrust; choose one, like thrust='Load 1"):
        find_column(["Load 1 [N]", "Load 2 [N]"], THRUST)


def test_several_plausible_sheets_need_a_choice(tmp_path):
    book = tmp_path / "log.xlsx"
    with pd.ExcelWriter(book, engine="xlsxwriter") as writer:
        sheets = {"Notes": {"what": ["mass"], "value": [2]}, "Run 2": {"t": [0, 1], "F": [5, 6]}}
        sheets["Calibration"] = {"kg": range(9), "mV": range(9)}
        for name, columns in sheets.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    with pytest.raises(InputError, match=r"'Run 2', 'Calibration'.*sheet='Run 2'"):
        read_table(book)
    for sheet in ("run 2", "2"):
        assert read_table(book, sheet=sheet)["F"].tolist() == [5, 6]
