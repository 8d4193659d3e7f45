"""The real replies that serve all pages of a sweep, since asking again could change something."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from z1py.core.rules.matching import Address
from z1py.sweep.traffic.debug_channel import Chunks
from z1py.sweep.traffic.recording import Recorded

MAX_PAGES = 4


@dataclass
class SharedReplies:
    writes: dict[Hashable, Recorded] = field(default_factory=dict)  # By their permit.
    renewals: dict[tuple[str, ...], Recorded] = field(default_factory=dict)  # The last, by path.
    _pages: dict[Address, tuple[Recorded, Chunks]] = field(default_factory=dict)

    def keep_page(self, page: Recorded, chunks: Chunks) -> None:
        """A hash router's routes share one, and many links may lead back to one. The first page
        stays, and the latest few."""
        self._pages[page.request.address] = page, chunks
        if len(self._pages) > MAX_PAGES:
            del self._pages[list(self._pages)[1]]

    def page_at(self, address: Address) -> tuple[Recorded, Chunks] | None:
        """Not once a real write may have changed it."""
        return None if self.writes else self._pages.get(address)
