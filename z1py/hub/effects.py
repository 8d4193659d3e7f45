"""Watches what an action or a navigation causes."""

import asyncio
import time
from contextlib import suppress

from z1py.contract.effects import Acted, Action, Changes, Effects, Settle
from z1py.contract.errors import Code, Z1Error
from z1py.contract.navigation import AwaitLoad
from z1py.core.captures import Capture
from z1py.core.joining import PageRequest
from z1py.hub.context import Context
from z1py.hub.document import ANSWER_SECONDS, Document
from z1py.hub.invocation import Invocation, document_of
from z1py.hub.notices import BROWSER_CONNECTIONS
from z1py.hub.records import request_record
from z1py.hub.tabs import RETURN_SECONDS, Tab

REQUEST_SECONDS = 1.0  # For the requests that an action starts, and for their render.
LOAD_SECONDS = 30.0  # A dev server may compile a page on its first visit.
MAX_PAGES = 5


async def act(call: Invocation, action: Action) -> Effects:
    watch = EffectWatch(call.context, await call.tab())
    try:
        acted = await document_of(watch.tab).ask_for(Acted, action, ANSWER_SECONDS)
    except Z1Error as error:
        if error.code != Code.NAVIGATED:
            raise
        acted = Acted(did=cut_off(action.command), changes=Changes(navigating=True))
    return await watch.effects(acted.did, acted.changes)


def cut_off(tool: str) -> str:
    return f"{tool} was cut off by a navigation, and was not repeated"


class EffectWatch:
    """Make one just before the cause, and ask it for the effects after."""

    def __init__(self, context: Context, tab: Tab) -> None:
        self.tab = tab
        self._context = context
        self._document = tab.document
        self._url = tab.url
        self._console_cursor = context.console.cursor
        self._capture_cursor = context.captures.cursor
        self._request_cursors = {each: each.requests.cursor for each in tab.documents}
        self._dialogs: list[str] = []
        self._notes: list[str] = []

    async def effects(self, did: str, changes: Changes) -> Effects:
        self._keep_remarks(changes)
        changes = await self._follow_requests(changes)
        navigated = changes.navigating
        left = self._document
        for _ in range(MAX_PAGES):  # A page may ask who the user is, and then move on.
            if not changes.navigating or not await self._follow_navigation(left, changes):
                break
            left = self.tab.document
            changes = await self._follow_requests(Changes())
        if navigated and not changes.leaving_for:
            await self._await_return()
        if navigated and not self.tab.document:
            did += "; the tab has left the app, or shows something other than a page"
        loads = [load for load in self._page_loads() if navigated or load.kind == "asset"]
        captures = {*loads, *(each.capture for each in self._requests())}
        entries = self._context.console.since(self._console_cursor)
        return Effects(
            did=did,
            url=changes.leaving_for or self._new_url(),
            dialogs=self._dialogs,
            notes=self._notes + [_download_note(load) for load in loads if _is_download(load)],
            requests=[
                request_record(capture, self._context.settings.target)
                for capture in sorted(filter(None, captures), key=lambda capture: capture.id)
                if capture.kind != "asset" or capture.failed or capture.stalled
            ],
            errors=[e.line(160) for e in entries if e.level == "error" and e.tab == self.tab.id],
            appeared=changes.appeared,
            vanished=changes.vanished,
        )

    @property
    def arrived(self) -> bool:
        return self.tab.has_moved_on_from(self._document)

    def _keep_remarks(self, changes: Changes) -> None:
        """The page says each of these only once."""
        self._dialogs += changes.dialogs
        self._notes += changes.notes

    async def _follow_requests(self, changes: Changes) -> Changes:
        """Each render may start further requests, so this goes on until one starts none."""
        deadline = time.monotonic() + REQUEST_SECONDS
        followed = 0
        while not changes.navigating and (started := self._count_started()) > followed:
            followed = started
            in_time = await self._context.pulse.until(self._is_quiet, deadline - time.monotonic())
            try:
                changes = await document_of(self.tab).ask(Settle())
            except Z1Error as error:
                if error.code not in (Code.NAVIGATED, Code.NO_TAB):
                    raise
                return Changes(navigating=True)
            self._keep_remarks(changes)
            if not in_time or time.monotonic() > deadline:
                break
        return changes

    async def _follow_navigation(self, left: Document | None, changes: Changes) -> bool:
        """Whether a new document came and loaded. One that moves on at once is followed."""
        if changes.leaving_for:
            await self._context.pulse.until(lambda: not self.tab.document, RETURN_SECONDS)
            return False
        deadline = time.monotonic() + LOAD_SECONDS
        while document := await self._next_document(left, deadline):
            await self._await_load(document, deadline - time.monotonic())
            if document.connected:
                return True
            left = document
        return False

    async def _await_return(self) -> None:
        """A page that keeps moving on may be between two documents just now."""
        context, tab = self._context, self.tab
        await context.pulse.until(
            lambda: tab.document or context.browser.has_lost(tab),
            context.tabs.seconds_to_return(tab),
        )

    async def _await_load(self, document: Document, seconds: float) -> None:
        async def load() -> None:
            with suppress(Z1Error):
                await document.ask(AwaitLoad(), seconds)

        loading = asyncio.create_task(load())
        loading.add_done_callback(self._context.pulse.beat)
        try:
            await self._context.pulse.until(lambda: loading.done() or self._is_stalled(), seconds)
        finally:
            loading.cancel()

    async def _next_document(self, left: Document | None, deadline: float) -> Document | None:
        """A download, a 204 or another site brings none, and is not waited for long."""

        def came() -> bool:
            return self.tab.has_moved_on_from(left)

        def decided() -> bool:
            if came() or self._context.browser.has_lost(self.tab):
                return True
            pages = [load for load in self._page_loads() if load.kind == "page"]
            return any(load.stalled or _keeps_the_old_page(load) for load in pages)

        def is_coming() -> bool:
            """An HTML page has the agent in it, however long a busy browser takes to run it."""
            loads = self._page_loads()
            pages = [load for load in loads if load.kind == "page"]
            is_first = left is self._document
            return any(load.pending for load in loads) or (is_first and any(map(_is_html, pages)))

        while time.monotonic() < deadline:
            was_coming = is_coming()
            if await self._context.pulse.until(decided, RETURN_SECONDS):
                break
            if not was_coming and not is_coming():
                break
        if any(load.kind == "page" and _keeps_the_old_page(load) for load in self._page_loads()):
            await self._context.pulse.until(lambda: self.tab.document, RETURN_SECONDS)
        return self.tab.document if came() else None

    def _count_started(self) -> int:
        """Modules count too: a click may load the code for what it is about to show."""
        return len(self._requests()) + len(self._modules())

    def _modules(self) -> list[Capture]:
        loads = self._page_loads()
        return [load for load in loads if load.request.header(b"sec-fetch-dest") == "script"]

    def _requests(self) -> list[PageRequest]:
        documents = dict.fromkeys(self.tab.documents, 0) | self._request_cursors
        return [each for page, cursor in documents.items() for each in page.requests.since(cursor)]

    def _page_loads(self) -> list[Capture]:
        """What the browser fetched for a navigation; no script of the page reports these."""
        later = self._context.captures.all(since=self._capture_cursor)
        return [capture for capture in later if capture.kind in ("page", "asset")]

    def _is_stalled(self) -> bool:
        """Whether a rule keeps the page from loading."""
        captures = self._context.captures.open.values()
        return any(capture.stalled and capture.kind in ("page", "asset") for capture in captures)

    def _is_quiet(self) -> bool:
        stalled = [capture for capture in self._context.captures.open.values() if capture.stalled]
        if self.tab.document is None:
            return True
        loading = any(module.pending and not module.stalled for module in self._modules())
        return not loading and all(_has_come_to_rest(each, stalled) for each in self._requests())

    def _new_url(self) -> str | None:
        if self.tab.url == self._url:
            return None
        return self.tab.url.removeprefix(str(self._context.own))


def _is_html(load: Capture) -> bool:
    is_redirect = 300 <= (load.status or 0) < 400
    return not is_redirect and "text/html" in load.reply.header(b"content-type")


def _is_download(load: Capture) -> bool:
    disposition = load.reply.header(b"content-disposition")
    return load.kind == "page" and disposition.lower().startswith("attachment")


def _download_note(load: Capture) -> str:
    return f'download "{load.target}"'


def _keeps_the_old_page(load: Capture) -> bool:
    return load.status in (204, 205) or _is_download(load)


def _has_come_to_rest(request: PageRequest, stalled: list[Capture]) -> bool:
    capture = request.capture
    if capture is None:
        # Chromium keeps a GET back while an identical one is open, so the proxy never sees it.
        # Nor does it see any request while stalled ones fill the browser's connections.
        is_twin = request.method == "GET" and any(request.target == c.target for c in stalled)
        return is_twin or len(stalled) >= BROWSER_CONNECTIONS
    if capture.stalled or capture.kind == "events":
        return True
    return request.answered and not capture.pending
