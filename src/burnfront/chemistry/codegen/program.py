"""Routines over a workspace of numbered slots, and their order of evaluation.

A routine assigns new values to slots, all computed from the slots' old values. It has no loops
or branches, so any target can print it, and its lanes never diverge.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from burnfront.chemistry.codegen.expressions import Node, Real

_SHORTEST_PIECE, _LONGEST_PIECE = 200, 600
"""Operations in one generated function: a compiler's time grows faster than its length."""

_SLOW = ("div", "exp", "exp2", "log", "sqrt")

Operand = int | float
"""The number of an earlier value, or a constant."""


class Workspace:
    """Hands out slots, in order. Reading a slot is using it in a formula."""

    def __init__(self) -> None:
        self.size = 0

    def slots(self, count: int) -> list[Real]:
        self.size += count
        return [Node("load", (slot,)) for slot in range(self.size - count, self.size)]


class Routine:
    """Assignments, given as pairs of slots and their new values.

    Operations run as they were written, unless there are `phases`: groups of values, each of which
    is computed, with all that it needs, before the next. They change only the speed.
    """

    def __init__(
        self,
        *assignments: tuple[Sequence[Real], Iterable[Real]],
        phases: Sequence[Iterable[Real]] = (),
    ) -> None:
        self.phases = phases
        self.values = {
            cast(Node, slot).arguments[0]: value
            for slots, values in assignments
            for slot, value in zip(slots, values, strict=True)
        }


class Instruction(NamedTuple):
    operation: str
    """An arithmetic operation, `load` (slot) or `store` (value)."""
    target: int
    """The value that it defines; for `store`, the slot."""
    operands: tuple[Any, ...]


@dataclass(frozen=True)
class Program:
    """Short straight functions, and the order in which each entry point calls them."""

    pieces: list[list[Instruction]]
    entries: dict[str, list[int]]
    slots: int


def assemble(workspace: Workspace, entries: Mapping[str, Sequence[Routine]]) -> Program:
    """Order every routine once, however often the entry points call it."""
    pieces: list[list[Instruction]] = []
    placed: dict[Routine, range] = {}
    slots = workspace.size
    for routine in dict.fromkeys(routine for calls in entries.values() for routine in calls):
        own, scratch_end = _split(_phases(routine), workspace.size)
        placed[routine] = range(len(pieces), len(pieces) + len(own))
        pieces += own
        slots = max(slots, scratch_end)
    calls = {
        name: [piece for routine in routines for piece in placed[routine]]
        for name, routines in entries.items()
    }
    return Program(pieces, calls, slots)


def _needed(values: Iterable[Real], found: set[Node]) -> list[Node]:
    """The operations behind the values, in written order, but for those already `found`."""
    new: list[Node] = []
    pending = list(values)
    while pending:
        node = pending.pop()
        if isinstance(node, Node) and node not in found:
            found.add(node)
            new.append(node)
            pending += node.arguments
    return sorted(new, key=lambda node: node.serial)


def waves(values: Iterable[Real]) -> list[list[Real]]:
    """Phases that start independent slow operations together, so that they overlap."""
    depths: dict[Any, int] = {}
    phases: dict[int, list[Real]] = {}
    for node in _needed(values, set()):
        depths[node] = max(depths.get(argument, 0) for argument in node.arguments)
        if node.operation in _SLOW:
            depths[node] += 1
            phases.setdefault(depths[node], []).append(node)
    return [phases[depth] for depth in sorted(phases)]


def linearise(routine: Routine) -> list[Instruction]:
    """The routine's operations in order, without repeated or unused ones."""
    return [step for phase in _phases(routine) for step in phase]


def _phases(routine: Routine) -> list[list[Instruction]]:
    """Each store comes as early as it can: once its value exists and its slot has been read."""
    numbers: dict[Node, int] = {}
    known: dict[tuple[Any, ...], int] = {}
    found: set[Node] = set()
    used = set(_needed(routine.values.values(), set()))
    phases: list[list[Instruction]] = []
    for values in (*routine.phases, routine.values.values()):
        phases.append([])
        for node in filter(used.__contains__, _needed(values, found)):
            operands = tuple(numbers.get(argument, argument) for argument in node.arguments)
            # Types are part of the key, since value 1 and the constant 1.0 compare equal.
            key = (node.operation, *operands, *map(type, operands))
            if key not in known:
                known[key] = len(known)
                phases[-1].append(Instruction(node.operation, known[key], operands))
            numbers[node] = known[key]
    stores: dict[int, list[Instruction]] = {}
    for slot, value in routine.values.items():
        operand: Operand = numbers[value] if isinstance(value, Node) else float(cast(float, value))
        ready = max(operand if isinstance(operand, int) else -1, known.get(("load", slot, int), -1))
        stores.setdefault(ready, []).append(Instruction("store", slot, (operand,)))
    return [stores.get(-1, [])] + [
        [one for step in phase for one in (step, *stores.get(step.target, []))] for phase in phases
    ]


def _runs(phases: list[list[Instruction]]) -> list[list[Instruction]]:
    """Cuts fall between phases where they can, since few values are in flight there."""
    runs: list[list[Instruction]] = []
    for phase in filter(None, phases):
        length = math.ceil(len(phase) / math.ceil(len(phase) / _LONGEST_PIECE))
        for start in range(0, len(phase), length):
            part = phase[start : start + length]
            if runs and len(runs[-1]) + len(part) < _SHORTEST_PIECE:
                runs[-1] += part
            else:
                runs.append(part)
    return runs


def _inputs(step: Instruction) -> list[int]:
    return [] if step.operation == "load" else [x for x in step.operands if isinstance(x, int)]


def _split(phases: list[list[Instruction]], scratch: int) -> tuple[list[list[Instruction]], int]:
    """Cut a routine into pieces that hand values on through slots from `scratch` upward."""
    steps = [step for phase in phases for step in phase]
    overwritten = {step.target for step in steps if step.operation == "store"}
    homes = {
        step.target: step.operands[0]
        for step in steps
        if step.operation == "load" and step.operands[0] not in overwritten
    }
    runs = _runs(
        [
            [step for step in phase if step.operation == "store" or step.target not in homes]
            for phase in phases
        ]
    )
    last_run: dict[int, int] = {}
    stored = {}
    for index, run in enumerate(runs):
        for step in run:
            last_run |= dict.fromkeys(_inputs(step), index)
            if step.operation == "store" and _inputs(step):
                stored[index, step.operands[0]] = step.target
    pieces, free, end = [], [], scratch
    for index, run in enumerate(runs):
        piece, present = [], set()
        for step in run:
            for value in _inputs(step):
                if value not in present:
                    present.add(value)
                    piece.append(Instruction("load", value, (homes[value],)))
                    if last_run[value] == index and homes[value] >= scratch:
                        free.append(homes[value])
            piece.append(step)
            if step.operation == "store":
                continue
            present.add(step.target)
            if (index, step.target) in stored:
                homes[step.target] = stored[index, step.target]
            elif last_run[step.target] > index:
                if not free:
                    free, end = [end], end + 1
                homes[step.target] = free.pop()
                piece.append(Instruction("store", homes[step.target], (step.target,)))
        pieces.append(piece)
    return pieces, end
