"""Arithmetic that records itself, with exact derivatives on request.

A formula written with these functions works on floats (it computes), on `Node`s (it builds a
graph to compile) and on `Dual`s (it builds the graph of its derivatives too).
"""

import math
import operator
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

OCTAVES = 1000.0
_INNER = -1
"""The index of `chained`'s own variable."""
_serials = count()


class Symbol:
    """A quantity that is not known until the compiled code runs."""

    __slots__ = ()

    def __add__(self, other: "Real") -> "Real":
        return _apply("add", self, other)

    def __radd__(self, other: "Real") -> "Real":
        return _apply("add", other, self)

    def __sub__(self, other: "Real") -> "Real":
        return _apply("sub", self, other)

    def __rsub__(self, other: "Real") -> "Real":
        return _apply("sub", other, self)

    def __mul__(self, other: "Real") -> "Real":
        return _apply("mul", self, other)

    def __rmul__(self, other: "Real") -> "Real":
        return _apply("mul", self, other)

    def __truediv__(self, other: "Real") -> "Real":
        return _apply("div", self, other) if isinstance(other, Symbol) else self * (1 / other)

    def __rtruediv__(self, other: "Real") -> "Real":
        return _apply("div", other, self)

    def __neg__(self) -> "Real":
        return self * -1.0


Real = Symbol | float


class Node(Symbol):
    """One operation. Serial numbers keep the order in which the formula was written."""

    __slots__ = ("arguments", "operation", "serial")
    __match_args__ = ("operation", "arguments")

    def __init__(self, operation: str, arguments: tuple[Any, ...]) -> None:
        self.operation = operation
        self.arguments = arguments
        self.serial = next(_serials)


class Dual(Symbol):
    """A value with its non-zero derivatives, by the index of the variable."""

    __slots__ = ("partials", "value")

    def __init__(self, value: Real, partials: dict[int, Real]) -> None:
        self.value = value
        self.partials = partials


def value_of(x: Real) -> Real:
    return x.value if isinstance(x, Dual) else x


def partials_of(x: Real) -> dict[int, Real]:
    return x.partials if isinstance(x, Dual) else {}


_ON_FLOATS: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "exp": math.exp,
    "exp2": math.exp2,
    "log": math.log,
    "sqrt": math.sqrt,
    "where": lambda a, b, then, otherwise: then if a < b else otherwise,
}
_SLOPES: dict[str, Callable[..., tuple[Real, ...]]] = {
    "add": lambda result, a, b: (1.0, 1.0),
    "sub": lambda result, a, b: (1.0, -1.0),
    "mul": lambda result, a, b: (b, a),
    "div": lambda result, a, b: (1 / b, -result * (1 / b)),
    "exp": lambda result, a: (result,),
    "exp2": lambda result, a: (result * math.log(2),),
    "log": lambda result, a: (1 / a,),
    "sqrt": lambda result, a: (0.5 / result,),
}


def _apply(operation: str, *arguments: Real) -> Real:
    kinds = {type(argument) for argument in arguments}
    if Dual in kinds:
        return _with_partials(operation, arguments)
    if Node not in kinds:
        return _ON_FLOATS[operation](*arguments)
    written: tuple[Any, ...] = (operation, *arguments)
    match written:
        case ("mul", _, 0) | ("div", 0, _):
            return 0.0
        case ("add" | "sub", x, 0) | ("add", 0, x) | ("mul", x, 1):
            return x
        # Signs move outward, until a sum absorbs them.
        case ("sub", 0, x):
            return -x
        case ("add", x, Node("mul", (y, -1.0))) | ("add", Node("mul", (y, -1.0)), x):
            return x - y
        case ("sub", x, Node("mul", (y, -1.0))):
            return x + y
        case ("mul", Node("mul", (x, -1.0)), float() as y):
            return x * -y
        case ("mul", x, Node("mul", (y, -1.0))) | ("mul", Node("mul", (x, -1.0)), y):
            return -(x * y)
        case ("where", _, _, then, otherwise) if then == otherwise:
            return then
    return Node(operation, tuple(x if isinstance(x, Symbol) else float(x) for x in arguments))


def _with_partials(operation: str, arguments: tuple[Real, ...]) -> Dual:
    values = [value_of(argument) for argument in arguments]
    result = _apply(operation, *values)
    partials: dict[int, Real] = {}
    if operation == "where":
        a, b = values[:2]
        then, otherwise = map(partials_of, arguments[2:])
        for key in then | otherwise:
            partials[key] = where_less(a, b, then.get(key, 0.0), otherwise.get(key, 0.0))
        return Dual(result, partials)
    for argument, slope in zip(arguments, _SLOPES[operation](result, *values), strict=True):
        if slope == 1 and not partials:
            partials = dict(partials_of(argument))
        elif slope != 0:
            for key, partial in partials_of(argument).items():
                partials[key] = partials.get(key, 0.0) + slope * partial
    return Dual(result, partials)


def exp(x: Real) -> Real:
    """Compiled code limits `x` to ±700, so the result is never zero or infinite."""
    return _apply("exp", x)


def exp2(x: Real) -> Real:
    """2^x within 1e-12, at half the cost of `exp`. `x` must lie within ±`OCTAVES`."""
    return _apply("exp2", x)


def bounded_exp2(x: Real) -> Real:
    """`exp2` of any `x`, which is limited to its range."""
    bounded = minimum(OCTAVES, maximum(-OCTAVES, value_of(x)))
    return exp2(Dual(bounded, x.partials) if isinstance(x, Dual) else bounded)


def chained(function: Callable[[Real], Real], x: Real) -> Real:
    """`function(x)`, with one derivative carried through it however many `x` has."""
    if not isinstance(x, Dual):
        return function(x)
    result = function(Dual(x.value, {_INNER: 1.0}))
    partials = dict(partials_of(result))
    slope = partials.pop(_INNER, 0.0)
    for key, partial in x.partials.items():
        partials[key] = partials.get(key, 0.0) + slope * partial
    return Dual(value_of(result), partials)


def log(x: Real) -> Real:
    """`x` must be positive."""
    return _apply("log", x)


def sqrt(x: Real) -> Real:
    return _apply("sqrt", x)


def where_less(a: Real, b: Real, then: Real, otherwise: Real) -> Real:
    """`then` where `a < b`; `otherwise` elsewhere, and where either is NaN."""
    return _apply("where", a, b, then, otherwise)


def minimum(a: Real, b: Real) -> Real:
    """`b` where either is NaN."""
    return where_less(a, b, a, b)


def maximum(a: Real, b: Real) -> Real:
    """`b` where either is NaN."""
    return where_less(b, a, a, b)


def absolute(x: Real) -> Real:
    return maximum(-x, x)


def total(terms: Iterable[Real]) -> Real:
    return sum(terms, 0.0)


def dot(left: Iterable[Real], right: Iterable[Real]) -> Real:
    return total(a * b for a, b in zip(left, right, strict=True))
