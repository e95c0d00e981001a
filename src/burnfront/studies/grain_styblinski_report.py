"""The Styblinski–Tang demonstration's part of the grain study's report."""

import numpy as np
from matplotlib.figure import Figure

from burnfront.report.page import Block, Heading, Picture, Text
from burnfront.results.style import plot
from burnfront.studies import grain_paper as paper
from burnfront.studies.grain_styblinski import AXIS, CRITERION, Demonstration, styblinski_tang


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
    margin = shown.svm(points.reshape(-1, 2)).reshape(value.shape)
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
