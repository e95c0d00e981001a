"""A chemistry solver for one OpenFOAM case."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.export import DEFAULT_PREFIX, write_c
from burnfront.chemistry.foam_reactions import REVERSE
from burnfront.chemistry.formulas import rates_program
from burnfront.chemistry.from_cantera import describe
from burnfront.chemistry.stiff_step import step_program
from burnfront.errors import InputError, argument, located
from burnfront.plugin import fingerprint, foam_case, foam_tools, sources
from burnfront.results import Entry, Result, View
from burnfront.store import PathLike

if TYPE_CHECKING:
    from burnfront.surrogate import Surrogate

_TURNOVER = ("burnfront_turnover.c", "burnfront_turnover.h")
_GLUE = (
    "Makefile",
    "burnfrontChemistry.C",
    "burnfront_case.H",
    "burnfront_cells.H",
    "burnfront_sharing.H",
)


@dataclass(frozen=True)
class OpenFoamPlugin(Result):
    """A built plug-in.

    Attributes
    ----------
    library : Path
        The shared library.
    species, reactions : int
        The size of the case's mechanism.
    entries : dict
        For each of two files of the case, the entry that switches the plug-in on.
    enabled : bool
        Whether those entries have been written.
    kept : tuple of Path
        Copies of the files as they were before.
    notes : tuple of str
    """

    library: Path
    species: int
    reactions: int
    entries: dict[str, str]
    enabled: bool
    kept: tuple[Path, ...]
    notes: tuple[str, ...]

    def view(self, units: str = "metric") -> View:
        if self.enabled:
            lines = ["It is switched on; run the solver as usual."]
            lines += [f"Kept {copy}." for copy in self.kept]
        else:
            lines = [f"To switch it on, give {argument('enable', True)}, or write these entries."]
            lines += [f"In {name}: {' '.join(text.split())}" for name, text in self.entries.items()]
        return View(
            "Plug-in for OpenFOAM",
            [
                Entry("library", str(self.library)),
                Entry("species", self.species),
                Entry("reactions", self.reactions),
            ],
            notes=[*self.notes, *lines],
            details={
                "entries": self.entries,
                "enabled": self.enabled,
                "kept": [*map(str, self.kept)],
            },
        )


def generated_files(case: PathLike) -> list[Path]:
    """The sources that `build_openfoam` writes."""
    names = (*sources.CHEMISTRY, *_TURNOVER, *_GLUE)
    return [Path(case, foam_case.FOLDER, name) for name in names]


def build_openfoam(
    case: PathLike, enable: bool = False, surrogate: "Surrogate | None" = None
) -> OpenFoamPlugin:
    """Generate a chemistry solver from a case's mechanism, and build it in `case/burnfront`.

    OpenFOAM's environment must be set. The library links to OpenFOAM, which is under the GPL.

    Parameters
    ----------
    case : path
        The case's folder.
    enable : bool
        Also switch it on in `controlDict` and `chemistryProperties`, keeping copies of both.
    surrogate : Surrogate, optional
        Networks for the case's mechanism and steps, at constant pressure.

    Examples
    --------
    >>> build_openfoam("counterFlowFlame2D_GRI", enable=True).library  # doctest: +SKIP
    PosixPath('counterFlowFlame2D_GRI/burnfront/libburnfront.so')
    """
    case = Path(case)
    with located(case):
        thermo = foam_case.ThermoTypes.of(case)
        entries = {name: text for name, (_, text) in foam_case.switch_entries(case).items()}
        notes = foam_case.notes_on(case)
        if surrogate:
            sources.check_job(surrogate, "pressure", "OpenFOAM")
            foam_case.check_steps(case, *surrogate.scope.job.steps)
    foam_tools.check_installation()
    gas = foam_tools.case_mechanism(case)
    if not gas.kinetics.reactions:
        raise InputError(f"{case}: its mechanism has no reactions, so it needs no plug-in.")
    folder = case / foam_case.FOLDER
    _write_sources(folder, gas, thermo, surrogate)
    foam_tools.make(folder)
    kept = foam_case.switch_on(case) if enable else []
    sizes = len(gas.species), len(gas.kinetics.reactions)
    library = folder / foam_case.LIBRARY
    return OpenFoamPlugin(library, *sizes, entries, enable, tuple(kept), tuple(notes))


def _write_sources(
    folder: Path, gas: Mechanism, thermo: foam_case.ThermoTypes, surrogate: "Surrogate | None"
) -> None:
    names = fingerprint.names_in(gas, surrogate.mechanism) if surrogate else list(gas.species)
    if surrogate:
        from burnfront.surrogate.export.c import export_c

        export_c(surrogate, folder)
    else:
        programs = {"step": step_program(gas.kinetics, "pressure")}
        write_c("chemistry", gas, folder, DEFAULT_PREFIX, programs=programs, hold="pressure")
    solution = fingerprint.reordered(gas.solution(), names)
    turnover = _turnover(gas, solution)
    programs = {"rates": rates_program(turnover.kinetics)}
    write_c("chemistry", turnover, folder / _TURNOVER[0], "turnover", programs=programs)
    sources.write_glue(
        folder,
        _GLUE,
        thermo=thermo,
        names=names,
        weights=np.log(solution.molecular_weights).tolist(),
        probes=fingerprint.probes(solution),
        concentration=fingerprint.CONCENTRATION,
        negligible=fingerprint.NEGLIGIBLE,
        forced=False,
        learned=bool(surrogate),
    )


def _turnover(gas: Mechanism, solution: Any) -> Mechanism:
    """A mechanism that makes its first species as fast as all forward reactions make products."""
    kinetics = describe(solution)
    forward = [
        replace(reaction, reverse_orders=None, change=((0, sum(written.products.values())),))
        for reaction, written in zip(kinetics.reactions, solution.reactions(), strict=True)
        if written.ID != REVERSE
    ]
    return replace(gas, kinetics=replace(kinetics, reactions=tuple(forward)))
