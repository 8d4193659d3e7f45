"""Visits each state of a branch's targets, judges it, and confirms what it found."""

import logging
from collections.abc import Iterable

from z1py.contract.errors import Z1Error
from z1py.contract.sweep_results import State
from z1py.sweep.caller import Progress
from z1py.sweep.checks.silent import NO_PAGE
from z1py.sweep.evidence.views import looks_the_same
from z1py.sweep.experiments import experiments
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.judging.verdicts import Judgement, confirmed, judge
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.results.results import Outcome
from z1py.sweep.tasks import together
from z1py.sweep.traffic.policy import Forcing
from z1py.sweep.traffic.sent_log import StormLimit
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.trials.gathering import evidence_about, healthy_calls
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import GRACE_SECONDS, PATIENT_GRACE_SECONDS, LeftTheApp

log = logging.getLogger(__name__)

Case = tuple[Target, State]


class Trials:
    def __init__(
        self, screen: Screen, lanes: LanePool, progress: Progress, *, pictures_all: bool
    ) -> None:
        """A finding is always pictured."""
        self._branch = screen
        self._lanes = lanes
        self._progress = progress
        self._pictures_all = pictures_all
        self._healthy = [screen.visitor]
        self._visitors: dict[Case, Visitor] = {}
        self._mishaps: dict[Case, Judgement] = {}  # Of visits that give nothing to judge.

    async def run(self, cases: list[Case]) -> list[Outcome]:
        await self._visit_all(cases, is_confirming=False)
        judgements = _once_for_the_page({case: self._judge(case) for case in cases})
        found = [case for case, judgement in judgements.items() if judgement.is_finding]
        await self._visit_all(found, is_confirming=True)
        judgements |= {case: confirmed(judgements[case], self._judge(case)) for case in found}
        return [
            Outcome(*case, each, self._picture(case, each)) for case, each in judgements.items()
        ]

    def is_ignored(self, target: Target) -> bool:
        """Whether the page looks the same with this read's data, without it, and before it."""
        visitors = (self._visitors.get((target, state)) for state in ("loading", "empty"))
        views = [each.visit.final for each in visitors if each]
        healthy = [each.visit.settled for each in self._healthy]
        is_alike = all(any(looks_the_same(view, each) for each in healthy) for view in views)
        return not target.healthy.is_write and bool(views) and is_alike

    async def _visit_all(self, cases: Iterable[Case], *, is_confirming: bool) -> None:
        cases = [(target, state) for target, state in cases if state not in target.obstacles]
        needed = dict.fromkeys(
            (target, each)
            for target, state in cases
            for each in (*experiments()[state].references, state)
            if each not in target.obstacles
        )
        grace = PATIENT_GRACE_SECONDS if is_confirming else GRACE_SECONDS
        suspects = cases if is_confirming else []
        visits = [
            self._force(case, grace, pictured=self._pictures_all or case in suspects)
            for case in needed
        ]
        if needed and not is_confirming:  # Last, so that it also shows what changes with time.
            visits.append(self._visit_healthy_again())
        self._progress.expect(len(visits))
        await together(visits)

    async def _visit_healthy_again(self) -> None:
        try:
            again = await self._visit(None, GRACE_SECONDS, "the healthy page again", pictured=False)
        except (LeftTheApp, Z1Error) as error:
            if isinstance(error, Z1Error) and is_a_loss(error):
                raise
            log.debug("the second healthy visit failed: %r", error)
        else:
            self._healthy.append(again)

    async def _force(self, case: Case, grace: float, *, pictured: bool) -> None:
        target, state = case
        self._visitors.pop(case, None)
        storm = StormLimit.beside(healthy_calls(self._branch, target))
        stored = frozenset(self._branch.visitor.visit.settled.stored)
        forcing = Forcing(
            target.endpoint, experiments()[state], target.healthy, storm, stored, target.causes
        )
        try:
            visitor = await self._visit(
                forcing, grace, f"{target.label}: {state}", pictured=pictured
            )
        except LeftTheApp:
            self._mishaps[case] = Judgement("unsure", "the page left the app")
        except Z1Error as error:
            if is_a_loss(error):
                raise
            log.debug("%s: %s: %s", target.label, state, error.cause)
            self._mishaps[case] = Judgement("unsure", error.cause)
        else:
            if visitor.visit.was_forced:
                self._visitors[case] = visitor
            else:
                log.debug("%s did not follow %s", target.label, visitor.watcher.requests.latest())
                self._mishaps[case] = Judgement("skipped", "the page did not send it again")

    async def _visit(
        self, forcing: Forcing | None, grace: float, doing: str, *, pictured: bool
    ) -> Visitor:
        traffic = Traffic(self._branch.policy, forcing)
        async with self._lanes.lane_for(traffic) as lane:
            await self._progress.tell(doing, was_expected=True)
            # It is a good part of a visit's work, and only a confirmed crash needs its line.
            lane.hub.map_sources(wanted=grace == PATIENT_GRACE_SECONDS)
            visitor = Visitor(lane, traffic, grace, pictured=pictured)
            await visitor.run()
        return visitor

    def _judge(self, case: Case) -> Judgement:
        target, state = case
        if state in target.obstacles:
            return Judgement("skipped", target.obstacles[state])
        if case not in self._visitors:
            return self._mishaps[case]
        references = ((target, each) for each in experiments()[state].references)
        if lacking := next(
            (e for e in references if e in self._mishaps and e not in self._visitors), None
        ):
            return Judgement(
                "unsure", f"in the state {lacking[1]}, {self._mishaps[lacking].reason}"
            )
        forced = {s: each.visit for (t, s), each in self._visitors.items() if t is target}
        healthy = [each.visit for each in self._healthy]
        return judge(evidence_about(self._branch, target, healthy, forced), state)

    def _picture(self, case: Case, judgement: Judgement) -> str | None:
        visitor, view = self._visitors.get(case), judgement.view
        return visitor.watcher.pictures.picture_of(view) if visitor and view else None


def _once_for_the_page(judgements: dict[Case, Judgement]) -> dict[Case, Judgement]:
    """One loading page mends it for all of the server's requests."""
    alike = [case for case, judgement in judgements.items() if judgement.reason == NO_PAGE]
    # Calls that start together arrive in any order, and the finding must keep its id.
    alike.sort(key=lambda case: (case[0].endpoint.label(), case[0].label))
    return judgements | {
        case: Judgement("skipped", f"the same as for {alike[0][0].label}") for case in alike[1:]
    }
