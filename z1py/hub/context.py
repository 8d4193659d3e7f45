"""What a client's calls work on: the developer's tabs, rules and records, or those of its run."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from z1py.contract.exports import SignInTyped
from z1py.contract.sources import ScriptSource
from z1py.core.audit import AuditLog
from z1py.core.rules.book import RuleBook
from z1py.core.rules.matching import Pattern
from z1py.core.traffic.captures import CaptureLog
from z1py.hub.pause import Pause
from z1py.hub.sweep_jobs import SweepJobs
from z1py.page.context import PageContext
from z1py.sweep.lanes.cookie_tickets import CookieTickets

if TYPE_CHECKING:
    from z1py.sweep.safety.broker import TokenBroker
    from z1py.sweep.sweeper import Sweeper


@dataclass
class Context(PageContext):
    rules: RuleBook
    stopping: asyncio.Event
    sweeper: Callable[[], "Sweeper"] | None = None  # A sweep's own lanes have none.
    tickets: CookieTickets = field(default_factory=CookieTickets)
    brokers: list["TokenBroker"] = field(default_factory=list)  # One, from the first sweep on.
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.audit = AuditLog(time.time, self.settings.audit_buffer)
        self.pause = Pause(self.settings, self.tabs, self.rules, self.pulse)
        self.sweeps_running = 0
        self.sign_in: SignInTyped | None = None
        self.sources_of_a_sweep: dict[tuple[str, int], ScriptSource] | None = None
        self.recorded_page: Callable[[str], str | None] = lambda _: None  # By its path and query.
        self.sweep_jobs = SweepJobs()
        self.interest = self._interest_of_rules
        self.open_lane: Callable[[], AbstractAsyncContextManager[Context]] | None = None

    def _interest_of_rules(self) -> dict[str, list[str]]:
        """The fields of `Interest`."""
        texts, stalling = self.rules.texts("browser"), self.rules.texts("browser", stalling=True)
        texts = [""] if self.settings.replay else texts
        texts = texts + [path for broker in self.brokers for path in broker.paths]
        return {
            "stalling": stalling,
            "direct": texts,
            "worker": texts,
            "offline": self.rules.offline(),
        }

    def for_run(self) -> "Context":
        """With no tab, rule or record yet. The developer still sees its calls, and can pause it."""
        captures = CaptureLog(
            time.monotonic, self.settings.request_buffer, keeps_bodies=self.settings.bodies
        )
        run = replace(self, captures=captures, rules=RuleBook(time.monotonic))
        run.audit, run.pause, run.tabs.numbers = self.audit, self.pause, self.tabs.numbers
        run.sweep_jobs = self.sweep_jobs
        return run

    def pattern(self, match: str, *, exact: bool = False) -> Pattern:
        """A URL copied from the address bar names Z1, and means the app behind it."""
        pattern = Pattern.parse(match, exact=exact)
        if pattern.origin and pattern.origin.same_server(self.own):
            return replace(pattern, origin=self.settings.target)
        return pattern
