"""The grain study's report: each of the paper's results beside ours."""

import math

import numpy as np

from burnfront.design import PAPER, DesignTable
from burnfront.design.learning.model import CLASS_NAMES, classes_of
from burnfront.design.stored.family import design_of
from burnfront.grain.arrays import Floats
from burnfront.report.design_figures import burning_grains, margin_contours
from burnfront.report.page import Block, Heading, Picture, Table, Text
from burnfront.studies import grain_paper as paper
from burnfront.studies.grain import PUBLISHED, Study
from burnfront.studies.grain_searches import METHODS, formula_sigma
from burnfront.studies.grain_simplex import stopping_margin
from burnfront.studies.grain_styblinski_report import demonstration_blocks

_MODELS = {
    "paper": "the paper's C and γ",
    "classic": "the paper's procedure, tuned on held-out folds",
    "default": "burnfront's default",
    "active": "the same, on 2,000 actively chosen designs",
}
_SLICE = np.array([0.15, 5, 0.025, 0.03, 0.006, 0.6])
"""A design of the grid, through which the margin is drawn. The paper does not name its own."""


def blocks(study: Study) -> list[Block]:
    return [
        Text(
            "Oh et al., “New Design Method of Solid Propellant Grain Using Machine Learning”, "
            "store 49,500 star grains, train a Gaussian SVM to tell which burn neutrally, and "
            "follow its margin to redesign a grain. Columns marked “paper” quote it; all else "
            "was computed in this run. σ is the measure that the paper's tables hold: the "
            "perimeter's standard deviation over the root of its mean, in millimetres."
        ),
        *_database(study),
        *_models(study),
        *_cases(study),
        *_redesign(study),
        *demonstration_blocks(study.demonstration),
    ]


def _database(study: Study) -> list[Block]:
    counts = study.table.counts()
    neutral = study.table.frame[study.table.classes == "neutral"]
    return [
        Heading("The database (Table 3, Section 4.1)"),
        Table(
            ["", "paper", "burnfront"],
            [[name, f"{paper.COUNTS[name]:,}", f"{count:,}"] for name, count in counts.items()],
            "Neutral is σ < 0.5 and near is σ < 1. The paper's counts imply web ≥ fillet.",
        ),
        Picture(
            study.table.plot(),
            "The paper ignores slivers, the propellant left when the flame reaches the case. "
            f"Its median neutral star leaves {neutral['sliver_fraction'].median():.0%}.",
        ),
    ]


def _models(study: Study) -> list[Block]:
    model, mined = study.models["paper"], study.table.rows(study.table.mined)
    wrong = ((model.predict(mined.frame) == 1) != (mined.ratio < 1)).mean()
    pairs = [("outer_radius", "inner_radius"), ("angle_fraction", "web")]
    rows = [
        [
            _MODELS[name],
            *each.view().tables[1].rows()[1][2:],
            f"{study.scores[name].accuracy:.2%}",
            f"{study.scores[name].false_neutral:.2%}",
        ]
        for name, each in study.models.items()
    ]
    return [
        Heading("The SVM (Section 4.2, Figure 7)"),
        Table(
            ["with C = 19.71 and kernel scale 0.43", "paper", "burnfront"],
            [
                ["error on its own training designs", "0%", f"{wrong:.2%}"],
                [
                    "smallest margin of a neutral one",
                    paper.LEAST_NEUTRAL_MARGIN,
                    f"{stopping_margin(model):.4f}",
                ],
            ],
            "A machine that separates its training designs leaves them margins of about 1, so "
            "the paper's smallest margin could not be reproduced.",
        ),
        Table(
            ["model", "C", "γ", "right", "false “neutral” calls"],
            rows,
            f"On {study.scores['paper'].designs:,} random stars that no model saw. The paper "
            "validates on its training set. Its kernel scale of 0.43 is γ = 5.4.",
        ),
        Picture(
            margin_contours(model, _SLICE, pairs, mined),
            "The margin at the paper's settings, with its training designs (blue: neutral). Other "
            "variables: Re 150, Ri 25, w 30, f 6 mm, e 0.6.",
        ),
        Picture(
            margin_contours(study.models["default"], _SLICE, pairs),
            "The default model's margin in the same slices.",
        ),
    ]


def _cases(study: Study) -> list[Block]:
    designs = np.array([design_of(case.star) for case in paper.CASES])
    burnt = DesignTable.evaluate(PAPER.space.family, designs, PUBLISHED).frame
    ours, default = (study.models[name].margin_of(designs) for name in ("paper", "default"))
    printed = np.array([case.margin for case in paper.CASES])

    def calls(margins: Floats) -> list[str]:
        named = zip(margins, classes_of(margins), strict=True)
        return [f"{margin:.2f}, {CLASS_NAMES[call]}" for margin, call in named]

    stars = {f"case {number}": case.star for number, case in enumerate(paper.CASES, 1)}
    return [
        Heading("Four test grains (Tables 5 and 6)"),
        Table(
            ["", *stars],
            [
                ["margin: paper", *calls(printed)],
                ["margin: the paper's settings", *calls(ours)],
                ["margin: default model", *calls(default)],
                ["σ: paper", *(case.sigma for case in paper.CASES)],
                ["σ: burn-back", *(f"{sigma:.3f}" for sigma in burnt["neutrality"])],
            ],
        ),
        Picture(burning_grains(stars, PUBLISHED.measure), "Each as it burns, and its perimeter."),
    ]


def _redesign(study: Study) -> list[Block]:
    def row(name: str, design: Floats, printed_sigma: float | None = None) -> list[str]:
        *_, inner, _, fillet, fraction = design
        slivers = DesignTable.evaluate(PAPER.space.family, design[None], PUBLISHED).frame[
            "sliver_fraction"
        ][0]
        sigma = printed_sigma or formula_sigma(design, PUBLISHED.measure)
        real = not math.isnan(slivers)
        figures = [f"{sigma:.3f}", f"{slivers:.1%}"] if real else ["no such grain", ""]
        return [name, f"{inner * 1e3:.2f}", f"{fillet * 1e3:.2f}", f"{fraction:.2f}", *figures]

    found, searches = study.redesigned["default"].grain, study.comparison
    grains = {"start": paper.START, "paper": paper.REDESIGNED.star, "burnfront": found}
    return [
        Heading("Redesign (Table 7)"),
        Table(
            ["Re 182 mm and w 44 mm fixed", "Ri [mm]", "f [mm]", "e", "σ", "slivers"],
            [
                row("start", design_of(paper.START)),
                row("plain simplex: paper", np.array(list(paper.PLAIN_SIMPLEX_END.values()))),
                row("plain simplex: burnfront", study.plain_end),
                row(
                    "on the margin: paper", design_of(paper.REDESIGNED.star), paper.REDESIGNED.sigma
                ),
                row("on the margin alone: burnfront", study.margin_end),
                row(
                    "design redesign, the paper's settings",
                    design_of(study.redesigned["paper"].grain),
                ),
                row("design redesign, default model", design_of(found)),
            ],
            "Unbounded, the simplex on σ leaves the ranges for a negative fillet. At the "
            "paper's settings the margin is flat far from the training designs, where a simplex "
            "can stall. “design redesign” descends by burn-back and, to change the least, stops "
            "just under σ = 0.5.",
        ),
        Picture(
            burning_grains(grains, PUBLISHED.measure),
            "The start, and the two redesigns. The paper's rounded e moves its σ a little.",
        ),
        Table(
            ["search", "within the ranges and the sliver limit", "neutral, limits aside"],
            [[name, searches.solved[name], searches.neutral[name]] for name in METHODS],
            f"Successes from the {searches.solvable} of {searches.starts} random non-neutral "
            "starts for which 100,000 Sobol points hold a solution, with Re and w fixed.",
        ),
    ]
