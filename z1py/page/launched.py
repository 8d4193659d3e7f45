"""The browsers that Z1 has launched, and which of the hub's tabs are theirs."""

import asyncio
import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from z1py.browser.driver import Browser, Detour, Page
from z1py.browser.engines import driver_for
from z1py.browser.input import TrustedInput
from z1py.browser.process import BrowserProcess
from z1py.browser.programs import Program, find_program
from z1py.contract.browser import Engine
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.timing import EXIT_SECONDS, RETURN_SECONDS
from z1py.core.pages.destinations import detour
from z1py.page.pulse import Pulse
from z1py.page.tabs import Tab, Tabs
from z1py.workspace.settings import Settings
from z1py.workspace.state import explaining_state_errors, state_folder
from z1py.workspace.watchdog import WatchedProcess

MAX_LAUNCHED_TABS = 20

_READ_TAB_KEY = 'window[Symbol.for("z1.tab")]'
# Leaves the key where the agent looks for it (inject/link/identity.ts). So the hub knows the tab
# before its first page, and it stays the same tab wherever it has been.
_GIVE_TAB_KEY = """
if (window === top && location.port === %s
  && /(^|\\.)localhost$|^127\\.|^\\[::1]$/.test(location.hostname))
  sessionStorage.setItem("__z1_tab", %s)
"""


@dataclass(eq=False)
class LaunchedTab:
    tab: Tab
    page: Page
    browser: Browser
    client: object = None  # The last one to steer it, which may bring it back to the app.


class LaunchedBrowser:
    """At most one browser runs for each engine, headless or headed. It ends with its last tab."""

    def __init__(self, settings: Settings, own: Origin, tabs: Tabs, pulse: Pulse) -> None:
        self.socks_port: int | None = None  # Of the lane that its tabs are in.
        self._settings = settings
        self._own = own
        self._tabs = tabs
        self._pulse = pulse
        self._browsers: dict[tuple[Engine, bool], Browser] = {}
        self._launched: dict[Tab, LaunchedTab] = {}
        self._crashes: dict[LaunchedTab, str] = {}
        self._just_closed: set[LaunchedTab] = set()  # Not by Z1.
        self._ending: set[Browser] = set()
        self._changing = asyncio.Lock()
        self._watchers: set[asyncio.Task[None]] = set()

    def input_for(self, tab: Tab) -> TrustedInput | None:
        launched = self.find(tab)
        return launched.page.input if launched else None

    def find(self, tab: Tab | None) -> LaunchedTab | None:
        return self._launched.get(tab) if tab else None

    def has_lost(self, tab: Tab) -> bool:
        """Whether it was launched, and has been closed or has gone down with its browser."""
        return tab.launched and tab not in self._launched

    def astray(self, client: object) -> LaunchedTab | None:
        """The client's tab that shows no page of the app."""
        own = (each for each in reversed(self._launched.values()) if each.client is client)
        return next((each for each in own if not each.tab.document), None)

    def take_crashes(self, client: object) -> list[str]:
        """What has become of the client's tabs that ended unasked. Each is said once."""
        return [self._crashes.pop(each) for each in list(self._crashes) if each.client is client]

    async def await_endings(self) -> None:
        """Until it is known how each browser that has just gone has ended."""
        gone = [each for each in list(self._browsers.values()) if await each.has_gone()]
        await self._pulse.until(
            lambda: not self._ending and not any(each in self._browsers.values() for each in gone),
            EXIT_SECONDS,
        )

    async def open(
        self, engine: Engine | None = None, *, headed: bool = False, isolated: bool = False
    ) -> LaunchedTab:
        """A blank tab."""
        program = find_program(engine, self._settings.browser)
        async with self._changing:
            if len(self._launched) >= MAX_LAUNCHED_TABS:
                ids = ", ".join(tab.id for tab in self._launched)
                cause = f"Z1 has {MAX_LAUNCHED_TABS} tabs open ({ids})"
                raise Z1Error(Code.LIMIT, cause, "Close one with z1_browser.")
            browser = await self._running(program, headed=headed)
            page = await browser.open_page(isolated=isolated, socks_port=self.socks_port)
            return await self.adopt(page, browser)

    async def adopt(self, page: Page, browser: Browser) -> LaunchedTab:
        """Makes a blank page one of the hub's tabs."""
        key = secrets.token_hex(16)
        await self._pin(page, key)
        return self._adopt(key, page, browser)

    async def close_tab(self, launched: LaunchedTab) -> None:
        async with self._changing:
            self._forget(launched)
            if self._tabs_in(launched.browser):
                with suppress(Z1Error):  # It has gone by itself meanwhile.
                    await launched.page.close()
            elif self._drop(launched.browser):
                await asyncio.shield(launched.browser.stop())
        await self._pulse.until(lambda: not launched.tab.document, RETURN_SECONDS)
        launched.tab.left_at = 0  # Nobody need wait for it to come back.

    async def close(self) -> None:
        browsers = list(self._browsers.values())
        await asyncio.gather(*(browser.stop() for browser in browsers if self._drop(browser)))

    async def popup_loaded(self, browser: Browser, page: Page) -> None:
        key = await page.evaluate(_READ_TAB_KEY)
        if isinstance(key, str) and not self._tab_of(page):
            self._adopt(key, page, browser)
            await self._pin(page, key)

    def page_crashed(self, page: Page) -> None:
        if launched := self._tab_of(page):
            self._note_crash(launched, f"the page in tab {launched.tab.id} crashed")

    def page_closed(self, page: Page) -> None:
        if launched := self._tab_of(page):
            self._forget(launched)
            # A browser that is told to end closes its tabs first.
            self._just_closed.add(launched)
            asyncio.get_running_loop().call_later(EXIT_SECONDS, self._just_closed.discard, launched)

    async def _running(self, program: Program, *, headed: bool) -> Browser:
        if browser := self._browsers.get((program.engine, headed)):
            return browser
        profiles = state_folder(self._settings.project) / (
            "runs" if self.socks_port else "profiles"
        )
        if not self._browsers:  # What a power cut may have left behind.
            await asyncio.to_thread(shutil.rmtree, profiles, ignore_errors=True)
        with explaining_state_errors(profiles):
            profiles.mkdir(exist_ok=True)
            process = BrowserProcess(WatchedProcess, profiles, program.path)
        browser = driver_for(program.engine)(process, self)
        app = self._settings.target
        browser.has_lanes = self.socks_port is not None
        browser.detour = Detour(app.port, partial(detour, own=self._own, app=app))
        await browser.start(program.path, headed=headed)
        self._browsers[program.engine, headed] = browser
        watcher = asyncio.create_task(self._outlive(browser))
        self._watchers.add(watcher)
        watcher.add_done_callback(self._watchers.discard)
        return browser

    async def _outlive(self, browser: Browser) -> None:
        await browser.disconnected()
        lost = self._tabs_in(browser) + [t for t in self._just_closed if t.browser is browser]
        if self._drop(browser):
            self._ending.add(browser)
            try:
                how = await asyncio.wait_for(browser.process.ending(), EXIT_SECONDS)
            except TimeoutError:
                how = "closed its connection to Z1"
            for each in lost:
                self._note_crash(each, f"{browser.name} {how}, and took tab {each.tab.id} with it")
            self._ending.discard(browser)
            self._pulse.beat()
            await browser.stop()

    def _note_crash(self, launched: LaunchedTab, what: str) -> None:
        self._crashes[launched] = launched.tab.crash = what
        self._pulse.beat()

    async def _pin(self, page: Page, key: str) -> None:
        await page.run_in_each_document(
            _GIVE_TAB_KEY % (json.dumps(self._own.authority.partition(":")[2]), json.dumps(key))
        )

    def _adopt(self, key: str, page: Page, browser: Browser) -> LaunchedTab:
        tab = self._tabs.with_key(key)
        tab.launched = True
        self._launched[tab] = LaunchedTab(tab, page, browser)
        return self._launched[tab]

    def _tab_of(self, page: Page) -> LaunchedTab | None:
        return next((each for each in self._launched.values() if each.page is page), None)

    def _tabs_in(self, browser: Browser) -> list[LaunchedTab]:
        return [each for each in self._launched.values() if each.browser is browser]

    def _forget(self, launched: LaunchedTab) -> None:
        self._launched.pop(launched.tab, None)
        self._pulse.beat()

    def _drop(self, browser: Browser) -> bool:
        """Whether it was still in use, which leaves stopping it to the caller."""
        was_in_use = browser in self._browsers.values()
        self._browsers = {key: each for key, each in self._browsers.items() if each is not browser}
        for launched in self._tabs_in(browser):
            self._forget(launched)
        return was_in_use
