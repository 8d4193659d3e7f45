"""Brings a lane's page to rest, lets its time pass, and keeps each view of it.

The page's clock stands still while a request is under way, so a reply takes none of its time, and
each wait here ends on an event. `timeout_ms` bounds only those that never come.
"""

import logging
import time
from contextlib import suppress
from typing import TypeVar

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.operation import Command
from z1py.contract.timing import ANSWER_SECONDS, NEXT_STEP_SECONDS, RETURN_SECONDS, WRAP_UP_SECONDS
from z1py.contract.views import Look, Mark, PassTime, Pause, View
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.joining import PageRequest
from z1py.page.document import Document
from z1py.page.following import MAX_PAGES, Navigation
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.locating import Suspect, Whereabouts
from z1py.sweep.visits.open_requests import OpenRequests
from z1py.sweep.visits.pictures import Pictures

log = logging.getLogger(__name__)

# The longest delay of a timer that is waited for, in the page's time.
SHORT_MS = 1500  # Debounces, and spinners that come late or stay a while.
LONG_MS = 44_000  # Retries with backoff. At 45 s, socket.io takes its server for dead.
# A page that polls or retries is never still for long.
MAX_LOOKS = 20
MAX_SLOW_RETRIES = 16
MAX_VIEWS = 150
SHELL_SECONDS = 0.2  # For a server that streams to begin its page. A confirmation waits longer.

A = TypeVar("A", bound=Model)


class LeftTheApp(Exception):
    """The lane shows no page of the app."""


class Watcher:
    def __init__(self, lane: Lane, traffic: Traffic) -> None:
        self.traffic = traffic
        self.views: list[View] = []
        self.dialogs: list[str] = []  # Those that a step has answered.
        self.unanswered: str | None = None
        self.has_changed_document = self.keeps_navigating = False
        self.pictures = Pictures(lane.page)
        self.suspect: Suspect | None = None
        self.whereabouts = Whereabouts()
        self.requests = OpenRequests(lane, traffic.policy.recording)
        shell_seconds = WRAP_UP_SECONDS if traffic.is_confirming else SHELL_SECONDS
        self.navigation = Navigation(lane.hub.pages, lane.tab, shell_seconds)
        self._lane = lane
        self._seconds = traffic.policy.seconds
        self._left = lane.tab.document
        self._loaded: Document | None = None
        self._moves = 0  # From one document to the next, with no timer between them.
        self._last_marks: list[Mark] = []
        self._marked: Document | None = None  # The one that has sent those marks.
        self._dialogs_of_the_page = self._forgotten_dialogs = 0

    async def settle(self) -> None:
        """Until its short timers bring no request of a new kind."""
        await self.look()
        for _ in range(MAX_PAGES):
            known = {each.name for each in self.traffic.log.calls}
            has_run = await self.pass_time(SHORT_MS)
            if not has_run or known.issuperset(each.name for each in self.traffic.log.calls):
                return

    async def pass_time(
        self, longest_ms: int, *, is_late: bool = False, is_for_the_step: bool = False
    ) -> bool:
        """Whether any timer has run. Retries of a forced request are followed to their end."""
        traffic, forcing = self.traffic, self.traffic.forcing
        asked = PassTime(longest_ms=longest_ms, begins_round=True, is_for_the_step=is_for_the_step)
        views, retries, has_run = 0, 0, False
        while views < MAX_VIEWS:
            if traffic.log.flood or (forcing and forcing.storm_pause is not None):
                break
            before = len(traffic.log.calls), len(traffic.policy.recording.requests)
            forced = traffic.times_forced
            passed = await self.ask(asked)
            if passed and not passed.has_run:
                break
            has_run, self._moves = True, 0  # A page may say that it will reload in a while.
            await self.look()
            if is_late or (passed and passed.is_background):
                traffic.note_as_late(*before, is_background=not is_late)
            if passed and passed.is_over and self.views[-1].times_forced == forced:
                break
            is_a_retry = longest_ms == LONG_MS and traffic.times_forced > forced
            retries += is_a_retry
            # Those that are brisk end in a storm, however many requests that takes.
            views += not (is_a_retry and forcing and forcing.is_retried_briskly)
            if retries >= MAX_SLOW_RETRIES and not (forcing and forcing.is_retried_briskly):
                break
            asked.begins_round, asked.follows_a_retry = False, is_a_retry
        return has_run

    async def look(self) -> View:
        """Waits until no request is under way and the page has rendered."""
        requests, forcing, view, looks = self.requests, self.traffic.forcing, None, 0
        while looks < MAX_LOOKS:
            repeats = self.traffic.log.most_repeats
            await self._await_quiet()
            if forcing and forcing.waits_for_the_start:
                await self.ask(Pause(ms=0))
                forcing.note_the_start()
                continue
            before, forced = requests.activity(), self.traffic.times_forced
            view = await self._ask_for_view()
            if self._moves > MAX_PAGES and forcing:
                forcing.is_stopped = self.keeps_navigating = (
                    True  # Or the page could never be seen.
                )
            if view and requests.is_quiet() and requests.activity() == before:
                break
            is_on_its_way_to_a_storm = forcing and forcing.is_retried_briskly and forced < MAX_VIEWS
            # How many calls of a loop fall between two looks depends on the machine.
            looks += not (
                (is_on_its_way_to_a_storm and self.traffic.times_forced > forced)
                or self.traffic.log.most_repeats > repeats
            )
        if view is None:
            raise Z1Error(Code.NAVIGATED, "the page keeps navigating", "Sweep a page that stays.")
        self._dialogs_of_the_page = len(view.dialogs)
        view.dialogs = view.dialogs[self._forgotten_dialogs :] + self.dialogs
        view.times_forced = self.traffic.times_forced
        self.traffic.log.stamp(view.elapsed_ms / 1000)
        self.views.append(view)
        if view.times_forced:  # A toast must be pictured while it shows.
            await self.pictures.add(view)
            if self.suspect and self.pictures.is_open and self._loaded:
                await self.whereabouts.note_parts(self._loaded, self.suspect, view)
        return view

    async def ask(self, command: Command[A]) -> A | None:
        """None if the page is moving on, as one that redirects to /login does."""
        try:
            return await (await self.document()).ask(command, self._seconds + ANSWER_SECONDS)
        except Z1Error as error:
            if error.code != Code.NAVIGATED:
                raise
            return None

    async def document(self) -> Document:
        """The page as it is now, loaded."""
        shown = self._lane.tab.document
        if shown is None or shown is not self._loaded:
            self.has_changed_document = self._loaded is not None
            self._loaded = await self.navigation.follow(self._left)
            self._moves += 1
            self._forgotten_dialogs = 0
        if self._loaded is None:
            log.debug("a lane shows no page of the app after %s", self.requests.latest())
            raise LeftTheApp
        return self._loaded

    def continue_from(self, earlier: "Watcher") -> None:
        self._loaded, self.views = earlier._loaded, earlier.views[-1:]
        self.dialogs, self._forgotten_dialogs = list(earlier.dialogs), earlier._forgotten_dialogs

    def forget_dialogs(self) -> None:
        self.dialogs, self._forgotten_dialogs = [], self._dialogs_of_the_page

    async def load_again(self) -> None:
        """With what the page has stored."""
        self._left, self._loaded, self._moves = self._lane.tab.document, None, 0
        self.navigation = Navigation(self._lane.hub.pages, self._lane.tab)
        self._lane.load_again()
        await self.settle()

    async def await_activity(self) -> bool:
        """For a page that is due to do more, and waits on something that Z1 cannot see."""
        before, seconds = self.requests.activity(), min(self._seconds, RETURN_SECONDS)
        is_active = await self._lane.hub.pulse.until(
            lambda: self.requests.activity() != before, seconds
        )
        await self.settle()
        return is_active

    async def _await_quiet(self) -> None:
        requests, deadline = self.requests, time.monotonic() + self._seconds
        while not await self._lane.hub.pulse.until(requests.is_quiet, NEXT_STEP_SECONDS):
            if time.monotonic() > deadline:
                overdue = requests.give_up()
                self.unanswered = None if self.traffic.is_first else named(overdue)
                return
            if requests.waits_for_the_page():
                with suppress(Z1Error):
                    await self.ask(Pause(ms=NEXT_STEP_SECONDS * 1000))

    async def _ask_for_view(self) -> View | None:
        document = await self.document()
        has_last_view, self._marked = self._marked is document, None
        view = await self.ask(
            Look(
                has_last_view=has_last_view,
                has_endless_reply=self.requests.has_endless_reply(),
                has_answered_a_worker=self.requests.has_answered_a_worker(),
                acknowledged=self.traffic.sockets.take_acknowledged(),
                most_ms=self._seconds * 1000,
            )
        )
        if view is None:
            return None
        if view.has_same_marks:
            view.marks = self._last_marks
        self._marked, self._last_marks = document, view.marks
        if not view.is_leaving:
            return view
        await self._lane.hub.pulse.until(
            lambda: self.traffic.left_for or not document.connected, RETURN_SECONDS
        )
        return None


def named(request: Capture | PageRequest) -> str:
    return f"{request.method} {request.target.partition('?')[0][:60]}"
