"""One sweep: notes the healthy page, forces each state of each endpoint, and restores the tab."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from z1py.contract.errors import Code, Z1Error
from z1py.contract.sweep import DEFAULT_STATES, FINDINGS, Mark, State, StateResult, Sweep, Swept
from z1py.core import rule_advice
from z1py.core.captures import Capture
from z1py.core.sweep.endpoints import Endpoint
from z1py.core.sweep.traffic import SweepTraffic
from z1py.core.sweep.verdicts import Judge, Visit
from z1py.hub.handlers.network import empty_caches
from z1py.hub.invocation import Invocation
from z1py.hub.sweep import obstacles
from z1py.hub.sweep.visitor import Visitor
from z1py.hub.tabs import Tab

MAX_ENDPOINTS = 30
# The others are judged against the first two. A 401 may sign the user out, so it comes last.
_ORDER: tuple[State, ...] = ("empty", "loading", "error", "offline", "malformed", "unauthorized")
_NOT_AN_API = re.compile(r"[?&]_rsc=|^/_next/")

KeepPicture = Callable[[str], Awaitable[object]]  # Of the viewport, under this name.


@dataclass
class _Subject:
    endpoint: Endpoint
    label: str
    slug: str  # For the names of its screenshots.
    request: Capture  # As the healthy page made it.
    kept_back: bool
    obstacle: str | None  # To any state. Noted at once: the next reload aborts an open request.
    judge: Judge
    skipped: dict[State, str] = field(default_factory=dict)
    doubts: dict[State, str] = field(default_factory=dict)  # Why `stuck` would prove nothing.
    screenshots: dict[State, str | None] = field(default_factory=dict)


class SweepRun:
    def __init__(
        self,
        call: Invocation,
        tab: Tab,
        asked: Sweep,
        match: Endpoint | None,
        keep_picture: KeepPicture,
    ) -> None:
        self._keep_picture = keep_picture
        self._call = call
        self._context = call.context
        self._asked = asked
        self._match = match
        self._states = asked.states or list(DEFAULT_STATES)
        self._notes: list[str] = []
        self._subjects: list[_Subject] = []
        self._healthy_screenshot: str | None = None
        self._untouched_marks: list[Mark] = []
        self.traffic = SweepTraffic(match, asked.trigger is not None, asked.allow_writes)
        self.visitor = Visitor(call, tab, asked, self.traffic)

    async def force_all(self) -> None:
        await self._call.progress(0, 1, "noting the healthy page")
        subjects = self._subjects = await self._note_healthy()
        steps = [(s, state) for state in _ORDER for s in subjects if self._needs(state)]
        steps.sort(key=lambda step: (step[1] == "unauthorized", subjects.index(step[0])))
        for done, (subject, state) in enumerate(steps):
            await self._call.progress(done + 1, len(steps) + 2, f"{subject.label}: {state}")
            await self._force(subject, state)
        await self._call.progress(len(steps) + 1, len(steps) + 2, "restoring the page")

    async def restore(self) -> Visit:
        visit = await self.visitor.load(None, None)
        if visit.views[-1].marks != self._untouched_marks:
            await self.visitor.look_again(visit)
        await self.visitor.finish()
        return visit

    def judge_all(self, restored: Visit) -> Swept:
        """The restored page is a second healthy one, which shows what differs from load to load."""
        results = []
        for subject in self._subjects:
            subject.judge.untouched.append(restored)
            results += [self._result(subject, state) for state in dict.fromkeys(self._states)]
        return Swept(
            url=self.visitor.shown_url.removeprefix(str(self._context.own)),
            trigger=self._asked.trigger,
            allow_writes=self._asked.allow_writes,
            results=results,
            findings=sum(result.verdict in FINDINGS for result in results),
            healthy_screenshot=self._healthy_screenshot,
            notes=self._notes,
        )

    def _needs(self, state: State) -> bool:
        is_reference = state == "empty" or (state == "loading" and self._states != ["empty"])
        return is_reference or state in self._states

    async def _note_healthy(self) -> list[_Subject]:
        visitor, start = self.visitor, self._context.captures.cursor
        untouched = healthy = await visitor.load(None, None)
        if any(capture.bypass == "cache" for capture in self._context.captures.all(start)):
            await empty_caches(self._context)
            start = self._context.captures.cursor
            untouched = healthy = await visitor.load(None, None)
        if self._asked.trigger:
            await visitor.look_again(untouched)
            visitor.accept_as_healthy()
            start = self._context.captures.cursor
            healthy = await visitor.trigger(self._asked.trigger)
        await self._finish_healthy(healthy)
        visitor.accept_as_healthy()
        self._untouched_marks = untouched.views[-1].marks
        subjects = self._find_subjects(start, healthy, untouched)
        # What the long timers bring up, such as a banner, belongs to no forced state.
        async for _ in visitor.go_on(healthy, retrying=False):
            pass
        return subjects

    async def _finish_healthy(self, healthy: Visit) -> None:
        """The picture is taken while the page has its moment more."""
        pictured = healthy.views[-1].marks
        self._healthy_screenshot = await self._screenshot("healthy")
        await self.visitor.look_again(healthy)
        if healthy.views[-1].marks != pictured:
            self._healthy_screenshot = await self._screenshot("healthy")

    def _find_subjects(self, start: int, healthy: Visit, untouched: Visit) -> list[_Subject]:
        found: dict[Endpoint, tuple[Capture, bool]] = {}
        reported = self.visitor.reported()
        for each in self.traffic.sightings:
            capture = each.capture
            if capture.id > start and each.matches and self._is_wanted(capture, each.is_write):
                earlier, _ = found.get(each.endpoint, (None, False))
                # The earlier one may be the last word of the page before the reload.
                is_first_own = capture in reported and earlier not in reported
                if earlier is None or earlier.error == "aborted" or is_first_own:
                    found[each.endpoint] = capture, each.kept_back
        for capture in self._context.captures.all(start):
            is_named = self._match is None or self._match.pattern.matches(capture.address)
            if capture.bypass and is_named and self._is_wanted(capture, capture.method != "GET"):
                found.setdefault(Endpoint.of(capture.address), (capture, False))
        if not found:
            raise self._nothing_to_sweep(start)
        if len(found) > MAX_ENDPOINTS:
            self._notes.append(
                f"only the first {MAX_ENDPOINTS} of {len(found)} endpoints were swept"
            )
        subjects: list[_Subject] = []
        for endpoint, (capture, kept_back) in list(found.items())[:MAX_ENDPOINTS]:
            if self._match:
                endpoint = endpoint.narrowed_to(self._match.pattern)
            twins = sum(other.label() == endpoint.label() for other in found)
            label = endpoint.label(capture.origin if twins > 1 or capture.bypass else None)
            # The page after a write that never went through is no healthy page.
            judge = Judge(None if kept_back else healthy, [untouched])
            slug = _slug(label, taken=[subject.slug for subject in subjects])
            obstacle = obstacles.to_any_state(capture, kept_back=kept_back)
            subjects.append(_Subject(endpoint, label, slug, capture, kept_back, obstacle, judge))
        return subjects

    def _is_wanted(self, capture: Capture, is_write: bool) -> bool:
        if capture.kind not in ("api", "page") or capture.tab not in (None, self.visitor.tab.id):
            return False
        if self._match:
            return True
        is_plumbing = capture.method in ("HEAD", "OPTIONS") or _NOT_AN_API.search(capture.target)
        return not is_plumbing and (self._asked.trigger is not None or not is_write)

    def _nothing_to_sweep(self, start: int) -> Z1Error:
        own = (c for c in self._context.captures.all(start) if c.tab == self.visitor.tab.id)
        calls = (capture for capture in own if capture.kind == "api")
        sent = dict.fromkeys(Endpoint.of(capture.address).label()[:80] for capture in calls)
        when = "on the trigger" if self._asked.trigger else "as it loaded"
        cause = f"the page sent no {'matching' if self._match else 'API'} request {when}"
        if sent:
            cause += f"; it sent {', '.join(list(sent)[:8])}"
        if any(sighting.kept_back for sighting in self.traffic.sightings):
            return Z1Error(Code.NOT_FOUND, cause, "If it follows a write, pass allow_writes.")
        return Z1Error(Code.NOT_FOUND, cause, "Pass `url` for another page, or `trigger` to click.")

    async def _force(self, subject: _Subject, state: State) -> None:
        request, kept_back = subject.request, subject.kept_back
        obstacle = subject.obstacle or obstacles.to_state(state, request, kept_back=kept_back)
        if obstacle is None:
            if rule_advice.may_be_cached(subject.endpoint.pattern, [request]):
                await empty_caches(self._context)
            await self._visit(subject, state)
            tabs = (None, self.visitor.tab.id)
            sent = [each for each in self.traffic.sightings if each.capture.tab in tabs]
            obstacle = obstacles.after_visit(sent, self.visitor.requests.unanswered)
        if obstacle:
            subject.skipped[state] = obstacle
            subject.judge.visits.pop(state, None)
        elif doubt := obstacles.kept_write(self.traffic.sightings):
            subject.doubts[state] = doubt

    async def _visit(self, subject: _Subject, state: State) -> None:
        visitor, judge = self.visitor, subject.judge
        pictured = None

        async def picture_news() -> None:
            """A toast must be pictured while it shows."""
            nonlocal pictured
            news = judge.news(state)
            if news and news != pictured:
                pictured = news
                subject.screenshots[state] = await self._picture(subject, state)

        async def wait_out_retries() -> None:
            if state not in ("loading", "empty"):
                await picture_news()
                async for _ in visitor.go_on(visit, retrying=True):
                    await picture_news()

        async def picture_outcome() -> None:
            if not pictured or judge.judge(state).verdict != "ok":
                subject.screenshots[state] = await self._picture(subject, state)

        def is_doubtful() -> bool:
            return judge.judge(state).verdict in ("stuck", "silent", "blank") and not visit.errors

        visit = await visitor.load(subject.endpoint, state)
        if self._asked.trigger:
            visit = await visitor.trigger(self._asked.trigger)
        judge.visits[state] = visit
        await wait_out_retries()
        await picture_outcome()
        first = judge.judge(state)
        # An empty page that is noted too early makes a finding of loading.
        is_owed_a_look = is_doubtful() or state == "empty"
        while is_owed_a_look:
            if await visitor.look_again(visit):
                await wait_out_retries()
            is_owed_a_look = is_doubtful() and visitor.may_still_be_starting()
        if judge.judge(state) != first:
            await picture_outcome()

    async def _picture(self, subject: _Subject, state: State) -> str | None:
        return await self._screenshot(f"{subject.slug}-{state}") if state in self._states else None

    async def _screenshot(self, name: str) -> str | None:
        """A verdict is worth having without its picture."""
        with suppress(Z1Error):
            await self._keep_picture(f"sweep-{name}")
            return f"sweep-{name}"
        return None

    def _result(self, subject: _Subject, state: State) -> StateResult:
        request = subject.request
        result = StateResult(
            endpoint=subject.label,
            state=state,
            verdict="skipped",
            reason=subject.skipped.get(state),
            component=request.component,
            source=request.source,
        )
        if result.reason:
            return result
        judgement = subject.judge.judge(state)
        if judgement.verdict == "stuck" and state in subject.doubts:
            return result.model_copy(update={"reason": subject.doubts[state]})
        result.verdict, result.reason = judgement.verdict, judgement.reason
        result.shown, result.screenshot = judgement.shown, subject.screenshots.get(state)
        if judgement.error and judgement.error.source:
            result.source = judgement.error.source
            result.component = judgement.error.component or request.component
        return result


def _slug(label: str, taken: list[str]) -> str:
    words = re.findall(r"[a-z0-9]+", label.lower().removeprefix("get "))
    slug = "-".join(words)[-36:].strip("-") or "root"
    return f"{slug}-{len(taken) + 1}" if slug in taken else slug
