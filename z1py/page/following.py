"""Following a tab from the document that it is leaving to the next one."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from z1py.contract.errors import Z1Error
from z1py.contract.navigation import AwaitLoad
from z1py.contract.timing import (
    LOAD_SECONDS,
    REMOTE_REPLY_SECONDS,
    RETURN_SECONDS,
    START_SECONDS,
    WRAP_UP_SECONDS,
)
from z1py.core.traffic.captures import Capture
from z1py.page.context import PageContext
from z1py.page.document import Document
from z1py.page.loads import brings_the_agent, is_outside, keeps_the_old_page, redirect_of
from z1py.page.tabs import Tab

MAX_PAGES = 5  # That lead on to another by themselves.
_RENDERING_TO_ASKING = 3
_STARTED = time.monotonic()  # Z1, and with it the dev server.


class Navigation:
    """Make one before the tab may set out."""

    def __init__(
        self, context: PageContext, tab: Tab, shell_seconds: float = WRAP_UP_SECONDS
    ) -> None:
        """`shell_seconds` is for a server to begin a page whose data a rule keeps from it."""
        self._shell_seconds = shell_seconds
        self._context = context
        self._tab = tab
        self._first = tab.document
        self._cursor = context.captures.cursor

    @property
    def has_arrived(self) -> bool:
        return self._tab.has_moved_on_from(self._first)

    def pages(self) -> list[Capture]:
        """Those that the browser has asked for since, frames aside."""
        return [
            each
            for each in self._context.captures.all(self._cursor)
            if each.kind == "page" and "frame" not in each.destination
        ]

    def is_of_the_app(self, page: Capture) -> bool:
        return not is_outside(f"http://{page.request.header(b'host')}", self._context.own)

    def address_of(self, page: Capture) -> str:
        return f"{'' if self.is_of_the_app(page) else page.origin}{page.target.partition('?')[0]}"

    async def follow(self, left: Document | None, url: str | None = None) -> Document | None:
        """The next document, once it has loaded. One that moves on at once is followed.

        Gives up after a few of those, with the last: a page may reload without end.
        """
        if url and is_outside(url, self._context.own) and not await self._await_leaving(left, url):
            return None
        deadline = time.monotonic() + LOAD_SECONDS
        if self._context.settings.spawn:  # It compiles most of the app for its first page.
            deadline = max(deadline, _STARTED + START_SECONDS)
        for _ in range(MAX_PAGES):
            document = await self._next_document(left, deadline)
            if document is None:
                return None
            await self._await_load(document, deadline - time.monotonic())
            if document.connected:
                break
            left = document
        return document

    async def await_return(self) -> None:
        """A page that keeps moving on may be between two documents just now."""
        context, tab = self._context, self._tab
        await context.pulse.until(
            lambda: tab.document or context.browser.has_lost(tab),
            context.tabs.seconds_to_return(tab),
        )

    async def _await_leaving(self, left: Document | None, url: str) -> bool:
        """Whether the tab has let go of its page for another site, which may send it back."""
        tab = self._tab
        if not tab.has_moved_on_from(left):
            tab.left_for = url
        return await self._context.pulse.until(
            lambda: not tab.document or tab.has_moved_on_from(left), REMOTE_REPLY_SECONDS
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
        tab, pulse = self._tab, self._context.pulse

        def is_decided() -> bool:
            if tab.has_moved_on_from(left) or self._context.browser.has_lost(tab):
                return True
            return any(load.stalled or keeps_the_old_page(load) for load in self.pages()[-1:])

        while time.monotonic() < deadline:
            was_due = self._is_page_due(left)
            if await pulse.until(is_decided, RETURN_SECONDS):
                break
            if not (was_due or self._is_page_due(left) or await self._await_other_site(left)):
                break
        await self._await_shell(left)
        if any(map(keeps_the_old_page, self.pages()[-1:])):
            await pulse.until(lambda: tab.document, RETURN_SECONDS)
        return tab.document if tab.has_moved_on_from(left) else None

    async def _await_shell(self, left: Document | None) -> None:
        until = self._context.pulse.until
        for page in self.pages()[-1:]:
            # A server that was slow to ask for the data is as slow to render without it.
            slowness = min(_RENDERING_TO_ASKING * page.elapsed_ms / 1000, REMOTE_REPLY_SECONDS)
            seconds = self._shell_seconds + slowness
            if page.waits_for_server and await until(partial(_has_begun, page), seconds):
                await until(lambda: self._tab.has_moved_on_from(left), RETURN_SECONDS)

    def _is_page_due(self, left: Document | None) -> bool:
        """A page with the agent in it connects, however long a busy browser takes to run it."""
        later = (each for each in self._context.captures.open.values() if each.id > self._cursor)
        if any(each.kind in ("page", "asset") and not each.stalled for each in later):
            return True
        if not (pages := self.pages()):
            return left is None  # A browser that has just started is slow to ask.
        if location := redirect_of(pages[-1], self._context.own):
            return not is_outside(location, self._context.own)
        return left is self._first and brings_the_agent(pages[-1]) and self.is_of_the_app(pages[-1])

    async def _await_other_site(self, left: Document | None) -> bool:
        """Whether one that the app redirected to was slow to answer, and has now done so."""
        own, pages = self._context.own, self.pages()
        url = redirect_of(pages[-1], own) if pages else None
        if not url or not is_outside(url, own):
            return False
        was_waiting = self._tab.document is not None
        return await self._await_leaving(left, url) and was_waiting

    def _is_stalled(self) -> bool:
        """Whether a rule keeps the page from loading."""
        captures = self._context.captures.open.values()
        return any(capture.stalled and capture.kind in ("page", "asset") for capture in captures)


def _has_begun(page: Capture) -> bool:
    return page.status is not None
