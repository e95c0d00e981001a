"""What both plug-ins are made of: the chemistry in C, and glue from templates."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from burnfront.chemistry.codegen.c import c_string
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, argument
from burnfront.store import write_text

if TYPE_CHECKING:
    from burnfront.surrogate import Surrogate

CHEMISTRY = ("burnfront_chemistry.c", "burnfront_chemistry.h")


def check_job(model: "Surrogate", hold: Hold, solver: str) -> None:
    """Refuse a surrogate that does not do what `solver` asks of chemistry."""
    job = model.scope.job
    if job.target != "step":
        raise InputError(
            f"the surrogate gives rates, and {solver} needs a step; train one with "
            f"{argument('target', 'step')}."
        )
    if job.hold != hold:
        raise InputError(
            f"the surrogate holds {job.hold} constant, and {solver} holds {hold}; train one with "
            f"{argument('hold', hold)}."
        )


def write_glue(folder: Path, files: Iterable[str], **values: Any) -> None:
    """Fill the template of each file's name."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("burnfront.plugin"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["c_string"] = c_string
    for name in files:
        write_text(folder / name, templates.get_template(f"{name}.j2").render(values))
