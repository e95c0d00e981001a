"""A surrogate as one C99 file and its header, with the exact chemistry that it falls back on."""

from pathlib import Path

from burnfront.chemistry.export import DEFAULT_PREFIX, write_c
from burnfront.chemistry.formulas import rates_program
from burnfront.chemistry.stiff_step import step_program
from burnfront.store import PathLike
from burnfront.surrogate.inference import audit, errors, programs
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.model import Surrogate


def export_c(model: Surrogate, path: PathLike, prefix: str = DEFAULT_PREFIX) -> tuple[Path, Path]:
    """Write the source and header that `path` names: `NAME.c`, or a folder.

    Every public name in them starts with `prefix`.

    Examples
    --------
    >>> source, header = export_c(Surrogate.load("step.model"), "learned.c")
    """
    kinetics, job, networks = model.mechanism.kinetics, model.scope.job, model.networks
    exact = step_program(kinetics, job.hold) if job.target == "step" else rates_program(kinetics)
    guards, layers, sizes = networks.packed
    named = {"guard": guards} | {f"layer{depth}": layer for depth, layer in enumerate(layers)}
    return write_c(
        "surrogate",
        model.mechanism,
        path,
        prefix,
        programs={
            job.target: exact,
            "before": programs.prepare_program(kinetics, model.scope, model.routing),
            "after": programs.conclude_program(kinetics, model.scope, model.scales),
        },
        hold=job.hold,
        steps=job.steps,
        names=networks.names,
        slots=programs,
        audit=audit,
        errors=errors,
        scope=model.scope,
        layers=named,
        sizes=sizes,
        widest=max(size for layer in named.values() for size in layer.shape[1:]),
        outputs=len(model.scales) + 1,
        c_array=_c_array,
    )


def _c_array(layer: Singles) -> str:
    """One flat list for each regime, with a line for each row."""
    regimes = (
        ",\n".join(",".join(f"{value:.8e}f" for value in row) for row in rows)
        for rows in layer.tolist()
    )
    return "{{\n" + "}, {\n".join(regimes) + "}}"
