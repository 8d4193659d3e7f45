"""Gathers what a sweep has found, in an order that does not depend on which lane was quicker."""

import time

from z1py.contract.findings import KeptFinding
from z1py.contract.origin import Origin
from z1py.contract.sweep import FOUND, NotReached, StateResult, Sweep, Swept
from z1py.contract.sweep_text import finding_lines
from z1py.contract.text import compact_json
from z1py.core.secrets.redaction import redact_text, redact_value
from z1py.core.traffic.captures import Capture
from z1py.sweep.branches import Branch
from z1py.sweep.caller import Listener, Progress
from z1py.sweep.trials import Outcome

MAX_KEPT_REPLY_LENGTH = 4000


class Results:
    def __init__(self, asked: Sweep, listener: Listener, progress: Progress, app: Origin) -> None:
        self._app = app
        self.url = redact_text(asked.url or "")
        self.pages: list[str] = []
        self.not_reached: list[NotReached] = []
        self.notes: list[str] = []
        self.kept: list[KeptFinding] = []
        self._asked = asked
        self._listener = listener
        self._progress = progress
        self._places: list[list[StateResult]] = []
        self._began = time.monotonic()

    @property
    def all(self) -> list[StateResult]:
        return [result for place in self._places for result in place]

    def reserve(self) -> list[StateResult]:
        self._places.append([])
        return self._places[-1]

    async def add(self, place: list[StateResult], branch: Branch, outcomes: list[Outcome]) -> None:
        visitor, healthy = branch.visitor, None
        if self._asked.scope == "load" or any(each.judgement.is_finding for each in outcomes):
            picture = visitor.watcher.album.picture_of(visitor.visit.settled)
            healthy = await self._keep(branch.subject.id_of(None, None, "ok"), branch, picture)
        place += [await self._result(branch, outcome, healthy) for outcome in outcomes]
        found = [(r, o) for r, o in zip(place, outcomes, strict=True) if r.is_finding]
        self.kept += [_to_keep(branch, result, outcome, self._app) for result, outcome in found]
        for request in dict.fromkeys(result.request for result, _ in found):
            alike = [result for result, _ in found if result.request == request]
            await self._progress.tell(FOUND + "\n".join(finding_lines(alike, with_page=True)))

    def swept(self, unfinished: str | None = None) -> Swept:
        results, asked = self.all, self._asked
        return Swept(
            url=self.url,
            trigger=asked.trigger,
            scope=asked.scope,
            allow_writes=asked.allow_writes,
            results=results,
            findings=sum(result.is_finding for result in results),
            pages=list(dict.fromkeys(self.pages)),
            not_reached=sorted(self.not_reached, key=lambda gap: (gap.page, gap.control or "")),
            healthy_screenshot=next((each.healthy_screenshot for each in results), None),
            notes=list(dict.fromkeys(self.notes)),
            seconds=round(time.monotonic() - self._began, 1),
            unfinished=unfinished,
        )

    async def _result(self, branch: Branch, outcome: Outcome, healthy: str | None) -> StateResult:
        target, judgement, subject = outcome.target, outcome.judgement, branch.subject
        result_id = subject.id_of(target, outcome.state, judgement.verdict)
        error = judgement.fault and judgement.fault.error
        thrown_at = error if error and _is_own_line(error.source, target.place) else None
        source = thrown_at.source if thrown_at else target.place.source
        return StateResult(
            id=result_id,
            page=subject.page,
            url=branch.url,
            steps=[redact_text(step) for step in subject.steps],
            actions=[move.step.as_written() for move in branch.way_to_show],
            endpoint=target.label,
            side=target.endpoint.side,
            state=outcome.state,
            verdict=judgement.verdict,
            rank=judgement.check.rank if judgement.check else None,
            reason=judgement.reason,
            shown=judgement.shown,
            remedy=judgement.check.remedy if judgement.check else None,
            component=(thrown_at and thrown_at.component) or target.place.component,
            source=source,
            no_source=None if source else target.place.no_source,
            screenshot=await self._keep(result_id, branch, outcome.picture),
            healthy_screenshot=healthy,
        )

    async def _keep(self, result_id: str, branch: Branch, picture: str | None) -> str | None:
        return (
            await self._listener.keep_picture(result_id, branch.url, picture) if picture else None
        )


def _is_own_line(thrown_at: str | None, request: Capture) -> bool:
    """A shared wrapper passes every failure on, and the line to mend is its caller's."""
    if not thrown_at:
        return False
    file = f"{thrown_at.rpartition(':')[0]}:"
    is_in_sender = any(file in frame for frame in request.stack[:1])
    return not is_in_sender or request.source is None or request.source.startswith(file)


def _to_keep(branch: Branch, result: StateResult, outcome: Outcome, app: Origin) -> KeptFinding:
    fault, healthy = outcome.judgement.fault, outcome.target.healthy
    assert fault, "a finding comes from a check"
    success = compact_json(redact_value(healthy.json)) if healthy.is_write and healthy.step else ""
    return KeptFinding(
        result=result,
        app=str(app),
        way=branch.way_to_show,
        older_step=branch.policy.older_step,
        was_explored=branch.policy.is_exploring,
        is_search=branch.is_search,
        proof=fault.proof,
        is_write=bool(success),
        is_graphql=healthy.request.is_graphql,
        success=success if 0 < len(success) <= MAX_KEPT_REPLY_LENGTH else None,
    )
