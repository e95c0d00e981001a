"""Regimes: fitting them, naming them, and taking them away."""

import threading
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from burnfront.errors import InputError
from burnfront.regimes import Analysis, FitSettings, RegimeMap, analyse_regimes
from burnfront.results.style import regime_colours
from burnfront.web.datasets import Source, description
from burnfront.web.outcomes import Binary, download
from burnfront.web.session import Session
from burnfront.web.views import page_view

__all__ = ["export", "fit", "rename"]

_MODEL = "regimes.model"
_renaming = threading.Lock()


def _analysis(
    session: Session, source: Source, clusters: int | Literal["auto"], features: list[str] | None
) -> Analysis:
    settings = FitSettings(clusters, features, mechanism=source.gas(session.folder))
    return analyse_regimes(source.open(session.folder), settings=settings)


def fit(
    session: Session, source: Source, clusters: int | Literal["auto"], features: list[str] | None
) -> str:
    def work(key: str) -> dict[str, Any]:
        analysis = _analysis(session, source, clusters, features)
        analysis.regimes.save(session.stored.file(key, _MODEL))
        return _figures(analysis) | {
            "title": f"{len(analysis.regimes.names)} regimes of {source.path}",
            "data": description(session.folder, source) | {"key": key},
            "typed": {},
        }

    return session.jobs.start("fit", work, is_stored=True)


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
        "heat": None if statistics.sizes.heat_shares is None else page_view(statistics.sizes),
        "stability": analysis.stability.overall,
        "reason": analysis.evidence and analysis.evidence.reason,
    }


def stored_regimes(session: Session, fit: str) -> RegimeMap:
    """With the names that the user has given them."""
    return RegimeMap.load(session.stored.file(fit, _MODEL))


def rename(session: Session, fit: str, regime: int, name: str) -> dict[str, Any]:
    """The fit's record, with one more name."""
    with _renaming:
        regimes, record = (
            stored_regimes(session, fit).renamed({regime: name}),
            session.stored.read(fit),
        )
        record |= {"names": regimes.names, "typed": record["typed"] | {str(regime): name}}
        regimes.save(session.stored.file(fit, _MODEL))
        session.stored.write(fit, record)
    return record


def export(session: Session, fit: str, form: Literal["model", "report"]) -> Binary:
    """A report needs the cells again, and the same seed finds the same regimes in them."""
    regimes = stored_regimes(session, fit)
    if form == "model":
        return download(_MODEL, regimes.save)
    from burnfront.report.regimes import regime_blocks

    asked = session.stored.read(fit)["inputs"]
    source = Source(**asked["source"])
    analysis = _analysis(session, source, asked["clusters"], asked["features"])
    if not np.array_equal(analysis.regimes.centroids, regimes.centroids):
        raise InputError(
            f"{source.path} has changed since its regimes were found; find them again."
        )
    analysis = replace(analysis, regimes=regimes)
    return session.report("regimes", "Combustion regimes", lambda: regime_blocks(analysis))
