"""Who gets in: a page that the start-up link has paired, or a program that holds the token."""

import asyncio
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from z1py.contract.errors import Code, Z1Error
from z1py.contract.timing import REMOTE_REPLY_SECONDS
from z1py.core.access import own_origin, same_secret
from z1py.system.connection_owner import is_own_user

_STATUS = {Code.DENIED: 403, Code.NOT_FOUND: 404, Code.LIMIT: 413, Code.INTERNAL: 500}


def error_reply(error: Z1Error, status: int | None = None) -> web.Response:
    body = {"code": error.code, "cause": error.cause, "remedy": error.remedy}
    return web.json_response({"error": body}, status=status or _STATUS.get(error.code, 400))


async def presents(socket: web.WebSocketResponse, secret: str) -> bool:
    """As its first message, because a browser cannot add a header to a WebSocket."""
    with suppress(TimeoutError):
        async with asyncio.timeout(REMOTE_REPLY_SECONDS):
            first = await socket.receive()
        return first.type == WSMsgType.TEXT and same_secret(first.data, secret)
    return False


class Door:
    """Every route needs `Authorization: Bearer`, unless it is given to `leave_open`."""

    def __init__(self, token: str | None = None, allowed_origins: Iterable[str] = ()) -> None:
        self.token = token or secrets.token_urlsafe(32)
        self._allowed_origins = frozenset(allowed_origins)
        self._pairing_code: str | None = secrets.token_urlsafe(24)
        self._open: set[web.AbstractResource] = set()

    def link(self, page_url: str) -> str:
        """A fragment reaches no server or log, and this one works once."""
        return f"{page_url}#pair={self._pairing_code}"

    def guard(self, app: web.Application) -> None:
        app.middlewares.append(self._admit)
        app.on_response_prepare.append(self._add_headers)
        self.leave_open(app.router.add_post("/pair", self._pair).resource)

    def leave_open(self, resource: web.AbstractResource | None) -> None:
        """For what holds no secret and does nothing, such as the page's own files."""
        assert resource is not None
        self._open.add(resource)

    async def admit_socket(self, socket: web.WebSocketResponse) -> None:
        if not await presents(socket, self._authorization):
            raise _wrong_token()

    @web.middleware
    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._check_sender(request)
            if request.method == "OPTIONS" and self._allowed_origin(request):
                return _preflight_reply(request)
            if request.match_info.route.resource in self._open or self._holds_token(request):
                return await handler(request)
        except Z1Error as error:
            return error_reply(error)
        return error_reply(_wrong_token(), 401)

    def _check_sender(self, request: web.Request) -> None:
        host = request.headers.get("Host", "")
        if own_origin(host) is None:
            raise Z1Error(Code.DENIED, "the Host is not loopback", "Use localhost.")
        origin = request.headers.get("Origin")
        if origin not in (None, f"{request.scheme}://{host}") and not self._allowed_origin(request):
            raise Z1Error(Code.DENIED, "this origin is not allowed", "Use the printed link.")

    def _holds_token(self, request: web.Request) -> bool:
        return same_secret(request.headers.get("Authorization", ""), self._authorization)

    @property
    def _authorization(self) -> str:
        return f"Bearer {self.token}"

    def _allowed_origin(self, request: web.Request) -> str | None:
        origin = request.headers.get("Origin")
        return origin if origin in self._allowed_origins else None

    async def _pair(self, request: web.Request) -> web.Response:
        _check_user(request)
        given = (await request.read()).decode(errors="replace")
        if self._pairing_code is None or not same_secret(given, self._pairing_code):
            remedy = "Use the browser that opened it first, or restart the command for a new link."
            raise Z1Error(Code.DENIED, "this link is old or has been used", remedy)
        self._pairing_code = None
        return web.json_response({"token": self.token})

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.setdefault("Content-Security-Policy", "frame-ancestors 'none'")
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        if origin := self._allowed_origin(request):
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers.add("Vary", "Origin")


def _wrong_token() -> Z1Error:
    remedy = "Open the link that the command printed, or send Authorization: Bearer."
    return Z1Error(Code.DENIED, "the token is missing or wrong", remedy)


def _check_user(request: web.Request) -> None:
    """Opening the link puts it on a command line, which every user of the machine can read."""
    if os.environ.get("Z1_ALLOW_OTHER_USERS", "").lower() in ("1", "true", "yes", "on"):
        return
    connection = request.get_extra_info("socket")
    if connection is None or not is_own_user(connection):
        cause = "this connection comes from another user than the one who started the command"
        remedy = "Open the link as that user, or restart the command with Z1_ALLOW_OTHER_USERS=1."
        raise Z1Error(Code.DENIED, cause, remedy)


def _preflight_reply(request: web.Request) -> web.Response:
    asked = ("Method", "Methods"), ("Headers", "Headers")
    headers = {
        f"Access-Control-Allow-{answer}": request.headers.get(f"Access-Control-Request-{name}", "")
        for name, answer in asked
    }
    return web.Response(status=204, headers=headers)
