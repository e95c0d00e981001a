"""Where compiled kernels are kept between runs."""

import atexit
import hashlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs


@cache
def cache_folder() -> Path:
    """`$BURNFRONT_CACHE` or the user's cache folder; a temporary one if that is read-only."""
    folder = Path(os.environ.get("BURNFRONT_CACHE") or platformdirs.user_cache_dir("burnfront"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="burnfront-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def source_digest(*files: Path) -> str:
    """A short hash of source files, so that editing one retires the kernels built from it."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
