"""What the app's pages have in common, and which requests they show it without."""

import asyncio

from z1py.contract.findings import KeptFinding
from z1py.contract.views import View
from z1py.sweep.evidence.views import links_of
from z1py.sweep.explore.targets import Target
from z1py.sweep.knowledge import Knowledge


class Layouts:
    def __init__(self, knowledge: Knowledge, repeated: list[KeptFinding]) -> None:
        self._knowledge = knowledge
        self._known = {each.result.request: each.layout for each in repeated if each.layout}
        self._pages: list[str] = []
        self._is_whole = asyncio.Event()

    def finish(self) -> None:
        """Later pages do not count, or a verdict would depend on when it was reached."""
        if not self._is_whole.is_set():
            self._pages = list(self._knowledge.facts)
            self._is_whole.set()

    async def without(self, target: Target, healthy: View) -> list[str]:
        """The view's texts that a page with the same navigation has without that request."""
        await self._is_whole.wait()
        links, has = links_of(healthy), self._knowledge.has
        alike = [
            page
            for page in self._pages
            if not has(page, "request", target.endpoint.label())
            if sum(has(page, "link", each) for each in links) > len(links) / 2
        ]
        texts = dict.fromkeys(mark.text for mark in healthy.marks if mark.text)
        shared = [text for text in texts if any(has(page, "text", text) for page in alike)]
        return self._known.get(target.name) or shared
