"""`burnfront demo regimes`: the study, its report, and files to try the other commands on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.report.detonation import run_blocks
from burnfront.report.page import Block, Heading, Text, write_report
from burnfront.report.regimes import regime_blocks
from burnfront.report.surrogate import check_blocks
from burnfront.studies.regimes import Study, run

FILES = ("injector.nc", "stratified.nc", "regimes.model", "rates.model", "regimes.html")


def demo(folder: Path, seed: int) -> tuple[dict[str, Any], str]:
    """Run the study, and leave its report, its two runs and its two models in `folder`."""
    return write(run(folder, seed), folder)


def write(study: Study, folder: Path) -> tuple[dict[str, Any], str]:
    regimes, report = study.analysis.regimes, folder / "regimes.html"
    regimes.save(folder / "regimes.model")
    study.check.model.save(folder / "rates.model")
    write_report(report, "Combustion regimes in detonation waves", _blocks(study))
    found = study.analysis.to_dict()
    figures = {"report": report, **found, "networks": study.check.to_dict()}
    sizes = zip(regimes.names, found["sizes"], strict=True)
    least = sorted(found["importance"], key=found["importance"].get)[:2]
    lines = [
        "Detonation regimes: " + ", ".join(f"{name} {size:.1%}" for name, size in sizes) + ".",
        f"The least important features are {' and '.join(least)}.",
        _comparison(study),
        f"Report: {report}",
    ]
    return figures, "\n".join(lines)


def _comparison(study: Study) -> str:
    found = study.check.accuracy
    assert found.baseline
    local, overall = found.local.by_species, found.baseline.by_species
    return (
        f"On the unseen run, the local networks' rates err by a mean of {local.mean():.1%} and the "
        f"global network's by {overall.mean():.1%}; the local ones are better for "
        f"{np.count_nonzero(local < overall)} of {len(local)} species."
    )


def _blocks(study: Study) -> Iterator[Block]:
    yield Text(
        "The method of Barwey et al., on two small simulations made just now. Regimes and networks "
        "are fitted to the injector run, and judged on the stratified run, which they never saw."
    )
    for role, simulated in (("Training", study.training), ("Test", study.test)):
        yield Heading(f"{role} run: {simulated.case.name}")
        yield from run_blocks(simulated)
    yield Heading("Regimes")
    yield from regime_blocks(study.analysis)
    yield Heading("Local networks against a global one")
    yield Text(
        f"{_comparison(study)} The paper finds the local networks better in most cases. Here the "
        "global network trains for as many steps as all the local ones together, and all train "
        "briefly."
    )
    yield from check_blocks(study.check)
