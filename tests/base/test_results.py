"""All that follows from a result's one declaration."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from burnfront.report.page import view_blocks, write_report
from burnfront.results import Entry, Result, Table, View


@dataclass(frozen=True)
class Burn(Result):
    rows: int = 2
    notes: int = 1

    def view(self, units="metric"):
        time = np.linspace(0, 1, 5)
        return View(
            "<b>A burn</b>",
            figures=[Entry("peak", 6894757.293168, "pressure"), Entry("ratio", np.inf)],
            curves=[Entry("time", time, "time"), Entry("pressure", 1e6 * time, "pressure")],
            tables=[Table([Entry("slivers", np.full(self.rows, 0.125), "share")])],
            notes=["Mind the <case>."] * self.notes,
        )


def test_text_json_and_frame_agree_in_their_units():
    assert "6.895 MPa" in repr(Burn())
    assert "1000 psi" in Burn().to_text("imperial")
    assert "slivers [%]\n12.5" in str(Burn())
    found = json.loads(json.dumps(Burn().to_dict(), allow_nan=False))
    assert (found["peak"], found["ratio"], found["pressure"][-1]) == (6894757.293168, None, 1e6)
    frame = Burn().to_pandas("metric")
    assert (frame["pressure"].iloc[-1], frame.attrs["units"]["pressure"]) == (1, "MPa")


def test_the_plot_shows_the_curves_in_the_units_of_its_axes():
    (axes,) = Burn().plot("imperial").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("time [s]", "pressure [psi]")
    assert axes.lines[0].get_ydata()[-1] == pytest.approx(145.0377)


@pytest.mark.parametrize("rows", [1, 17, 18, 19, 20, 500])
@pytest.mark.parametrize("notes", [0, 1, 19, 40])
def test_a_summary_is_short_and_says_when_it_is_cut(rows, notes):
    burn = Burn(rows, notes)
    assert len(repr(burn).splitlines()) <= 25
    assert (repr(burn) == str(burn)) != ("shows the rest" in repr(burn))


def test_text_stays_text_in_a_notebook():
    html = Burn()._repr_html_()
    assert "&lt;b&gt;A burn" in html
    assert "<case>" not in html


def test_a_reports_figures_can_be_saved_as_vectors(tmp_path):
    blocks = [*view_blocks(Burn().view())] * 2
    write_report(tmp_path / "burn.pdf", "A burn", blocks)
    write_report(tmp_path / "burn.svg", "A burn", blocks)
    assert b"/Count 2" in (tmp_path / "burn.pdf").read_bytes()
    for name in ("burn.svg", "burn-2.svg"):
        assert "pressure [MPa]" in (tmp_path / name).read_text()
