"""Exact chemistry as one C99 file and its header."""

import re
from pathlib import Path
from typing import Any

import jinja2

from burnfront.chemistry import cell, formulas, stiff_step
from burnfront.chemistry.codegen import series
from burnfront.chemistry.codegen.c import c_source, c_string
from burnfront.chemistry.files import require_reactions
from burnfront.chemistry.mechanism import Mechanism
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError
from burnfront.store import PathLike, write_text

DEFAULT_PREFIX = "burnfront"


def c_files(path: PathLike) -> tuple[Path, Path]:
    """The source and header that `path` names: `NAME.c`, or a folder."""
    source = Path(path) if Path(path).suffix == ".c" else Path(path, "burnfront_chemistry.c")
    if not re.fullmatch(r"[\w .+-]+", source.name):
        raise InputError(f"{source.name!r} cannot name a C file; use letters, digits, _ and -.")
    return source, source.with_suffix(".h")


def export_c(
    gas: Mechanism, path: PathLike, hold: Hold = "volume", prefix: str = DEFAULT_PREFIX
) -> tuple[Path, Path]:
    """Write the step, the rates, their Jacobian and the properties. Gives the two files."""
    programs = {
        "rates": formulas.rates_program(gas.kinetics),
        "jacobian": formulas.jacobian_program(gas.kinetics),
        "properties": formulas.properties_program(gas.kinetics),
        "step": stiff_step.step_program(gas.kinetics, hold),
    }
    return write_c("chemistry", gas, path, prefix, programs=programs, hold=hold)


def write_c(
    package: str, gas: Mechanism, path: PathLike, prefix: str, **values: Any
) -> tuple[Path, Path]:
    """Fill the C templates of one of our packages, which may extend those of chemistry."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", prefix):
        raise InputError(f"the prefix {prefix!r} must be a C name of up to 40 characters.")
    require_reactions(gas.name, gas.kinetics)
    files = c_files(path)
    loaders = [jinja2.PackageLoader(f"burnfront.{name}") for name in (package, "chemistry")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["c_string"] = c_string
    values |= {"gas": gas, "prefix": prefix, "header": files[1].name, "c_source": c_source}
    texts = [
        templates.get_template(f"{package}{file.suffix}.j2").render(
            values, cell=cell, step=stiff_step, series=series
        )
        for file in files
    ]
    for file, text in zip(files, texts, strict=True):
        write_text(file, text)
    return files
