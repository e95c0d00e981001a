"""Choosing the designs of a database: on a grid, quasi-randomly, or near the class border."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from burnfront.design.learning.features import feature_count
from burnfront.design.learning.fitting import MIN_DESIGNS, fit_model, shows_border
from burnfront.design.learning.tuning import usual_settings
from burnfront.design.stored.journal import Journal
from burnfront.design.stored.spec import DatabaseSpec
from burnfront.design.stored.table import DesignTable
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import track

_ON_FACES = 0.01
"""Share of quasi-random designs at each end of a range, so that a table spans all of it."""
_SPREAD_SHARE, _ROUNDS = 0.3, 7
_CANDIDATES_PER_CHOICE = 25
MAX_ACTIVE_DESIGNS = 100_000


def build_database(
    spec: DatabaseSpec,
    seed: int = 0,
    *,
    stored: DesignTable | None = None,
    journal: Path | None = None,
) -> DesignTable:
    """Choose designs as the plan says, and burn them back.

    Parameters
    ----------
    spec
        The plan: `PAPER`, one from `read_spec`, or a `DatabaseSpec` of your own.
    seed
        Of the quasi-random designs.
    stored
        A table that is to grow by the designs that it lacks.
    journal
        A folder in which work is saved as it goes, and from which a later call takes it up.

    Examples
    --------
    >>> len(build_database(PAPER))
    49500
    """
    if spec.sampling == "active" and spec.size > MAX_ACTIVE_DESIGNS:
        raise InputError(
            f"active sampling takes at most {MAX_ACTIVE_DESIGNS:,} designs; use sobol."
        )
    burn = Journal(spec, journal).burn

    def grown(table: DesignTable | None, designs: Floats) -> DesignTable:
        if table is None:
            return burn(designs).under(spec.conditions)
        return table.joined(burn(designs[table.lacks(designs)]).under(spec.conditions))

    if stored is not None:
        stored = grown(stored, spec.space.low[None][:0])  # refuses a table of another kind
        stored = replace(stored, requirement=spec.requirement)
    if spec.sampling == "active":
        return _active(spec, seed, stored, grown)
    return grown(stored, _grid(spec) if spec.sampling == "grid" else _spread(spec, spec.size, seed))


def _grid(spec: DatabaseSpec) -> Floats:
    levels = [
        np.linspace(low, high, count).round(0 if variable.is_whole else 15)
        for (variable, low, high), count in zip(
            spec.space.ranges(), spec.grid_counts(), strict=True
        )
    ]
    return np.stack(np.meshgrid(*levels, indexing="ij"), axis=-1).reshape(-1, len(levels))


def _spread(spec: DatabaseSpec, count: int, seed: int) -> Floats:
    points = (spec.space.sobol(count, seed) - _ON_FACES) / (1 - 2 * _ON_FACES)
    return spec.space.from_unit(points)


def _active(
    spec: DatabaseSpec,
    seed: int,
    stored: DesignTable | None,
    grown: Callable[[DesignTable | None, Floats], DesignTable],
) -> DesignTable:
    """A spread of designs, then rounds of those whose class the model so far is least sure of."""
    first = max(1, round(_SPREAD_SHARE * spec.size))
    table = grown(stored, _spread(spec, first, seed))
    counts = np.diff(np.linspace(first, spec.size, _ROUNDS + 1).round()).astype(int)
    guided = False
    for turn, count in enumerate(track(counts[counts > 0], "Sampling near the border"), 1):
        candidates = _spread(spec, count * _CANDIDATES_PER_CHOICE, seed + turn)
        candidates = candidates[table.lacks(candidates)]
        chosen = candidates[:count]
        if shows_border(table) and len(table.valid.distinct) >= MIN_DESIGNS:
            settings = usual_settings(feature_count(table.space))
            model, guided = fit_model(table, seed=seed, settings=settings), True
            chosen = candidates[np.argsort(abs(model.margin_of(candidates)))[:count]]
        table = grown(table, chosen)
    if not guided:
        message = "too few designs of one class to show a border, so they are spread evenly."
        warnings.warn(message, BurnfrontWarning, stacklevel=3)
    return table
