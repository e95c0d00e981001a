"""Reports on steady detonations."""

import numpy as np
from matplotlib.figure import Figure

from burnfront.detonation import ChapmanJouguet, ZndProfile, summary
from burnfront.report.page import Block, Heading, Picture, Table, write_report
from burnfront.results.style import COLOURS, plot
from burnfront.store import PathLike


def _composition(wave: ChapmanJouguet) -> list[Block]:
    species, fresh, burnt = wave.mixture.mechanism.species, wave.shocked.Y, wave.burnt.Y
    rows = [
        (species[index], f"{fresh[index]:.4g}", f"{burnt[index]:.4g}")
        for index in np.argsort(-burnt)
        if max(fresh[index], burnt[index]) > 1e-6
    ]
    table = Table(("Species", "Fresh", "At the CJ point"), rows, "Mass fractions above 1e-6.")
    return [Heading("Composition"), table]


def write_cj_report(path: PathLike, wave: ChapmanJouguet) -> None:
    blocks = [Table(("Result", "Value"), summary.cj_rows(wave)), *_composition(wave)]
    write_report(path, "Chapman–Jouguet detonation", blocks)


def znd_figure(profile: ZndProfile) -> Figure:
    reach = 2 * profile.induction_length + 4 * profile.reaction_length
    shown = slice(np.searchsorted(profile.distance, reach) + 1)
    distance, species = profile.distance[shown] * 1e3, profile.cj.mixture.mechanism.species
    with plot(2, 2, height=6, sharex=True) as (figure, axes):
        curves = {
            "T (K)": profile.T,
            "p (kPa)": profile.p / 1e3,
            "thermicity (1/µs)": profile.thermicity / 1e6,
        }
        for panel, (label, values) in zip(axes.flat, curves.items(), strict=False):
            panel.plot(distance, values[shown])
            panel.set_ylabel(label)
        fractions = axes[1, 1]
        for index in np.argsort(-np.ptp(profile.Y, axis=0))[: len(COLOURS)]:
            fractions.semilogy(distance, profile.Y[shown, index], label=species[index])
        fractions.set(ylabel="mass fraction", ylim=(1e-7, 1), xlim=(0, distance[-1]))
        fractions.legend(ncols=2, loc="lower right")
        for panel in axes.flat:
            panel.axvline(profile.induction_length * 1e3, color="grey", linestyle=":")
        for panel in axes[1]:
            panel.set_xlabel("distance behind the shock (mm)")
    return figure


def write_znd_report(path: PathLike, profile: ZndProfile) -> None:
    caption = "The reaction zone. The dotted line marks the induction length: peak thermicity."
    blocks = [
        Table(("Result", "Value"), summary.znd_rows(profile)),
        Picture(znd_figure(profile), caption),
        *_composition(profile.cj),
    ]
    write_report(path, "ZND detonation", blocks)
