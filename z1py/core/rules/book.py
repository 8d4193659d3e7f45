"""Rules: which one a request gets, and the requests that wait on each."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Literal
from urllib.parse import unquote

from z1py.contract.errors import Code, Z1Error
from z1py.contract.faults import Expire, Fault, Offline, Patch, Respond, Side, When
from z1py.core.rules import conditions
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET, Address, Pattern
from z1py.core.traffic.captures import Capture

MAX_RULES = 1000
MAX_TEXT_LENGTH = 600  # They must fit in a header.
Clock = Callable[[], float]  # Monotonic seconds.
Author = Literal["mcp", "browser"]

# Values of Sec-Fetch-Dest whose reply the browser runs.
_RUN_AS_CODE = (
    *("document", "iframe", "frame", "embed", "object", "script", "xslt"),
    *("worker", "sharedworker", "serviceworker", "audioworklet", "paintworklet"),
)


@dataclass(frozen=True)
class RuleSpec:
    match: str  # As its author wrote it.
    pattern: Pattern
    fault: Fault
    when: When | None = None
    times: int | None = None
    ttl: float | None = None  # Seconds; None is permanent.
    author: Author = "mcp"
    may_execute: bool = True  # Whether it may replace a script or a page.

    @cached_property
    def rank(self) -> tuple[tuple[int, int], bool, int, bool]:
        """The higher rank wins a request that two rules match."""
        pattern = self.pattern
        narrowings = len(pattern.query) + pattern.exact + (pattern.origin is not None)
        narrowings += conditions.count(self.when) if self.when else 0
        return pattern.length, pattern.method is not None, narrowings, self.times is not None

    @cached_property
    def required_text(self) -> str:
        return self.pattern.required_text

    @property
    def stands_in_for_server(self) -> bool:
        """Whether it supplies the app's data, as opposed to breaking a request."""
        fault = self.fault
        return isinstance(fault, Respond | Patch) and (fault.status or 0) < 400 and not self.times

    def means_same_requests(self, other: "RuleSpec") -> bool:
        return self.pattern == other.pattern and self.when == other.when


@dataclass(eq=False)
class Rule:
    id: str
    spec: RuleSpec
    clock: Clock
    expires_at: float
    hits: int = 0
    removed: bool = False
    suspended: bool = False
    _counted: list[Capture] = field(default_factory=list)  # What a rule with `times` took.
    # Several calls of one batch share its capture.
    _waiting: dict[asyncio.Event, Capture] = field(default_factory=dict)

    @property
    def fault(self) -> Fault:
        return self.spec.fault

    @property
    def seconds_left(self) -> float:
        """Infinite for a permanent rule, and 0 once it has been removed or has expired."""
        return 0 if self.removed else max(0, self.expires_at - self.clock())

    @property
    def ended(self) -> bool:
        return self.seconds_left == 0

    @property
    def used_up(self) -> bool:
        return self.spec.times is not None and self.hits >= self.spec.times

    @property
    def waiting(self) -> list[Capture]:
        return list(dict.fromkeys(c for woken, c in self._waiting.items() if not woken.is_set()))

    async def wait(self, capture: Capture, seconds: float = math.inf) -> None:
        """Keep a request waiting for `seconds`, or until it is released or the rule ends."""
        limit = min(seconds, self.seconds_left)
        if self.suspended:
            capture.resume()
        if limit <= 0 or self.suspended:
            return
        woken = asyncio.Event()
        self._waiting[woken] = capture
        try:
            async with asyncio.timeout(None if limit == math.inf else limit):
                await woken.wait()
        except TimeoutError:
            pass
        finally:
            del self._waiting[woken]

    def release(self, capture: Capture) -> None:
        for woken, waiting in self._waiting.items():
            if waiting is capture:
                woken.set()
        capture.resume()

    def release_all(self) -> None:
        for capture in self.waiting:
            self.release(capture)

    def end(self) -> None:
        self.removed = True
        self.release_all()

    def applies_to(self, request: Request) -> bool:
        spec = self.spec
        return (
            self._matches(request)
            and not self.used_up
            and not self.ended
            and not self.suspended
            and (spec.when is None or conditions.hold_for(spec.when, request))
        )

    def _matches(self, request: Request) -> bool:
        """Sockets have a network and a session too. The dev server's own goes on."""
        pattern, address = self.spec.pattern, request.address
        if not isinstance(self.fault, Offline | Expire):
            return pattern.matches(address)
        if address.method == WEBSOCKET:
            is_for_edits = (
                request.headers.get("sec-websocket-protocol", "").startswith("vite-")
                or "_next" in address.segments
            )
            return not is_for_edits and replace(
                pattern, method=pattern.method or WEBSOCKET
            ).matches(address)
        is_a_call = request.headers.get("sec-fetch-dest", "empty") == "empty"
        return pattern.matches(address) and (is_a_call or isinstance(self.fault, Expire))

    def would_run_forbidden_code(self, request: Request) -> bool:
        return (
            not self.spec.may_execute
            and isinstance(self.fault, Respond | Patch)
            and request.headers.get("sec-fetch-dest") in _RUN_AS_CODE
        )

    def take(self, capture: Capture) -> None:
        self.hits += 1
        if self.spec.times is not None:
            self._counted.append(capture)
        capture.fall_under(self.id, self.fault.stalls_as)

    @property
    def finished(self) -> bool:
        """A used-up rule stays while its last requests are open, so that they can be released."""
        return self.used_up and not any(capture.pending for capture in self._counted)


class RuleBook:
    """The proxy calls `take` for each request; the hub adds, lists and removes."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._rules: list[Rule] = []  # Highest rank first.
        self._added = 0
        self._required_texts: list[str] = []  # One for each rule.
        self._suspended: Author | None = None
        self.expired: deque[Rule] = deque(maxlen=20)  # The latest, for telling their authors.
        self.listeners: list[Callable[[], None]] = []

    def may_apply(self, target: str) -> bool:
        """A quick look, so that a request that no rule is about pays for nothing more."""
        return any(map(unquote(target).__contains__, self._required_texts))

    def needs_body(self, address: Address) -> bool:
        return any(
            rule.spec.when
            and conditions.reads_body(rule.spec.when)
            and rule.spec.pattern.covers(address)
            for rule in self._candidates(address)
        )

    def texts(self, side: Side, *, stalling: bool = False) -> list[str]:
        """Each call from that side that a rule could take has one of these in its path."""
        found = {
            rule.spec.required_text
            for rule in self._rules
            if (rule.spec.when is None or rule.spec.when.side in (None, side))
            and (rule.fault.stalls_as or not stalling)
        }
        return sorted(found) if sum(map(len, found)) + len(found) <= MAX_TEXT_LENGTH else [""]

    def offline(self) -> list[str]:
        """The ids of the rules that say so."""
        rules = (each for each in self._rules if isinstance(each.fault, Offline))
        return [each.id for each in rules if not (each.ended or each.suspended)]

    def take(self, request: Request, capture: Capture) -> Rule | None:
        """The winning rule, with the hit counted and noted on the capture."""
        rule = self.winner(request, capture)
        if rule:
            rule.take(capture)
            self.announce()
        return rule

    def winner(self, request: Request, capture: Capture) -> Rule | None:
        for rule in self._candidates(request.address):
            if not rule.applies_to(request):
                continue
            if not rule.would_run_forbidden_code(request):
                return rule
            capture.note = f"rule {rule.id} may not replace a script or a page"
        return None

    def _candidates(self, address: Address) -> list[Rule]:
        """Highest rank first."""
        path = "/".join(address.segments)
        return list(compress(self._rules, map(path.__contains__, self._required_texts)))

    def _arrange(self, rules: list[Rule]) -> None:
        # The sort is stable: among equals, counted rules queue and otherwise the newest wins.
        self._rules = sorted(rules, key=lambda rule: rule.spec.rank, reverse=True)
        self._required_texts = [rule.spec.required_text for rule in self._rules]
        self.announce()

    def add(self, spec: RuleSpec) -> tuple[Rule, list[Rule]]:
        """The new rule, and the one that it replaced, if any. Rules with `times` queue."""
        replaced = self.remove(
            lambda old: (
                spec.times is None and old.spec.times is None and old.spec.means_same_requests(spec)
            )
        )
        if len(self._rules) >= MAX_RULES:
            raise Z1Error(Code.LIMIT, f"there are {MAX_RULES} rules", "Remove some with z1_clear.")
        self._added += 1
        expires_at = math.inf if spec.ttl is None else self._clock() + spec.ttl
        rule = Rule(f"r{self._added}", spec, self._clock, expires_at)
        rule.suspended = spec.author == self._suspended
        self._arrange([rule, *self._rules] if spec.times is None else [*self._rules, rule])
        return rule, replaced

    def suspend(self, author: Author | None) -> None:
        """This author's rules stay, but take no request and let go of those that wait on them."""
        self._suspended = author
        for rule in self._rules:
            rule.suspended = rule.spec.author == author
            if rule.suspended:
                rule.release_all()
        self.announce()

    def remove(self, unwanted: Callable[[Rule], bool]) -> list[Rule]:
        """Remove rules; the requests that wait on them go on at once."""
        gone = [rule for rule in self.active() if unwanted(rule)]
        self._discard(gone)
        return gone

    def active(self) -> list[Rule]:
        """The rules in force, in the order in which they are tried."""
        over = [rule for rule in self._rules if rule.ended or rule.finished]
        self.expired.extend(rule for rule in over if not rule.used_up)
        self._discard(over)
        return list(self._rules)

    def _discard(self, rules: list[Rule]) -> None:
        if not rules:
            return
        for rule in rules:
            rule.end()
        self._arrange([rule for rule in self._rules if not rule.removed])

    def announce(self) -> None:
        for listener in self.listeners:
            listener()
