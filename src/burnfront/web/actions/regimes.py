"""Regimes: fitting them, naming them, and taking them away."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from burnfront.regimes import Analysis, FitSettings, analyse_regimes
from burnfront.results.style import regime_colours
from burnfront.web.bench import Bench
from burnfront.web.datasets import Source
from burnfront.web.jobs import Job
from burnfront.web.outcomes import Binary, download

__all__ = ["export", "fit", "rename"]

KIND = "fit of regimes"


def fit(
    bench: Bench, source: Source, clusters: int | Literal["auto"], features: list[str] | None
) -> str:
    def work(job: Job) -> dict[str, Any]:
        settings = FitSettings(clusters, features)
        job.product = analysis = analyse_regimes([source.open(bench.folder)], settings=settings)
        return _figures(analysis)

    return bench.jobs.start(KIND, work)


def _figures(analysis: Analysis) -> dict[str, Any]:
    """As the report draws them: PDFs times their range, and importance by (features, regimes)."""
    regimes, statistics = analysis.regimes, analysis.splits[0].statistics
    edges, densities = statistics.densities()
    return {
        "features": regimes.features,
        "names": regimes.names,
        "colours": regime_colours(len(regimes.names)),
        "sizes": statistics.sizes.sizes,
        "centroids": regimes.states,
        "reach": regimes.reach,
        "edges": edges[:, [0, -1]],
        "densities": (densities * np.ptp(edges, axis=1)[:, None, None]).round(4),
        "importance": statistics.importance,
        "stability": analysis.stability.overall,
        "reason": analysis.evidence and analysis.evidence.reason,
    }


def named(bench: Bench, fit: str, names: dict[int, str]) -> Analysis:
    """A finished fit, with the user's names for some of its regimes."""
    analysis: Analysis = bench.jobs.product(fit, KIND)
    return replace(analysis, regimes=analysis.regimes.renamed(names))


def rename(bench: Bench, fit: str, names: dict[int, str]) -> None:
    """Refuse names that a model could not hold. The page keeps those that pass."""
    named(bench, fit, names)


def export(
    bench: Bench, fit: str, names: dict[int, str], form: Literal["model", "report"]
) -> Binary:
    analysis = named(bench, fit, names)
    if form == "model":
        return download("regimes.model", analysis.regimes.save)
    from burnfront.report.regimes import regime_blocks

    return bench.report("regimes", "Combustion regimes", lambda: regime_blocks(analysis))
