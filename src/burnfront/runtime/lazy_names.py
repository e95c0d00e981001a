"""A package's public names whose modules are imported only on first use."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for `package`, given the module within it that holds each name.

    The names also join the package's `dir()`, by which `help()` and completion find them.
    """
    namespace = vars(sys.modules[package])

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    namespace["__dir__"] = lambda: sorted({*namespace, *modules})
    return find
