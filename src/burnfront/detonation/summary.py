"""Results as SI values for programs, and as rows of text for the command and the reports."""

from typing import TYPE_CHECKING, Any

from burnfront.detonation.cj import ChapmanJouguet
from burnfront.detonation.mixture import GasState
from burnfront.detonation.znd import ZndProfile

if TYPE_CHECKING:
    from burnfront.detonation.run import Run

Rows = list[tuple[str, str]]


def _state_values(state: GasState) -> dict[str, float]:
    return {"pressure": state.p, "temperature": state.T, "density": state.rho, "velocity": state.u}


def _state_text(state: GasState) -> str:
    return f"{state.T:.1f} K, {state.p / 1e3:.6g} kPa, {state.rho:.4g} kg/m³, {state.u:.0f} m/s"


def cj_values(wave: ChapmanJouguet) -> dict[str, Any]:
    species = wave.mixture.mechanism.species
    return {
        "speed": wave.speed,
        **_state_values(wave.burnt),
        "mach_number": wave.mach_number,
        "mass_fractions": dict(zip(species, wave.burnt.Y, strict=True)),
        "von_neumann": _state_values(wave.shocked),
        "above_fitted_range": bool(wave.fitted_to < wave.burnt.T),
    }


def cj_rows(wave: ChapmanJouguet) -> Rows:
    return [
        ("Mixture", str(wave.mixture)),
        ("Mechanism", wave.mixture.mechanism.name),
        ("CJ speed", f"{wave.speed:.2f} m/s (Mach {wave.mach_number:.3f})"),
        ("CJ state", _state_text(wave.burnt)),
        ("Von Neumann state", _state_text(wave.shocked)),
    ]


def znd_values(profile: ZndProfile) -> dict[str, Any]:
    return cj_values(profile.cj) | {
        "wave_speed": profile.speed,
        "induction_length": profile.induction_length,
        "induction_time": profile.induction_time,
        "reaction_length": profile.reaction_length,
    }


def znd_rows(profile: ZndProfile) -> Rows:
    rows = cj_rows(profile.cj)
    if profile.speed != profile.cj.speed:
        shocked = f"shocked to {profile.T[0]:.1f} K, {profile.p[0] / 1e3:.6g} kPa"
        rows.append(("Overdriven wave", f"{profile.speed:.2f} m/s, {shocked}"))
    return [
        *rows,
        ("Induction length", f"{profile.induction_length * 1e3:.4g} mm"),
        ("Induction time", f"{profile.induction_time * 1e6:.4g} µs"),
        ("Reaction length", f"{profile.reaction_length * 1e3:.4g} mm"),
    ]


def run_values(run: "Run") -> dict[str, Any]:
    return {
        "front_speed": run.front_speed,
        "cj_speed": run.cj_speed,
        "cells": run.grid.cells,
        "steps": run.steps,
        "time": run.time[-1],
        "snapshots": run.snapshot_count,
        "cell_size": run.grid.dx,
        "induction_length": run.induction_length,
        "znd_induction_length": run.profile.induction_length if run.profile else None,
        "fallback_share": run.fallback_share,
        "network_heat_share": run.network_heat_share,
    }


def run_rows(run: "Run") -> Rows:
    grid, speed, chemistry = run.grid, run.front_speed, run.chemistry
    shape = f"{grid.columns:,}" + (f" × {grid.rows:,}" if grid.rows > 1 else "")
    rows = [
        ("Fresh gas", str(run.mixture)),
        ("Chemistry", f"{run.mixture.mechanism.name}, {chemistry}"),
        ("Grid", f"{shape} cells of {grid.dx * 1e6:.4g} µm"),
        ("Steps", f"{run.steps:,}, to {run.time[-1] * 1e6:.4g} µs"),
        ("Snapshots", str(run.snapshot_count)),
        ("Front speed", "no strong shock to follow" if speed is None else f"{speed:.1f} m/s"),
    ]
    if run.cj_speed:
        against = "" if speed is None else f"; the front's is {speed / run.cj_speed:.2%} of it"
        rows.append(("CJ speed", f"{run.cj_speed:.1f} m/s{against}"))
        if run.induction_length:
            steady = f" (ZND: {run.profile.induction_length * 1e3:.4g} mm)" if run.profile else ""
            rows.append(("Induction length", f"{run.induction_length * 1e3:.4g} mm{steady}"))
    if chemistry != "exact":
        rows.append(("Cells that fell back", f"{run.fallback_share:.2%}"))
        rows.append(("Heat from the networks", f"{run.network_heat_share:.2%}"))
    return rows
