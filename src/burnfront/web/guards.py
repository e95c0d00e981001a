"""Who may ask, how much they may send, and what the page may load."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 2**27
MAX_REQUEST_BYTES = 2**24

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Access:
    """The secrets of one launch, which keep out the machine's other users."""

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self.ticket: str | None = secrets.token_hex(16)
        """Works once. A browser is started with it, as anyone can read a program's arguments."""

    def admits(self, secret: str) -> bool:
        if self.ticket and secrets.compare_digest(secret.encode(), self.ticket.encode()):
            self.ticket = None
            return True
        return secrets.compare_digest(secret.encode(), self.token.encode())


def _refusal(scope: Scope, access: Access) -> PlainTextResponse | None:
    headers = Headers(scope=scope)
    own = f"http://{headers['host']}"
    # A link from elsewhere may open the page, which by itself does nothing.
    opens_page = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if headers.get("origin", own) != own or (is_foreign and not opens_page):
        return PlainTextResponse("The workbench answers only its own page.", 403)
    # Only the page's own files can be had by GET. A cookie would go to every port of this host.
    secret = headers.get("authorization", "").removeprefix("Bearer ")
    if scope["method"] not in ("GET", "HEAD") and not access.admits(secret):
        advice = (
            "Open the whole address that “burnfront serve” printed; its token is new each time."
        )
        return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
    return None


class OwnPageOnly:
    """Refuses other sites and other users, and tells the browser to load only from here."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope, self.access) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_guarded)
