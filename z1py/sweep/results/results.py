"""Gathers what a sweep has found, in an order that does not depend on which lane was quicker."""

import time
from pathlib import Path
from typing import Any

from z1py.contract.coverage import LOSSES, Covered, Hindrance, flag_for, not_reached_in
from z1py.contract.errors import Z1Error
from z1py.contract.findings import KeptFinding
from z1py.contract.origin import Origin
from z1py.contract.steps import Move, labels_of
from z1py.contract.sweep import FOUND, Sweep, Swept
from z1py.contract.sweep_results import StateResult
from z1py.contract.text import one_line
from z1py.core.secrets.redaction import redact_text
from z1py.sweep.caller import Listener, Progress
from z1py.sweep.checks.false_success import NEEDS_THE_REPLY
from z1py.sweep.experiments import Trait, has
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.subjects import Subject
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.arrival import Unseen
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.results.coverage import Coverage
from z1py.sweep.results.keeping import control_to_keep, finding_to_keep, for_a_guard
from z1py.sweep.results.outcome import Outcome, edited_paths
from z1py.sweep.results.places import (
    areas_to_mark,
    own_error,
    place_that_floods,
    place_to_fix,
    place_without_parts,
)
from z1py.sweep.results.problems import Account, account_of, problem_id, problems_in
from z1py.sweep.results.repeats import Repeats
from z1py.sweep.results.shared_causes import blamed_on_the_client, with_the_waits_of_its_file
from z1py.sweep.safety.ledger import Ledger
from z1py.sweep.traffic.recording import Recording
from z1py.workspace.source_files import SourceFiles


class Results:
    def __init__(
        self,
        asked: Sweep,
        listener: Listener,
        progress: Progress,
        app: Origin,
        ledger: Ledger,
        files: SourceFiles,
        repeats: Repeats,
    ) -> None:
        self.repeats = repeats
        self.files = files
        self.accounts: dict[str, Account] = {}  # By a finding's id.
        self._told: set[str] = set()  # The ids of problems.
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
        pages = {page: at for at, page in enumerate(dict.fromkeys(self.pages))}
        places = sorted(self._places, key=lambda e: (pages.get(e[0], len(pages)), len(e[1]), e[1]))
        return [result for *_, place in places for result in place]

    def carry_over(
        self,
        pages: list[tuple[str, str]],
        results: list[StateResult],
        accounts: dict[str, Account],
        coverage: list[Covered],
    ) -> None:
        """From an earlier sweep. `pages` are all of its patterns and addresses, in their order."""
        self.pages, (self.start, self.url) = (
            [page for page, _ in pages],
            next(iter(pages), ("", "")),
        )
        self.accounts |= {each.id: accounts[each.id] for each in results if each.id in accounts}
        self.coverage.add(*coverage)
        for each in results:
            self.reserve(each.page).append(each.model_copy(update={"is_carried": True}))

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
        outcomes = [blamed_on_the_client(each, outcomes, self.files) for each in outcomes]
        visitor, healthy = screen.visitor, None
        if self._asked.scope == "load" or any(each.judgement.is_finding for each in outcomes):
            picture = visitor.watcher.pictures.picture_of(visitor.visit.settled)
            healthy = await self._keep(screen.subject.id_of(None, None, "ok"), screen.url, picture)
        place += [await self._result(screen, each, outcomes, healthy) for each in outcomes]
        self.coverage.add(covered)
        found = [(r, o) for r, o in zip(place, outcomes, strict=True) if r.is_finding]
        self.kept += [finding_to_keep(screen, *each, self._app, self.url) for each in found]
        await self._tell(place)

    async def add_broken_page(
        self, page: str, url: str, judgement: Judgement, picture: str | None, load: Screen | None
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
        place = result.source and self.files.resolved(result.source)
        if load and load.visitor.visit.flood:
            place = place_that_floods(load, self.files)
        self._assign(result, judgement, place, account_of(judgement))
        self.reserve(page).append(result)
        proof = judgement.fault.proof
        kept = KeptFinding(
            result=result, app=str(self._app), moves=[], was_explored=False, proof=proof
        )
        self.kept.append(
            kept.model_copy(update=for_a_guard(load.policy.recording if load else Recording()))
        )
        await self._tell([result])

    async def add_faulty_control(
        self, screen: Screen, target: Target | None, judgement: Judgement, picture: str | None
    ) -> str:
        """Gives its id. Without a target, it has thrown."""
        assert judgement.fault
        subject, error = screen.subject, judgement.fault.error
        result_id = subject.id_of(target, "healthy", judgement.verdict)
        place = error or (target.place if target else None)
        result = StateResult(
            id=result_id,
            page=subject.page,
            url=screen.url,
            steps=[redact_text(step) for step in subject.steps],
            actions=[move.step.as_written() for move in screen.moves_to_show],
            endpoint=target.label if target else f"GET {subject.page}",
            state="healthy",
            component=place.component if place else None,
            source=place.source if place else None,
            screenshot=await self._keep(result_id, screen.url, picture),
            **_as_fields(judgement),
        )
        fix_at = place_without_parts(result.source, target, screen, self.files)
        self._assign(result, judgement, fix_at, account_of(judgement, is_a_write=True))
        self.reserve(screen.page, screen.position).append(result)
        self.kept.append(control_to_keep(screen, result, target, judgement.fault.proof, self._app))
        await self._tell([result])
        return result_id

    def swept(self, stopped: str | None = None, loss: Hindrance | None = None) -> Swept:
        """`stopped` says why it has ended early."""
        results, asked, coverage = self.all, self._asked, self.coverage.entries
        hindrance, hindered = self.coverage.hindrance() or (None, None)
        is_whole = asked.scope != "load" and not (
            stopped or asked.only or asked.shard or asked.match
        )
        return Swept(
            url=self.url,
            trigger=asked.trigger,
            scope=asked.scope,
            allow_writes=asked.allow_writes,
            problems=problems_in(results, self.accounts),
            results=results,
            findings=sum(result.is_finding for result in results),
            pages=list(dict.fromkeys(self.pages)),
            reads=asked.reads,
            task=self._task(),
            has_judged_controls=is_whole and "healthy" in (asked.states or ["healthy"]),
            coverage=coverage,
            not_reached=not_reached_in(coverage),
            sent=self._ledger.sent,
            kept_back=self._ledger.kept_back,
            healthy_screenshot=next((each.healthy_screenshot for each in results), None),
            notes=list(dict.fromkeys(self.notes + self.repeats.notes())),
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

    async def _result(
        self, screen: Screen, outcome: Outcome, others: list[Outcome], healthy: str | None
    ) -> StateResult:
        target, judgement, subject = outcome.target, outcome.judgement, screen.subject
        result_id = subject.id_of(target, outcome.state, judgement.verdict)
        thrown = own_error(outcome)
        source = thrown.source if thrown else target.place.source
        result = StateResult(
            id=result_id,
            page=subject.page,
            url=screen.url,
            steps=[redact_text(step) for step in subject.steps],
            actions=[move.step.as_written() for move in screen.moves_to_show],
            endpoint=target.label,
            side=target.endpoint.side,
            state=outcome.state,
            component=(thrown and thrown.component) or target.place.component,
            source=source,
            no_source=None if source else target.place.no_source,
            screenshot=await self._keep(result_id, screen.url, outcome.picture),
            healthy_screenshot=healthy,
            **_as_fields(judgement),
        )
        if result.reason == NEEDS_THE_REPLY:
            result.reason += f": pass {flag_for('allow-write', target.label)}"
        if result.is_finding:
            if fields := ", ".join(edited_paths(outcome)[:3]):
                how = "long" if has(outcome.state, Trait.LONG) else "missing"
                result.reason = f"with {fields} {how}: {result.reason}"
            result.marked = areas_to_mark(outcome)
            account = account_of(
                judgement, is_a_write=target.healthy.is_write, paths=edited_paths(outcome)
            )
            place = place_to_fix(outcome, others, screen, self.files)
            self._assign(result, with_the_waits_of_its_file(outcome, others, place), place, account)
        return result

    def _assign(
        self, finding: StateResult, judgement: Judgement, place: str | None, account: Account
    ) -> None:
        """To its problem."""
        finding.fix_at = place
        finding.problem = problem_id(finding, judgement, self.files, is_a_write=account.is_a_write)
        self.repeats.keep_in_its_problem(finding)
        self.accounts[finding.id] = account

    async def _tell(self, results: list[StateResult]) -> None:
        for problem in problems_in(results, self.accounts):
            if problem.id not in self._told:
                self._told.add(problem.id)
                page = one_line(results[0].page, 60)
                await self._progress.tell(f"{FOUND}{page}: {problem.title} [{problem.id}]")

    async def _keep(self, result_id: str, url: str, picture: str | None) -> str | None:
        return await self._listener.keep_picture(result_id, url, picture) if picture else None


def _as_fields(judgement: Judgement) -> dict[str, Any]:
    check, fault = judgement.check, judgement.fault
    said = {"verdict": judgement.verdict, "reason": judgement.reason, "shown": judgement.shown}
    if not (check and fault):
        return said
    severity, remedy = fault.severity or check.severity, fault.remedy or check.remedy
    return said | {
        "rank": check.rank,
        "severity": severity,
        "remedy": remedy,
        "also": list(judgement.also),
    }
