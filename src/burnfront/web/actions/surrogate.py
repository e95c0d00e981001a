"""Networks that stand in for chemistry: training, checking, and taking them away."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from burnfront import surrogate
from burnfront.errors import InputError
from burnfront.web.actions.regimes import stored_regimes
from burnfront.web.datasets import Source, mechanism_in
from burnfront.web.outcomes import Binary, download
from burnfront.web.session import Session
from burnfront.web.views import page_view

__all__ = ["check", "export", "report", "train"]

_MODEL, _REPORT = "surrogate.model", "surrogate.html"


def train(
    session: Session,
    fit: str,
    mechanism: str,
    target: Literal["rates", "step"],
    dt: tuple[float | None, float | None],
    effort: dict[Literal["steps", "examples"], int],
) -> str:
    """One network for each regime of a fit, on that fit's data. With no `dt`, the data's steps."""
    if not mechanism.strip():
        raise InputError("the data name no mechanism; give one in “Mechanism”.")
    if target == "step" and dt.count(None) == 1:
        raise InputError("give both the shortest and the longest step, or neither.")
    source = Source(**session.stored.read(fit)["inputs"]["source"])
    steps: dict[str, Any] = {} if None in dt else {"steps": dt}

    def work(key: str) -> dict[str, Any]:
        model = surrogate.train(
            source.open(session.folder),
            mechanism_in(session.folder, mechanism),
            stored_regimes(session, fit),
            surrogate.Job(target, **steps),
            surrogate.Effort(effort.get("steps"), effort.get("examples")),
        )
        model.save(session.stored.file(key, _MODEL))
        return {
            "title": f"A surrogate of the {target}, trained on {source.path}",
            "networks": len(model.networks.names),
            "examples": model.origin["examples"],
        }

    return session.jobs.start("surrogate", work, is_stored=True)


def _stored(session: Session, model: str) -> "surrogate.Surrogate":
    """With its regimes' names as they are now."""
    trained = surrogate.Surrogate.load(session.stored.file(model, _MODEL))
    regimes = stored_regimes(session, session.stored.read(model)["inputs"]["fit"])
    return replace(trained, networks=replace(trained.networks, regimes=regimes))


def check(session: Session, model: str, source: Source) -> str:
    def work(key: str) -> dict[str, Any]:
        from burnfront.report.surrogate import check_blocks

        found = surrogate.check(_stored(session, model), source.open(session.folder, afresh=True))
        drawn = session.report("surrogate", "Surrogate check", lambda: check_blocks(found))
        session.stored.file(key, _REPORT).parent.mkdir(parents=True)
        session.stored.file(key, _REPORT).write_bytes(drawn.content)
        return {
            "title": f"A check of a surrogate on {source.path}",
            "verdict": found.verdict,
            "view": page_view(found, charts=False),
        }

    return session.jobs.start("check", work, is_stored=True)


def export(session: Session, model: str, form: Literal["model", "c", "onnx"]) -> Binary:
    trained = _stored(session, model)

    def zipped_c(path: Path) -> None:
        surrogate.export_c(trained, path.parent / "c")
        shutil.make_archive(str(path.with_suffix("")), "zip", path.parent / "c")

    if form == "c":
        return download("surrogate-c.zip", zipped_c)
    if form == "onnx":
        return download("surrogate.onnx", lambda path: surrogate.export_onnx(trained, path))
    return download(_MODEL, trained.save)


def report(session: Session, check: str) -> Binary:
    return Binary(session.stored.file(check, _REPORT).read_bytes(), {"name": _REPORT})
