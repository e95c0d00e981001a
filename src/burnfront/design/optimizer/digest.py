"""A search's result as tables of text, for the command and the report alike."""

from collections.abc import Mapping

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.limits import LIMIT_KINDS
from burnfront.design.optimizer.results import Candidate
from burnfront.design.optimizer.target import Target
from burnfront.design.stored.family import family_of, values_of
from burnfront.design.stored.quantities import show_value

Rows = list[list[str]]
"""The first row is the header."""
_ALWAYS = ("neutrality", "sliver_fraction", "loading", "mean_area")
_IF_FIRED = ("burn_time", "total_impulse", "peak_pressure", "peak_mass_flux", "port_to_throat")


def dimensions(design: Candidate) -> str:
    """A design's shape and variables on one line."""
    values, family = values_of(design.grain), family_of(design.grain)
    shown = (v for v in family.variables if values[v.name] != v.default)
    return f"{family.name}: " + ", ".join(f"{v.name} {v.show(values[v.name])}" for v in shown)


def figure_rows(brief: Brief, designs: Mapping[str, Candidate]) -> Rows:
    """One column for each design, and the limits beside them."""
    is_curve = isinstance(brief.target, Target)
    names = dict.fromkeys([*_ALWAYS, *(_IF_FIRED if brief.motor else ()), *brief.watched])
    rows = [["", *designs, "limit"]]
    if is_curve:
        misfits = [brief.show_misfit(design.misfit) for design in designs.values()]
        rows.append(["misfit", *misfits, f"≤ {100 * brief.most_misfit:g} %"])
    for name in names:
        limits = [str(x).removeprefix(f"{name} ") for x in brief.all_limits if x.figure == name]
        limits += [f"< {brief.most_misfit:g}"] * (name == "neutrality" and not is_curve)
        values = [show_value(each.figures[name], LIMIT_KINDS[name]) for each in designs.values()]
        rows.append([name, *values, ", ".join(limits)])
    return rows


def trade_rows(brief: Brief, aim: str, front: tuple[Candidate, ...]) -> Rows:
    return [
        ["trade-off", aim, "misfit", "shape"],
        *(
            [
                f"trade-{aim}-{number}",
                show_value(design.figures[aim], LIMIT_KINDS[aim]),
                brief.show_misfit(design.misfit) + (" (too much)" if design.broken else ""),
                design.grain.shape.name,
            ]
            for number, design in enumerate(front, 1)
        ),
    ]


def sensitivity_rows(brief: Brief, design: Candidate) -> Rows:
    """The misfit and each watched figure, with a variable too small / too large."""
    variables = {variable.name: variable for variable in family_of(design.grain).variables}
    rows = [["tolerance", "misfit", *brief.watched, "breaks"]]
    for each in design.sensitivity:
        misfits = (brief.show_misfit(design.misfit + change) for change in each.changes["misfit"])
        cells = [
            " / ".join(
                show_value(design.figures[name] + change, LIMIT_KINDS[name])
                for change in each.changes[name]
            )
            for name in brief.watched
        ]
        size = f"{each.variable} ± {variables[each.variable].show(each.tolerance)}"
        rows.append([size, " / ".join(misfits), *cells, ", ".join(each.broken)])
    return rows


def sensitivity_line(brief: Brief, design: Candidate) -> str:
    """The tolerance that matters most, and the demands that any of them can break."""
    variables = {variable.name: variable for variable in family_of(design.grain).variables}
    worst = max(design.sensitivity, key=lambda each: np.fmax(*each.changes["misfit"]))
    misfit = brief.show_misfit(design.misfit + np.fmax(*worst.changes["misfit"]))
    broken = dict.fromkeys(name for each in design.sensitivity for name in each.broken)
    return (
        f"most sensitive to {worst.variable} (± {variables[worst.variable].show(worst.tolerance)} "
        f"gives up to {misfit}); tolerances "
        + (f"can break {', '.join(broken)}" if broken else "break nothing")
    )
