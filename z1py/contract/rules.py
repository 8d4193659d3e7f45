"""Adding, listing and removing rules."""

import re
from typing import Any, Literal

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.arguments import as_meant
from z1py.contract.faults import FAULTS, Action, Fault, Patch, Respond, When
from z1py.contract.model import Model, validated
from z1py.contract.operation import Command, Done, Operation, Result
from z1py.contract.requests import Observe, RequestRecord
from z1py.contract.text import compact_json, counted, one_line

DEFAULT_TTL_MS = 300_000
_CODE_TYPE = re.compile(r"html|script|xml|wasm", re.IGNORECASE)
_CODE_FILE = re.compile(r"\.([cm]?[jt]sx?|vue|svelte|html?|wasm)(\?|$)", re.IGNORECASE)


class RuleRecord(Model):
    id: str
    match: str
    action: Action
    summary: str  # The action with its main parameter, such as "delay 3000 ms".
    author: Literal["mcp", "browser"]
    exact: bool
    when: dict[str, Any] | None
    times: int | None
    hits: int
    ttl_left_ms: int | None  # None if it is permanent.
    waiting: list[int]  # Ids of the requests that it holds or delays now.
    suspended: bool = False  # An agent's rule, while agents are paused.

    def line(self) -> str:
        exact = " (exact)" if self.exact else ""
        when = f" when {one_line(compact_json(self.when))}" if self.when else ""
        hits = f"{self.hits} of {self.times} hits" if self.times else counted(self.hits, "hit")
        left = "permanent" if self.ttl_left_ms is None else f"{self.ttl_left_ms / 1000:.0f} s left"
        facts = [self.summary, left, hits]
        if self.suspended:
            facts.append("suspended while agents are paused")
        if self.waiting:
            facts.append(f"holding {' '.join(f'#{request}' for request in self.waiting[:20])}")
        return f"{self.id} [{self.author}] {one_line(self.match)}{exact}{when}: {', '.join(facts)}"


class Injected(Result):
    rule: RuleRecord
    replaced: str | None
    warnings: list[str]

    def render(self) -> str:
        replaced = f" (replaces {self.replaced})" if self.replaced else ""
        warnings = (f"warning: {one_line(warning, 400)}" for warning in self.warnings)
        return "\n".join([self.rule.line() + replaced, *warnings])


class Inject(Operation[Injected]):
    """Break matching requests on purpose. Actions and params:
    hold {after_bytes} (until z1_release; best for loading), delay {ms, jitter_ms},
    respond {status, body, headers}, fail {after_bytes, cleanly} (a network error), drop (503),
    throttle {kbps}, patch {merge, status, headers} (edits JSON), offline, expire (session)."""

    command = "z1_inject"
    tier = Tier.WRITE

    match: str = Field(
        description='"GET /api/users", "/api/users/:id", "/**/x", "WS /live" or a URL; '
        "covers paths below it unless exact"
    )
    action: Action
    params: dict[str, Any] = {}
    ttl_ms: int = Field(default=DEFAULT_TTL_MS, ge=0, le=2**53, description="0 is permanent")
    times: int | None = Field(default=None, ge=1, description="First N only; such rules queue")
    exact: bool = False
    when: When | None = None

    def fault(self) -> Fault:
        kind, subject = FAULTS[self.action], f"params of {self.action}"
        return validated(kind, as_meant(kind, self.params, subject), subject)

    def needed_tier(self) -> Tier:
        fault = self.fault()
        if not isinstance(fault, Respond | Patch):
            return self.tier
        types = (value for name, value in fault.headers.items() if name.lower() == "content-type")
        is_code = any(map(_CODE_TYPE.search, types)) or _CODE_FILE.search(self.match.strip())
        return Tier.EXECUTE if is_code else self.tier


class RuleList(Result):
    rules: list[RuleRecord]

    def render(self) -> str:
        return "\n".join(rule.line() for rule in self.rules) or "no rules"


class Rules(Operation[RuleList]):
    """List the active fault rules, with time left, hits and held requests."""

    command = "z1_rules"
    tier = Tier.READ


Clearable = Literal["rules", "requests", "console", "actions"]


class Cleared(Result):
    what: Clearable
    count: int
    rules: list[RuleRecord] = []  # Those that went.
    remaining: list[str] = []  # The matches of the rules that stay.

    def render(self) -> str:
        nouns = {"rules": "rule", "requests": "request", "console": "console line"}
        lines = [f"cleared {counted(self.count, nouns.get(self.what, 'action'))}"]
        for rule in self.rules[:20]:
            went_on = f"; {counted(len(rule.waiting), 'request')} went on" if rule.waiting else ""
            lines.append(f"{rule.id} {one_line(rule.match)}: {rule.summary}{went_on}")
        if self.remaining:
            lines.append(f"still active: {one_line(', '.join(self.remaining), 400)}")
        return "\n".join(lines)


class Clear(Operation[Cleared]):
    """Remove fault rules (all, or by `match` or rule id); requests that wait on them go on.
    Or empty a log."""

    command = "z1_clear"
    tier = Tier.WRITE
    idempotent = True

    match: str | None = None
    what: Clearable = "rules"


class Released(Result):
    requests: list[RequestRecord]
    ended: list[str]  # Ids of the rules that went.

    def render(self) -> str:
        ended = f"; ended {', '.join(self.ended)}" if self.ended else ""
        lines = (f"#{request.id} {request.line()}" for request in self.requests[:20])
        return "\n".join([f"released {counted(len(self.requests), 'request')}{ended}", *lines])


class Release(Operation[Released]):
    """Let held requests go on: one by request `id` (to force an order), those of `match`, or
    all. Except by `id`, the hold rule ends too, unless `keep`."""

    command = "z1_release"
    tier = Tier.WRITE

    match: str | None = None
    id: int | None = None
    keep: bool = False


class EmptyCache(Command[Done]):
    """Makes the browser forget the replies that it has stored for the app."""

    command = "empty_cache"
    part = "core"


NetworkOperation = Observe | Inject | Rules | Clear | Release
