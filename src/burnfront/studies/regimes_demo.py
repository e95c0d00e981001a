"""`burnfront demo regimes`: the study, its report, and files to try the other commands on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.report.detonation import animation
from burnfront.report.page import Block, Heading, Text, view_blocks, write_report
from burnfront.report.regimes import regime_blocks
from burnfront.report.surrogate import error_blocks
from burnfront.studies.regimes import Study, run

FILES = (
    "injector.nc",
    "stratified.nc",
    "regimes.model",
    "rates.model",
    "step.model",
    "regimes.html",
)


def demo(folder: Path, seed: int) -> tuple[dict[str, Any], str]:
    """Run the study, and leave its report, its two runs and its three models in `folder`."""
    return write(run(folder, seed), folder)


def write(study: Study, folder: Path) -> tuple[dict[str, Any], str]:
    regimes, report = study.analysis.regimes, folder / "regimes.html"
    regimes.save(folder / "regimes.model")
    study.rates.model.save(folder / "rates.model")
    study.step.model.save(folder / "step.model")
    write_report(report, "Combustion regimes in detonation waves", _blocks(study))
    found = study.analysis.to_dict()
    rates = study.rates.to_dict()
    networks = {key: rates[key] for key in ("cells", "regimes", "local", "global")}
    step = study.step.to_dict() | {"driven": _driven(study)}
    figures = {"report": report, **found, "networks": networks, "step": step}
    sizes = zip(regimes.names, found["sizes"], strict=True)
    least = sorted(found["importance"], key=found["importance"].get)[:2]
    lines = [
        "Detonation regimes: " + ", ".join(f"{name} {size:.1%}" for name, size in sizes) + ".",
        f"The least important features are {' and '.join(least)}.",
        _comparison(study),
        _in_the_loop(study),
        study.step.verdict,
        f"Report: {report}",
    ]
    return figures, "\n".join(lines)


def _comparison(study: Study) -> str:
    found = study.rates.accuracy
    assert found.baseline
    local, overall = found.local.by_species, found.baseline.by_species
    return (
        f"On the unseen run, the local networks' rates err by a mean of {local.mean():.1%} and the "
        f"global network's by {overall.mean():.1%}; the local ones are better for "
        f"{np.count_nonzero(local < overall)} of {len(local)} species."
    )


def _driven(study: Study) -> dict[str, float]:
    ratio = (study.driven.front_speed or np.nan) / (study.test.front_speed or np.nan)
    return {"front_speed_error": ratio - 1, "network_heat_share": study.driven.network_heat_share}


def _in_the_loop(study: Study) -> str:
    error, share = _driven(study).values()
    return (
        f"A surrogate of the stiff step drives the unseen run: the front's speed is {error:+.2%} "
        f"from exact chemistry's, with {share:.1%} of the heat from the networks."
    )


def _blocks(study: Study) -> Iterator[Block]:
    yield Text(
        "The method of Barwey et al., on two small simulations made just now. Regimes and networks "
        "are fitted to the injector run, and judged on the stratified run, which they never saw."
    )
    yield Text(f"{_comparison(study)} {_in_the_loop(study)}")
    yield from regime_blocks(study.analysis)
    yield Heading("Local networks against a global one")
    yield Text(
        "The paper finds local networks of rates better than a global one in most cases. Here the "
        "global network trains for as many steps as all the local ones together, and all train "
        "briefly. This only compares two ways to learn; a solver takes the step surrogate below."
    )
    yield from error_blocks(study.rates)
    yield Heading("A step surrogate in the solver")
    yield from view_blocks(study.step.view(), caption="Each species' error, and the trials.")
    yield Heading("The two runs")
    yield from map(animation, (study.training, study.test))
