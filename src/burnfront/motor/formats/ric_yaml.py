"""The YAML of openMotor's files. Its two Python tags are read as lists; nothing is executed."""

import re
from pathlib import Path
from typing import Any

import yaml

from burnfront.errors import InputError
from burnfront.store import PathLike

MAX_RIC_BYTES = 2**24
MAX_ENTRIES = 1_500_000
"""Lines and commas together. Each point of a custom grain can take six."""
MAX_NESTING = 32
_TUPLE = "tag:yaml.org,2002:python/tuple"
_FILE_TYPE = "tag:yaml.org,2002:python/object/apply:uilib.fileIO.fileTypes"
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d+)?")
_WORDS = {"true": True, "false": False, "yes": True, "no": False, "null": None, "~": None, "": None}
_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class FileType(list[int]):
    """What kind of openMotor file this is."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(tuple, lambda dumper, data: dumper.represent_sequence(_TUPLE, data))
_Dumper.add_representer(FileType, lambda dumper, data: dumper.represent_sequence(_FILE_TYPE, data))


def dump(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, default_flow_style=None)


def load(path: PathLike) -> Any:
    """A file's dicts, lists, numbers, switches and text."""
    with Path(path).open("rb") as file:
        content = file.read(MAX_RIC_BYTES + 1)
    if len(content) > MAX_RIC_BYTES:
        raise InputError(f"larger than {MAX_RIC_BYTES >> 20} MiB, the limit.")
    if content.count(b"\n") + content.count(b",") > MAX_ENTRIES:
        raise InputError(f"it has over {MAX_ENTRIES:,} entries, the limit.")
    try:
        parser = _Parser(content)
        parser.get_event()
        if isinstance(parser.get_event(), yaml.StreamEndEvent):
            raise InputError("the file is empty.")
        return _value(parser, parser.get_event(), {}, 0)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{line}not valid YAML: {error.problem}; check its indent.") from error
    except yaml.YAMLError as error:
        raise InputError("not UTF-8 text; save it as UTF-8.") from error


class Block(dict[str, Any]):
    """A mapping that knows where it stands."""

    line: int


def _value(parser: Any, event: Any, anchors: dict[str, Any], nesting: int) -> Any:
    """Built from the parser's events: that bounds nesting, keeps lines, and is faster."""
    kind, value = type(event), event
    if kind is yaml.AliasEvent:
        if event.anchor not in anchors:
            raise _fault(event, f"*{event.anchor} refers to nothing")
        return anchors[event.anchor]
    if event.tag and "python" in event.tag and event.tag not in (_TUPLE, _FILE_TYPE):
        raise _fault(event, f"the tag {event.tag!r:.80} is none that a motor file has")
    if kind is yaml.ScalarEvent:
        value = event.value
        if event.implicit[0] and len(value) < 16 and value.isascii() and value.isdigit():
            value = int(value)
        elif event.implicit[0]:
            value = float(value) if _NUMBER.fullmatch(value) else _WORDS.get(value.lower(), value)
    elif nesting == MAX_NESTING:
        raise _fault(event, f"nested more than {MAX_NESTING} deep, the limit")
    elif kind is yaml.SequenceStartEvent:
        value = []
        while type(inner := parser.get_event()) is not yaml.SequenceEndEvent:
            value.append(_value(parser, inner, anchors, nesting + 1))
    else:
        value = Block()
        value.line = event.start_mark.line + 1
        while type(key := parser.get_event()) is not yaml.MappingEndEvent:
            if type(key) is not yaml.ScalarEvent:
                raise _fault(key, "a key must be a word")
            if key.value in value:
                raise _fault(key, f"{key.value!r:.40} is given twice; check its indent")
            value[key.value] = _value(parser, parser.get_event(), anchors, nesting + 1)
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _fault(event: Any, problem: str) -> InputError:
    return InputError(f"line {event.start_mark.line + 1}: {problem}.")
