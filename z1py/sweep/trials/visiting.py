"""Has the visits made that a screen's targets need, on as few loads as will do."""

import asyncio
import logging
from dataclasses import dataclass

from z1py.contract.errors import Z1Error
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.core.rules.matching import WEBSOCKET
from z1py.sweep.caller import Progress
from z1py.sweep.evidence.views import looks_the_same
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.experiments import Trait, experiments, has, state_with
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.judging.arrival import is_a_loss
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.queue import Priority
from z1py.sweep.results.templates import place_that_names
from z1py.sweep.tasks import together
from z1py.sweep.traffic.forcing import Forcing, StormLimit
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.trials.gathering import calls_to
from z1py.sweep.trials.statuses import is_any_failure
from z1py.sweep.visits.forced import ForcedVisitor
from z1py.sweep.visits.locating import Suspect, Whereabouts
from z1py.sweep.visits.pictures import Pictures
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LeftTheApp
from z1py.workspace.source_files import SourceFiles, split_place

log = logging.getLogger(__name__)

_WITH_DATA = Trait.EMPTY | Trait.ODD


@dataclass(frozen=True)
class Seen:
    visit: Visit
    pictures: Pictures
    whereabouts: Whereabouts
    is_fresh: bool  # No shortcut was taken: it was the first answer that its load was given.


Sightings = dict[State, Seen | Judgement]  # A judgement for a visit that gives nothing to judge.


class Visiting:
    def __init__(
        self, screen: Screen, lanes: LanePool, progress: Progress, files: SourceFiles
    ) -> None:
        self._files = files
        self.healthy = [screen.visitor.visit]
        self._screen = screen
        self._lanes = lanes
        self._progress = progress
        self._has_asked_for_a_second = False
        self._second = asyncio.Lock()

    async def visit_healthy_again(self, priority: Priority) -> None:
        """Once for the screen. It shows what differs from load to load."""
        async with self._second:
            if self._has_asked_for_a_second:
                return
            self._has_asked_for_a_second = True
            traffic = Traffic(self._screen.policy)
            try:
                async with self._lanes.lane_for(traffic, priority) as lane:
                    visitor = Visitor(lane, traffic)
                    await visitor.visit_healthy()
            except (LeftTheApp, Z1Error) as error:
                log.debug("the second healthy visit failed: %s", _mishap(error).reason)
            else:
                self.healthy.append(visitor.visit)

    async def screen_states(
        self,
        targets: list[Target],
        states: list[State],
        seen: Sightings,
        priority: Priority,
        *,
        pictured: bool,
    ) -> None:
        """Forces each state on all of the targets at once."""
        # An empty reply may stay in the app's cache, and then the request is not sent again.
        left = sorted(states, key=lambda e: (has(e, _WITH_DATA), experiments()[e].rank))
        alone = [each for each in left if experiments()[each].then not in (None, "act again")]
        left = [each for each in left if each not in alone]
        may_share = self.may_share_loads(targets)
        while left and may_share:
            may_share = await self.visit(targets, left, seen, priority, pictured=pictured)
            left = [each for each in left if each not in seen]
            if self.is_a_quiet_refresh(targets, seen):
                return
        # What has kept the page from going on after a failure may not do so after good data.
        with_data = [each for each in left if has(each, _WITH_DATA)]
        is_untried = not any(has(each, _WITH_DATA) for each in seen)
        if with_data[1:] and is_untried and self.may_share_loads(targets):
            await self.visit(targets, with_data, seen, priority, pictured=pictured)
            left = [each for each in left if each not in seen]
        last = [each for each in left if experiments()[each].is_only_a_status and not pictured]
        last = last if last and all(map(self._is_sent_by_the_project, targets)) else []
        others = (each for each in left + alone if each not in last)
        await together(self.visit(targets, [e], seen, priority, pictured=pictured) for e in others)
        for state in reversed(last):
            visits = {name: each.visit for name, each in seen.items() if isinstance(each, Seen)}
            if is_any_failure(state, visits, self._files):
                seen[state] = seen[state_with(Trait.FAILED)]
            else:
                await self.visit(targets, [state], seen, priority, pictured=pictured)

    def is_a_quiet_refresh(self, targets: list[Target], seen: Sightings) -> bool:
        """The page has its data already, and shows neither this read's wait nor its failure."""
        usual = self.healthy[0]

        def is_as_usual(own: Seen | Judgement | None) -> bool:
            if not isinstance(own, Seen) or own.visit.storm_pause is not None:
                return False
            is_alike = looks_the_same(own.visit.final, usual.settled)
            return is_alike and len(own.visit.errors) <= len(usual.errors)

        sightings = (seen.get(state_with(each)) for each in (Trait.PENDING, Trait.FAILED))
        return all(each.is_read_again for each in targets) and all(map(is_as_usual, sightings))

    def _is_sent_by_the_project(self, target: Target) -> bool:
        """Z1 may have been started in another folder than the app's."""
        place = target.place.source or place_that_names(target.endpoint, self._screen, self._files)
        return self._files.named(split_place(place or "")[0]) in self._files.names

    def may_share_loads(self, targets: list[Target]) -> bool:
        """A call of the app's server is made only while it renders the page."""
        is_on_server = any(each.causes for each in targets)
        return not (is_on_server or self._screen.policy.guard.allows_every_write)

    async def visit(
        self,
        targets: list[Target],
        states: list[State],
        seen: Sightings,
        priority: Priority,
        *,
        pictured: bool,
        suspect: Suspect | None = None,
    ) -> bool:
        """One load, for as many of the states as it serves. Whether the next may serve several."""
        first, *others = states
        forcing = self._forcing(targets, first)
        forcing.may_hold |= bool(others)
        traffic = Traffic(self._screen.policy, forcing)
        traffic.is_confirming = suspect is not None
        try:
            async with self._lanes.lane_for(traffic, priority) as lane:
                await self._tell(targets, first)
                visitor = ForcedVisitor(lane, traffic, self.healthy[0], pictured=pictured)
                visitor.watcher.suspect = suspect
                seen[first] = _sighting(visitor, await visitor.visit_first())
                pending = seen.get(state_with(Trait.PENDING))
                if not (isinstance(pending, Seen) and isinstance(seen[first], Seen)):
                    return False
                for state in others:
                    visit = await visitor.visit_next(experiments()[state], pending.visit)
                    if visit is None:
                        break
                    await self._tell(targets, state)
                    seen[state] = _sighting(visitor, visit)
                return not visitor.cannot_send_again
        except (LeftTheApp, Z1Error) as error:
            seen[first] = _mishap(error)
            return False

    async def fail_one_by_one(self, targets: list[Target], priority: Priority) -> list[View]:
        """On one load. Nothing if the page does not last through it."""
        traffic = Traffic(self._screen.policy, self._forcing(targets, state_with(Trait.PENDING)))
        try:
            async with self._lanes.lane_for(traffic, priority) as lane:
                return await ForcedVisitor(
                    lane, traffic, self.healthy[0], pictured=False
                ).fail_one_by_one()
        except (LeftTheApp, Z1Error) as error:
            log.debug("its requests could not be sorted: %s", _mishap(error).reason)
            return []

    def _forcing(self, targets: list[Target], state: State) -> Forcing:
        calls = [call for each in targets for call in calls_to(each, self.healthy[0])]
        healthy = {each.endpoint: each.healthy for each in targets}
        experiment, first = experiments()[state], targets[0]
        delayed = first.fed_by.endpoint if first.fed_by and experiment.then == "act early" else None
        storm, is_of_the_load = StormLimit.beside(calls), all(map(_is_a_call_of_the_load, targets))
        return Forcing(
            experiment, healthy, storm, first.causes, delayed, is_of_the_load=is_of_the_load
        )

    async def _tell(self, targets: list[Target], state: State) -> None:
        others = f" and {len(targets) - 1} more" * (len(targets) > 1)
        await self._progress.tell(f"{targets[0].label}{others}: {state}")


def _is_a_call_of_the_load(target: Target) -> bool:
    capture = target.healthy.capture
    is_plain = capture.kind == "api" and capture.method != WEBSOCKET
    return is_plain and not (target.healthy.step or target.causes)


def _sighting(visitor: ForcedVisitor, visit: Visit) -> Seen | Judgement:
    if visit.was_forced:
        is_hasty = visit.has_no_page and not visitor.traffic.is_confirming
        watcher, is_fresh = visitor.watcher, not (visitor.has_sent_again or is_hasty)
        return Seen(visit, watcher.pictures, watcher.whereabouts, is_fresh)
    log.debug("the request did not follow %s", visitor.watcher.requests.latest())
    return Judgement("skipped", "the page did not send it again")


def _mishap(error: LeftTheApp | Z1Error) -> Judgement:
    if isinstance(error, LeftTheApp):
        return Judgement("unsure", "the page left the app")
    if is_a_loss(error):
        raise error
    return Judgement("unsure", error.cause)
