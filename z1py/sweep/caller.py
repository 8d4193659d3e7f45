"""What whoever starts a sweep gives it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from z1py.contract.sweep import Swept
from z1py.core.rules.book import RuleBook
from z1py.core.rules.matching import Pattern
from z1py.page.pulse import Pulse
from z1py.page.tabs import Tab
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.safety.guard import Guard


@dataclass(frozen=True)
class Source:
    """What the sweep starts from."""

    tab: Tab | None  # Whose state the lanes copy.
    pulse: Pulse
    rules: RuleBook
    path: str | None  # From `destination`. None for the tab's page.
    match: Endpoint | None
    guard: Guard
    excluded_pages: tuple[Pattern, ...] = ()


@dataclass(frozen=True)
class Listener:
    progress: Callable[[float, float, str], Awaitable[None]]  # Done, total, and what is under way.
    keep_picture: Callable[[str, str, str], Awaitable[str | None]]  # Id, page, base64: its name.
    # It is given a way to ask for the results so far, with the reason why they are unfinished.
    on_start: Callable[[Callable[[str], Swept]], None] = lambda _: None


class Progress:
    """The total grows as the sweep finds more to do."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._done = self._total = self.loads = 0

    def expect(self, count: int) -> None:
        self._total += count

    def note_done(self) -> None:
        """Of what was expected."""
        self._done += 1

    async def tell(self, doing: str) -> None:
        self._done += 1
        self._total += 1
        await self._listener.progress(self._done, self._total + 1, doing)
