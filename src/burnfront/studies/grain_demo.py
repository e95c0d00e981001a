"""`burnfront demo grain`: the study, its report, and files to try the other commands on."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from burnfront.design import write_design_table
from burnfront.grain import write_grain
from burnfront.report.page import write_report
from burnfront.studies import grain_paper as paper
from burnfront.studies.grain import FRESH_STARS, run
from burnfront.studies.grain_report import blocks

FILES = ("grain.html", "stars.csv", "stars.model", "start.toml")


def demo(folder: Path, seed: int) -> tuple[dict[str, Any], str]:
    """Run the study, and leave its report, table, model and starting grain in `folder`."""
    study = run(seed)
    report, table, model, start = (folder / name for name in FILES)
    write_design_table(table, study.table)
    study.models["default"].save(model)
    write_grain(start, paper.START)
    write_report(report, "Star grains by machine learning: the paper and burnfront", blocks(study))
    counts, found, searches = study.table.counts(), study.redesigned["default"], study.comparison
    figures = {
        "report": report,
        **counts,
        "scores": {name: asdict(each) for name, each in study.scores.items()},
        "redesign": found.to_dict(),
        "searches": asdict(searches),
    }
    lines = [
        "Star grains: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()) + ".",
        f"On {FRESH_STARS:,} fresh stars the paper's model is right on "
        f"{study.scores['paper'].accuracy:.1%}, and the default one on "
        f"{study.scores['default'].accuracy:.1%}.",
        f"Table 7's start, redesigned: σ = {found.neutrality:.4f}, with "
        f"{found.sliver_fraction:.1%} slivers.",
        f"Report: {report}",
    ]
    return figures, "\n".join(lines)
