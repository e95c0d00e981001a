"""Libraries that are installed only on request."""

from importlib import import_module
from types import ModuleType

from burnfront.errors import BurnfrontError


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise BurnfrontError(
            f"this needs {error.name}, which is not installed; add it with "
            f"`pip install 'burnfront[{extra}]'`, or `uv sync --extra {extra}` in a checkout."
        ) from error
