"""The routes: the page's own files, and the actions that it calls."""

import json
import mimetypes
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, validate_call
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from burnfront import report
from burnfront.web.guards import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, OwnPageOnly
from burnfront.web.outcomes import Binary, attempt
from burnfront.web.session import Session

_AREAS = [
    "session",
    "motor",
    "stand",
    "grain",
    "maps",
    "neutral",
    "search",
    "data",
    "regimes",
    "surrogate",
]
"""Modules of `actions`. Each loads on first use, so neither workflow pays for the other."""
_TURNABLE = Path(report.__file__).with_name("templates") / "turnable.js"
_KEYWORDS = TypeAdapter(dict[str, Any])
_CHECKS = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)


def create_app(session: Session) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app = Starlette(
        routes=[
            Route("/api/{area}/{name}", _call, methods=["POST"], max_body_size=MAX_REQUEST_BYTES),
            Route("/upload", _upload, methods=["POST"], max_body_size=MAX_UPLOAD_BYTES),
            Route("/turnable.js", lambda request: FileResponse(_TURNABLE)),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
            Middleware(OwnPageOnly, session.access),
        ],
    )
    app.state.session = session
    return app


@cache
def _action(area: str, name: str) -> Callable[..., Any]:
    module = import_module(f"burnfront.web.actions.{area}") if area in _AREAS else None
    if name not in getattr(module, "__all__", ()):
        raise HTTPException(404)
    return validate_call(config=_CHECKS)(getattr(module, name))


def _respond(work: Callable[[], Any], keywords: dict[str, Any] | None = None) -> Response:
    """A user's mistake is an answer like any other, so it too has status 200."""
    outcome = attempt(work, keywords)
    if isinstance(binary := outcome.get("value"), Binary):
        about = json.dumps(outcome | {"value": binary.about})
        return Response(binary.content, 200, {"Outcome": about}, "application/octet-stream")
    body = to_json(outcome, inf_nan_mode="null", fallback=lambda array: array.tolist())
    return Response(body, media_type="application/json")


async def _call(request: Request) -> Response:
    body, session = await request.body(), request.app.state.session

    def answer() -> Response:
        action = _action(**request.path_params)
        read = attempt(lambda: _KEYWORDS.validate_json(body))
        if "error" in read:
            return JSONResponse(read)
        return _respond(lambda: action(session, **read["value"]), read["value"])

    return await run_in_threadpool(answer)


async def _upload(request: Request) -> Response:
    name, folder = request.query_params.get("name", ""), request.app.state.session.folder
    return await run_in_threadpool(_respond, partial(folder.keep, name, await request.body()))
