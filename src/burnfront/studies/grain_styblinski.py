"""The grain paper's demonstration that a margin hides a function's local minima."""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from burnfront.design.simplex import simplex
from burnfront.design.svm import Machine, Settings, fit_classic
from burnfront.grain.arrays import Floats
from burnfront.report.figures import plot
from burnfront.report.page import Block, Heading, Picture, Text
from burnfront.studies import grain_paper as paper

CRITERION = -65.0
AXIS = np.linspace(-5, 5, 101)
"""Table 4's values of each coordinate."""
_SETTINGS = Settings(C=1e3, gamma=np.array([0.05]))
"""The paper gives none. A kernel as wide as the square leaves a slope to follow everywhere."""
_STARTS = 100


@dataclass(frozen=True)
class Demonstration:
    machine: Machine
    least_margin: float
    """The smallest among the samples of class 1."""
    wrong: int
    """Samples on the wrong side of the border."""
    reached_on_function: float
    """Share of random starts from which a simplex on the function reaches class 1."""
    reached_on_margin: float


def styblinski_tang(points: Floats) -> Floats:
    """Equation 4, at (…, 2) points."""
    return (points**4 - 16 * points**2 + 5 * points).sum(axis=-1) / 2


def demonstrate(seed: int = 0) -> Demonstration:
    samples = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)
    wanted = styblinski_tang(samples) < CRITERION
    machine = fit_classic(samples, wanted, _SETTINGS)
    margin = machine(samples)
    least = float(margin[wanted].min())

    def place(point: Floats) -> Floats:
        return AXIS[0] + point * np.ptp(AXIS)

    starts = np.random.default_rng(seed).random((_STARTS, 2))
    ends = [
        (
            simplex(lambda p: float(styblinski_tang(place(p))), start, enough=CRITERION),
            simplex(
                lambda p: -machine(place(p)[None])[0],
                start,
                enough=-max(least, paper.LEAST_STYBLINSKI_MARGIN),
            ),
        )
        for start in starts
    ]
    reached = (styblinski_tang(place(np.array(ends))) < CRITERION).mean(axis=0)
    return Demonstration(machine, least, int(((margin > 0) != wanted).sum()), *reached.tolist())


def demonstration_blocks(shown: Demonstration) -> list[Block]:
    return [
        Heading("A margin hides local minima (Table 4, Figures 5 and 6)"),
        Picture(
            _styblinski_figure(shown),
            "The Styblinski–Tang function Z has four minima. The margin of an SVM trained on Z < "
            f"{CRITERION:g} (dashed; its border is red) peaks at the global one. Right: both along "
            "the line through that minimum.",
        ),
        Text(
            f"From random starts, a simplex on Z reaches that class {shown.reached_on_function:.0%}"
            f" of the time, and one on the margin {shown.reached_on_margin:.0%}: better, but not "
            f"always. {shown.wrong} of the {len(AXIS) ** 2:,} samples are classed wrongly, and "
            f"class 1's smallest margin is {shown.least_margin:.2f} (paper: "
            f"{paper.LEAST_STYBLINSKI_MARGIN}, with settings that it does not give)."
        ),
    ]


def _styblinski_figure(shown: Demonstration) -> Figure:
    points = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)
    value = styblinski_tang(points)
    margin = shown.machine(points.reshape(-1, 2)).reshape(value.shape)
    best = np.unravel_index(value.argmin(), value.shape)[0]
    with plot(1, 3, height=3.1) as (figure, (left, middle, right)):
        for axes, field, title in ((left, value.clip(max=50), "Z"), (middle, margin, "margin")):
            figure.colorbar(axes.contourf(AXIS, AXIS, field, 20))
            axes.contour(AXIS, AXIS, margin, [0], colors="red", linewidths=1.5)
            axes.contour(
                AXIS, AXIS, value, [CRITERION], colors="white", linestyles="--", linewidths=1
            )
            axes.set(title=title, xlabel="x₁", ylabel="x₂", aspect="equal")
        right.plot(AXIS, value[best] - CRITERION, label=f"Z + {-CRITERION:g}")
        right.plot(AXIS, -margin[best], label="−margin")
        right.axhline(0, color="black", linewidth=0.8)
        right.set(xlabel="x₁", title=f"x₂ = {AXIS[best]:.1f}")
        right.legend()
    return figure
