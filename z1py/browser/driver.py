"""What Z1 needs of a browser, whichever protocol it speaks."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from z1py.browser.connection import Connection, Json
from z1py.browser.input import TrustedInput
from z1py.browser.process import BrowserProcess
from z1py.contract.browser import Emulation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.screenshots import Area
from z1py.contract.timing import EXIT_SECONDS, START_SECONDS

DEFAULT_EMULATION = Emulation(viewport=(1280, 720))


@dataclass(frozen=True)
class Detour:
    """Sends a tab elsewhere before it asks this port for a page, as a 307 reply would."""

    port: int
    instead: Callable[[str], str | None]  # From the URL that was asked for.


class Page(ABC):
    """One tab, in a window of its own so that it is never hidden behind another."""

    input: TrustedInput
    can_clear_cache = can_count_calls = False

    def __init__(self) -> None:
        self.dialogs: list[str] = []  # The last few that were dismissed.
        self.is_popup = True  # Unless `open_page` claims it.
        self.own_context: Json | None = None  # Where an isolated page keeps cookies and storage.

    @abstractmethod
    async def run_in_each_document(self, script: str) -> None:
        """Before any script of the document's own."""

    @abstractmethod
    async def evaluate(self, expression: str) -> object:
        """For an expression whose value is a string or a number."""

    @abstractmethod
    def start_navigation(self, url: str) -> None:
        """Does not wait: a rule may hold the page."""

    @abstractmethod
    def start_going_back(self) -> None: ...

    @abstractmethod
    async def emulate(self, emulation: Emulation) -> None:
        """What it leaves unset stays as it is."""

    @abstractmethod
    async def capture(self, area: Area | None) -> str:
        """A PNG in base64 of a part of the document, or else of the viewport."""

    @abstractmethod
    async def close(self) -> None:
        """Also drops an isolated page's cookies and storage."""

    async def clear_cache(self) -> None:
        raise NotImplementedError

    async def remove_service_workers(self, origin: str) -> None:
        """Only where it `can_clear_cache`."""
        raise NotImplementedError

    async def hold_animations(self, *, is_held: bool) -> None:  # noqa: B027
        """Where the browser can."""

    async def count_calls(self) -> None:
        """Anew, of every function."""
        raise NotImplementedError

    async def functions_called(self) -> dict[str, list[tuple[str, int]]]:
        """The name and the offset of each, by its script's URL."""
        raise NotImplementedError

    def note_dialog(self, kind: str, message: str) -> None:
        if kind != "beforeunload":
            self.dialogs = [*self.dialogs[-4:], f'dismissed {kind} "{message}"']


class PageListener(Protocol):
    async def popup_loaded(self, browser: "Browser", page: Page) -> None:
        """A page that the app opened has a document."""

    def page_crashed(self, page: Page) -> None:
        """The tab is still there, and a navigation revives it."""

    def page_closed(self, page: Page) -> None: ...


class Browser(ABC):
    _TRIVIAL_COMMAND: str
    _connection: Connection  # Once it has started.

    def __init__(self, process: BrowserProcess, listener: PageListener) -> None:
        self.name = "the browser"  # Once it has started, as it calls itself, with its version.
        self.process = process
        # Set before the start, for pages that go through a lane: the SHA-256 of its TLS key.
        self.trusted_key: str | None = None
        self.has_lanes = False  # Set before the start, like the next.
        self.detour: Detour | None = None
        self._shared_context: Json | None = None
        self._listener = listener

    async def start(self, program: str, *, headed: bool) -> None:
        try:
            if problem := await self._try_start(program, headed=headed):
                output = self.process.last_output()
                raise Z1Error(
                    Code.NO_BROWSER,
                    f"{program} {problem}" + (f": {output}" if output else ""),
                    "A headed browser needs a display; try without `headed`."
                    if headed
                    else "Check that it runs by itself, or set Z1_BROWSER to another browser.",
                )
        except BaseException:
            await self.stop()
            raise

    async def stop(self) -> None:
        await self.process.stop()

    async def disconnected(self) -> None:
        """The first sign of a crash; the process's exit code comes a moment later."""
        await self._connection.closed()

    async def has_gone(self) -> bool:
        """Asks it, because one that is dying closes its connection last."""
        try:
            await self._connection.call(self._TRIVIAL_COMMAND, {}, seconds=EXIT_SECONDS)
        except Z1Error as error:
            return error.code == Code.NO_TAB
        return False

    async def open_page(self, *, isolated: bool, socks_port: int | None = None) -> Page:
        if self._shared_context is None and not isolated:  # The default one can have no proxy.
            self._shared_context = await self._new_context(socks_port) if socks_port else {}
        context = await self._new_context(socks_port) if isolated else self._shared_context or {}
        page = await self._new_page(context)
        page.own_context, page.is_popup = context if isolated else None, False
        await page.emulate(DEFAULT_EMULATION)
        return page

    @abstractmethod
    async def _new_context(self, socks_port: int | None) -> Json:
        """Gives the parameter that names it."""

    @abstractmethod
    async def _new_page(self, context: Json) -> Page: ...

    @abstractmethod
    def _spawn(self, program: str, *, headed: bool) -> None: ...

    @abstractmethod
    async def _connect(self) -> None: ...

    async def _try_start(self, program: str, *, headed: bool) -> str | None:
        """What went wrong, if anything."""
        self._spawn(program, headed=headed)
        connecting = asyncio.create_task(self._connect())
        ending = asyncio.create_task(self.process.ending())
        try:
            await asyncio.wait(
                [connecting, ending], timeout=START_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            failure = connecting.exception() if connecting.done() else None
            if connecting.done() and not failure:
                return None
            await asyncio.wait([ending], timeout=1)  # A broken connection comes just before.
            if ending.done():
                return f"{ending.result()} as it started"
            return f"could not be driven ({failure or f'no answer in {START_SECONDS:g} s'})"
        finally:
            connecting.cancel()
            ending.cancel()
