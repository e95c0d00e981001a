"""Who may ask, how much they may send, and what the page may load."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 2**27
MAX_REQUEST_BYTES = 2**24

FRAME_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; frame-ancestors 'self'"
)
"""For a report's 3-D view, whose script is inline: it runs, and can reach nothing."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _is_foreign(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    own = f"http://{headers['host']}"
    if headers.get("origin", own) != own:
        return True
    # A link from elsewhere may open the page, which by itself does nothing.
    opens_page = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not opens_page


class OwnPageOnly:
    """Refuses what another site's page asks for, and tells the browser to load only from here."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refused = scope["type"] == "http" and _is_foreign(scope)
        refusal = PlainTextResponse("The workbench answers only its own page.", 403)
        await (refusal if refused else self.app)(scope, receive, send_guarded)
