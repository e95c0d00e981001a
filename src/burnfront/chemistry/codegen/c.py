"""A program as C99, for one cell at a time."""

import math

from burnfront.chemistry.codegen.program import Instruction, Operand, Program

_FORMS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "div": "{} / {}",
    "exp": "exp({0} < -700 ? -700 : {0} > 700 ? 700 : {0})",
    "log": "log({})",
    "sqrt": "sqrt({})",
    "where": "{} < {} ? {} : {}",
}


def _operand(x: Operand) -> str:
    if isinstance(x, int):
        return f"t{x}"
    return repr(x) if math.isfinite(x) else "INFINITY" if x > 0 else "-INFINITY"


def _statement(step: Instruction) -> str:
    operation, target, operands = step
    if operation == "load":
        return f"const double t{target} = w[{operands[0]}];"
    if operation == "store":
        return f"w[{target}] = {_operand(operands[0])};"
    return f"const double t{target} = {_FORMS[operation].format(*map(_operand, operands))};"


def _function(name: str, statements: list[str]) -> str:
    return "\n  ".join([f"static void {name}(double *w) {{", *statements]) + "\n}\n"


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
