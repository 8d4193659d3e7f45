"""Judges each page as it loads with nothing forced, before any of its states."""

import re
from html import unescape

from z1py.contract.coverage import DOUBTFUL, Covered, flag_for
from z1py.contract.errors import Z1Error
from z1py.contract.sweep import Sweep
from z1py.core.rules.conditions import Request
from z1py.sweep.evidence.evidence import shows_any
from z1py.sweep.evidence.views import wording
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.subjects import Subject
from z1py.sweep.explore.targets import values_of
from z1py.sweep.judging.arrival import SIGN_IN_REMEDY, Unseen, is_a_loss, not_reached
from z1py.sweep.judging.health import Breakage, Load, crash_of_a_page, find_breakage, shows_data
from z1py.sweep.judging.verdicts import Judgement
from z1py.sweep.lanes.pool import LanePool
from z1py.sweep.lanes.queue import Stage
from z1py.sweep.results.results import Results
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.safety.messages import messages_in
from z1py.sweep.safety.requests import is_a_long_poll
from z1py.sweep.traffic.recording import Recorded
from z1py.sweep.traffic.traffic import Traffic
from z1py.sweep.visits.visitor import Visitor
from z1py.sweep.visits.watcher import LeftTheApp

BROKEN = "its page is broken even when nothing is forced"
UNSEEN_DATA = "its text comes with the page, so Z1 cannot force what the server reads for it"
_UNSEEN_MARKUP = re.compile(r"(?is)<(title|noscript)\b.*?</\1>")


class PageHealth:
    def __init__(self, asked: Sweep, lanes: LanePool, results: Results) -> None:
        self._asked = asked
        self._lanes = lanes
        self._results = results
        self._harmless: set[str] = set()  # Errors that pages which work have too.

    async def judge(self, page: Screen, *, is_linked: bool = True) -> bool:
        """Whether there is anything on it to go on with."""
        load = _load_of(page, page.visitor.visit)
        suspected = find_breakage(load)
        breakage = self._worth_telling(suspected, is_linked=is_linked)
        if breakage is None or breakage.sign not in ("code", "flood"):
            lack = _write_behind(page, load, breakage)
            if lack and breakage and await self._throws_regardless(page, breakage):
                lack = None
            if lack := _failure_behind(page, breakage) or lack:
                return self._note_a_gap(page, lack)
            if any(each.gap for each in page.targets):  # It may have thrown about that.
                breakage = None
        if breakage and (confirmed := await self._confirm(page, breakage)):
            await self._report(page.page, page.url, *confirmed, page)
            if breakage.sign != "error":
                page.leave_out(page.targets, "gap", BROKEN)
                self._results.coverage.add(*page.left_out_entries())
            return breakage.sign in ("waiting", "error")
        if page.unseen:
            return self._note_a_gap(page, page.unseen)
        if shows_data(load.visit.final, load.replies):
            self._harmless.update(wording(each.text) for each in load.visit.errors)
        doubt = DOUBTFUL if suspected else None
        self._results.coverage.add(
            Covered(kind="page", page=page.page, status="judged", reason=doubt)
        )
        if _has_data_of_its_own(page, load):
            self._results.coverage.add(
                Covered(kind="data", page=page.page, status="gap", reason=UNSEEN_DATA)
            )
        return True

    async def judge_refusal(self, page: str, url: str, unseen: Unseen) -> None:
        """Of a server that has sent an error in place of a page."""
        if not unseen.is_broken:
            raise unseen
        await self._report(page, url, crash_of_a_page(unseen.reason), None, None)

    def _note_a_gap(self, page: Screen, lack: Unseen) -> bool:
        if page.unseen and self._asked.scope != "app":
            raise lack
        self._results.note_unseen(page.page, lack)
        if lack.hindrance == "reply" or page.unseen:
            sound = (each for each in page.targets if not each.gap)
            page.leave_out(sound, "gap", "its page could not be judged")
        failing = (page.entry_for(each.name, each.gap) for each in page.targets if each.gap)
        self._results.coverage.add(*page.left_out_entries(), *failing)
        return not page.unseen

    def _worth_telling(self, breakage: Breakage | None, *, is_linked: bool) -> Breakage | None:
        if breakage is None:
            return None
        fault, asked = breakage.judgement.fault, self._asked
        error = fault and fault.error
        if breakage.sign == "error":
            is_narrow = asked.match or asked.trigger or asked.steps
            return (
                None if is_narrow or (error and wording(error.text) in self._harmless) else breakage
            )
        # A router's table also has routes that are not meant to be looked at, such as callbacks.
        return breakage if is_linked or error or breakage.sign == "code" else None

    async def _throws_regardless(self, page: Screen, breakage: Breakage) -> bool:
        """Whether it throws the same error while its kept-back writes have no reply at all."""
        fault = breakage.judgement.fault
        if not (fault and fault.error):
            return False
        visitor = await visit_again(self._lanes, Traffic(page.policy, holds_made_up_replies=True))
        errors = visitor.visit.errors if visitor else []
        return any(wording(each.text) == wording(fault.error.text) for each in errors)

    async def _confirm(self, page: Screen, first: Breakage) -> tuple[Judgement, str | None] | None:
        visitor = await visit_again(self._lanes, Traffic(page.policy))
        second = visitor and find_breakage(_load_of(page, visitor.visit))
        if not (visitor and second and second.judgement.verdict == first.judgement.verdict):
            return None
        # Only the first visit has heard from the app's server.
        judgement = (first if first.sign == "code" else second).judgement
        return judgement, visitor.watcher.pictures.picture_of(visitor.visit.final)

    async def _report(
        self, page: str, url: str, judgement: Judgement, picture: str | None, load: Screen | None
    ) -> None:
        results, (index, count) = self._results, self._asked.share()
        results.has_seen_a_broken_page = True
        if Subject(page, []).shard_of(None, count) == index:
            results.coverage.add(Covered(kind="page", page=page, status="judged", reason="broken"))
            await results.add_broken_page(page, url, judgement, picture, load)
        else:
            reason = "it is broken, which another shard reports"
            results.coverage.add(Covered(kind="page", page=page, status="excluded", reason=reason))


async def visit_again(
    lanes: LanePool, traffic: Traffic, stage: Stage = Stage.PAGES
) -> Visitor | None:
    try:
        async with lanes.lane_for(traffic, (stage,)) as lane:
            visitor = Visitor(lane, traffic, pictured=True)
            await visitor.visit_healthy()
    except (LeftTheApp, Z1Error) as error:
        if isinstance(error, Z1Error) and (is_a_loss(error) or not traffic.policy.moves):
            raise
        return None
    return visitor


def _is_broken(page: Screen, breakage: Breakage | None) -> bool:
    return bool(page.unseen) or (breakage is not None and breakage.sign != "error")


def _failure_behind(page: Screen, breakage: Breakage | None) -> Unseen | None:
    """A page is not broken with a healthy API if its API is not healthy."""
    for target in page.targets if _is_broken(page, breakage) else ():
        if gap := target.gap:
            remedy = SIGN_IN_REMEDY if target.healthy.is_refused else gap.remedy or ""
            reason = f"it needs {target.label}, and {gap.reason}"
            return not_reached(page.url, reason, remedy, gap.hindrance or "failure")
    return None


def _write_behind(page: Screen, load: Load, breakage: Breakage | None) -> Unseen | None:
    """What was kept back may have been a read, without which the page cannot work."""
    recording, view = page.policy.recording, load.visit.final
    writes = {match_for(e.request, recording.ids): e for e in recording.requests if e.is_write}
    awaited = [
        match
        for match, each in writes.items()
        if each.kept_back and each.capture.kind == "api"
        if not page.policy.guard.excludes(each.request)
        if each.request.headers.get("sec-fetch-mode") != "no-cors"
    ]
    # Another host's is most often analytics.
    own = [each for each in awaited if writes[each].request.address.origin.is_loopback]
    is_missed = bool(view.missed_in_reply) and not shows_data(view, load.replies)
    matches = own if breakage or page.unseen or is_missed else []
    if _is_broken(page, breakage):  # The rest are socket messages and scripts.
        matches += awaited * is_missed + sorted(recording.kept_back - writes.keys())
    if not shows_data(view, load.replies):
        events = page.kept_events
        matches += [match for match, expects_reply in events.items() if expects_reply]
        matches += [each for each in awaited if _asks_over_a_long_poll(writes[each].request)]
    if not matches:
        return None
    remedy = f"If it changes nothing, pass {flag_for('read', matches[0])}."
    return not_reached(page.url, f"it needs {matches[0]}, which was kept back", remedy, "reply")


def _asks_over_a_long_poll(request: Request) -> bool:
    messages = messages_in(request.body or b"") if is_a_long_poll(request) else []
    return any(each.expects_reply for each in messages)


def _reads_of(page: Screen) -> list[Recorded]:
    calls = (each for each in page.policy.recording.requests if each.capture.kind == "api")
    return [each for each in calls if each.is_sound and not (each.kept_back or each.is_renewal)]


def _load_of(page: Screen, visit: Visit) -> Load:
    document = page.policy.recording.last_page()
    replies = [values_of([each]) for each in _reads_of(page)]
    return Load(visit, document.status if document else None, replies)


def _has_data_of_its_own(page: Screen, load: Load) -> bool:
    """As when the server reads a database."""
    document = page.policy.recording.last_page()
    body = _UNSEEN_MARKUP.sub("", document.text if document else "")
    markup = " ".join(unescape(body).split()).replace("> ", ">")
    data = [value for values in load.replies for value in values]
    own = (m for m in load.visit.final.marks if not (m.is_navigation or m.is_in_layout))
    marks = (m for m in own if m.text and not (m.is_field or m.is_in_control))
    return any(
        (mark.is_in_row or not load.replies)
        and f">{mark.text}" in markup
        and not shows_any(mark.text, data)
        for mark in marks
    )
