"""A lane: a browser profile of its own, with its own proxy, that is reset before each visit."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from aiohttp import web

from z1py.browser.driver import Browser, Page
from z1py.contract.access import RESERVED_PREFIX
from z1py.contract.browser import Emulation
from z1py.contract.browser_state import NOTHING_STORED, BrowserState
from z1py.contract.effects import Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import validated
from z1py.contract.origin import Origin
from z1py.contract.sources import ScriptSource
from z1py.contract.steps import Step
from z1py.contract.text import one_line
from z1py.contract.timing import LOAD_SECONDS, RETURN_SECONDS
from z1py.core.console import ConsoleLog
from z1py.core.pages.delivery import Delivery
from z1py.core.pages.destinations import detour
from z1py.core.rules.book import RuleBook
from z1py.core.rules.matching import Address, path_segments
from z1py.core.traffic.captures import CaptureLog
from z1py.page.context import PageContext
from z1py.page.pulse import Pulse
from z1py.page.tabs import Tab
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.interception.server_calls import Servers
from z1py.proxy.lanes.server import LaneProxy
from z1py.proxy.messages import Reply
from z1py.sweep.lanes.blank_pages import forwarding_page, lane_script, resetting_page
from z1py.sweep.lanes.browser import LaneBrowser
from z1py.sweep.lanes.modules import CachedModules
from z1py.sweep.lanes.page_headers import page_headers
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.traffic.recording import Recording
from z1py.sweep.traffic.traffic import Traffic
from z1py.workspace.settings import Settings

RESET_PATH = f"{RESERVED_PREFIX}lane"


class LaneHub(Protocol):
    """A hub that only the lane's pages reach, so that the user's tabs and records stay apart."""

    rules: RuleBook
    captures: CaptureLog
    console: ConsoleLog
    pulse: Pulse
    pages: PageContext
    delivery: Delivery
    page_credential: str
    stalling: list[str]  # Of the next page's `Interest`.

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse: ...
    def read_pages_with(self, read: Callable[[str], str | None]) -> None: ...
    def share_sources(self, known: dict[tuple[str, int], ScriptSource]) -> None: ...
    async def adopt(self, page: Page, browser: Browser) -> Tab: ...
    async def take_step(self, tab: Tab, step: Step) -> tuple[Effects, Step]: ...
    async def close(self) -> None: ...


@dataclass(frozen=True)
class LaneMaker:
    settings: Settings
    own: Origin
    browser: LaneBrowser
    new_hub: Callable[[], LaneHub]
    servers: Servers | None
    modules: CachedModules


class Lane:
    page: Page  # Once it is open.
    tab: Tab

    def __init__(self, maker: LaneMaker, start: BrowserState) -> None:
        hub = self.hub = maker.new_hub()
        self._browser = maker.browser
        self.session: UserSession | None = None  # Of the sweep that has it.
        self.is_spoiled = False  # A reset would not mend it: its page hangs, or a worker lives on.
        self._start = start
        self._own, self._app = maker.own, maker.settings.target
        self._recording = Recording()  # Of the last visit.
        hub.read_pages_with(self._recorded_page)
        hub.share_sources(maker.modules.sources)
        self._modules = maker.modules
        self._cached_version = maker.modules.version
        hub.captures.dev_server_listeners.append(maker.modules.hear)
        self._has_foreign_data = self._has_a_worker = False
        self._is_emptying = self._is_signed_out = False
        self._proxy = LaneProxy(
            maker.settings,
            maker.own,
            hub.rules,
            hub.captures,
            self._serve_reserved,
            hub.page_credential,
            hub.delivery,
            maker.servers,
        )
        self._proxy.prepare, self._proxy.answering.director = self._prepare, self._direct
        self._proxy.on_fetched = self._see_real_reply
        self._traffic: Traffic | None = None
        self._coming: Traffic | None = None  # Takes over with the app's page, after the reset.
        self._ended: Traffic | None = None  # Until its page has gone.
        self._is_reset = False
        self._attempt = 0
        self._was_diverted = False
        self._reset_failure: str | None = None
        self._open = AsyncExitStack()

    async def open(self) -> None:
        browser = await self._browser.running()
        self._open.push_async_callback(self._proxy.stop)
        self._open.push_async_callback(self.hub.close)
        port = await self._proxy.listen(self._browser.certificate)
        self.page = await browser.open_page(isolated=True, socks_port=port)
        self._open.push_async_callback(self._close_page)
        self.tab = await self.hub.adopt(self.page, browser)
        await self.page.run_in_each_document(lane_script("watch"))
        for look in _looks_of(self._start):
            with suppress(Z1Error):  # With no tab there are none, and Firefox cannot do them all.
                await self.page.emulate(validated(Emulation, look, "the tab"))

    def suits(self, start: BrowserState) -> bool:
        own = self._start
        return _looks_of(own) == _looks_of(start) and Origin.of(own.url) == Origin.of(start.url)

    async def empty(self) -> bool:
        """Whether nothing of the user's is left in it, but for the app's files in its cache."""
        if self._has_foreign_data or self._has_a_worker:
            return False
        self.session, self._is_emptying, self._recording = None, True, Recording()
        url = f"{Origin.of(self._start.url)}{RESET_PATH}?done"
        self._start = self._start.model_copy(update=NOTHING_STORED | {"url": url})
        self._go_to_reset_page()
        is_empty = await self.hub.pulse.until(lambda: not self._is_emptying, RETURN_SECONDS)
        self.hub.captures.clear(lambda _: True)
        self.hub.console.clear()
        return is_empty

    async def begin_visit(self, traffic: Traffic) -> None:
        """Returns once the lane is reset, and has asked for the page."""
        self.end_visit()
        self._forget_old_requests()
        await self._remove_the_worker()
        await self._drop_outdated_modules()
        if traffic.forces_a_script and self.page.can_clear_cache:
            await self.page.clear_cache()
        self._coming, self._is_reset, self._start = traffic, False, traffic.policy.start
        self.hub.stalling, self._recording = traffic.stalling, traffic.policy.recording
        self._is_signed_out = traffic.policy.is_signed_out
        traffic.recorder.session = None if self._is_signed_out else self.session
        await self._set_out()
        await self.hub.pulse.until(lambda: self._traffic or self._reset_failure, LOAD_SECONDS)
        if self._traffic is None:
            reason = one_line(self._reset_failure or "its page does not answer", 200)
            raise Z1Error(Code.TIMEOUT, f"a lane could not be reset: {reason}", "Sweep again.")

    def note(self, error: Exception) -> None:
        self.is_spoiled |= isinstance(error, Z1Error) and error.code in (Code.TIMEOUT, Code.NO_TAB)

    def continue_with(self, traffic: Traffic) -> None:
        """The page stays open, and its next requests belong to another visit."""
        assert self._traffic
        traffic.take_over_from(self._traffic)
        self._traffic, self._recording = traffic, traffic.policy.recording

    async def _set_out(self) -> None:
        """The last visit's page may be on its way to an error page, and get there first."""

        def has_an_outcome() -> bool:
            return self._is_reset or self._was_diverted or self._reset_failure is not None

        patience, deadline = RETURN_SECONDS, time.monotonic() + LOAD_SECONDS
        while not (self._is_reset or self._reset_failure) and time.monotonic() < deadline:
            self._was_diverted = False
            self._go_to_reset_page()
            if not await self.hub.pulse.until(has_an_outcome, patience):
                patience *= 2

    def _go_to_reset_page(self) -> None:
        self._attempt += 1
        self.page.start_navigation(f"{Origin.of(self._start.url)}{RESET_PATH}?{self._attempt}")

    def load_again(self) -> None:
        """By way of another document, or an address with a `#` would load nothing."""
        self.page.start_navigation(f"{Origin.of(self._start.url)}{RESET_PATH}?again")

    def end_visit(self) -> None:
        if self._traffic:
            self._traffic.end()
            self._ended = self._traffic
        self._traffic = self._coming = None

    async def close(self) -> None:
        self.end_visit()
        self._forget_ended()
        await self._open.aclose()

    def _forget_old_requests(self) -> None:
        """The app's server may still be at work on a recent one, and ask about its own calls."""
        recently = self.hub.captures.clock() - LOAD_SECONDS
        self.hub.captures.clear(lambda each: each.kind == "asset" or (each.ended or 0) < recently)

    def _forget_ended(self) -> None:
        if self._ended:
            self._ended.drop_open_requests()
        self._ended = None

    def _recorded_page(self, target: str) -> str | None:
        page = self._recording.page_at(Address.of("GET", self._app, target.partition("#")[0]))
        return page.text if page else None

    async def _close_page(self) -> None:
        with suppress(Z1Error):  # The browser has gone.
            await self.page.close()

    async def _prepare(self, request: web.BaseRequest, origin: Origin) -> web.BaseRequest:
        traffic = self._traffic or self._coming
        may_reach_api = traffic is not None and traffic.may_reach_api
        if self.session is None or self._is_signed_out:
            return request
        return await self.session.lend(request, origin, may_reach_api=may_reach_api)

    async def _see_real_reply(self, exchange: HttpExchange, reply: Reply) -> None:
        is_foreign = exchange.client.origin != Origin.of(self._start.url)
        # A reset reaches only the app's origin.
        self._has_foreign_data |= is_foreign and (
            exchange.is_navigation or b"set-cookie" in reply.fields
        )
        if not is_foreign and b"immutable" not in reply.header(b"cache-control"):
            self._decide_on_caching(exchange, reply)
        if self.session and not self._is_signed_out:
            await self.session.return_cookies(exchange, reply)

    def _decide_on_caching(self, exchange: HttpExchange, reply: Reply) -> None:
        if not (self.page.can_clear_cache and self._modules.allow_caching(exchange, reply)):
            reply.set_headers({"Cache-Control": "no-cache"})  # The next sweep may follow an edit.

    async def _drop_outdated_modules(self) -> None:
        await self._modules.check()
        if (version := self._modules.version) != self._cached_version:
            await self.page.clear_cache()
            self._cached_version = version

    async def _direct(self, exchange: Exchange) -> None:
        self._note_a_worker(exchange)
        if behind_z1 := self._detour_for(exchange):
            await exchange.send(Reply.made(307, [(b"Location", behind_z1.encode())]))
            return
        if self._traffic and exchange.capture.destination == "document":
            with suppress(Z1Error):  # The browser has gone.
                await self._drop_outdated_modules()  # The dev server may have asked for this load.
        if self._coming and self._is_reset and self._is_the_start(exchange):
            self._traffic, self._coming = self._coming, None
            self.hub.pulse.beat()
        if self._traffic:
            if isinstance(exchange, HttpExchange) and exchange.capture.destination == "document":
                exchange.page_headers = page_headers(self._traffic)
            await self._traffic.serve(exchange)
        elif exchange.is_navigation:
            await exchange.send(Reply.made(204, []))
            self._was_diverted = "frame" not in exchange.capture.destination
            self.hub.pulse.beat()
        else:
            await exchange.send_network_error("no visit is under way")

    def _note_a_worker(self, exchange: Exchange) -> None:
        """MSW's keeps nothing, and does nothing that a page has not asked for."""
        destination = exchange.capture.destination
        if destination == "serviceworker" and "mockServiceWorker" not in exchange.target:
            asked = exchange.client.origin if isinstance(exchange, HttpExchange) else None
            is_own = asked == Origin.of(self._start.url)
            self._has_a_worker = True
            self.is_spoiled |= not (is_own and self.page.can_clear_cache)
        self.is_spoiled |= destination == "sharedworker"

    async def _remove_the_worker(self) -> None:
        """Or it would answer for the reset's page. A new lane would have to load every module."""
        if self._has_a_worker:
            await self.page.remove_service_workers(str(Origin.of(self._start.url)))

    def _is_the_start(self, exchange: Exchange) -> bool:
        """A popup of the last visit's page may still navigate."""
        asked, start = exchange.target.partition("?")[0], urlsplit(self._start.url).path
        is_a_load = exchange.is_navigation and exchange.capture.method == "GET"
        return is_a_load and path_segments(asked) == path_segments(start)

    def _detour_for(self, exchange: Exchange) -> str | None:
        """An app may name its dev server's own port. The page turns back from there too, but only
        once that part of its agent has loaded."""
        if not isinstance(exchange, HttpExchange) or exchange.capture.destination != "document":
            return None
        return detour(f"{exchange.client.origin}{exchange.target}", self._own, self._app)

    async def _serve_reserved(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path != RESET_PATH:
            return await self.hub.handle(request)
        if "done" in request.query:
            self._is_emptying = False
            self.hub.pulse.beat()
            return web.Response(status=204)
        if "again" in request.query:
            return forwarding_page(self._start.url)
        if self._coming is None and not self._is_emptying:
            return web.Response(status=404)
        if failure := request.query.get("failure"):
            self._reset_failure = failure
            self.hub.pulse.beat()
            return web.Response(status=204)
        if "ready" in request.query:
            if request.query["ready"] != str(self._attempt):
                await asyncio.Future()  # Until the newer page replaces it.
            self._forget_ended()
            self._is_reset = True
            self.hub.pulse.beat()
            with suppress(Z1Error):  # Here, since the last page may hang, or react to it.
                await self.page.input.leave()
            return web.Response(status=204)
        return resetting_page(self._start, [("Clear-Site-Data", '"cookies"')])


def _looks_of(state: BrowserState) -> list[dict[str, object]]:
    """What makes the lane show the page as the user's tab does."""
    dark: list[dict[str, object]] = [{"color_scheme": "dark"}] if state.is_dark else []
    return [{"viewport": (state.width, state.height)}, {"locale": state.locale}, *dark]
