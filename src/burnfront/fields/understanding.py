"""Working out what a file's fields are, and their units, from names and a sample of cells.

A reader may put what its format settles in the attributes `unit_system`, `fractions` (of fields
named only by a species) and `gauge`; and set `ask_units` if SI is no likelier than CGS.
"""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from burnfront.errors import BurnfrontWarning, InputError, argument, unknown
from burnfront.fields import gas_law
from burnfront.fields.chunks import glimpse
from burnfront.fields.formulas import surely_species
from burnfront.fields.gas_law import Sample
from burnfront.fields.layout import AXES, Floats, path_of, snapshot_count
from burnfront.fields.names import ABSOLUTE_PRESSURES, QUANTITIES, STATE, Found, recognise
from burnfront.fields.options import ReadOptions, unit_argument
from burnfront.fields.species import Composition, find_composition
from burnfront.tables import bare, read_header
from burnfront.units import conversion

_COLDEST = 50.0
"""[K] A temperature with no unit that falls below this may be in Celsius."""
_THINNEST = 500.0
"""[Pa] A pressure that is mostly below this is gauge, or in another unit."""
_TRACE = 1e-3
"""Species that together stay below this fraction need not be weighed."""


@dataclass(frozen=True)
class Understanding:
    found: Mapping[str, Found]
    """The file's field for each quantity, by our name."""
    system: str
    """Of the fields that declare no unit."""
    datum: float
    """[Pa] What the pressure is measured from, or the pressure itself if the file has none."""
    composition: Composition
    complete: bool
    """Whether the species make up the whole mixture."""
    notes: tuple[str, ...] = ()

    def conversion(self, ours: str) -> tuple[float, float]:
        """The factor and offset to SI."""
        quantity, unit = QUANTITIES[ours], self.found[ours].unit
        usual = quantity.cgs if self.system == "cgs" else 1.0
        factor, offset = conversion(unit, quantity.unit) if unit else (usual, 0.0)
        return factor, offset + (self.datum if ours == "p" else 0)


def understand(raw: xr.Dataset, options: ReadOptions) -> Understanding:
    """Settle names, units and the kind of fractions, or say which option would."""
    found, composition = _by_names(raw, options)
    fields = {ours: found[ours].name for ours in STATE if ours in found}
    fields |= {f"Y_{species}": name for species, (name, _) in composition.fields.items()}
    picked = xr.Dataset(
        {ours: raw.variables[name] for ours, name in fields.items()}, attrs=raw.attrs
    )
    cells = glimpse(picked, list(fields), snapshot_count(picked) - 1)
    fractions = _fractions(composition, cells)
    composition = replace(
        composition, fields={name: composition.fields[name] for name in fractions}
    )
    unweighed = [name for name in fractions if name not in composition.weights]
    is_whole = gas_law.sums_to_one(fractions)
    is_weighed = float(np.max(sum(fractions[name] for name in unweighed))) < _TRACE
    datum = _datum(raw, found, options)
    known = Understanding(found, "si", datum, composition, is_whole and is_weighed)
    whole = fractions if known.complete else {}
    system = given_system = options.unit_system or raw.attrs.get("unit_system")
    if not system and "rho" in found and not found["rho"].unit:
        both = (_sample(replace(known, system=one), cells, whole) for one in ("si", "cgs"))
        system = gas_law.unit_system(*both)
    if not system and raw.attrs.get("ask_units"):
        raise InputError(
            "nothing in it tells SI from CGS, and this format is written in both; say which, as "
            f"in {argument('unit_system', 'cgs')}."
        )
    known = replace(known, system=system or "si")
    stated = {ours for ours, one in found.items() if options.units.keys() & {ours, one.name}}
    trusted = bool(stated & {"p", "rho"}) or options.operating_pressure is not None
    _check_sizes(known, cells, trusted)
    basis, notes = composition.basis, _assumed_units(known, given_system)
    if fractions and basis != "density":
        basis = options.fractions or basis
    if "rho" in found:
        sample = _sample(known, cells, whole)
        if "T" not in stated:
            gas_law.check_celsius(sample)
        if known.datum and "p" in found:
            gas_law.check_gauge(sample, known.datum)
        evident = sample.basis() if whole else ""
        if evident and basis in ("mass", "mole") and not options.fractions:
            gas_law.check_basis(sample, basis, evident)
        basis = basis or evident
        if sample.p is not None:
            weighed = "mass" if basis == "density" else basis
            notes.append(gas_law.check_pressure(sample, weighed, trusted, path_of(raw)))
        elif evident and not composition.basis:
            notes.append(f"The pressure is uniform only if these are {evident} fractions.")
    if fractions and not basis:
        raise InputError(
            f"nothing tells whether {', '.join(list(fractions)[:3])} and the other species are "
            f"mass or mole fractions; say which, as in {argument('fractions', 'mass')}."
        )
    if unweighed and (basis == "mole" or not is_weighed):
        advice = (
            f"molar masses cannot be told from the names {', '.join(unweighed[:4])}; give "
            f"{argument('mechanism')}, or formulas with {argument('rename')}."
        )
        if basis == "mole" and is_whole and not is_weighed:
            raise InputError(f"its mole fractions cannot be converted, since {advice}")
        notes.append(f"Some {advice}")
    if fractions and not is_whole:
        total = np.sum(list(fractions.values()), axis=0)
        notes.append(
            f"The fractions sum to {total.min():.2f}–{total.max():.2f}: that does for regimes, "
            "but chemistry needs every species."
        )
    return replace(known, composition=replace(composition, basis=basis), notes=tuple(notes))


def _assumed_units(known: Understanding, stated: str | None) -> list[str]:
    """Notes on units that neither the file, its format, the user nor the gas law gave."""
    notes, found = [], known.found
    lengths = [found[axis].name for axis in AXES if axis in found and not found[axis].unit]
    if lengths and not stated:
        unit = "cm" if known.system == "cgs" else "m"
        notes.append(
            f"Lengths ({', '.join(lengths)}) have no unit, and are read in {unit}; if they are in "
            f"another, give it, as in {unit_argument('x', 'mm')}."
        )
    if "p" in found and not (stated or found["p"].unit or "rho" in found):
        notes.append(
            f"{found['p'].name} has no unit and no density to check it by, and is read in Pa; if "
            f"it is in another, give it, as in {unit_argument('p', 'kPa')}."
        )
    return notes


def check_alike(raw: xr.Dataset, known: Understanding, options: ReadOptions) -> None:
    """Refuse a file of a series whose cells contradict how the others are read."""
    basis = known.composition.basis
    with warnings.catch_warnings(action="ignore", category=BurnfrontWarning):
        try:
            own = understand(raw, options)
        except InputError:  # What this file leaves open, the others settle; a fault remains.
            settled: dict[str, Any] = {"unit_system": known.system}
            settled |= {"fractions": basis} if basis in ("mass", "mole") else {}
            own = understand(raw, replace(options, **settled))
    for its, theirs, kind in (
        (own.system.upper(), known.system.upper(), "units"),
        (own.composition.basis, basis, "fractions"),
    ):
        if its != theirs:
            raise InputError(
                f"p = ρRT/W shows {its} {kind} here, but {theirs} in the later files of the "
                "series; convert them to one kind, or keep them in separate folders."
            )


def least_alike(series: xr.Dataset, known: Understanding) -> set[int]:
    """The snapshots of a series in memory that `check_alike` would refuse, if it refused any.

    They are those with the most extreme values, and those that fit the gas law worst.
    """
    cells = {ours: series[known.found[ours].name].values for ours in STATE if ours in known.found}
    whole = cells["rho"] if known.composition.basis == "density" else 1.0
    fractions = {
        species: factor * series[name].values / whole
        for species, (name, factor) in known.composition.fields.items()
    }
    measures = [
        measure(values, axis=1) for values in cells.values() for measure in (np.min, np.median)
    ]
    if fractions:
        measures.append(np.max([np.abs(own - 0.5).max(axis=1) for own in fractions.values()], 0))
    if "rho" in cells:
        sample = _sample(known, cells, fractions if known.complete else {})
        ideal = np.log(sample.ideal_pressure(known.composition.basis))
        stored = np.median(ideal, axis=1)[:, None] if sample.p is None else np.log(np.abs(sample.p))
        measures.append(np.abs(ideal - stored).mean(axis=1))
    return {int(number) for one in measures for number in one.argsort()[[0, 1, -4, -3, -2, -1]]}


def _by_names(raw: xr.Dataset, options: ReadOptions) -> tuple[dict[str, Found], Composition]:
    declared = {str(name): str(one.attrs.get("units", "")) for name, one in raw.variables.items()}
    if strays := options.units.keys() - declared.keys() - QUANTITIES.keys():
        where = argument("units", flag="--unit")
        raise unknown(f"field in {where}", min(strays), [*STATE, *declared])
    given = dict(options.units)
    if "x" in given:
        given = dict.fromkeys(("y", "z", "dx", "dy", "dz"), given["x"]) | given
    found = recognise(declared, given)
    if "T" not in found:
        listed = ", ".join(list(declared)[:12]) + (", …" if len(declared) > 12 else "")
        raise InputError(
            f"there is no temperature (T) among its fields ({listed}); if one of them is, name it "
            f"with {argument('rename', {'NAME': 'T'})}."
        )
    others = [name for name in declared if name not in {one.name for one in found.values()}]
    units = {name: unit for name, unit in declared.items() if unit in ("%", "ppm")} | given
    composition = find_composition(
        others, units, raw.attrs.get("fractions", ""), options.molar_masses
    )
    if composition.basis == "density" and "rho" not in found:
        raise InputError("the species are partial densities, but there is no density (rho).")
    return found, composition


def _fractions(composition: Composition, cells: Mapping[str, Floats]) -> dict[str, Floats]:
    """The sampled species. A field such as `H` that is no fraction is taken for something else."""
    whole = np.maximum(cells["rho"], 1e-300) if composition.basis == "density" else 1.0
    fractions = {}
    for species, (name, factor) in composition.fields.items():
        values = factor * cells[f"Y_{species}"] / whole
        extreme = values[np.abs(values - 0.5).argmax()]
        if -0.2 < extreme < 1.2:
            fractions[species] = values
        elif surely_species(species):
            raise InputError(
                f"{name} reaches {extreme:g}, which is no fraction; if it is in per cent or ppm, "
                f"say so, as in {unit_argument(name, '%')}."
            )
    return fractions


def _datum(raw: xr.Dataset, found: Mapping[str, Found], options: ReadOptions) -> float:
    name = found["p"].name if "p" in found else ""
    if bare(read_header(name, "Pa").name) in [*ABSOLUTE_PRESSURES.split(), "rhort"]:
        return 0.0
    stated = f"{name} {raw[name].attrs.get('units')} {options.units.get('p')}" if name else ""
    is_gauge = raw.attrs.get("gauge") or re.search(r"(?i)(psi|bar|pa)g\b|gauge", stated)
    if name and is_gauge and options.operating_pressure is None:
        raise InputError(
            f"{name!r} is gauge pressure; say what it is measured from, as in "
            f"{argument('operating_pressure', '1atm')}, or export the absolute pressure."
        )
    return options.operating_pressure or 0.0


def _in_si(known: Understanding, cells: Mapping[str, Floats], ours: str) -> Floats:
    factor, offset = known.conversion(ours)
    return factor * cells[ours] + offset


def _sample(
    known: Understanding, cells: Mapping[str, Floats], whole: Mapping[str, Floats]
) -> Sample:
    T, rho = (_in_si(known, cells, ours) for ours in ("T", "rho"))
    uniform = np.full_like(T, known.datum) if known.datum else None
    p = _in_si(known, cells, "p") if "p" in cells else uniform
    return Sample(T, p, rho, whole, known.composition.weights)


def _check_sizes(known: Understanding, cells: Mapping[str, Floats], trusted: bool) -> None:
    if not known.found["T"].unit and cells["T"].min() < _COLDEST:
        raise InputError(
            f"{known.found['T'].name} falls to {cells['T'].min():g}, and has no unit; give "
            f"{unit_argument('T', 'degC')} or {unit_argument('T', 'K')}."
        )
    if "p" in cells and not trusted:
        p = _in_si(known, cells, "p")
        if p.min() <= 0 or np.median(p) < _THINNEST:
            raise InputError(
                f"{known.found['p'].name} runs from {p.min():g} to {p.max():g} Pa; "
                + gas_law.pressure_advice()
            )
