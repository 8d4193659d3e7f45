"""Drives one visit in a lane and records it. It judges nothing."""

import time
from contextlib import suppress

from z1py.contract.controls import FindGuardedLinks, FindLastPressed, ReadScreen, ScreenContent
from z1py.contract.dom import Click
from z1py.contract.effects import Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.steps import Move, Moves, Step
from z1py.contract.timing import WRAP_UP_SECONDS
from z1py.contract.views import View
from z1py.core.traffic.captures import Capture
from z1py.sweep.evidence.views import looks_the_same
from z1py.sweep.evidence.visit import PageError, Reload, Visit
from z1py.sweep.experiments import Trait
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.watcher import LONG_TIMERS_MS, LeftTheApp, Watcher, named

AUTOSAVE_TIMERS_MS = 5000
_CANNOT_BE_USED = (Code.NOT_FOUND, Code.NOT_INTERACTABLE)


class Visitor:
    def __init__(self, lane: Lane, traffic: Traffic, grace: float, *, pictured: bool) -> None:
        self.visit = Visit()
        self.watcher = Watcher(lane, traffic, grace)
        self.traffic = traffic
        self.effects: list[Effects] = []  # Of each step.
        self.has_reloaded = False  # On its last step.
        self.masked_moves: Moves = []  # With no secret in it.
        self._lane = lane
        self._moves = traffic.policy.moves
        self._is_pictured = pictured
        self._console_cursor = 0

    async def run(self) -> None:
        await self.load()
        await self.take_steps()
        await self.finish()
        await self.sum_up()

    async def load(self) -> None:
        watcher = self.watcher
        await self._lane.begin_visit(self.traffic)
        # The errors of a page that is being torn down belong to no state.
        self._console_cursor = self._lane.hub.console.cursor
        watcher.pictures.is_open = self._is_pictured and not self._moves
        began = time.monotonic()
        try:
            await watcher.document()
        except LeftTheApp:
            if not any(page.waits_for_server for page in watcher.navigation.pages()[-1:]):
                raise
            nothing = View(path="", marks=[], dialogs=[], mounted_roots=0, timers=[])
            self.visit = Visit(views=[nothing], has_no_page=True, was_forced=True)
            return
        await watcher.settle()
        self._lane.load_seconds = time.monotonic() - began
        self.visit.views, self.visit.settled_at = watcher.views, len(watcher.views) - 1

    async def take_steps(self) -> None:
        watcher, traffic = self.watcher, self.traffic
        older = traffic.policy.older_step
        for step, move in enumerate(self._moves, 1):
            if step == (older + 1 if older else len(self._moves)):
                await watcher.linger(retrying=False)
                self.visit.before_trigger, watcher.views = watcher.views[-1], []
                watcher.pictures.is_open = self._is_pictured
            traffic.begin_step(step)
            document = self._lane.tab.document
            try:
                await self._take(move)
            except Z1Error as error:
                # An app may well lock its controls until the older reply has come.
                is_locked = traffic.forcing and older and step > older
                if error.code not in _CANNOT_BE_USED or not (move.is_optional or is_locked):
                    raise
                self.visit.was_locked |= not move.is_optional
            await watcher.settle()
            self.has_reloaded = self._lane.tab.document is not document

    async def finish(self) -> None:
        """Until the page is as it will stay."""
        visit, traffic, watcher = self.visit, self.traffic, self.watcher
        if visit.has_no_page:
            return
        experiment = traffic.forcing.experiment if traffic.forcing else None
        await watcher.linger(retrying=bool(experiment and Trait.FAILED in experiment.traits))
        if experiment and experiment.then:
            await (self.act_again() if experiment.then == "act again" else self.release())
        visit.views, visit.settled_at = watcher.views, len(watcher.views) - 1

    async def sum_up(self) -> None:
        visit, traffic, watcher = self.visit, self.traffic, self.watcher
        if visit.has_no_page:
            return
        forcing = traffic.forcing
        traffic.log.is_late = True
        if forcing is None:  # What comes later, such as a banner, belongs to no state.
            await watcher.fire_timers(LONG_TIMERS_MS, retrying=False)
        self._note_the_outcome()
        watcher.pictures.is_open, watcher.views = False, [visit.final]  # What follows is no state.
        if forcing and Trait.PENDING in forcing.experiment.traits and not forcing.healthy.is_write:
            await watcher.fire_timers(AUTOSAVE_TIMERS_MS, retrying=False)
        if on_server := next((each for each in traffic.kept_back if each.cause), None):
            visit.waited_for = named(on_server) if forcing and not visit.server_error else None
        elif forcing and traffic.kept_back:
            await self._see_whether_it_waits()
        visit.sent = list(traffic.log.calls)
        if (
            forcing
            and Trait.FAILED in forcing.experiment.traits
            and self._has_forgotten(forcing.stored)
        ):
            await self._see_what_it_remembers()

    async def act_again(self) -> None:
        move, calls = self._moves[-1], self.traffic.log
        held = calls.times_forced
        with suppress(Z1Error):  # It is gone or disabled, as it should be.
            if move.step.click or (move.step.fill and move.step.fill.submit):
                again = await (await self.watcher.document()).ask(FindLastPressed())
                move = Move(step=Step(click=Click(selector=again.selector, nth=again.nth)))
            await self._take(move)
            await self.watcher.come_to_rest()
            # The page may seem at rest before it sends, as while a worker prepares the write.
            await self._lane.hub.pulse.until(lambda: calls.times_forced > held, WRAP_UP_SECONDS)
        await self.watcher.come_to_rest()

    async def release(self) -> None:
        self.visit.before_release = self.watcher.views[-1]
        self.traffic.release()
        await self.watcher.look_after_a_moment()
        await self.watcher.come_to_rest()
        await self.watcher.pictures.add(self.watcher.views[-1])

    async def read_screen(self) -> ScreenContent:
        return await (await self.watcher.document()).ask(ReadScreen())

    async def find_guarded_links(self, paths: list[str]) -> list[str]:
        """It clicks them, so the visit ends first and nothing more can leave the lane."""
        document = await self.watcher.document()
        self._lane.end_visit()
        return (await document.ask(FindGuardedLinks(paths=paths))).paths

    async def await_sources(self) -> list[Capture]:
        """The page maps a request's stack to its line after it has sent it."""

        def are_known() -> bool:
            calls = (each for each in self.watcher.requests.captures() if each.kind == "api")
            return all(e.source or e.source_obstacle or not e.tab for e in calls)

        await self._lane.hub.pulse.until(are_known, WRAP_UP_SECONDS)
        return self.watcher.requests.captures()

    async def _take(self, move: Move) -> None:
        masked = move
        try:
            effects, step = await self._lane.hub.take_step(self._lane.tab, move.step)
            masked = move.model_copy(update={"step": step})
        finally:
            self.masked_moves.append(masked)
        self.effects.append(effects)
        self.watcher.dialogs += effects.dialogs

    def _note_the_outcome(self) -> None:
        visit, traffic, watcher = self.visit, self.traffic, self.watcher
        visit.errors = [
            PageError(text=each.text, component=each.component, source=each.source)
            for each in self._lane.hub.console.since(self._console_cursor)
            if each.uncaught
        ]
        if thrown := next((e.thrown for e in watcher.requests.captures() if e.thrown), None):
            visit.server_error = PageError(text=thrown.text, source=thrown.source)
        visit.was_forced = traffic.log.times_forced > 0
        visit.kept_navigating = traffic.has_stopped_forcing
        visit.storm_pause, visit.unanswered = traffic.storm_pause, watcher.unanswered
        visit.left_for = self._left_for()
        if traffic.forcing is None:
            visit.failed_code = watcher.requests.failed_code()
            visit.build_error = self._lane.hub.pages.builds.error()
            sockets = traffic.sockets
            is_listening = sockets.has_one_of_the_app and not sockets.kept_events
            visit.awaits_more = is_listening or watcher.requests.has_open_call()

    def _left_for(self) -> str | None:
        stopped = self.traffic.left_for
        return self.watcher.navigation.address_of(stopped) if stopped else None

    async def _see_whether_it_waits(self) -> None:
        """A page that reports an error, and does not care for the answer, stays as it is."""
        visit, first, views = self.visit, self.traffic.kept_back[0], self.watcher.views
        before = views[-1]
        self.traffic.fail_what_was_kept_back()
        with suppress(LeftTheApp, Z1Error):
            await self._lane.hub.pulse.until(lambda: not first.pending, self.traffic.policy.seconds)
            await self.watcher.look_after_a_moment()
        if self.traffic.left_for and not visit.left_for:
            visit.left_for = self._left_for()
        elif not looks_the_same(views[-1], before):
            visit.waited_for = named(first)

    def _has_forgotten(self, healthy: frozenset[int]) -> bool:
        view = self.watcher.views[-1]
        had = healthy if self.watcher.has_changed_document else healthy & set(view.ever_stored)
        return bool(had.difference(view.stored))

    async def _see_what_it_remembers(self) -> None:
        traffic, before = self.traffic, len(self.traffic.log.calls)
        traffic.stop_forcing()
        traffic.begin_step(0)
        traffic.left_for = None
        with suppress(LeftTheApp, Z1Error):
            await self.watcher.load_again()
            sent = traffic.log.calls[before:]
            self.visit.reload = Reload(
                view=self.watcher.views[-1], sent=sent, left_for=self._left_for()
            )
