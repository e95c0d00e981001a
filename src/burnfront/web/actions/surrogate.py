"""Networks that stand in for chemistry: training, checking, and taking them away."""

import shutil
from pathlib import Path
from typing import Any, Literal

from burnfront import surrogate
from burnfront.chemistry import Mechanism
from burnfront.web.actions.regimes import named
from burnfront.web.bench import Bench
from burnfront.web.datasets import Source
from burnfront.web.jobs import Job
from burnfront.web.outcomes import Binary, download

__all__ = ["check", "export", "report", "train"]

_MODEL, _CHECK = "surrogate", "check"


def _mechanism(bench: Bench, name: str) -> Mechanism:
    """A file under the folder or, by its bare name, one that ships with Cantera."""
    is_own = Path(name).name != name or bench.folder.path(name).exists()
    return Mechanism.load(bench.folder.readable(name) if is_own else name)


def train(
    bench: Bench,
    fit: str,
    names: dict[int, str],
    mechanism: str,
    target: Literal["rates", "step"],
    dt: tuple[float, float],
    effort: dict[Literal["steps", "examples"], int],
) -> str:
    """One network for each regime of a fit, on that fit's data."""
    analysis = named(bench, fit, names)

    def work(job: Job) -> dict[str, Any]:
        job.product = model = surrogate.train(
            analysis.splits[0].runs,
            _mechanism(bench, mechanism),
            analysis.regimes,
            surrogate.Job(target, "volume", dt),
            surrogate.Effort(effort.get("steps"), effort.get("examples")),
        )
        return {"networks": len(model.networks.names), "examples": model.origin["examples"]}

    return bench.jobs.start(_MODEL, work)


def check(bench: Bench, model: str, source: Source) -> str:
    def work(job: Job) -> dict[str, Any]:
        trained = bench.jobs.product(model, _MODEL)
        job.product = found = surrogate.check(trained, source.open(bench.folder, afresh=True))
        return {"verdict": found.verdict, "findings": found.findings}

    return bench.jobs.start(_CHECK, work)


def export(bench: Bench, model: str, form: Literal["model", "c", "onnx"]) -> Binary:
    trained = bench.jobs.product(model, _MODEL)

    def zipped_c(path: Path) -> None:
        surrogate.export_c(trained, path.parent / "c")
        shutil.make_archive(str(path.with_suffix("")), "zip", path.parent / "c")

    if form == "c":
        return download("surrogate-c.zip", zipped_c)
    if form == "onnx":
        return download("surrogate.onnx", lambda path: surrogate.export_onnx(trained, path))
    return download("surrogate.model", trained.save)


def report(bench: Bench, check: str) -> Binary:
    from burnfront.report.surrogate import check_blocks

    found = bench.jobs.product(check, _CHECK)
    return bench.report("surrogate", "Surrogate check", lambda: check_blocks(found))
