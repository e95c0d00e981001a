"""`burnfront demo regimes`: the study, its report, and files to try the other commands on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from burnfront.report.detonation import run_blocks
from burnfront.report.figures import plot
from burnfront.report.page import Block, Heading, Picture, Table, Text, write_report
from burnfront.report.regimes import regime_blocks
from burnfront.studies.regimes import RateErrors, Study, run

_NETWORKS = ("local", "global")


def demo(folder: Path, seed: int) -> tuple[dict[str, Any], str]:
    """Run the study, and leave its report, its two runs and its two models in `folder`."""
    return write(run(folder, seed), folder)


def write(study: Study, folder: Path) -> tuple[dict[str, Any], str]:
    regimes, errors, report = study.analysis.regimes, study.errors, folder / "regimes.html"
    regimes.save(folder / "regimes.model")
    study.surrogate.save(folder / "rates.model")
    write_report(report, "Combustion regimes in detonation waves", _blocks(study))
    found = study.analysis.summary()
    figures = {
        "report": report,
        **found,
        "rate_errors": {
            name: dict(zip(errors.species, errors.by_species(name), strict=True))
            for name in _NETWORKS
        },
    }
    sizes = zip(regimes.names, found["sizes"], strict=True)
    least = sorted(found["importance"], key=found["importance"].get)[:2]
    lines = [
        "Detonation regimes: " + ", ".join(f"{name} {size:.1%}" for name, size in sizes) + ".",
        f"The least important features are {' and '.join(least)}.",
        _verdict(errors),
        f"Report: {report}",
    ]
    return figures, "\n".join(lines)


def _verdict(errors: RateErrors) -> str:
    local, overall = map(errors.by_species, _NETWORKS)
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
    errors = study.errors
    yield Heading("Local networks against a global one")
    yield Text(
        f"{_verdict(errors)} The paper finds the local networks better in most cases. Here the "
        "global network trains for as many steps as all the local ones together, and all train "
        "briefly. For hydrogen, exact rates cost less than any of these networks."
    )
    caption = "RMS error in the test run's hot cells, over the exact rate's standard deviation."
    yield Picture(_error_bars(errors), caption)
    rows = [
        [name, f"{errors.cells[regime]:,.0f}"]
        + [f"{errors.in_regime(networks, regime):.1%}" for networks in _NETWORKS]
        for regime, name in enumerate(study.analysis.regimes.names)
        if errors.cells[regime]
    ]
    caption = "The same error within each regime, as a mean over the species."
    yield Table(["regime", "hot cells", *_NETWORKS], rows, caption)


def _error_bars(errors: RateErrors) -> Figure:
    places = np.arange(len(errors.species))
    with plot() as (figure, axes):
        for shift, networks in zip((-0.2, 0.2), _NETWORKS, strict=True):
            bars = axes.bar(places + shift, 100 * errors.by_species(networks), 0.4, label=networks)
            axes.bar_label(bars, fmt="%.1f")
        axes.set_xticks(places, errors.species)
        axes.set_ylabel("error of the production rate (%)")
        axes.legend()
    return figure
