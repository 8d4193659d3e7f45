"""Loads a page in a lane, takes its steps, and notes what it did."""

import asyncio
import re
import time
from collections.abc import Iterable
from contextlib import suppress

from z1py.contract.controls import FindGuardedLinks, ReadScreen, ScreenContent
from z1py.contract.dom import Interact
from z1py.contract.effects import Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.steps import Move, Moves, Step
from z1py.contract.timing import RETURN_SECONDS
from z1py.contract.views import MeasureReach, Reopened, ReopenRoute, View
from z1py.sweep.evidence.views import has_content, is_named_for_waiting
from z1py.sweep.evidence.visit import PageError, Visit
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.watcher import LONG_MS, LeftTheApp, Watcher

LATE_START_MS = 5000  # A splash screen, or a pause before an autosave.
# A cancellation is the page's own doing. A rejection with no reason is a library's, as with htmx.
_NO_CRASH = re.compile(r"ResizeObserver loop|Unhandled rejection: (AbortError|undefined$)")
_SILENCE_SECONDS = 0.5
_ESCAPE = Step(interact=Interact(action="press", value="Escape"))
_CANNOT_BE_USED = (Code.NOT_FOUND, Code.NOT_INTERACTABLE)


class Visitor:
    def __init__(self, lane: Lane, traffic: Traffic, *, pictured: bool = False) -> None:
        self.visit = Visit()
        self.watcher = Watcher(lane, traffic)
        self.traffic = traffic
        self.effects: list[Effects] = []  # Of each step.
        self.has_reloaded = False  # On its last step.
        self.masked_moves: Moves = []  # With no secret in them.
        self.lane = lane
        self.watcher.pictures.is_open = pictured
        self._console_cursor = 0

    async def visit_healthy(self) -> None:
        await self.load()
        await self.take_steps()
        if not self.visit.has_no_page:
            await self.finish_healthy()
            await self.watcher.pictures.add(self.visit.final)

    async def load(self) -> None:
        watcher = self.watcher
        await self.lane.begin_visit(self.traffic)
        self.forget_errors()  # Those of a page that is being torn down belong to no state.
        try:
            await watcher.document()
        except LeftTheApp:
            if not any(page.waits_for_server for page in watcher.navigation.pages()[-1:]):
                raise
            nothing = View(path="", marks=[], dialogs=[], mounted_roots=0)
            self.visit = Visit(views=[nothing], has_no_page=True, was_forced=True)
            return
        await watcher.settle()
        await self._await_start()
        self.note_views()

    def handed_to(self, traffic: Traffic, screen: Visit, step: int) -> "Visitor":
        """A visitor for the same open page, which has sent what `screen` has, and taken `step`."""
        self.lane.continue_with(traffic)
        traffic.begin_step(step)
        visitor = Visitor(self.lane, traffic)
        visitor.watcher.continue_from(self.watcher)
        visitor.forget_errors()
        visitor.visit.errors = list(screen.errors)
        traffic.log.calls += (each for each in screen.sent if not each.is_late)
        return visitor

    async def take_steps(self, first: int = 1, *, is_patient: bool = True) -> None:
        """`is_patient` is for a page that is known to send the request."""
        watcher, traffic = self.watcher, self.traffic
        moves, older = traffic.policy.moves, traffic.policy.older_step
        for step, move in enumerate(moves[first - 1 :], first):
            if step == (older + 1 if older else len(moves)):
                self.visit.before_trigger, watcher.views = watcher.views[-1], []
            document = self.lane.tab.document
            await self._take_step(step, move)
            if is_patient:
                await self._await_start()
            self.has_reloaded = self.lane.tab.document is not document
            self.note_views()

    async def reopen(
        self, steps: int, messages: Iterable[str] = (), *, forgets_replies: bool = False
    ) -> Reopened | None:
        """Mounts the page anew with no load, and takes so many steps. None if it has no router."""
        traffic = self.traffic
        traffic.begin_again()
        traffic.begin_step(0)
        asked = ReopenRoute(
            url=traffic.policy.start.url, messages=[*messages], forgets_replies=forgets_replies
        )
        while (reopened := await self.watcher.ask(asked)) and reopened.awaits_code:
            asked.goes_on = True
            await self.watcher.look()
        if not (reopened and reopened.has_left):
            return None
        await self.watcher.settle()
        for step, move in enumerate(traffic.policy.moves[:steps], 1):
            await self._take_step(step, move)
        return reopened

    async def take(self, move: Move) -> None:
        masked = move
        try:
            effects, step = await self.lane.hub.take_step(self.lane.tab, move.step)
            masked = move.model_copy(update={"step": step})
        finally:
            self.masked_moves.append(masked)
        self.effects.append(effects)
        self.watcher.dialogs += effects.dialogs

    async def press_escape(self) -> None:
        await self.lane.hub.take_step(self.lane.tab, _ESCAPE)
        await self.watcher.settle()

    async def finish_healthy(self) -> None:
        """What comes later, such as a banner or a poll, belongs to no state."""
        visit, traffic, watcher = self.visit, self.traffic, self.watcher
        is_idle = traffic.step > 0 and all(each.step < traffic.step for each in traffic.log.calls)
        await watcher.pass_time(LONG_MS, is_late=True, is_for_the_step=is_idle)
        self.note_the_outcome()
        if (
            any(each.step == traffic.step and not each.is_write for each in traffic.log.calls)
            or not traffic.step
        ):
            visit.reach = await watcher.ask(MeasureReach())
        visit.flood = traffic.log.flood
        visit.failed_code = watcher.requests.failed_code()
        visit.build_error = self.lane.hub.pages.builds.error()
        is_listening = traffic.sockets.has_one_of_the_app and not traffic.sockets.kept_events
        visit.awaits_more = is_listening or watcher.requests.has_open_call()

    async def await_streams(self) -> None:
        """Until those that are being recorded have ended, or have fallen silent."""
        recording = self.traffic.policy.recording
        own = (each for each in recording.requests if each.step >= recording.first_step)
        streams = [
            e for e in own if e.capture.kind == "events" and not (e.kept_back or e.is_complete)
        ]
        deadline = time.monotonic() + min(self.traffic.policy.seconds, RETURN_SECONDS)
        for stream in streams:
            size = -1
            while size < (size := len(stream.body)) and time.monotonic() < deadline:
                with suppress(TimeoutError):
                    await asyncio.wait_for(stream.ended.wait(), _SILENCE_SECONDS)
        if streams:
            await self.watcher.settle()
            self.note_views()

    async def read_screen(self) -> ScreenContent:
        return await (await self.watcher.document()).ask(ReadScreen())

    async def find_guarded_links(self, paths: list[str]) -> list[str]:
        """It clicks them, so the visit ends first and nothing more can leave the lane."""
        document = await self.watcher.document()
        self.lane.end_visit()
        return (await document.ask(FindGuardedLinks(paths=paths))).paths

    def forget_errors(self) -> None:
        self._console_cursor = self.lane.hub.console.cursor

    def note_views(self) -> None:
        self.visit.views, self.visit.settled_at = self.watcher.views, len(self.watcher.views) - 1

    def note_the_outcome(self) -> None:
        visit, traffic, watcher = self.visit, self.traffic, self.watcher
        logged = self.lane.hub.console.since(self._console_cursor)
        for each in logged:
            error = PageError(text=each.text, component=each.component, source=each.source)
            if not _NO_CRASH.search(each.text):  # A lane keeps no other lines than errors.
                taken = visit.logged if each.text.startswith("Logged") else visit.caught
                (visit.errors if each.uncaught else taken).append(error)
        visit.has_logged_an_error = any(e.level == "error" and "Error" in e.text for e in logged)
        if thrown := next((e.thrown for e in watcher.requests.captures() if e.thrown), None):
            visit.server_error = PageError(text=thrown.text, source=thrown.source)
        visit.unanswered, visit.left_for = watcher.unanswered, self.left_for()
        visit.views, visit.sent = list(watcher.views), list(traffic.log.calls)

    def left_for(self) -> str | None:
        stopped = self.traffic.left_for
        return self.watcher.navigation.address_of(stopped) if stopped else None

    async def _before_sending(self, move: Move) -> None:
        """`move` is about to send the request."""

    async def _take_step(self, step: int, move: Move) -> None:
        older = self.traffic.policy.older_step
        self.traffic.begin_step(step)
        if step == self.traffic.policy.target_step:
            await self._before_sending(move)
        try:
            await self.take(move)
        except Z1Error as error:
            # An app may well lock its controls until the older reply has come.
            is_locked = self.traffic.forcing and older and step > older
            if error.code not in _CANNOT_BE_USED or not (move.is_optional or is_locked):
                raise
            self.visit.was_locked |= not move.is_optional
        await self.watcher.settle()

    async def _await_start(self) -> None:
        """Of a page that has not sent what the visit is about, or has not shown itself."""
        traffic, watcher = self.traffic, self.watcher
        is_a_load = traffic.step == 0 and not traffic.is_disturbed
        if not traffic.has_started or (is_a_load and _seems_unfinished(watcher.views[-1])):
            await watcher.pass_time(LATE_START_MS, is_for_the_step=True)
        deadline = time.monotonic() + traffic.policy.seconds
        while self._is_due_to_do_more() and time.monotonic() < deadline:
            if not await watcher.await_activity():
                return
        if watcher.views[-1].times_forced == 0 < traffic.times_forced:  # Just after the last look.
            await watcher.settle()

    def _is_due_to_do_more(self) -> bool:
        traffic = self.traffic
        if traffic.step == 0 and not (traffic.is_disturbed or has_content(self.watcher.views[-1])):
            return True
        # Many pages need no data, but the caller or the recording may say that this one does.
        return not traffic.has_started and not (traffic.is_first and traffic.policy.is_exploring)


def _seems_unfinished(view: View) -> bool:
    shapes = (mark for mark in view.marks if mark.is_shape)
    return not has_content(view) or any(
        mark.is_busy or is_named_for_waiting(mark) for mark in shapes
    )
