"""Files that our own parsers read, damaged at random: a summary or one clear error."""

import json
import shutil
import struct
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.fields import open_fields
from burnfront.fields.summary import summarise

T = [300.0, 500.0, 900.0, 1400.0, 2000.0, 2400.0]
_HEAD = 'VARIABLES = "x" "y" "T"\n'
_NUMBERS = "0 1 2 0 1 2\n3*0 3*1\n" + " ".join(map(str, T)) + "\n"
SAMPLES = {
    "ordered.dat": f'{_HEAD}ZONE T="a", I=3, J=2, DATAPACKING=BLOCK, SOLUTIONTIME=1\n{_NUMBERS}',
    "elements.dat": f"{_HEAD}ZONE N=6 E=2 F=FEBLOCK ET=QUADRILATERAL\n{_NUMBERS}1 2 5 4\n2 3 6 5",
    "cells.csv": "time,x,T,p\n" + "".join(f"{i // 3},{i % 3},{t},1e5\n" for i, t in enumerate(T)),
}
SAMPLES = {name: text.encode() for name, text in SAMPLES.items()} | {
    "restart": struct.pack("<5i33s33s", 535532, 2, 6, 0, 0, b"x", b"Temperature")
    + np.column_stack([np.arange(6.0), T]).tobytes()
}
SLIPS = [
    b"",
    b"0",
    b"-1",
    b"1",
    b"9999999999",
    b"nan",
    b"inf",
    b"\n",
    b",",
    b'"',
    b"=",
    b"*",
    b"\0",
]


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        stop = start + draw(st.sampled_from([0, 1, 2, 8, 10**6]))
        content = content[:start] + draw(st.sampled_from(SLIPS)) + content[stop:]
    return content


def is_sound_or_refused(path):
    with suppress(InputError, FileNotFoundError), warnings.catch_warnings(action="ignore"):
        summary = summarise(open_fields(path))
        return summary.cells > 0 and 0 < summary.fields["T"].min <= summary.fields["T"].max < 1e30
    return True


@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
@settings(max_examples=80)
def test_a_damaged_file(tmp_path_factory, name, data):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data.draw(damaged(SAMPLES[name])))
    assert is_sound_or_refused(path)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_whole_samples(tmp_path, name):
    (tmp_path / name).write_bytes(SAMPLES[name])
    assert open_fields(tmp_path / name)["T"].values.ravel().tolist() == T


@pytest.mark.parametrize("name", ["ordered.dat", "elements.dat", "restart"])
def test_a_file_that_counts_its_cells_is_never_read_in_part(tmp_path, name):
    for end in range(len(SAMPLES[name]) - 7):  # Tecplot cannot show a cut within its last number
        (tmp_path / name).write_bytes(SAMPLES[name][:end])
        with pytest.raises(InputError):
            summarise(open_fields(tmp_path / name))


@given(data=st.data())
def test_a_damaged_blastnet_description(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("blastnet")
    for name, values in {"T": T, "x": [0, 0, 1, 1, 2, 2], "y": [0, 1] * 3, "z": [0] * 6}.items():
        np.array(values, "<f4").tofile(folder / f"{name}.dat")
    overall = {"Nxyz": [3, 2, 1], "grid": {axis: f"./{axis}.dat" for axis in "xyz"}}
    local = {"time [s]": 1, "T_K filename": "./T.dat"}
    whole = {"global": overall, "local": [local]}
    table = data.draw(st.sampled_from([whole, overall, overall["grid"], local]))
    odd = [None, 0, -1, "", "a", [], {}, [1], [6, -1, -1], [1.5, 4, 1], [None], 10**400]
    table[data.draw(st.sampled_from(list(table)))] = data.draw(st.sampled_from(odd))
    (folder / "info.json").write_text(json.dumps(whole))
    assert is_sound_or_refused(folder)


@given(data=st.data())
def test_a_damaged_openfoam_case(tmp_path_factory, data):
    case = tmp_path_factory.mktemp("foam") / "case"
    shutil.copytree(Path(__file__).parent / "samples" / "foam_ascii", case)
    file = data.draw(st.sampled_from(sorted(path for path in case.rglob("*") if path.is_file())))
    file.write_bytes(data.draw(damaged(file.read_bytes())))
    assert is_sound_or_refused(case)


@pytest.mark.parametrize(
    "zone, message", [("I=3\n9999999999*1", "the limit"), ("I=99999, J=99999\n1 2 3", "cut short")]
)
def test_huge_counts_in_tecplot_are_refused_at_once(refused_under_caps, tmp_path, zone, message):
    (tmp_path / "big.dat").write_text(f"{_HEAD}ZONE {zone}")
    assert message in refused_under_caps("inspect", tmp_path / "big.dat")
