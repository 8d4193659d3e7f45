"""Gathers what a sweep has found, in an order that does not depend on which lane was quicker."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from z1py.contract.coverage import LOSSES, Covered, Hindrance, not_reached_in
from z1py.contract.errors import Z1Error
from z1py.contract.findings import KeptFinding
from z1py.contract.origin import Origin
from z1py.contract.steps import Move, labels_of
from z1py.contract.sweep import FOUND, Sweep, Swept
from z1py.contract.sweep_results import State, StateResult
from z1py.contract.sweep_text import finding_lines
from z1py.contract.text import compact_json
from z1py.core.secrets.redaction import redact_text, redact_value
from z1py.core.traffic.captures import Capture
from z1py.sweep.caller import Listener, Progress
from z1py.sweep.experiments import experiments
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.subjects import Subject
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.arrival import Unseen
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.results.coverage import Coverage
from z1py.sweep.safety.ledger import Ledger, match_for
from z1py.sweep.traffic.answers import fixed_reply
from z1py.sweep.traffic.recording import Recording

MAX_KEPT_REPLY_LENGTH = 4000


@dataclass(frozen=True)
class Outcome:
    target: Target
    state: State
    judgement: Judgement
    picture: str | None  # A PNG in base64.


class Results:
    def __init__(
        self, asked: Sweep, listener: Listener, progress: Progress, app: Origin, ledger: Ledger
    ) -> None:
        self._ledger = ledger
        self._app = app
        self.url = redact_text(asked.url or "")
        self.start = ""  # The first page, such as `/orders/:id`.
        self.pages: list[str] = []
        self.coverage = Coverage()
        self.has_seen_a_broken_page = False  # It may be another shard's finding.
        self.doubt: str | None = None  # Why the sweep has not answered what it was asked.
        self.notes: list[str] = []
        self.evidence: Path | None = None  # Where to save it.
        self.kept: list[KeptFinding] = []
        self._asked = asked
        self._listener = listener
        self._progress = progress
        self._places: list[tuple[str, tuple[int, ...], list[StateResult]]] = []
        self._began = time.monotonic()

    @property
    def all(self) -> list[StateResult]:
        pages = {page: at for at, page in enumerate(self.pages)}
        places = sorted(self._places, key=lambda e: (pages.get(e[0], len(pages)), len(e[1]), e[1]))
        return [result for *_, place in places for result in place]

    def note_unseen(self, page: str, error: Z1Error) -> None:
        """A page that does not load for a reason that Z1 does not know may hide anything."""
        unseen = error if isinstance(error, Unseen) else None
        self.pages = [each for each in self.pages if each != page]
        self.coverage.add(
            Covered(
                kind="page",
                page=page,
                status="gap",
                reason=unseen.reason if unseen else error.cause,
                remedy=error.remedy,
                hindrance=unseen.hindrance if unseen else "failure",
            )
        )

    def reserve(self, page: str, position: tuple[int, ...] = ()) -> list[StateResult]:
        self._places.append((page, position, []))
        return self._places[-1][-1]

    async def add(
        self, place: list[StateResult], screen: Screen, outcomes: list[Outcome], covered: Covered
    ) -> None:
        visitor, healthy = screen.visitor, None
        if self._asked.scope == "load" or any(each.judgement.is_finding for each in outcomes):
            picture = visitor.watcher.pictures.picture_of(visitor.visit.settled)
            healthy = await self._keep(screen.subject.id_of(None, None, "ok"), screen.url, picture)
        place += [await self._result(screen, outcome, healthy) for outcome in outcomes]
        self.coverage.add(covered)
        found = [(r, o) for r, o in zip(place, outcomes, strict=True) if r.is_finding]
        self.kept += [_to_keep(screen, result, outcome, self._app) for result, outcome in found]
        for request in dict.fromkeys(result.request for result, _ in found):
            alike = [result for result, _ in found if result.request == request]
            await self._progress.tell(FOUND + "\n".join(finding_lines(alike, with_page=True)))

    async def add_broken_page(
        self, page: str, url: str, judgement: Judgement, picture: str | None, recording: Recording
    ) -> None:
        assert judgement.fault
        result_id, error = (
            Subject(page, []).id_of(None, "healthy", judgement.verdict),
            judgement.fault.error,
        )
        result = StateResult(
            id=result_id,
            page=page,
            url=url,
            endpoint=f"GET {page}",
            state="healthy",
            component=error.component if error else None,
            source=error.source if error else None,
            screenshot=await self._keep(result_id, url, picture),
            **_as_fields(judgement),
        )
        self.reserve(page).append(result)
        proof = judgement.fault.proof
        kept = KeptFinding(
            result=result, app=str(self._app), moves=[], was_explored=False, proof=proof
        )
        self.kept.append(kept.model_copy(update=_for_a_guard(recording)))
        await self._progress.tell(FOUND + "\n".join(finding_lines([result], with_page=True)))

    def swept(self, stopped: str | None = None, loss: Hindrance | None = None) -> Swept:
        """`stopped` says why it has ended early."""
        results, asked, coverage = self.all, self._asked, self.coverage.entries
        hindrance, hindered = self.coverage.hindrance() or (None, None)
        return Swept(
            url=self.url,
            trigger=asked.trigger,
            scope=asked.scope,
            allow_writes=asked.allow_writes,
            results=results,
            findings=sum(result.is_finding for result in results),
            pages=list(dict.fromkeys(self.pages)),
            reads=asked.reads,
            task=self._task(),
            coverage=coverage,
            not_reached=not_reached_in(coverage),
            sent=self._ledger.sent,
            kept_back=self._ledger.kept_back,
            healthy_screenshot=next((each.healthy_screenshot for each in results), None),
            notes=list(dict.fromkeys(self.notes)),
            evidence=str(self.evidence) if self.evidence else None,
            loads=self._progress.loads,
            seconds=round(time.monotonic() - self._began, 1),
            unfinished=" ".join(filter(None, (stopped, hindered, self.doubt))) or None,
            lost=loss or (hindrance if hindrance in LOSSES else None),
        )

    def _task(self) -> str | None:
        """The same for sweeps that should judge the same."""
        asked = self._asked
        steps = labels_of([Move.given(step) for step in asked.steps or ()])
        limit = [f"{asked.max_pages} pages"] * ("max_pages" in asked.model_fields_set)
        parts = [asked.scope, self.start, asked.match, asked.trigger, *steps, *limit]
        return (
            None
            if asked.only
            else redact_text(" ".join(filter(None, parts + sorted(asked.states or ()))))
        )

    async def _result(self, screen: Screen, outcome: Outcome, healthy: str | None) -> StateResult:
        target, judgement, subject = outcome.target, outcome.judgement, screen.subject
        result_id = subject.id_of(target, outcome.state, judgement.verdict)
        error = judgement.fault and judgement.fault.error
        thrown_at = error if error and _is_own_line(error.source, target.place) else None
        source = thrown_at.source if thrown_at else target.place.source
        return StateResult(
            id=result_id,
            page=subject.page,
            url=screen.url,
            steps=[redact_text(step) for step in subject.steps],
            actions=[move.step.as_written() for move in screen.moves_to_show],
            endpoint=target.label,
            side=target.endpoint.side,
            state=outcome.state,
            component=(thrown_at and thrown_at.component) or target.place.component,
            source=source,
            no_source=None if source else target.place.no_source,
            screenshot=await self._keep(result_id, screen.url, outcome.picture),
            healthy_screenshot=healthy,
            **_as_fields(judgement),
        )

    async def _keep(self, result_id: str, url: str, picture: str | None) -> str | None:
        return await self._listener.keep_picture(result_id, url, picture) if picture else None


def _as_fields(judgement: Judgement) -> dict[str, Any]:
    check = judgement.check
    said = {"verdict": judgement.verdict, "reason": judgement.reason, "shown": judgement.shown}
    return said | ({"rank": check.rank, "remedy": check.remedy} if check else {})


def _is_own_line(thrown_at: str | None, request: Capture) -> bool:
    """A shared wrapper passes every failure on, and the line to mend is its caller's."""
    if not thrown_at:
        return False
    file = f"{thrown_at.rpartition(':')[0]}:"
    is_in_sender = any(file in frame for frame in request.stack[:1])
    return not is_in_sender or request.source is None or request.source.startswith(file)


def _to_keep(screen: Screen, result: StateResult, outcome: Outcome, app: Origin) -> KeptFinding:
    fault, healthy = outcome.judgement.fault, outcome.target.healthy
    assert fault, "a finding comes from a check"
    success = compact_json(redact_value(healthy.json)) if healthy.is_write and healthy.step else ""
    answer = experiments()[outcome.state].answer
    forced = fixed_reply(answer, healthy) if answer else None
    return KeptFinding(
        result=result,
        app=str(app),
        moves=screen.moves_to_show,
        older_step=screen.policy.older_step,
        was_explored=screen.policy.is_exploring,
        is_search=screen.is_search,
        proof=fault.proof,
        reply=forced,
        is_write=bool(success),
        is_graphql=healthy.request.is_graphql,
        success=success if 0 < len(success) <= MAX_KEPT_REPLY_LENGTH else None,
        **_for_a_guard(screen.policy.recording),
    )


def _for_a_guard(recording: Recording) -> dict[str, Any]:
    """What an exported test must know, to let through what the sweep has."""
    passed = (e for e in recording.requests if not e.is_write and e.capture.method != "GET")
    named = (each for each in passed if not each.request.is_graphql or each.is_renewal)
    return {
        "reads": sorted({match_for(each.request, recording.ids) for each in named}),
        "writes": sorted(e for e in recording.kept_back if e.startswith(("GET", "HEAD"))),
        "subscriptions": sorted(recording.subscriptions),
    }
