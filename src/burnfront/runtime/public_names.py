"""A package's public names, each written once: as an import in its `__init__.py`."""

import ast
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def public_names(package: str) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """`__all__`, `__getattr__` and `__dir__` for `package`: all that it imports from burnfront.

    A name that is imported under `if TYPE_CHECKING:` loads its module only on first use.
    """
    module = sys.modules[package]
    sources = {
        alias.name: str(node.module)
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, ast.ImportFrom) and node.module not in ("typing", __name__)
        for alias in node.names
    }

    def find(name: str) -> Any:
        if name not in sources:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(sources[name]), name)

    return sorted(sources), find, lambda: sorted({*vars(module), *sources})
