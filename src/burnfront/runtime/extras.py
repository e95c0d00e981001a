"""Libraries that are installed only on request."""

import json
import shlex
import sys
from importlib import import_module
from types import ModuleType

from burnfront.errors import BurnfrontError


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise BurnfrontError(
            f"this needs {error.name}, which is not installed; add the extra `{extra}` with "
            f"`{_install_command(extra)}`."
        ) from error


def _install_command(extra: str) -> str:
    """Installs from where this copy came: on PyPI, the name would find another package or none."""
    from importlib.metadata import distribution
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    installed = distribution("burnfront")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    source = [f".[{extra}]"]  # in a checkout
    if url := origin.get("url"):
        if history := origin.get("vcs_info"):
            url = f"{history['vcs']}+{url}@{history['commit_id']}"
        source = [f"burnfront[{extra}] @ {url}"]
        if origin.get("dir_info", {}).get("editable"):
            source = ["-e", f"{url2pathname(urlparse(url).path)}[{extra}]"]
    if (installed.read_text("INSTALLER") or "").strip() == "uv":  # its environments have no pip
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *source])
    return shlex.join([sys.executable, "-m", "pip", "install", *source])
