"""Names results. An id has no line number, port or record id in it, so it outlives edits."""

import hashlib
import json
from dataclasses import dataclass

from z1py.contract.sweep_results import NOT_FINDINGS, State
from z1py.sweep.checks import checks
from z1py.sweep.evidence.views import wording
from z1py.sweep.explore.targets import Target

ID_LENGTH = 6


def short_id(parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:ID_LENGTH]


@dataclass(frozen=True)
class Subject:
    """The page that a sweep is about, and what is done on it."""

    page: str
    steps: list[str]

    def id_of(self, target: Target | None, state: State | None, verdict: str) -> str:
        origin = target and target.endpoint.pattern.origin
        host = origin.host if origin and not origin.is_loopback else None
        steps = [wording(step) for step in self.steps]
        parts = [self.page, steps, host, target and target.endpoint.label(), state, verdict]
        parts += ["server"] if target and target.endpoint.side == "server" else []
        return short_id(parts)

    def ids_of(self, target: Target | None, state: State) -> set[str]:
        """Under any verdict."""
        verdicts = (*NOT_FINDINGS, *(check.verdict for check in checks()))
        return {self.id_of(target, state, verdict) for verdict in verdicts}

    def shard_of(self, target: Target | None, count: int) -> int:
        """From 1. Every shard finds the same targets, and takes those that fall to it."""
        # The server's calls for one page stay together, because they share one finding.
        alone = None if target and target.endpoint.side == "server" else target
        return int(self.id_of(alone, None, ""), 16) % count + 1
