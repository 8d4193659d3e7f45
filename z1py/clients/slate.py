"""A client with a lane of its own, whose tabs, rules and records nobody else shares."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from z1py.browser.store import ScreenshotStore
from z1py.clients.artifacts import write_file
from z1py.clients.link import HubLink
from z1py.clients.protocol import Progress, Reply
from z1py.contract.catalogue import arguments_for, operation_named
from z1py.contract.errors import Z1Error
from z1py.contract.requests import RequestRecord
from z1py.contract.runtime import ConsoleEntry
from z1py.contract.screenshots import ScreenshotRecord
from z1py.contract.status import CleanSlate
from z1py.core.scenarios.steps import needs_page
from z1py.workspace.session import Session

LAST_REQUESTS = 10
LAST_ERRORS = 5
SCREENSHOT_NAME = "z1 run"  # One name, so that runs do not fill the project's store.


@dataclass(frozen=True)
class Evidence:
    """What explains a failure."""

    records: list[str]  # The last requests, and the page's errors.
    screenshot: Path | None

    def lines(self) -> list[str]:
        return self.records + ([f"screenshot: {self.screenshot}"] if self.screenshot else [])


class _Ready(Exception):
    """Stops waiting for a call, and leaves it open."""


class Slate:
    """Closing it ends the lane."""

    def __init__(self, session: Session) -> None:
        self._link = HubLink(lambda: session, secrets.token_hex(8))
        self._first_tab = self._tab = ""
        self._is_blank = True
        self._opening = "/"
        try:
            with suppress(_Ready):
                self._link.call(CleanSlate.command, on_progress=self._take_tab)
        except BaseException:
            self._link.close()
            raise

    def call(
        self,
        tool: str,
        arguments: dict[str, Any],
        *,
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> Reply:
        tool = operation_named(tool).command
        arguments = arguments_for(tool, arguments)
        if self._is_blank and tool == "z1_sweep":  # Loading the page here would send its writes.
            self._opening = arguments.get("url") or self._opening
        elif self._is_blank and needs_page(tool.removeprefix("z1_")):
            self.call("z1_navigate", {"url": self._opening})
        reply = self._link.call(tool, arguments, tab=self._tab, on_progress=on_progress)
        if tool == "z1_navigate":
            self._is_blank = False
        elif tool == "z1_browser" and arguments["action"] in ("open", "select"):
            self._tab, self._is_blank = reply.value["tab"], False
        return reply

    def screenshot(self, subject: dict[str, Any]) -> tuple[ScreenshotRecord, bytes]:
        """At full size, which a reply's image is not."""
        self.call("z1_screenshot", subject | {"name": SCREENSHOT_NAME})
        folder = Path(self.call("z1_screenshots", {}).value["folder"])
        return ScreenshotStore(folder.parent).load(SCREENSHOT_NAME)

    def evidence(self, screenshot_path: Path) -> Evidence:
        """As much as is still there: the page, or the proxy, may be gone."""
        lines, saved = [], None
        with suppress(Z1Error):
            if requests := self.call("z1_observe", {"n": LAST_REQUESTS}).value["requests"]:
                lines += ["last requests:", *(f"  {RequestRecord(**r).line()}" for r in requests)]
            logged = self.call("z1_console", {"n": LAST_ERRORS, "level": "error"}).value["entries"]
            if logged:
                lines += ["page errors:", *(f"  {ConsoleEntry(**e).line(300)}" for e in logged)]
            if not self._is_blank:
                saved = write_file(screenshot_path, self.screenshot({})[1])
        return Evidence(lines, saved)

    def close(self) -> None:
        """The hub would close the tab too, but only after this has returned."""
        with suppress(Z1Error):
            self._link.call("z1_browser", {"action": "close", "tab": self._first_tab})
        self._link.close()

    def _take_tab(self, progress: Progress) -> None:
        self._first_tab = self._tab = progress.doing
        raise _Ready
