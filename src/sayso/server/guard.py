"""The one check that every request and socket passes: Host, Origin, then the token. It denies by default."""

import hashlib
import hmac
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sayso.domain.errors import Problem
from sayso.server.common import problem_response

# Any other name may be a web site that has pointed its own domain at this machine.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_COOKIE_DAYS = 400  # the most that browsers allow
# KaTeX sizes some signs with style attributes. They can fetch nothing, and no HTML from a model is ever shown.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self'; media-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_SIGNED_OUT = """<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>Sayso</title>
<h1>This browser is not signed in to Sayso</h1><p>Open the link that <code>sayso</code> printed when it started.</p>"""


class Keys:
    """The token itself never reaches the browser, the terminal or a command line: stand-ins do."""

    def __init__(self, token: str) -> None:
        self.token = token
        self.cookie = hmac.new(token.encode(), b"cookie", hashlib.sha256).hexdigest()
        # Cookies ignore ports, so two data folders on one machine need two names.
        self.cookie_name = "sayso_" + hmac.new(token.encode(), b"name", hashlib.sha256).hexdigest()[:8]
        self.link = secrets.token_urlsafe(24)  # good until this server stops
        self._once: str | None = None

    def single_use(self) -> str:
        """For the browser's command line, which other users of the machine can read."""
        self._once = secrets.token_urlsafe(24)
        return self._once

    def redeem(self, key: str) -> bool:
        if self._once and _same(key, self._once):
            self._once = None
            return True
        return _same(key, self.link) or _same(key, self.token)


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await (self._answer(HTTPConnection(scope)) or self._app)(scope, receive, send_with_headers)

    def _answer(self, request: HTTPConnection) -> Response | None:
        """The guard's own response, or None to let the request through."""
        headers, keys = request.headers, self._keys
        host = headers.get("host", "")
        if not _LOOPBACK_HOST.fullmatch(host):
            return _refuse(403, "bad_host", "Sayso answers only to 127.0.0.1 and localhost. Use one of those.")
        # Browsers leave Origin off plain GETs, but say there whether another site, or another port, is asking.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            foreign and headers.get("sec-fetch-dest") != "document"
        ):
            return _refuse(403, "bad_origin", "Other web pages may not use Sayso. Open Sayso's own page.")
        route = request.scope.get("method"), request.scope["path"]
        if route == ("GET", "/healthz"):
            return None
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        signed_in = (scheme.lower() == "bearer" and _same(bearer.strip(), keys.token)) or _same(
            request.cookies.get(keys.cookie_name, ""), keys.cookie
        )
        if route == ("GET", "/signin") and (keys.redeem(request.query_params.get("token", "")) or signed_in):
            response = RedirectResponse("/", 303)
            response.set_cookie(keys.cookie_name, keys.cookie, _COOKIE_DAYS * 86400, httponly=True, samesite="lax")
            return response
        if signed_in:
            return None
        if "text/html" in headers.get("accept", ""):
            return HTMLResponse(_SIGNED_OUT, 401)
        return _refuse(401, "unauthorised", "Send the token as `Authorization: Bearer`, or open the launch link.")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _refuse(status: int, code: str, message: str) -> Response:
    return problem_response(status, Problem(code=code, message=message))
