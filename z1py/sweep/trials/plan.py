"""Chooses the states to try of each screen, has them tried, and publishes each result at once."""

import asyncio
from collections.abc import Coroutine
from dataclasses import replace
from itertools import count as counting
from typing import Any

from z1py.contract.coverage import SAME_CODE, STOPPED_FIRST
from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import Sweep
from z1py.contract.sweep_results import NEED_SHOWN_DATA, State, StateResult
from z1py.sweep.caller import Progress
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.evidence.evidence import shows_any
from z1py.sweep.evidence.saving import append_to
from z1py.sweep.evidence.views import wording
from z1py.sweep.experiments import experiments
from z1py.sweep.explore.obstacles import slots_that_show
from z1py.sweep.explore.other_records import ANOTHER
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.subjects import Subject
from z1py.sweep.explore.targets import Omission, Target, values_of
from z1py.sweep.judging.arrival import SIGN_IN_REMEDY, not_reached
from z1py.sweep.knowledge import Knowledge
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.queue import Stage
from z1py.sweep.results.outcome import Outcome
from z1py.sweep.results.repeats import FIXED, NOT_FIXED
from z1py.sweep.results.results import Results
from z1py.sweep.tasks import together
from z1py.sweep.trials.conclusions import (
    coverage_of,
    keep_one_for_the_page,
    refused_request,
)
from z1py.sweep.trials.control_health import ControlHealth
from z1py.sweep.trials.groups import FEWEST_TO_GROUP, run_alike, sort_by_handling
from z1py.sweep.trials.layouts import Layouts
from z1py.sweep.trials.namesakes import Namesakes
from z1py.sweep.trials.redacting import to_save
from z1py.sweep.trials.trials import Trial
from z1py.sweep.trials.visiting import Visiting

MAX_SCRIPTS = 3
_NAMING_AN_ELEMENT = ("hx-trigger", "hx-target", "turbo-frame")  # The request's headers that do.
_NO_STATE = Omission("excluded", "none of the states that were asked for suits it")


class UnknownId(Z1Error):
    pass


class Plan:
    def __init__(
        self,
        asked: Sweep,
        lanes: LanePool,
        progress: Progress,
        results: Results,
        knowledge: Knowledge,
    ) -> None:
        self.wants_races = any(
            each.then == "overtake" and state in (asked.states or [state])
            for state, each in experiments().items()
        )
        self.has_had_targets = False
        self.layouts = Layouts(knowledge, results.repeats.known)
        self._asked = asked
        self._lanes = lanes
        self._controls = ControlHealth(asked, lanes, results)
        self._progress = progress
        self._results = results
        self._knowledge = knowledge
        self._scripts: dict[Endpoint, int] = {}
        self._namesakes = Namesakes()
        self._answered: set[Endpoint] = set()
        self._unseen_ids = set(asked.only or ())
        self._under_way: dict[asyncio.Task[None], Stage] = {}
        self._places = counting()
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def add(self, screen: Screen | None) -> bool:
        """Whether it has a request that no earlier screen has sent from the same code."""
        if screen is None:
            return False
        coverage, cases, is_new = self._results.coverage, dict[Target, list[State]](), False
        index, count = self._asked.share()
        coverage.add(*screen.left_out_entries())
        if screen.targets and all(each.healthy.is_refused for each in screen.targets):
            self._note_a_refusal(screen, [])
        seen_on = {each: self._first_seen(screen, each) for each in screen.targets}
        self._namesakes.tell_apart(screen, [e for e, page in seen_on.items() if page is None])
        for target in screen.targets:
            omission, states = self._omission(screen, target), list[State]()
            target.first_page = self._first_to_load(screen, target)
            target.is_read_again = self._is_read_again(screen, target)
            if page := seen_on[target]:
                same = Omission("same", SAME_CODE + page)
                omission = omission if target.gap else same
            elif screen.subject.shard_of(target, count) == index and (target.gap or not omission):
                states = self._states_of(screen, target)
            is_new |= page is None
            cases |= {target: states} if states else {}
            pending = Omission("gap", STOPPED_FIRST) if states else _NO_STATE
            coverage.add(screen.entry_for(target.name, omission or pending))
        self.has_had_targets |= is_new and not all(each.gap for each in screen.targets)
        self._start(screen, cases)
        self._judge_the_control(screen)
        return is_new

    async def carry_out(self, finding_screens: Coroutine[Any, Any, None]) -> None:
        """Until all screens are found and tried, or either of the two fails."""
        whole = asyncio.create_task(self._finish_after(finding_screens))
        loss = asyncio.create_task(self._lanes.await_a_loss())
        ends = [loss, self._failure, whole]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            next(each for each in ends if each.done()).result()
        finally:
            tasks = [*ends, *self._under_way]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _finish_after(self, finding_screens: Coroutine[Any, Any, None]) -> None:
        await finding_screens
        self.layouts.finish()
        await asyncio.gather(*self._under_way)
        if self._unseen_ids and not self._results.has_seen_a_broken_page:
            cause = f"no problem or request that the sweep saw has the id {min(self._unseen_ids)}"
            remedy = "It may be fixed. If not, pass the `url`, `scope` and steps of its sweep."
            raise UnknownId(Code.NOT_FOUND, cause, remedy)

    async def finish_loads(self) -> None:
        """Until the states of every page's own load have been judged."""
        loads = [task for task, stage in self._under_way.items() if stage == Stage.STATES_OF_LOADS]
        if loads:
            await asyncio.wait(loads)

    def note_page(self, page: str) -> None:
        """For a sweep that repeats the finding of a broken page."""
        repeated = Subject(page, []).ids_of(None, "healthy") & self._unseen_ids
        self._unseen_ids -= repeated
        found = {
            each.id: each
            for each in self._results.all
            if (each.page, each.state) == (page, "healthy")
        }
        now = next(
            (f"now {each.verdict}" for each in found.values()),
            FIXED if self._results.coverage.has_judged(page) else "not judged",
        )
        self._results.repeats.standings |= {e: NOT_FIXED if e in found else now for e in repeated}

    def _omission(self, screen: Screen, target: Target) -> Omission | None:
        """Every shard has the same, but for which requests are its own."""
        healthy, (index, count) = target.healthy, self._asked.share()
        if target.gap and healthy.is_refused and target.endpoint in self._answered:
            return replace(target.gap, remedy=SIGN_IN_REMEDY, hindrance="sign-in")
        if target.gap:
            return target.gap
        if healthy.is_sound and not healthy.kept_back:
            self._answered.add(target.endpoint)
        if healthy.capture.kind == "asset":  # Each costs loads with an empty cache.
            self._scripts.setdefault(target.endpoint, len(self._scripts))
            if self._scripts[target.endpoint] >= MAX_SCRIPTS:
                return Omission("excluded", f"only {MAX_SCRIPTS} lazily loaded scripts are tried")
        if screen.subject.shard_of(target, count) != index:
            return Omission("excluded", "another shard has it")
        return None

    def _first_seen(self, screen: Screen, target: Target) -> str | None:
        """Where the same code has sent it before."""
        healthy, subject, address = target.healthy, screen.subject, target.healthy.request.address
        # With no line to go by: the same call on every page, the same button, or one page's reads.
        likeness = subject.steps[-1:] if healthy.is_write else [subject.page]
        query = "" if healthy.capture.kind == "websocket" else address.query  # It names a session.
        likeness += (wording(healthy.request.headers.get(each, "")) for each in _NAMING_AN_ELEMENT)
        guess = tuple(likeness) if healthy.step else (address.segments, query)
        # Each control guards its own write, though all may send it through one line.
        control = tuple(map(wording, subject.steps[-1:])) if healthy.is_write else ()
        kind = healthy.step > 0, screen.policy.older_step is None, control
        sender = target.name, kind, target.sender or guess, _use_of_its_data(screen, target)
        # Another page's template may give the same control other code.
        code = None if target.sender else screen.control_code
        earlier = self._knowledge.claim(screen.page, *sender, code)
        earlier = self._knowledge.claim(screen.page, screen.page, *sender) or earlier
        if not screen.load:  # Another record may show the same read in other places.
            route = screen.page.removesuffix(ANOTHER), target.name, target.sender
            on_this_route = self._knowledge.claim(screen.page, "route", *route)
            earlier = earlier or (on_this_route if on_this_route != screen.page else None)
        return None if self._asked.scope == "load" else earlier

    def _first_to_load(self, screen: Screen, target: Target) -> str | None:
        asked = self._asked
        if screen.load or target.gap or asked.states or asked.only or not target.place.source:
            return None
        return self._knowledge.claim(screen.page, "load", target.name, target.sender)

    def _is_read_again(self, screen: Screen, target: Target) -> bool:
        is_of_a_step = screen.load and not (target.healthy.is_write or screen.policy.older_step)
        is_known = self._knowledge.has(screen.page, "request", target.endpoint.label())
        return bool(is_of_a_step and is_known) and not (self._asked.states or self._asked.only)

    def _states_of(self, screen: Screen, target: Target) -> list[State]:
        asked, is_a_race = self._asked, screen.policy.older_step is not None
        suited = {
            state: e for state, e in experiments().items() if (e.then == "overtake") == is_a_race
        }
        if asked.only:
            ids = {state: screen.subject.ids_of(target, state) for state in suited}
            self._unseen_ids.difference_update(*ids.values())
            return [state for state in suited if ids[state].intersection(asked.only)]
        if asked.states:
            is_plain = target.healthy.capture.kind not in ("websocket", "asset")
            given = (state for state in dict.fromkeys(asked.states) if state in suited)
            return [state for state in given if is_plain or state not in target.obstacles]
        is_a_call = target.healthy.capture.kind in ("api", "events")
        is_an_action = target.healthy.is_write and target.healthy.step > 0
        return [
            state
            for state, each in suited.items()
            if (is_an_action or "write" not in each.needs)
            if not (target.first_page and each.is_told_apart_by_sender)
            if state not in target.obstacles or (is_a_call and not each.is_rare)
        ]

    def _start(self, screen: Screen, cases: dict[Target, list[State]]) -> None:
        visiting = Visiting(screen, self._lanes, self._progress, self._results.files)
        stage = Stage.STATES_OF_ACTIONS if screen.load else Stage.STATES_OF_LOADS
        trials = {
            Trial(
                screen, visiting, self.layouts, *case, (stage, next(self._places))
            ): self._results.reserve(screen.page, screen.position)
            for case in cases.items()
        }
        self._progress.expect(len(trials))
        # A refusal is told from all of a page's requests, and the server's share one finding.
        is_refused = any(each.healthy.is_refused for each in screen.targets)
        joint = [each for each in trials if is_refused or each.target.causes]
        others = [each for each in trials if each not in joint]
        is_many = not screen.load and len(others) >= FEWEST_TO_GROUP
        sets = [others] if is_many else [[each] for each in others]
        work = [self._try(screen, visiting, {e: trials[e] for e in each}) for each in sets]
        if joint:
            work.append(self._try_jointly(screen, {each: trials[each] for each in joint}))
        for task in map(asyncio.create_task, work):
            self._under_way[task] = stage
            task.add_done_callback(self._note_the_end)

    def _judge_the_control(self, screen: Screen) -> None:
        asked, subject = self._asked, screen.subject
        ids = {e for each in (None, *screen.targets) for e in subject.ids_of(each, "healthy")}
        repeated = ids & self._unseen_ids if screen.load else set()
        self._unseen_ids -= repeated
        is_wanted = repeated if asked.only else "healthy" in (asked.states or ["healthy"])
        if is_wanted and screen.load and not screen.policy.older_step:
            task = asyncio.create_task(self._controls.judge(screen, repeated))
            self._under_way[task] = Stage.STATES_OF_ACTIONS
            task.add_done_callback(self._note_the_end)

    def _note_the_end(self, task: asyncio.Task[None]) -> None:
        del self._under_way[task]
        if not task.cancelled() and (error := task.exception()) and not self._failure.done():
            self._failure.set_exception(error)

    async def _try(
        self, screen: Screen, visiting: Visiting, trials: dict[Trial, list[StateResult]]
    ) -> None:
        async def try_alike(alike: list[Trial]) -> None:
            async for each in run_alike(alike, visiting, pictures_all=self._asked.scope == "load"):
                await self._publish(screen, each, trials[each])

        sets = await sort_by_handling([*trials], visiting) if len(trials) > 1 else [[*trials]]
        await together(map(try_alike, sets))

    async def _try_jointly(self, screen: Screen, trials: dict[Trial, list[StateResult]]) -> None:
        await together(each.run(pictures_all=self._asked.scope == "load") for each in trials)
        keep_one_for_the_page(list(trials))
        if not self._note_a_refusal(screen, [each for trial in trials for each in trial.outcomes]):
            for trial, place in trials.items():
                await self._publish(screen, trial, place)

    async def _publish(self, screen: Screen, trial: Trial, place: list[StateResult]) -> None:
        results, subject, target = self._results, screen.subject, trial.target
        self._progress.note_done()
        covered = coverage_of(screen, trial.outcomes, is_ignored=trial.is_ignored)
        await results.add(place, screen, trial.outcomes, covered)
        if results.evidence and trial.seen:
            append_to(results.evidence, to_save(screen, target, trial.states, trial.evidence()))
        for result in place if self._asked.only else ():
            needs_data = {subject.id_of(target, result.state, each) for each in NEED_SHOWN_DATA}
            for each in subject.ids_of(target, result.state) & set(self._asked.only or ()):
                if each in needs_data and result.verdict == "ok" and trial.is_ignored:
                    results.doubt = f"{each} is not judged: the page no longer shows its data."
                else:
                    results.repeats.note(each, result)

    def _note_a_refusal(self, screen: Screen, outcomes: list[Outcome]) -> bool:
        if (refused := refused_request(screen, outcomes)) is None:
            return False
        error = not_reached(screen.url, f"the server refuses {refused.label}", SIGN_IN_REMEDY)
        if self._asked.scope != "app":
            raise error
        self._results.note_unseen(screen.page, error)
        return True


def _use_of_its_data(screen: Screen, target: Target) -> object:
    """A store may read for several pages, each of which handles the wait and the failure itself."""
    if screen.load:
        return None
    if target.healthy.capture.kind == "websocket":
        shown_in = slots_that_show(target.healthy.text, screen.visitor.visit)
        openers = sorted(screen.visitor.visit.settled.socket_openers)
        return shown_in, sorted(screen.policy.recording.subscriptions), openers
    others = values_of(each.healthy for each in screen.targets if each is not target)
    own = list(set(values_of([target.healthy])).difference(others))
    marks = (
        e for e in screen.visitor.visit.settled.marks if not (e.is_in_layout or e.is_navigation)
    )
    slots = sorted({mark.slot for mark in marks if shows_any(mark.text, own)})
    return slots if target.place.component else slots and screen.page
