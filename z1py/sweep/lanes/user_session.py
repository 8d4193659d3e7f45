"""Lends the user's sign-in to a lane, and hands back what the server renews.

A lane's cookie jar gets only the cookies that scripts can read. The others are added to each
request that leaves the lane, as the user's browser would send them to that path.
"""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web

from z1py.contract.access import RELAY_PATH, RESERVED_PREFIX
from z1py.contract.browser_state import BrowserState, CopyState, StoredEntry, WriteStored
from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.contract.timing import RETURN_SECONDS
from z1py.core.rules.conditions import Request
from z1py.page.document import Document
from z1py.page.pulse import Pulse
from z1py.page.tabs import Tab, document_of
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import Reply
from z1py.sweep.lanes.cookie_tickets import ANY_PATH, CookieTickets, cookies_in
from z1py.sweep.lanes.renewals import renewed_cookies
from z1py.sweep.safety.broker import TokenBroker
from z1py.sweep.safety.tokens import swapped, swapped_in_storage

log = logging.getLogger(__name__)


class UserSession:
    def __init__(
        self,
        tab: Tab | None,
        pulse: Pulse,
        tickets: CookieTickets,
        own: Origin,
        broker: TokenBroker,
    ) -> None:
        self.broker = broker
        self.notes: list[str] = []
        self._copied: BrowserState | None = None
        self._own = own
        self._is_gone = False
        self._tab = tab
        self._pulse = pulse
        self._tickets = tickets
        self._host: str | None = None
        self._presented: dict[str, asyncio.Task[Mapping[str, str]]] = {}  # By path.
        self._everywhere: Mapping[str, str] = {}
        self._returned: WriteStored | None = None
        self._replaced: set[tuple[str, str]] = (
            set()
        )  # Cookies, which a replayed reply may set again.

    @property
    def is_empty(self) -> bool:
        """Whether nothing that could be a sign-in has been copied."""
        return not (self._everywhere.get("cookie") or (self._copied and self._copied.entries))

    async def copy(self) -> BrowserState:
        """Afresh, with the newest tokens. The user may move on or close the tab meanwhile."""
        if self._tab is None:
            return BrowserState(url=f"{self._own}/")
        try:
            state = await (await self._document()).ask(CopyState())
        except Z1Error:
            if self._copied is None:
                raise
            return self._copied
        if self._copied and Origin.of(state.url) != Origin.of(self._copied.url):
            return self._copied
        self._copied = state
        origin = Origin.of(state.url)
        self._host = origin.host if origin else None
        self._everywhere = await self._present(ANY_PATH)
        if state.incomplete:
            names = ", ".join(state.incomplete)
            self.notes.append(f"not all of the IndexedDB database {names} could be copied")
        return state

    async def lend(
        self, request: web.BaseRequest, origin: Origin, *, may_reach_api: bool
    ) -> web.BaseRequest:
        path = request.raw_path.partition("?")[0]
        is_z1s = path.startswith(RESERVED_PREFIX) and not path.startswith(RELAY_PATH)
        is_call = request.headers.get("sec-fetch-dest", "empty") in ("empty", "document", "iframe")
        if is_call and not is_z1s and (newest := self.broker.newest):
            renewed = [(name, swapped(value, newest)) for name, value in request.headers.items()]
            request = request.clone(headers=renewed)
        if origin.host != self._host or is_z1s:  # Cookies know no ports.
            return request
        users = await self._sent_to(path) if may_reach_api and is_call else self._everywhere
        headers = request.headers.copy()
        own = cookies_in(headers.get("cookie", "")).items()
        cookies = cookies_in(users.get("cookie", ""))
        cookies.update(each for each in own if each not in self._replaced)
        if cookies:
            headers["Cookie"] = "; ".join(map("=".join, cookies.items()))
        if "user-agent" in users:  # Some servers tie a session to it.
            headers["User-Agent"] = users["user-agent"]
        if "authorization" in users and origin == Origin.of(f"http://{users['host']}"):
            headers.setdefault("Authorization", users["authorization"])  # A Basic login.
        return request.clone(headers=headers)

    async def return_cookies(self, exchange: HttpExchange, reply: Reply) -> None:
        """Before the lane's page has the reply, so that the user never holds a spent token long."""
        if b"set-cookie" not in reply.fields or exchange.client.origin.host != self._host:
            return
        path = exchange.client.request.raw_path.partition("?")[0]
        adapted = Reply.made(reply.status, list(reply.headers))
        exchange.route.adapt(adapted)
        given = [str(v, "latin-1") for name, v in adapted.headers if name.lower() == b"set-cookie"]
        held = cookies_in((await self._sent_to(path)).get("cookie", ""))
        if renewed := renewed_cookies(given, held):
            new = cookies_in(";".join(each.partition(";")[0] for each in renewed))
            self._replaced |= {e for e in held.items() if new.get(e[0], e[1]) != e[1]}
            self._replaced -= set(new.items())
            await asyncio.shield(self._set_cookies(path, renewed))

    def carry_renewal(self, exchange: Exchange, request: Request) -> None:
        async def renew(exchange: Exchange) -> Reply:
            reply = await self.broker.renew_for_a_lane(request, exchange, self._tab)
            await self._return_newest_tokens()
            self.broker.is_owing &= b"set-cookie" not in reply.fields  # Those are back already.
            return reply

        exchange.fetch_by = renew

    async def note_spent(self, renewal: Request, successors: dict[str, str]) -> None:
        if new := {k: v for k, v in successors.items() if k not in self.broker.newest}:
            self.broker.note_spent(renewal, new, self._tab)
            await self._return_newest_tokens()

    async def return_stored(self, entries: list[StoredEntry], cookies: dict[str, str]) -> None:
        """What the lane's page has stored. Nothing is written twice."""
        renewed = self._with_newest_tokens(entries, cookies)
        if (entries or cookies) and renewed != self._returned:
            self._returned = renewed
            try:
                await (await self._document()).ask(renewed)
                self.broker.is_owing = False
            except Z1Error as error:
                self._note_loss(error)

    async def _return_newest_tokens(self) -> None:
        """Before the lane's page has them, and wherever the tab has stored the spent ones."""
        if self._tab is None or not self.broker.newest:
            return
        with suppress(Z1Error):  # The broker still serves a tab that comes back.
            stored = await (await self._document()).ask(CopyState())
            held = cookies_in(stored.cookies)
            new = self._with_newest_tokens(stored.entries, held)
            await self.return_stored(
                [
                    entry
                    for entry, old in zip(new.entries, stored.entries, strict=True)
                    if entry != old
                ],
                dict(new.cookies.items() - held.items()),
            )

    def _with_newest_tokens(
        self, entries: list[StoredEntry], cookies: dict[str, str]
    ) -> WriteStored:
        newest = self.broker.newest
        return WriteStored(
            entries=[
                each.model_copy(update={"value": swapped_in_storage(each.value, newest)})
                for each in entries
            ],
            cookies={name: swapped_in_storage(value, newest) for name, value in cookies.items()},
        )

    async def _set_cookies(self, path: str, cookies: list[str]) -> None:
        try:
            await self._tickets.visit(await self._document(), path, cookies)
        except Z1Error as error:
            self._note_loss(error)
        self._presented.clear()
        self._everywhere = await self._present(ANY_PATH)

    async def _sent_to(self, path: str) -> Mapping[str, str]:
        if path not in self._presented:
            self._presented[path] = asyncio.create_task(self._present(path))
        return await asyncio.shield(self._presented[path])

    async def _present(self, path: str) -> Mapping[str, str]:
        try:
            return await self._tickets.visit(await self._document(), path) or self._everywhere
        except Z1Error as error:
            log.debug("the tab did not present its cookies: %s", error)
            return self._everywhere

    async def _document(self) -> Document:
        tab = self._tab
        assert tab
        # A tab that did not come back once is not waited for on every request.
        self._is_gone = not await self._pulse.until(
            lambda: tab.document, 0 if self._is_gone else RETURN_SECONDS
        )
        return document_of(tab)

    def _note_loss(self, error: Z1Error) -> None:
        self.notes.append(f"a renewed sign-in could not be handed back to your tab: {error.cause}")
