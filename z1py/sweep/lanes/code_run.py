"""Learns which source files each page runs, from the functions that its visits call.

That a file is loaded says little, since one bundle may hold every page.
"""

import asyncio
import re
from collections import defaultdict
from contextlib import suppress

from z1py.contract.changes import Functions, NameFilesOf
from z1py.contract.errors import Z1Error
from z1py.contract.timing import ANSWER_SECONDS
from z1py.sweep.lanes.lane import Lane

_NOT_THE_APPS = re.compile(
    r"node_modules|/__devproxy|/\.vite/|/@(vite|react-refresh)|^(?!http|webpack)"
)
# A bundler wraps each module in a function, which it names by the file.
_LOADS_A_MODULE = re.compile(r".*/.*|<static_initializer>|\$Refresh.*")

Function = tuple[str, int]  # Its script's URL, and its offset there.


class CodeRun:
    """It knows a page by the address that its visits start at."""

    def __init__(self) -> None:
        self.unknown: set[str] = set()  # Pages that may run anything.
        self._called: dict[str, set[Function]] = defaultdict(set)
        self._files: dict[Function, str | None] = {}

    def files_of(self, page: str) -> set[str] | None:
        """None if they are not all known."""
        called = self._called[page]
        if page in self.unknown or not called <= self._files.keys():
            return None
        return set(filter(None, map(self._files.get, called)))

    async def begin(self, lane: Lane, page: str) -> None:
        try:
            if lane.page.can_count_calls and not _is_between_pages(lane):
                await lane.page.count_calls()
        except Z1Error:
            self.unknown.add(page)

    async def note(self, lane: Lane, page: str) -> None:
        """While the visit's page is still open, which reads the source maps."""
        if not lane.page.can_count_calls or lane.is_spoiled:
            self.unknown.add(page)
            return
        if _is_between_pages(lane):  # Up to there, it has run what the healthy visit has.
            return
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                called = await lane.page.functions_called()
        except (Z1Error, TimeoutError):
            self.unknown.add(page)
            return
        self._called[page].update(
            (url, offset)
            for url, functions in called.items()
            if not _NOT_THE_APPS.search(url)
            for name, offset in functions
            if (name or offset) and not _LOADS_A_MODULE.fullmatch(name)
        )
        await self._name(lane, self._called[page] - self._files.keys())

    async def _name(self, lane: Lane, functions: set[Function]) -> None:
        offsets: dict[str, list[int]] = defaultdict(list)
        for url, offset in functions:
            offsets[url].append(offset)
        scripts = [Functions(url=url, offsets=each) for url, each in offsets.items()]
        with suppress(Z1Error):  # The page's next visit tries again.
            if scripts and lane.tab.document:
                named = await lane.tab.document.ask(NameFilesOf(scripts=scripts))
                for script, files in zip(scripts, named.files, strict=False):
                    own = ((script.url, each) for each in script.offsets)
                    self._files.update(zip(own, files or (), strict=False))


def _is_between_pages(lane: Lane) -> bool:
    """Chromium answers nothing about a page while its navigation is held. Its counts go on."""
    return any(e.kind == "page" and e.status is None for e in lane.hub.captures.open.values())
