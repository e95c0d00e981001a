import zipfile

import numpy as np
import pandas as pd
import pytest

from burnfront.errors import InputError
from burnfront.tables import numbers, read_table, split_unit, write_table

SAVED = {
    "clean": "time [s],force [N]\n0.5,1200.25\n1,-3\n",
    "semicolons": "time [s];force [N]\r\n0,5;1200,25\r\n1;-3\r\n",
    "thousands": "time [s];force [N]\n0,5;1.200,25\n1;−3\n",
    "quoted thousands": 'time [s],force [N]\n0.5,"1,200.25"\n1,-3\n',
    "quoted commas": 'time [s],force [N]\n"0,5","1200,25"\n1,-3\n',
    "tabs": "time [s]\tforce [N]\n0.5\t1200.25\n1\t-3",
    "aligned": "  time   force\n  [s]   [N]\n   0.5 1200.25\n   1   -3\n",
    "title": 'Test 7, "cold,\nRate,1000\n\ntime [s],force [N]\n0.5,1200.25\n\n,\n1,-3\n\n',
    "padded": " time [s] , force [N] ,\n 0.5 , 1200.25 ,\n 1 , -3 ,\n",
    "units row": "time,force\ns,N\n0.5,1200.25\n1,-3\n",
    "comments": "# logged by a stand\n# time [s],force [N]\n0.5,1200.25\n# pause\n1,-3\n",
    "empty first column": ",Results,\n,time [s],force [N]\n,0.5,1200.25\n,1,-3\n",
    "total": "time [s],force [N]\ns,N\n0.5,1200.25\n1,-3\nTotal,1197.25\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_read_alike(tmp_path, form, encoding):
    (tmp_path / "t.csv").write_bytes(SAVED[form].encode(encoding))
    table = read_table(tmp_path / "t.csv")
    assert table.to_dict("list") == {"time [s]": [0.5, 1], "force [N]": [1200.25, -3]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "no header"),
        ("a,a\n1,2\n", "two columns"),
        ("a\tb\n1,234\t5\n", "decimals or thousands"),
        ("a;b\n0,5;1.234\n1,5;2\n", "point in '1.234' could mark decimals or thousands"),
        ("PK\3\4\0\0b,c", "not text"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "t.csv")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_damaged_files_are_refused(tmp_path, name):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="not a readable table"):
        read_table(tmp_path / name)


def test_points_beside_decimal_commas_are_judged_by_their_column(tmp_path):
    (tmp_path / "t.csv").write_text("a;b;c\n1.000;1.000;1.000\n2.000,5;0.500;999,5\n")
    expected = {"a": [1000, 2000.5], "b": [1, 0.5], "c": [1000, 999.5]}
    assert read_table(tmp_path / "t.csv").to_dict("list") == expected


def test_names_stand_in_for_a_header(tmp_path):
    (tmp_path / "t.csv").write_text("1,2\n3,4\n")
    assert read_table(tmp_path / "t.csv", ["x", "y"]).to_dict("list") == {"x": [1, 3], "y": [2, 4]}
    with pytest.raises(InputError, match="2 columns, but 1"):
        read_table(tmp_path / "t.csv", ["x"])


def test_numbers_convert_units_and_name_the_row(tmp_path):
    (tmp_path / "t.csv").write_text("Title\n\nweb (mm),e,f\n37,1,2\n2 in,x,3\n,2,4\n")
    table = read_table(tmp_path / "t.csv")
    assert split_unit("web (mm)") == ("web", "mm")
    np.testing.assert_allclose(numbers(table["web (mm)"], "m", "mm"), [0.037, 0.0508, np.nan])
    with pytest.raises(InputError, match="column 'e': row 5: 'x' is not a number"):
        numbers(table["e"])
    with pytest.raises(InputError, match="no unit"):
        numbers(table["f"], "m")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet", ".xlsx"])
def test_round_trip_keeps_text_as_text(tmp_path, suffix):
    frame = pd.DataFrame({"x": [0.1, -1e-30, 3.0], "note": ["=1+1", "a, b", "@c"]})
    path = (tmp_path / "t").with_suffix(suffix)
    write_table(path, frame)
    assert read_table(path).to_dict("list") == frame.to_dict("list")
    if suffix == ".csv":
        assert "'=1+1" in path.read_text()
    if suffix == ".xlsx":
        assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
