import pytest
from matplotlib.colors import LogNorm

from burnfront.report.page import Picture
from burnfront.results.style import plot


def labels(figure):
    Picture(figure, "").data_url()
    axes = [axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)]
    return {label.get_text() for axis in axes for label in axis.get_ticklabels(which="both")}


@pytest.mark.parametrize(
    ("values", "expected"), [((1e-3, 1e2), {"0.001", "100"}), ((20, 70), {"30", "60"})]
)
def test_log_axes_are_labelled_with_plain_numbers(values, expected):
    with plot() as (figure, axes):
        axes.semilogy(values)
        figure.colorbar(axes.scatter([0, 1], values, c=values, norm=LogNorm()))
    found = labels(figure)
    assert expected <= found
    assert not any("$" in label for label in found)
