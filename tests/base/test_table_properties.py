"""Random tables in random dress, random damage, and files past the limits."""

import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.tables import read_table
from burnfront.tables.reading import MAX_TABLE_BYTES

NAMES = ["time [s]", "thrust [N]", "web", "T (K)", "Y_H2O"]
NUMBERS = st.floats(-1e7, 1e7) | st.integers(-5000, 5000) | st.sampled_from([0.125, 1.234, 2.5e-12])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "t.csv"


@st.composite
def saved_tables(draw):
    """A table's numbers, and its text as some program or person might save it."""
    width = draw(st.integers(2, len(NAMES)))
    rows = draw(st.lists(st.lists(NUMBERS, min_size=width, max_size=width), min_size=1, max_size=9))
    separator, decimal = draw(st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", ",,"]))
    form = draw(st.sampled_from(["{!r}", "{:.3f}", "{:.6E}", "{:+g}"]))
    quote = '"' if separator == decimal else draw(st.sampled_from(["", '"']))
    texts = [[form.format(value) for value in row] for row in rows]
    cells = [NAMES[:width], *([text.replace(".", decimal) for text in row] for row in texts)]
    lines = [separator.join(f"{quote}{cell}{quote}" for cell in row) for row in cells]
    for _ in range(draw(st.integers(0, 2))):
        lines.insert(draw(st.integers(0, len(lines))), draw(st.sampled_from(["", separator])))
    title = draw(st.sampled_from([[], ["Run 12"], ["Logged 2024-03-01 10:15", ""], ["# cold"]]))
    return np.array(texts, float), draw(st.sampled_from(["\n", "\r\n", "\r"])).join(title + lines)


@given(saved_tables())
@settings(max_examples=300)
def test_a_saved_table_gives_its_numbers_or_says_that_a_comma_is_ambiguous(file, saved):
    values, text = saved
    file.write_text(text, newline="")
    try:
        table = read_table(file)
    except InputError as error:
        assert "decimals or thousands" in str(error)
    else:
        assert list(table) == NAMES[: values.shape[1]]
        np.testing.assert_allclose(table.to_numpy(float), values, rtol=1e-13, atol=1e-300)


@given(st.text('ab1.,;"#-e \t\n\r[]', max_size=40))
@settings(max_examples=300)
def test_any_text_is_a_table_or_an_input_error(file, text):
    file.write_text(text, newline="")
    with suppress(InputError):
        table = read_table(file)
        assert len(table) and table.columns.is_unique


def _sparse_text(folder):
    with (folder / "t.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    return "t.csv"


def _wide_text(folder):
    (folder / "t.csv").write_text("T," * 500_000 + "\n" + "1," * 500_000)
    return "t.csv"


def _packed_sheet(folder):
    with (
        zipfile.ZipFile(folder / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as member,
    ):
        for _ in range(1025):
            member.write(bytes(2**20))
    return "t.xlsx"


def _sheet_with_a_far_cell(folder):
    with xlsxwriter.Workbook(folder / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for place, value in {"A1": "T", "A2": 300, "XFD1048576": "a slip"}.items():
            sheet.write(place, value)
    return "t.xlsx"


@pytest.mark.parametrize("write", [_sparse_text, _wide_text, _packed_sheet, _sheet_with_a_far_cell])
def test_a_table_past_a_limit_is_refused_at_once(refused_under_caps, tmp_path, write):
    assert "the limit" in refused_under_caps("inspect", tmp_path / write(tmp_path))


def test_parquet_is_judged_by_what_it_unpacks_to(tmp_path, monkeypatch):
    pq.write_table(pa.table({"a": np.zeros(10**6), "b": np.ones(10**6)}), tmp_path / "t.parquet")
    assert isinstance(read_table(tmp_path / "t.parquet"), pd.DataFrame)
    monkeypatch.setattr("burnfront.tables.reading.MAX_TABLE_BYTES", 10**7)
    with pytest.raises(InputError, match="unpacks to over"):
        read_table(tmp_path / "t.parquet")
