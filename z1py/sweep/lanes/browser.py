"""The one browser that all lanes live in. It stays for a while, as sweeps come in series."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cached_property

from z1py.browser.driver import Browser, Page
from z1py.browser.engines import driver_for
from z1py.browser.process import BrowserProcess
from z1py.browser.programs import find_for_lanes
from z1py.proxy.lanes.certificate import Certificate
from z1py.workspace.settings import Settings
from z1py.workspace.state import explaining_state_errors, state_folder
from z1py.workspace.watchdog import WatchedProcess

IDLE_SECONDS = 30.0


class LaneBrowser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._browser: Browser | None = None
        self._disconnected: asyncio.Task[None] | None = None
        self._idling: asyncio.Task[None] | None = None
        self._users = 0
        self.on_stop: list[Callable[[], Awaitable[None]]] = []
        self._changing = asyncio.Lock()

    @cached_property
    def certificate(self) -> Certificate:
        return Certificate()

    @property
    def lost(self) -> asyncio.Task[None]:
        """Ends when the browser that is running now does."""
        assert self._disconnected
        return self._disconnected

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        self._users += 1
        if self._idling:
            self._idling.cancel()
        try:
            yield
        finally:
            self._users -= 1
            if not self._users:
                self._idling = asyncio.create_task(self._close_later())

    async def running(self) -> Browser:
        async with self._changing:
            if self._browser is None or (self._disconnected and self._disconnected.done()):
                await self._stop()
                self._browser = await self._start()
                self._disconnected = asyncio.create_task(self._browser.disconnected())
            return self._browser

    async def close(self) -> None:
        async with self._changing:
            await self._stop()

    async def popup_loaded(self, browser: Browser, page: Page) -> None:
        await page.close()

    def page_crashed(self, page: Page) -> None:
        """Its visit fails, as the page no longer answers."""

    def page_closed(self, page: Page) -> None:
        """Likewise."""

    async def _start(self) -> Browser:
        program = find_for_lanes(self._settings.browser)
        profiles = state_folder(self._settings.project) / "lanes"
        await asyncio.to_thread(shutil.rmtree, profiles, ignore_errors=True)  # After a power cut.
        with explaining_state_errors(profiles):
            profiles.mkdir(exist_ok=True)
            process = BrowserProcess(WatchedProcess, profiles, program.path)
        browser = driver_for(program.engine)(process, self)
        browser.has_lanes, browser.trusted_key = True, self.certificate.key_hash
        await browser.start(program.path, headed=False)
        return browser

    async def _stop(self) -> None:
        browser, self._browser = self._browser, None
        if browser:
            await browser.stop()
            for forget in self.on_stop:
                await forget()

    async def _close_later(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        await asyncio.shield(self.close())
