"""Limits on a YAML document, checked before Cantera's reader builds all of it in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from burnfront.errors import InputError

MAX_NESTING = 32
MAX_VALUES = 1_000_000


@dataclass
class _Size:
    values: int = 1
    depth: int = 0


def bounded_scalars(document: str) -> Iterator[str]:
    """The document's scalars, with "" for each empty list or table.

    Towards the limits, an alias counts as a copy of what it names.
    """
    opened = [_Size()]
    anchors: list[str | None] = []
    named: dict[str | None, _Size] = {}
    values = 0
    for event in _events(document):
        size = _Size()
        if isinstance(event, yaml.ScalarEvent):
            named[event.anchor] = size
            yield event.value
        elif isinstance(event, yaml.CollectionStartEvent):
            # Until it ends, an alias of it would be one inside itself.
            named[event.anchor] = _Size(depth=MAX_NESTING + 1)
            anchors.append(event.anchor)
            opened.append(_Size(values=0))
        elif isinstance(event, yaml.CollectionEndEvent):
            size = named[anchors.pop()] = opened.pop()
            size.depth += 1
            values -= size.values  # counted as they came
            if size.values == 1:
                yield ""
        elif isinstance(event, yaml.AliasEvent):
            size = named.get(event.anchor, size)
        values += size.values
        opened[-1].values += size.values
        opened[-1].depth = max(opened[-1].depth, size.depth)
        if len(anchors) + size.depth > MAX_NESTING:
            raise InputError(f"it nests more than {MAX_NESTING} deep, the limit.")
        if values > MAX_VALUES:
            raise InputError(f"it holds over {MAX_VALUES:,} values, the limit for a mechanism.")


def _events(document: str) -> Iterator[yaml.Event]:
    try:
        yield from yaml.parse(document, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"not valid YAML: {cause}.") from error
