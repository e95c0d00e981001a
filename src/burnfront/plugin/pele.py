"""A reactor for PelePhysics, and so for PeleC, on CPUs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from burnfront.chemistry import Mechanism
from burnfront.chemistry.export import DEFAULT_PREFIX, write_c
from burnfront.chemistry.forced_step import forced_program
from burnfront.plugin import fingerprint, sources
from burnfront.results import Entry, Result, View
from burnfront.store import PathLike

if TYPE_CHECKING:
    from burnfront.surrogate import Surrogate

_GLUE = ("Make.package", "ReactorBurnfront.cpp", "burnfront_cells.H")
_PROBE_TEMPERATURE = 1800.0


@dataclass(frozen=True)
class PeleReactor(Result):
    """The sources of a reactor.

    Attributes
    ----------
    files : tuple of Path
        `Make.package`, and what it adds to a build.
    species, reactions : int
        The size of the mechanism.
    """

    files: tuple[Path, ...]
    species: int
    reactions: int

    def view(self, units: str = "metric") -> View:
        folder = self.files[0].parent
        return View(
            "Reactor for PeleC",
            [
                Entry("folder", str(folder)),
                Entry("species", self.species),
                Entry("reactions", self.reactions),
            ],
            notes=[
                f"In GNUmakefile, before its last line: Bpack += {folder.absolute()}/Make.package",
                "In the input file: pelec.chem_integrator = ReactorBurnfront",
            ],
            details={"files": [*map(str, self.files)]},
        )


def generated_files(folder: PathLike) -> list[Path]:
    """The files that `write_pele` writes."""
    return [Path(folder, name) for name in (*_GLUE, *sources.CHEMISTRY)]


def write_pele(
    mechanism: Mechanism, folder: PathLike, surrogate: "Surrogate | None" = None
) -> PeleReactor:
    """Write a reactor that PeleC's own build compiles.

    Parameters
    ----------
    mechanism : Mechanism
        The one that PeleC is built with: the `mechanism.yaml` of its `Chemistry_Model`.
    folder : path
        Where to write.
    surrogate : Surrogate, optional
        Networks for that mechanism, at constant volume.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> write_pele(Mechanism.load("h2o2.yaml"), mkdtemp()).files[0].name
    'Make.package'
    """
    folder, names = Path(folder), list(mechanism.species)
    source = folder / sources.CHEMISTRY[0]
    if surrogate:
        from burnfront.surrogate.export.c import export_c

        sources.check_job(surrogate, "volume", "PeleC")
        names = fingerprint.names_in(mechanism, surrogate.mechanism)
        export_c(surrogate, source)
    else:
        programs = {"forced": forced_program(mechanism.kinetics, "volume")}
        write_c("chemistry", mechanism, source, DEFAULT_PREFIX, programs=programs, hold="volume")
    probe = fingerprint.probe_at(
        fingerprint.reordered(mechanism.solution(), names), _PROBE_TEMPERATURE
    )
    learned = bool(surrogate)
    sources.write_glue(folder, _GLUE, names=names, probe=probe, learned=learned, forced=not learned)
    sizes = len(names), len(mechanism.kinetics.reactions)
    return PeleReactor(tuple(generated_files(folder)), *sizes)
