import numpy as np
import pytest

from burnfront.errors import InputError
from burnfront.grain import Star, burn_back, summarize
from burnfront.runtime.threads import use_threads

NAMES = ("outer_radius", "inner_radius", "web", "fillet", "angle_fraction")
TO_SI = (1e-3, 1e-3, 1e-3, 1e-3, 1)
# Re, Ri, w, f, e; published, relative; perimeter at 0, w/2 and 1.1 w; port area at 0.
TABLE = [
    ((139, 26, 37, 7, 0.78), (0.870, 2.861), (879.589, 925.437, 552.18), 18147.2),
    ((152, 43, 41, 2, 0.53), (0.077, 0.242), (1019.393, 1015.098, 324.84), 27242.7),
    ((172, 24, 11, 10, 0.11), (0.415, 1.273), (1112.364, 1056.170, 48.98), 81140.5),
    ((189, 16, 47, 3, 0.61), (1.429, 3.719), (1571.524, 1476.449, 618.96), 32563.7),
    ((182, 46.18, 44, 5.84, 0.60), (0.206, 0.580), (1243.783, 1256.397, 542.64), 40436.3),
]


def in_si(row):
    return {"points": 5} | {n: v * unit for n, v, unit in zip(NAMES, row, TO_SI, strict=True)}


@pytest.mark.parametrize(("row", "measures", "perimeters", "port"), TABLE)
def test_the_papers_stars(row, measures, perimeters, port):
    star = Star(**in_si(row))
    result = burn_back(star, star.web * np.array([0, 0.5, 1.1]))
    assert result.perimeter[:2] * 1e3 == pytest.approx(perimeters[:2], abs=6e-4)
    assert result.perimeter[2] * 1e3 == pytest.approx(perimeters[2], abs=0.02)
    assert result.port_area[0] * 1e6 == pytest.approx(port, abs=0.1)  # one printed digit
    found = result.neutrality("published"), result.neutrality("relative")
    assert found == pytest.approx(measures, abs=6e-4)


@pytest.mark.parametrize(
    ("measure", "neutral", "near"), [("published", 11524, 7564), ("relative", 4865, 3837)]
)
def test_the_papers_counts(measure, neutral, near):
    steps = np.arange(5, 51, 5)
    grid = np.meshgrid(np.arange(100, 201, 10), steps, steps, range(2, 11, 2), np.r_[1:10] / 10)
    designs = in_si([axis.ravel() for axis in grid])
    sigma = summarize(Star, designs, measure).neutrality[designs["web"] >= designs["fillet"]]
    assert (np.sum(sigma < 0.5), np.sum((sigma >= 0.5) & (sigma < 1))) == (neutral, near)


def random_stars(size):
    rng = np.random.default_rng(0)
    rows = rng.uniform((100, 0, 0.02, 0, 0.002), (200, 50, 50, 10, 1), (size, 5))
    return in_si(rows.T) | {"points": rng.integers(3, 12, size)}


def test_the_batch_equals_sampling_every_depth():
    designs = random_stars(300)
    summary = summarize(Star, designs)
    assert summary.valid.all()
    for i in range(300):
        star = Star(**{name: column[i] for name, column in designs.items()})
        web = burn_back(star, ()).web
        depth = np.linspace(0, web, round(web / 1e-5) + 1)
        result = burn_back(star, depth)
        perimeter, left = result.perimeter, np.pi * star.outer_radius**2 - result.port_area
        assert summary.mean_perimeter[i] == pytest.approx(perimeter.mean(), rel=1e-10)
        sigma = 100 * perimeter.std() / perimeter.mean()
        assert summary.neutrality[i] == pytest.approx(sigma, rel=1e-7)
        assert summary.sliver_fraction[i] == pytest.approx(left[-1] / left[0], abs=1e-9)
        assert left[0] - left[-1] == pytest.approx(np.trapezoid(perimeter, depth), rel=1e-6)


def test_threads_do_not_change_the_batch():
    designs = random_stars(10_000)
    with use_threads(1):
        serial = summarize(Star, designs).neutrality
    with use_threads(3):
        np.testing.assert_array_equal(summarize(Star, designs).neutrality, serial)


def test_the_batch_gives_a_reason_for_each_impossible_design():
    designs = in_si(TABLE[0][0]) | {"web": [0.037, 0.135, np.nan, 0.03], "points": [5, 5, 5, 4.5]}
    summary = summarize(Star, designs)
    assert list(summary.valid) == [True, False, False, False]
    assert summary.reason[0] == ""
    assert summary.reason[1] == "web + fillet leaves no port inside outer_radius"
    assert summary.reason[2].startswith("web must be from")
    assert summary.reason[3].startswith("points must be a whole number")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"web": 0.135}, r"web \(135 mm\) \+ fillet \(7 mm\) leaves no port inside outer_radius"),
        ({"points": 2.5}, r"points \(2.5\) must be a whole number from 2"),
        ({"fillet": -0.001}, r"fillet \(-1 mm\) must be from 0 mm"),
        ({"angle_fraction": float("nan")}, r"angle_fraction \(nan\)"),
        ({"web": "37"}, "web: 37 has no unit"),
    ],
)
def test_an_impossible_star_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Star(**in_si(TABLE[0][0]) | change)
