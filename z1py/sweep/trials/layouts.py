"""What the app's pages have in common, and which requests they show it without."""

import asyncio

from z1py.contract.findings import KeptFinding
from z1py.contract.views import View
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.explore.screens import Screen


class Layouts:
    def __init__(self, repeated: list[KeptFinding]) -> None:
        self._known = {each.result.request: each.layout for each in repeated if each.layout}
        self._pages: list[tuple[View, set[Endpoint]]] = []
        self._is_whole = asyncio.Event()

    def add(self, load: Screen) -> None:
        if not self._is_whole.is_set():
            recording = load.policy.recording
            sent = {recording.ids.asked_for(each.request) for each in recording.requests}
            self._pages.append((load.visitor.visit.settled, sent))

    def finish(self) -> None:
        """Later pages do not count, or a verdict would depend on when it was reached."""
        self._is_whole.set()

    async def without(self, endpoint: Endpoint, name: str, healthy: View) -> list[str]:
        """The view's texts that a page with the same navigation has without that request."""
        await self._is_whole.wait()
        links = links_of(healthy)
        shared = {
            mark.text
            for view, sent in self._pages
            if endpoint not in sent and len(links & links_of(view)) > len(links) / 2
            for mark in view.marks
        }
        texts = (mark.text for mark in healthy.marks if mark.text and mark.text in shared)
        return self._known.get(name) or list(dict.fromkeys(texts))


def links_of(view: View) -> set[str]:
    """Not those of its records."""
    links = [mark for mark in view.marks if mark.is_navigation and mark.text]
    return {mark.text for mark in [e for e in links if not e.is_in_row] or links}
