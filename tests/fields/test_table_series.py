"""Many small tables, read at once, against the same files read one by one."""

import numpy as np
import pytest
import xarray as xr

from burnfront.errors import InputError
from burnfront.fields import ReadOptions, open_fields, open_runs, opening, summarise


@pytest.fixture
def write(tmp_path, table):
    def write_series(change=lambda cells, number: cells, **settings):
        for number in range(16):
            cells = table.assign(x=np.arange(60.0) ** 2, Qdot=number)
            cells[["p", "rho"]] *= 1 + number / 100
            change(cells, number).to_csv(tmp_path / f"a{number}.csv", index=False, **settings)
        return tmp_path

    return write_series


@pytest.mark.parametrize(
    "change, at_once",
    [
        (lambda cells, _: cells, True),
        (lambda cells, n: cells.assign(time=1 - n / 20).drop(columns="rho"), True),
        (lambda cells, n: cells.assign(volume=1 + n + cells.x), True),
        (lambda cells, n: cells.assign(x=cells.x + n), False),
        (lambda cells, n: cells[n:], False),
        (lambda cells, n: cells.iloc[:, ::-1] if n == 3 else cells, False),
    ],
)
def test_the_same_data_set_either_way(write, monkeypatch, change, at_once):
    folder, options = write(change), ReadOptions(snapshots=slice(2, None))
    quick = open_fields(folder, options)
    assert quick.attrs.get("in_memory", False) == at_once
    monkeypatch.setattr(opening, "FEWEST_FILES", 1000)
    plain = open_fields(folder, options)
    xr.testing.assert_allclose(
        *xr.broadcast(quick.reset_coords(), plain.reset_coords()), rtol=1e-12
    )
    means = [[one.mean for one in summarise(data).fields.values()] for data in (quick, plain)]
    assert means[0] == pytest.approx(means[1])


def test_files_that_a_shell_listed(write):
    (run,) = open_runs(sorted(write(sep="\t").iterdir()))
    assert run.attrs["in_memory"]
    assert run["Qdot"].values[:, 0].tolist() == list(range(16))


@pytest.mark.parametrize(
    "fault, message",
    [
        (lambda cells: cells.assign(p=10 * cells.p, rho=cells.rho / 1000), "CGS units here"),
        (lambda cells: cells.assign(T=cells["T"] - 273.15), "degC"),
        (lambda cells: cells.assign(Y_OH=cells.Y_OH.mask(cells.index == 5)), "row 7"),
        (lambda cells: cells.assign(Y_N2=100 * cells.Y_N2), "no fraction"),
        (lambda cells: cells.assign(Y_H2=cells.Y_H2.mask(cells.index == 5, np.inf)), "row 7"),
    ],
)
def test_one_bad_file_among_them_is_named(write, fault, message):
    folder = write(lambda cells, number: fault(cells) if number == 7 else cells)
    with pytest.raises(InputError, match=rf"a7\.csv: .*{message}"):
        summarise(open_fields(folder))
