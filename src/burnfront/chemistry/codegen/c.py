"""A program as C, over the type and the functions of `templates/lanes.c.j2`."""

import math

from burnfront.chemistry.codegen.program import Instruction, Operand, Program

_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}


def _operand(x: Operand) -> str:
    if isinstance(x, int):
        return f"t{x}"
    if math.isnan(x):
        return "(double)NAN"
    return repr(x) if math.isfinite(x) else "HUGE_VAL" if x > 0 else "-HUGE_VAL"


def _lanes(x: Operand) -> str:
    """Only operators spread a constant over the lanes by themselves."""
    return _operand(x) if isinstance(x, int) else f"ALL({_operand(x)})"


def _statement(step: Instruction) -> str:
    operation, target, operands = step
    if operation == "store":
        return f"w[{target}] = {_lanes(operands[0])};"
    if operation == "load":
        value = f"w[{operands[0]}]"
    elif operation in _OPERATORS:
        value = f" {_OPERATORS[operation]} ".join(map(_operand, operands))
    else:
        value = f"{operation.upper()}({', '.join(map(_lanes, operands))})"
    return f"lanes t{target} = {value};"


def _function(name: str, statements: list[str]) -> str:
    return "\n  ".join([f"ROUTINE {name}(lanes *w) {{", *statements]) + "\n}\n"


def c_source(name: str, program: Program) -> str:
    """A function `<name>_<entry>(w)` for each entry point, on a workspace of `program.slots`."""
    pieces = [
        _function(f"{name}_{index}", list(map(_statement, piece)))
        for index, piece in enumerate(program.pieces)
    ]
    entries = [
        _function(f"{name}_{entry}", [f"{name}_{index}(w);" for index in indices])
        for entry, indices in program.entries.items()
    ]
    return "\n".join(pieces + entries)


def c_string(text: str) -> str:
    """A literal in which anything but letters and digits is escaped, so that text stays text."""
    escaped = (chr(byte) if bytes([byte]).isalnum() else f"\\{byte:03o}" for byte in text.encode())
    return f'"{"".join(escaped)}"'
