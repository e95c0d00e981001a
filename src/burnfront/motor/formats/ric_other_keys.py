"""The keys that other versions of openMotor, and its forks, add: kept to be written back."""

import json
from collections.abc import Container, Mapping
from typing import Any

from burnfront.errors import InputError

MAX_OTHER_BYTES = 2**20


def others(block: Mapping[str, Any], known: Container[str]) -> dict[str, Any]:
    return {key: entry for key, entry in block.items() if key not in known}


def as_text(blocks: dict[str, dict[str, Any]]) -> str:
    """JSON, by the name of each block that has any."""
    parts, size = [], 0
    # YAML's aliases can make a short file stand for more than memory holds.
    for part in json.JSONEncoder(sort_keys=True).iterencode({k: v for k, v in blocks.items() if v}):
        parts.append(part)
        if (size := size + len(part)) > MAX_OTHER_BYTES:
            raise InputError(f"its unknown keys hold over {MAX_OTHER_BYTES >> 20} MiB, the limit.")
    return "".join(parts) if any(blocks.values()) else ""


def from_text(text: str) -> dict[str, dict[str, Any]]:
    try:
        blocks = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError("openmotor: other_keys is damaged; delete it.") from error
    if not isinstance(blocks, dict) or not all(isinstance(each, dict) for each in blocks.values()):
        raise InputError("openmotor: other_keys is damaged; delete it.")
    return blocks


def blocks_of(document: Mapping[str, Any]) -> dict[str, Any]:
    """Each block of a file, by a name that still fits it after the motor is edited."""
    data = document["data"]
    blocks = {"file": document, "data": data}
    blocks |= {name: data.get(name) or {} for name in ("nozzle", "config", "propellant")}
    for tab in data["propellant"].get("tabs", ()):
        blocks[f"tab from {float(tab.get('minPressure', 0)):g} Pa"] = tab
    for place, grain in enumerate(data["grains"], 1):
        name = f"grain {place}, {str(grain['type']).lower()}"
        blocks |= {name: grain, f"{name}, properties": grain["properties"]}
    return blocks
