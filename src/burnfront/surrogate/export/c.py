"""A surrogate as one C99 file and its header, with the exact chemistry that it falls back on."""

from pathlib import Path

from burnfront.chemistry.export import DEFAULT_PREFIX, write_c
from burnfront.chemistry.formulas import rates_program
from burnfront.chemistry.stiff_step import step_program
from burnfront.store import PathLike
from burnfront.surrogate.inference import programs
from burnfront.surrogate.inference.dense import Singles, padded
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
    *hidden, last = networks.layers
    # Compilers vectorise a loop over outputs only if their number is a round one.
    named = {"guard": padded(networks.guards)}
    named |= {f"layer{depth}": layer for depth, layer in enumerate([*hidden, padded(last)])}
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
        layers={name: layer.swapaxes(1, 2) for name, layer in named.items()},
        widest=max(size for layer in named.values() for size in layer.shape[1:]),
        outputs=len(model.scales),
        c_array=_c_array,
    )


def _c_array(values: Singles) -> str:
    if values.ndim == 1:
        return "{" + ",".join(f"{value:.8e}f" for value in values.tolist()) + "}"
    return "{\n" + ",\n".join(map(_c_array, values)) + "}"
