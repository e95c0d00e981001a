"""What Oh et al. print in "New Design Method of Solid Propellant Grain Using Machine Learning"."""

from dataclasses import dataclass

from burnfront.grain import Star


def _star(outer: float, inner: float, web: float, fillet: float, fraction: float) -> Star:
    return Star(
        points=5,
        outer_radius=outer / 1e3,
        inner_radius=inner / 1e3,
        web=web / 1e3,
        fillet=fillet / 1e3,
        angle_fraction=fraction,
    )


@dataclass(frozen=True)
class Case:
    star: Star
    margin: float
    sigma: float


COUNTS = {"designs": 49_500, "neutral": 11_524, "near": 7_564, "excluded": 30_412}
LEAST_NEUTRAL_MARGIN = 0.0106
LEAST_STYBLINSKI_MARGIN = 0.1
CASES = (
    Case(_star(139, 26, 37, 7, 0.78), margin=-1.13, sigma=0.87),
    Case(_star(152, 43, 41, 2, 0.53), margin=1.15, sigma=0.08),
    Case(_star(172, 24, 11, 10, 0.11), margin=0.62, sigma=0.41),
    Case(_star(189, 16, 47, 3, 0.61), margin=-0.03, sigma=1.43),
)
"""Tables 5 and 6."""

START = _star(182, 49, 44, 9, 0.12)
"""Table 7's start, which keeps `FIXED`, and the ends of its two searches."""
FIXED = ("outer_radius", "web")
PLAIN_SIMPLEX_END = START.values() | {
    "inner_radius": 0.09518,
    "fillet": -0.00933,
    "angle_fraction": 0.32,
}
REDESIGNED = Case(_star(182, 46.18, 44, 5.84, 0.60), margin=1.8, sigma=0.19)
