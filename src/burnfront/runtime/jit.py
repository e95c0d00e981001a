"""The one way that hot loops are compiled.

Numba has no public way to choose a kernel's cache, to retire it when a kernel that it calls is
edited, or to recover from a damaged one. So this module uses Numba's internals, and
`pyproject.toml` caps Numba at the last release that it was tested with.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast, overload

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

from burnfront.runtime.cache import cache_folder, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


class _SharedCache(NullCache):
    """Numba's cache in the user's folder, opened only for kernels that are called."""

    def __init__(self, function: FunctionType) -> None:
        self.function, self.digest = function, _digest(function.__module__)

    @cached_property
    def stored(self) -> Any:
        config = cast(Any, numba.config)
        users_folder, config.CACHE_DIR = (
            config.CACHE_DIR,
            str(cache_folder() / "numba" / self.digest),
        )
        try:
            return FunctionCache(self.function)
        finally:
            config.CACHE_DIR = users_folder

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first load its whole compiler, which is a quarter of a short command's time.
        # Cached machine code needs only the runtime; on a miss, the compiler loads itself.
        rtsys.initialize(target_context)
        try:
            return self.stored._load_overload(sig, target_context)
        except Exception:  # noqa: BLE001  (unpickling a damaged file can raise anything)
            with _writing():
                self.stored.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with _writing():
            self.stored.save_overload(sig, data)


@contextmanager
def _writing() -> Iterator[None]:
    """Unlocked, two processes that save different signatures can pick the same data file."""
    from filelock import FileLock

    # On a full disk the kernel still runs; it is only compiled again next time.
    with FileLock(cache_folder() / "numba.lock"), suppress(OSError):
        yield


@cache
def _digest(module: str) -> str:
    """Numba notices edits only to a kernel's own file, though it inlines kernels from others."""
    return source_digest(Path(__file__), *sorted(_source_files(module)))


@cache
def _source_files(module: str) -> set[Path]:
    """The file of a module, and of every module whose kernels or intrinsics it has imported."""
    namespace = vars(sys.modules[module])
    files = {Path(namespace["__file__"])}
    compiled = (value for value in namespace.values() if type(value).__module__.startswith("numba"))
    for other in {getattr(value, "__module__", module) for value in compiled} - {module}:
        if not other.startswith("numba"):
            files |= _source_files(other)
    return files


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile with Numba: cached for the user, free of the GIL, with NumPy's division by zero.

    `options` go to `numba.njit`. Kernels are serial; `runtime.threads` runs them side by side.
    """

    def compiled(function: FunctionType) -> Any:
        dispatcher = cast(Any, numba.njit(nogil=True, error_model="numpy", **options)(function))
        dispatcher._cache = _SharedCache(function)
        return dispatcher

    return compiled if function is None else compiled(function)
