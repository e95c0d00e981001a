"""A program as LLVM code in which every value is a vector of `LANES` cells.

Numba compiles through the same LLVM, but its type inference takes minutes on a large
mechanism, and its loop vectoriser may give up in silence. Vectors written out avoid both.
"""

import math
import struct
from collections.abc import Iterator, Sequence
from itertools import count

from burnfront.chemistry.codegen.program import Instruction, Program
from burnfront.chemistry.codegen.series import ATANH_SERIES, EXP2_SERIES, EXP_SERIES, ROUNDER

LANES = 8
"""One AVX-512 register; LLVM uses two or four narrower ones elsewhere."""

_PIECES_IN_A_MODULE = 16
"""About a second's compilation, which bounds its memory and the wait for progress or Ctrl-C."""
_REALS = f"<{LANES} x double>"
_INTEGERS = f"<{LANES} x i64>"
_FLAGS = f"<{LANES} x i1>"
_ATTRIBUTES = 'noinline nounwind "min-legal-vector-width"="512"'


def _bits(number: float) -> int:
    return int(struct.unpack("<Q", struct.pack("<d", number))[0])


def _constant(number: float) -> str:
    return f"splat (double 0x{_bits(number):016X})"


class _Function:
    """The lines of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names = count()

    def value(self, text: str) -> str:
        name = f"%t{next(self._names)}"
        self.lines.append(f"{name} = {text}")
        return name

    def address(self, slot: int) -> str:
        return self.value(f"getelementptr {_REALS}, ptr %workspace, i64 {slot}")

    def arithmetic(self, operation: str, a: str, b: str) -> str:
        return self.value(f"f{operation} contract {_REALS} {a}, {b}")

    def multiply_add(self, a: str, b: str, c: str) -> str:
        return self.arithmetic("add", self.arithmetic("mul", a, b), c)

    def integer(self, operation: str, a: str, b: str | int) -> str:
        b = f"splat (i64 {b})" if isinstance(b, int) else b
        return self.value(f"{operation} {_INTEGERS} {a}, {b}")

    def to_bits(self, x: str) -> str:
        return self.value(f"bitcast {_REALS} {x} to {_INTEGERS}")

    def from_bits(self, x: str) -> str:
        return self.value(f"bitcast {_INTEGERS} {x} to {_REALS}")

    def series(self, coefficients: Sequence[float], x: str) -> str:
        result = _constant(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            result = self.multiply_add(result, x, _constant(coefficient))
        return result

    def where(self, a: str, b: str, then: str, otherwise: str) -> str:
        less = self.value(f"fcmp olt {_REALS} {a}, {b}")
        return self.value(f"select {_FLAGS} {less}, {_REALS} {then}, {_REALS} {otherwise}")

    def sqrt(self, x: str) -> str:
        return self.value(f"call {_REALS} @llvm.sqrt.v{LANES}f64({_REALS} {x})")

    def exp(self, x: str) -> str:
        """2^k times a polynomial in the remainder of x / ln 2."""
        low, high = _constant(-700), _constant(700)
        x = self.where(x, low, low, x)
        x = self.where(high, x, high, x)
        rounded = self.multiply_add(x, _constant(1 / math.log(2)), _constant(ROUNDER))
        octaves = self.arithmetic("sub", rounded, _constant(ROUNDER))
        fraction = self.series(EXP_SERIES, self.multiply_add(octaves, _constant(-math.log(2)), x))
        return self.scaled(fraction, rounded)

    def exp2(self, x: str) -> str:
        rounded = self.arithmetic("add", x, _constant(ROUNDER))
        octaves = self.arithmetic("sub", rounded, _constant(ROUNDER))
        return self.scaled(self.series(EXP2_SERIES, self.arithmetic("sub", x, octaves)), rounded)

    def scaled(self, fraction: str, rounded: str) -> str:
        """`fraction` times 2^k, for the k in the low bits of `rounded`."""
        exponent = self.integer("shl", self.to_bits(rounded), 52)
        return self.from_bits(self.integer("add", self.to_bits(fraction), exponent))

    def log(self, x: str) -> str:
        """k·ln 2 + 2·atanh((m − 1) / (m + 1)), for x = 2^k·m with m within √2 of one."""
        bits = self.to_bits(x)
        octaves = self.integer("ashr", self.integer("sub", bits, _bits(math.sqrt(0.5))), 52)
        mantissa = self.from_bits(self.integer("sub", bits, self.integer("shl", octaves, 52)))
        below, above = (self.arithmetic(sign, mantissa, _constant(1)) for sign in ("sub", "add"))
        ratio = self.arithmetic("div", below, above)
        series = self.series(ATANH_SERIES, self.arithmetic("mul", ratio, ratio))
        whole = self.value(f"sitofp {_INTEGERS} {octaves} to {_REALS}")
        return self.multiply_add(
            series, ratio, self.arithmetic("mul", whole, _constant(math.log(2)))
        )


def _body(piece: list[Instruction]) -> list[str]:
    function = _Function()
    names: dict[int, str] = {}
    for operation, target, operands in piece:
        if operation == "load":
            address = function.address(operands[0])
            names[target] = function.value(f"load {_REALS}, ptr {address}, align 8")
            continue
        inputs = [names[x] if isinstance(x, int) else _constant(x) for x in operands]
        if operation == "store":
            address = function.address(target)
            function.lines.append(f"store {_REALS} {inputs[0]}, ptr {address}, align 8")
        elif operation in ("add", "sub", "mul", "div"):
            names[target] = function.arithmetic(operation, *inputs)
        else:
            names[target] = getattr(function, operation)(*inputs)
    return function.lines


def _define(name: str, lines: list[str]) -> str:
    header = f"define void @{name}(ptr %workspace) {_ATTRIBUTES} {{"
    return "\n".join([header, *lines, "ret void", "}"])


def llvm_modules(program: Program) -> Iterator[tuple[str, int]]:
    """Modules to link, each with the count of pieces that it holds.

    The last has `void entry(workspace)` for each entry point, and a string `contents` that gives
    the workspace's size and the entry points' names.
    """
    numbers = range(len(program.pieces))
    for first in numbers[::_PIECES_IN_A_MODULE]:
        own = numbers[first : first + _PIECES_IN_A_MODULE]
        parts = [f"declare {_REALS} @llvm.sqrt.v{LANES}f64({_REALS})"]
        parts += [_define(f"piece{index}", _body(program.pieces[index])) for index in own]
        yield "\n".join(parts), len(own)
    contents = " ".join([str(program.slots), *program.entries])
    parts = [f'@contents = constant [{len(contents) + 1} x i8] c"{contents}\\00"']
    parts += [f"declare void @piece{index}(ptr)" for index in numbers]
    for name, pieces in program.entries.items():
        parts.append(_define(name, [f"call void @piece{i}(ptr %workspace)" for i in pieces]))
    yield "\n".join(parts), 0
