"""Reads and sets the cookies of the user's own browser, those that no script can touch too.

The tab sends a request with a ticket to the path in question, and Z1 answers it itself. The page
sees neither the request's cookies nor the reply's.
"""

import asyncio
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from aiohttp import web

from z1py.contract.access import RESERVED_PREFIX, TICKET_HEADER
from z1py.contract.browser_state import BrowserState, PresentCookies
from z1py.contract.timing import RETURN_SECONDS
from z1py.page.document import Document
from z1py.sweep.lanes.blank_pages import resetting_page

ANY_PATH = f"{RESERVED_PREFIX}cookies"  # Gets the cookies of `/`, and passes the app's CSP.


def cookies_in(header: str) -> dict[str, str]:
    """Where a name is repeated, the first has the longest path, and servers read that one."""
    pairs = [each.strip().partition("=") for each in header.split(";") if each.strip()]
    return {name: value for name, _, value in reversed(pairs)}


@dataclass
class _Ticket:
    set_cookies: Sequence[str]
    presented: Mapping[str, str]


class CookieTickets:
    def __init__(self) -> None:
        self._open: dict[str, _Ticket] = {}
        self._seeds: dict[str, tuple[web.Response, asyncio.Future[str]]] = {}  # By path.

    def seeding(
        self, start: BrowserState, set_cookies: Sequence[str]
    ) -> AbstractContextManager[tuple[str, asyncio.Future[str]]]:
        """Shows a page that stores all this."""
        start = start.model_copy(update={"url": "?failure="})
        return self.showing(resetting_page(start, [("Set-Cookie", each) for each in set_cookies]))

    @contextmanager
    def showing(self, page: web.Response) -> Iterator[tuple[str, asyncio.Future[str]]]:
        """The page's path, and what went wrong once it has run."""
        path = f"{RESERVED_PREFIX}seed/{secrets.token_urlsafe()}"
        _, done = self._seeds[path] = page, asyncio.Future()
        try:
            yield path, done
        finally:
            del self._seeds[path]

    def expects(self, request: web.BaseRequest) -> bool:
        return TICKET_HEADER in request.headers or request.path in self._seeds

    async def visit(
        self, document: Document, path: str, set_cookies: Sequence[str] = ()
    ) -> Mapping[str, str]:
        """The headers that the browser sends to the path."""
        key = secrets.token_urlsafe()
        ticket = self._open[key] = _Ticket(set_cookies, {})
        try:
            await document.ask(PresentCookies(path=path, ticket=key), RETURN_SECONDS)
        finally:
            self._open.pop(key, None)
        return ticket.presented

    def answer(self, request: web.BaseRequest) -> web.Response:
        if request.path in self._seeds:
            page, done = self._seeds[request.path]
            if not request.query:
                return page
            if "failure" in request.query and not done.done():
                done.set_result(request.query["failure"])
            return web.Response(status=204)
        ticket = self._open.pop(request.headers[TICKET_HEADER], None)
        if ticket is None:
            return web.Response(status=403, text="The ticket is unknown.\n")
        ticket.presented = request.headers
        headers = [("Set-Cookie", cookie) for cookie in ticket.set_cookies]
        return web.Response(status=204, headers=[*headers, ("Cache-Control", "no-store")])
