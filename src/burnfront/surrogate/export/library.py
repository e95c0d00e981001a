"""A surrogate's C, built with the user's compiler and called from Python, so as to time it."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.runtime.progress import task
from burnfront.surrogate.export.c import export_c
from burnfront.surrogate.model import Surrogate

FLAGS = ("-O2", "-march=native")


def build_library(model: Surrogate) -> ctypes.CDLL | None:
    """None if `$CC`, or else `cc`, is missing or fails."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    with task("Compiling the C"), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, library = export_c(model, folder)[0], str(Path(folder, "learned.so"))
        line = [*compiler, *FLAGS, "-shared", "-fPIC", str(source), "-o", library, "-lm"]
        try:
            subprocess.run(line, check=True, capture_output=True)
            return ctypes.CDLL(library)
        except (OSError, subprocess.CalledProcessError):
            return None


def call(function: Any, cells: int, *arguments: Any) -> int:
    """Arguments are contiguous arrays, floats, or None for a null pointer."""
    passed: list[Any] = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            passed.append(ctypes.c_void_p(argument.ctypes.data))
        else:
            passed.append(None if argument is None else ctypes.c_double(argument))
    return int(function(cells, *passed))
