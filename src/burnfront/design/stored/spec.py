"""The plan of a database: its ranges, how they are sampled, and what counts as neutral."""

import math
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from burnfront.design.stored.entries import flat_entries, named_motor, parse_range
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace, Mask
from burnfront.design.stored.stack import StackFamily
from burnfront.documents import known_entries, read_toml, table_entries
from burnfront.errors import InputError, check_version, located, unknown
from burnfront.grain import Star
from burnfront.grain.arrays import Floats
from burnfront.store import PathLike

VERSION = 1
"""Of the plan's format. A file that names none has the first."""
SAMPLINGS = ("grid", "sobol", "active")
MAX_DESIGNS = 10_000_000
_DEFAULT_DESIGNS = {"sobol": 20_000, "active": 2_000}
_DEFAULT_MOTORS = 2_000
_SETTINGS = (
    "shape",
    "aft_shape",
    "inhibited",
    "sampling",
    "designs",
    "measure",
    "limit",
    "require",
    "curves",
)
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


@dataclass(frozen=True)
class Condition:
    """A rule of the study, such as `web >= fillet`; designs that break it are excluded."""

    left: str
    comparison: str
    right: str

    def holds(self, columns: Mapping[str, Floats]) -> Mask:
        return _COMPARISONS[self.comparison](columns[self.left], columns[self.right])

    def __str__(self) -> str:
        return f"{self.left} {self.comparison} {self.right}"


@dataclass(frozen=True)
class DatabaseSpec:
    """What `build_database` builds.

    Parameters
    ----------
    space
        The family, and the range of each variable.
    requirement
        What counts as neutral.
    sampling
        `"grid"`, `"sobol"` or `"active"`.
    designs
        How many `sobol` or `active` sampling burns back; None for its default.
    counts
        How many values each variable takes on a grid; a whole number takes all, unless given.
    conditions
        Designs that break one are excluded.
    curves
        Whether to store each design's whole curve.
    """

    space: DesignSpace
    requirement: Requirement = field(default_factory=Requirement)
    sampling: str = "sobol"
    designs: int | None = None
    counts: Mapping[str, int] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    curves: bool = False

    def __post_init__(self) -> None:
        if self.sampling not in SAMPLINGS:
            raise unknown("sampling", str(self.sampling), SAMPLINGS)
        if not isinstance(self.curves, bool):
            raise InputError(f"curves ({self.curves!r:.40}) must be true or false.")
        if not self.space.dimensions:
            raise InputError("every variable is fixed; give at least one a range.")
        if self.sampling == "grid" and self.designs is not None:
            raise InputError(
                "a grid's size follows from its counts; to choose the number of designs, use "
                "sobol or active sampling."
            )
        if type(self.size) is not int or not 1 <= self.size <= MAX_DESIGNS:
            raise InputError(
                f"the number of designs ({self.size!r:.40}) must be a whole number from 1 to "
                f"{MAX_DESIGNS:,}."
            )

    @property
    def size(self) -> int:
        if self.sampling == "grid":
            return math.prod(self.grid_counts())
        if self.designs is not None:
            return self.designs
        is_stack = isinstance(self.space.family, StackFamily)
        return _DEFAULT_MOTORS if is_stack else _DEFAULT_DESIGNS[self.sampling]

    def grid_counts(self) -> list[int]:
        counts = []
        for variable, low, high in self.space.ranges():
            most = int(high - low) + 1 if variable.is_whole or low == high else None
            count = self.counts.get(variable.name, most)
            if count is None:
                raise InputError(f"a grid needs a count for {variable.name}; add one to its range.")
            counts.append(min(count, most or count))
        return counts


PAPER = DatabaseSpec(
    space=DesignSpace.of(
        Family(Star),
        {
            "outer_radius": (0.1, 0.2),
            "points": (5, 5),
            "inner_radius": (0.005, 0.05),
            "web": (0.005, 0.05),
            "fillet": (0.002, 0.01),
            "angle_fraction": (0.1, 0.9),
        },
    ),
    sampling="grid",
    counts={"outer_radius": 11, "inner_radius": 10, "web": 10, "fillet": 5, "angle_fraction": 9},
    conditions=(Condition("web", ">=", "fillet"),),
)
"""Table 3 of Oh et al., with the condition that their counts imply."""


def read_spec(path: PathLike) -> DatabaseSpec:
    """The plan in a TOML file with `[database]` and `[ranges]` tables.

    Examples
    --------
    >>> read_spec("examples/design/finocyl_table.toml").size
    256
    """
    content = read_toml(path)
    with located(path):
        check_version(table_entries(content).get("version", VERSION), VERSION)
        tables = known_entries(content, "table", ["version", "motor", "database", "ranges"])
        settings = known_entries(
            tables.get("database", {}),
            "[database] setting",
            _SETTINGS,
        )
        given = flat_entries(tables.get("ranges", {}))
        ends = settings.get("inhibited", "" if "length" in given else None)
        family = Family.named(settings.get("shape", "star"), ends)
        if "motor" in tables:
            motor = named_motor(tables["motor"], Path(path).parent)
            family = StackFamily.around(family, motor, settings.get("aft_shape"))
        elif "aft_shape" in settings:
            raise InputError('aft_shape needs a motor; name its file first: motor = "mine.toml".')
        names = family.names
        entries = known_entries(given, f"{family.name} variable", names)
        ranges, counts = {}, {}
        for variable in family.variables:
            if variable.name not in entries:
                if variable.default is None:
                    raise InputError(f"[ranges] gives no value or range for {variable.name}.")
                continue
            ranges[variable.name], count = parse_range(variable, entries[variable.name])
            if count is not None:
                counts[variable.name] = count
        rules = settings.get("require", [])
        rules = rules if isinstance(rules, list) else [rules]
        return DatabaseSpec(
            DesignSpace.of(family, ranges),
            Requirement(**{key: settings[key] for key in ("measure", "limit") if key in settings}),
            settings.get("sampling", "grid" if counts else "sobol"),
            settings.get("designs"),
            counts,
            tuple(dict.fromkeys(_condition(str(rule), names) for rule in rules)),
            settings.get("curves", family.is_whole),
        )


def _condition(text: str, names: list[str]) -> Condition:
    match = re.fullmatch(r"\s*(\w+)\s*([<>]=?)\s*(\w+)\s*", text)
    if not match:
        raise InputError(f"{text!r} must compare two variables, like 'web >= fillet'.")
    for name in (match[1], match[3]):
        if name not in names:
            raise unknown("variable", name, names)
    return Condition(*match.groups())
