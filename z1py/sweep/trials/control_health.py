"""Judges what a control does with nothing forced, from the visit that has tried it."""

import re
from collections.abc import Hashable

from z1py.contract.findings import Proof
from z1py.contract.sweep import Sweep
from z1py.sweep.checks import Fault, checks
from z1py.sweep.evidence.views import wording
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.experiments import Trait
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.queue import Stage
from z1py.sweep.results.repeats import FIXED, NOT_FIXED
from z1py.sweep.results.results import Results
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.trials.gathering import evidence_about
from z1py.sweep.trials.page_health import visit_again

# A headless browser refuses the clipboard, the camera and the full screen.
_OF_THE_BROWSER = re.compile(
    r"(NotAllowed|Security|Abort|NotSupported|NotFound)Error|^CSP "
    r"|[Pp]ermission|[Cc]lipboard"
)


class ControlHealth:
    def __init__(self, asked: Sweep, lanes: LanePool, results: Results) -> None:
        self._asked = asked
        self._lanes = lanes
        self._results = results
        self._told: set[Hashable] = set()

    async def judge(self, screen: Screen, repeated: set[str]) -> None:
        """It begins at once, so that the same control is the first in every sweep."""
        found = set()
        for target in (None, *(each for each in screen.targets if each.healthy.is_write)):
            first = _judge(screen, target, [screen.visitor.visit])
            key = (
                first
                and first.fault
                and (target.endpoint if target else first.fault.error and first.fault.error.source)
            )
            if first is None or (key in self._told and not repeated):
                continue
            self._told.add(key)
            index, count = self._asked.share()
            if screen.subject.shard_of(target, count) == index:
                found.add(await self._confirm(screen, target))
        self._results.repeats.standings |= {e: NOT_FIXED if e in found else FIXED for e in repeated}

    async def _confirm(self, screen: Screen, target: Target | None) -> str | None:
        """Gives the finding's id."""
        visitor = await visit_again(self._lanes, Traffic(screen.policy), Stage.STATES_OF_ACTIONS)
        judgement = visitor and _judge(screen, target, [screen.visitor.visit, visitor.visit])
        if not (visitor and judgement):
            return None
        picture = visitor.watcher.pictures.picture_of(visitor.visit.final)
        return await self._results.add_faulty_control(screen, target, judgement, picture)


def _judge(screen: Screen, target: Target | None, visits: list[Visit]) -> Judgement | None:
    if target is None:
        check, fault = (
            next(each for each in checks() if each.verdict == "crashed"),
            _throw(screen, visits),
        )
    else:
        check = next(each for each in checks() if each.traits == Trait.HEALTHY)
        fault = check.find(evidence_about(screen, target, visits, {}), "healthy")
    return (
        Judgement(check.verdict, fault.reason, fault.shown, visits[-1].final, fault, check)
        if fault
        else None
    )


def _throw(screen: Screen, visits: list[Visit]) -> Fault | None:
    """Not after a reply that Z1 has made up or kept back, or one that has failed."""
    requests = screen.policy.recording.requests
    if screen.parent is None or any(
        each.kept_back or not each.is_sound for each in requests if each.step
    ):
        return None
    known = {wording(each.text) for each in screen.parent.visitor.visit.errors}
    thrown = [
        {wording(e.text): e for e in each.errors if wording(e.text) not in known} for each in visits
    ]
    errors = (e for text, e in thrown[0].items() if all(text in each for each in thrown))
    error = next((e for e in errors if e.source and not _OF_THE_BROWSER.search(e.text)), None)
    if (
        error is None
        or screen.left_for
        or screen.visitor.visit.final.path != screen.parent.visitor.visit.final.path
    ):
        return None
    remedy = "Mend the line that threw."
    return Fault(
        error.text,
        Proof(expects="no_error"),
        error=error,
        title="An error is thrown",
        remedy=remedy,
    )
