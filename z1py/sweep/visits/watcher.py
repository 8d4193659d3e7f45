"""Brings a lane's page to rest, and keeps each view of it.

An app's retries wait on timers, often for many seconds. The watcher fires pending timers early,
in the order in which they are due, whenever the page has nothing else to do.
"""

import asyncio
import logging
import time
from collections import Counter

from z1py.contract.errors import Code, Z1Error
from z1py.contract.timing import RETURN_SECONDS, WRAP_UP_SECONDS
from z1py.contract.views import Look, Mark, Timer, View
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.joining import PageRequest
from z1py.page.document import Document
from z1py.page.following import Navigation
from z1py.sweep.evidence.views import has_content, is_named_for_waiting
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.open_requests import OpenRequests
from z1py.sweep.visits.pictures import Pictures

log = logging.getLogger(__name__)

GRACE_SECONDS = 0.15  # For work that nothing announces, such as a slow render.
PATIENT_GRACE_SECONDS = 0.4  # In the healthy visit, and in those that confirm a finding.
SHORT_TIMERS_MS = 1500  # Debounces, and spinners that come late or stay a while.
LONG_TIMERS_MS = 45_000  # Retries with backoff.
LATE_START_SECONDS = 3.0  # For work that nothing announces, such as compiling a large module.
MAX_FIRINGS = 16
MAX_BRISK_FIRINGS = 100  # Enough to tell bounded retries from endless ones.
MANY_TRIES = 10  # Then one more is worth waiting for.
MAX_IDLE_FIRINGS = 2  # Of one kind of timer that sends nothing: a clock would go on for ever.
MAX_POLLS = 2  # Of one kind of timer, while nothing has failed that it could be retrying.
MAX_MOVES = 5  # From one document to the next, with no timer between them.
MAX_LOOKS = 20  # A page that polls quickly is never still for long.
MAX_GRACES = 3
GRACES_FOR_A_SHELL = 6  # A server that streams sends the start of its page before it has the data.


class LeftTheApp(Exception):
    """The lane shows no page of the app."""


class Watcher:
    def __init__(self, lane: Lane, traffic: Traffic, grace: float) -> None:
        """`grace` is for work that nothing announces."""
        self.views: list[View] = []
        self.dialogs: list[str] = []  # Those that a step has answered.
        self.unanswered: str | None = None
        self.has_changed_document = False
        self.pictures = Pictures(lane.page)
        self.requests = OpenRequests(lane, traffic.policy.recording)
        self.navigation = Navigation(lane.hub.pages, lane.tab, grace * GRACES_FOR_A_SHELL)
        self._lane = lane
        self._pulse = lane.hub.pulse
        self._traffic = traffic
        self._seconds = traffic.policy.seconds
        self._grace = grace
        self._left = lane.tab.document
        self._loaded: Document | None = None
        self._deadline = self._looked_at = 0.0
        self._firings_for_retries = 0
        self._moves = 0
        self._last_marks: list[Mark] = []
        self._marked: Document | None = None  # The one that has sent those marks.

    async def settle(self) -> None:
        await self.come_to_rest()
        traffic = self._traffic
        if not traffic.has_started:
            # A later visit is known to be due to send it, however slow the machine is.
            patience = LATE_START_SECONDS if traffic.is_first else self._seconds
            if traffic.is_first and traffic.policy.is_exploring:  # Many pages need no data.
                patience = WRAP_UP_SECONDS
            await self._wait_for_start(min(patience, LATE_START_SECONDS * 2))
        if traffic.is_first and not traffic.policy.moves:
            deadline = time.monotonic() + self._seconds
            while _seems_unfinished(self.views[-1]) and time.monotonic() < deadline:
                if not await self._wait_for_activity(LATE_START_SECONDS):
                    break

    async def come_to_rest(self) -> None:
        self._deadline = time.monotonic() + self._seconds
        await self.look()
        await self.fire_timers(SHORT_TIMERS_MS, retrying=False)

    async def linger(self, *, retrying: bool) -> None:
        """Until a moment more brings no new kind of timer, no new endpoint and no more code."""
        calls = self._traffic.log.calls
        graces, deadline = 0, time.monotonic() + self._seconds
        while graces < MAX_GRACES and time.monotonic() < deadline:
            if retrying:
                await self.fire_timers(LONG_TIMERS_MS, retrying=True)
                await self._outlast_retries()
            timers = {timer.kind for view in self.views for timer in view.timers}
            paths, code = {each.name for each in calls}, self._code_loaded()
            await self.pictures.add(self.views[-1])
            await asyncio.sleep(self._looked_at + self._grace - time.monotonic())
            view = await self.look()
            has_new_calls = any(each.name not in paths for each in calls)
            is_loading = has_new_calls or self._code_loaded() != code
            if not is_loading and all(timer.kind in timers for timer in view.timers):
                break
            graces += not is_loading
            await self.fire_timers(SHORT_TIMERS_MS, retrying=False)
        await self.pictures.add(self.views[-1])

    async def look_after_a_moment(self) -> View:
        await self.look()
        await asyncio.sleep(self._grace)
        return await self.look()

    async def fire_timers(self, horizon_ms: float, *, retrying: bool) -> None:
        traffic = self._traffic
        fired: Counter[str] = Counter()
        idle: Counter[str] = Counter()

        def is_worth_firing(timer: Timer) -> bool:
            return (
                timer.due_in_ms <= horizon_ms
                and idle[timer.kind] < MAX_IDLE_FIRINGS
                and (retrying or fired[timer.kind] < MAX_POLLS)
            )

        while time.monotonic() < self._deadline and traffic.storm_pause is None:
            most = MAX_BRISK_FIRINGS if retrying and traffic.is_retrying_briskly else MAX_FIRINGS
            timer = next(filter(is_worth_firing, self.views[-1].timers), None)
            if (
                timer is None
                or fired.total() >= most
                or self._firings_for_retries >= MAX_BRISK_FIRINGS
            ):
                return
            self._firings_for_retries += retrying
            if traffic.log.times_forced:  # A toast must be pictured while it shows.
                await self.pictures.add(self.views[-1])
            sent_before = traffic.log.count
            traffic.log.skip(timer.due_in_ms / 1000 - (time.monotonic() - self._looked_at))
            await self.look(timer.id)
            fired[timer.kind] += 1
            idle[timer.kind] += traffic.log.count == sent_before

    async def look(self, fire: int | None = None) -> View:
        """Waits until no request is under way and the page has rendered."""
        requests, view = self.requests, None
        if fire is not None:
            self._moves = 0  # A page may say that it will reload in a while.
        for _ in range(MAX_LOOKS):
            if fire is None:
                await self._await_quiet()
            before = requests.activity()
            view, fire = await self._ask_for_view(fire), None
            if self._moves > MAX_MOVES:
                self._traffic.stop_forcing()  # Or the page could never be seen.
            if view and requests.is_quiet() and requests.activity() == before:
                break
        if view is None:
            raise Z1Error(Code.NAVIGATED, "the page keeps navigating", "Sweep a page that stays.")
        self._looked_at = time.monotonic()
        view.dialogs += self.dialogs
        view.times_forced = self._traffic.log.times_forced
        self.views.append(view)
        return view

    async def document(self) -> Document:
        """The page as it is now, loaded."""
        shown = self._lane.tab.document
        if shown is None or shown is not self._loaded:
            self.has_changed_document = self._loaded is not None
            self._loaded = await self.navigation.follow(self._left)
            self._moves += 1
        if self._loaded is None:
            log.debug("a lane shows no page of the app after %s", self.requests.latest())
            raise LeftTheApp
        return self._loaded

    async def load_again(self) -> None:
        """With what the page has stored."""
        self._left, self._loaded, self._moves = self._lane.tab.document, None, 0
        self.navigation = Navigation(self._lane.hub.pages, self._lane.tab)
        self._lane.load_again()
        await self.come_to_rest()
        await self.linger(retrying=False)

    async def _outlast_retries(self) -> None:
        """A page may seem at rest between two of them, as while it reads its database."""
        traffic = self._traffic

        def has_retried() -> bool:
            return traffic.log.times_forced > self.views[-1].times_forced

        deadline = time.monotonic() + self._seconds
        while traffic.is_retrying_briskly and time.monotonic() < deadline:
            is_many = traffic.log.tries >= MANY_TRIES
            patience = WRAP_UP_SECONDS if is_many else self._grace
            if not await self._pulse.until(has_retried, patience) and self.requests.is_quiet():
                return
            await self.look()
            await self.fire_timers(LONG_TIMERS_MS, retrying=True)

    async def _wait_for_start(self, idle_seconds: float) -> None:
        """A chain of lazily loaded modules has a pause after each link."""
        deadline = time.monotonic() + self._seconds
        while not self._traffic.has_started and time.monotonic() < deadline:
            if not await self._wait_for_activity(idle_seconds):
                return

    async def _wait_for_activity(self, seconds: float) -> bool:
        before, code = self.requests.activity(), self._code_loaded()
        is_active = await self._pulse.until(lambda: self.requests.activity() != before, seconds)
        await self.come_to_rest()
        return is_active or self._code_loaded() != code

    def _code_loaded(self) -> tuple[int, int]:
        return self.requests.count_code(), self.views[-1].scripts_loaded

    async def _await_quiet(self) -> None:
        if overdue := await self.requests.await_quiet(self._seconds):
            self._deadline = time.monotonic() + self._seconds
            if not self._traffic.is_first:
                self.unanswered = named(overdue)

    async def _ask_for_view(self, fire: int | None) -> View | None:
        """None if the page is moving on, as one that redirects to /login does."""
        looked_at, document = self._loaded, await self.document()
        has_last_view, self._marked = self._marked is document, None
        look = Look(fire=fire if document is looked_at else None, has_last_view=has_last_view)
        try:
            view = await document.ask(look)
        except Z1Error as error:
            if error.code != Code.NAVIGATED:
                raise
            return None
        if view.has_same_marks:
            view.marks = self._last_marks
        self._marked, self._last_marks = document, view.marks
        if not view.is_leaving:
            return view
        traffic = self._traffic
        await self._pulse.until(lambda: traffic.left_for or not document.connected, RETURN_SECONDS)
        return None


def _seems_unfinished(view: View) -> bool:
    shapes = (mark for mark in view.marks if mark.is_shape)
    return not has_content(view) or any(
        mark.is_busy or is_named_for_waiting(mark) for mark in shapes
    )


def named(request: Capture | PageRequest) -> str:
    return f"{request.method} {request.target.partition('?')[0][:60]}"
