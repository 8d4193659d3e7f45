"""Directs the app's requests during a sweep: forces one endpoint's state, and keeps writes back."""

import math
from dataclasses import dataclass, field

from z1py.contract.faults import AnyFault, Empty, Fail, Respond, Withhold
from z1py.contract.sweep import State
from z1py.core.captures import Capture
from z1py.core.conditions import Request
from z1py.core.matching import Pattern
from z1py.core.rules import Rule, RuleSpec
from z1py.core.sweep.emptying import NothingToEmpty, emptied
from z1py.core.sweep.endpoints import Endpoint, is_write

RULE_ID = "sweep"
_BROKEN_JSON = '{"data": [{"id": 1, "name": "'


@dataclass(frozen=True)
class Sighting:
    capture: Capture
    endpoint: Endpoint
    matches: bool  # Whether the sweep's `match` covers it.
    after_trigger: bool
    is_write: bool
    forced: bool
    kept_back: bool  # A write that was stopped, as opposed to given the state's own reply.


@dataclass
class SweepTraffic:
    match: Endpoint | None
    has_trigger: bool
    allow_writes: bool
    sightings: list[Sighting] = field(default_factory=list)  # Of the current visit.
    _subject: Endpoint | None = None
    _state: State | None = None
    _triggered: bool = False
    _load_writes: set[Endpoint] = field(default_factory=set)  # What a healthy load sends by itself.
    is_disturbed: bool = False  # Whether the app has been clicked or given a forced reply.
    has_stopped_forcing: bool = False  # In the current visit.
    _holds: dict[int, Rule] = field(default_factory=dict)
    _unreported: set[Endpoint] = field(default_factory=set)  # Such as what a worker asks for.

    def begin_visit(self, subject: Endpoint | None, state: State | None) -> None:
        self._subject, self._state = subject, state
        self._triggered = self.has_stopped_forcing = False
        self.sightings = []

    def stop_forcing(self) -> None:
        self._state, self.has_stopped_forcing = None, True

    def begin_trigger(self) -> None:
        self._triggered = self.is_disturbed = True

    @property
    def is_before_trigger(self) -> bool:
        return self.has_trigger and not self._triggered

    def has_started(self, reported: set[Capture]) -> bool:
        """Whether the visit's own page has sent what the visit is about.

        The page that was left and other tabs send requests too. `reported` are this page's.
        """
        if self.is_before_trigger:
            return True
        own = [
            each
            for each in self.sightings
            if each.capture in reported or each.after_trigger or each.endpoint in self._unreported
        ]
        return any(each.forced for each in own) if self._subject else bool(own or reported)

    def note_unreported(self, reported: set[Capture]) -> None:
        """What the healthy page reads without reporting it, later pages will not report either."""
        reads = {each.endpoint for each in self.sightings if not each.is_write}
        known = {each.endpoint for each in self.sightings if each.capture in reported}
        self._unreported = reads - known

    def abort_held(self, up_to: float = math.inf) -> None:
        """`up_to` is a capture's id."""
        for capture_id in [each for each in self._holds if each <= up_to]:
            self._holds.pop(capture_id).end()

    def rule_for(self, request: Request, capture: Capture, mock: Rule | None) -> Rule | None:
        writes = is_write(request)
        if capture.kind != "api" and not writes:
            return mock
        endpoint = Endpoint.asked_for(request)
        matches = self.match is None or self.match.covers(request)
        answered_by_mock = mock is not None and isinstance(mock.fault, Respond)
        guarded = writes and not answered_by_mock and self._must_keep_back(endpoint, request)
        is_subject = self._subject is not None and self._subject.covers(request)
        forced = is_subject and not self.is_before_trigger
        fault = self._forced_fault(capture, mock) if forced else None
        kept_back = guarded and (fault is None or isinstance(fault, Empty))
        if writes and not guarded and not self.is_disturbed:
            self._load_writes.add(endpoint)
        self.is_disturbed |= forced
        self.sightings.append(
            Sighting(capture, endpoint, matches, self._triggered, writes, forced, kept_back)
        )
        fault = Withhold() if kept_back else fault
        return self._rule(fault, capture) if fault else mock

    def _must_keep_back(self, endpoint: Endpoint, request: Request) -> bool:
        if self.allow_writes:
            return False
        if self._triggered or (self.match is not None and self.match.covers(request)):
            return True
        if endpoint in self._load_writes or self._state == "unauthorized":
            return False  # Such as a token refresh.
        # An app may save what a forced reply told it, or resend what the last visit left queued.
        was_forced = any(sighting.forced for sighting in self.sightings)
        return was_forced or (self.has_trigger and self.is_disturbed)

    def _forced_fault(self, capture: Capture, mock: Rule | None) -> AnyFault | None:
        match self._state:
            case "loading":
                return Withhold()
            case "empty" if mock and isinstance(mock.fault, Respond):
                return _emptied_mock(mock.fault, capture)
            case "empty":
                return Empty()
            case "error":
                return Respond(status=500, body={"error": "Internal Server Error"})
            case "offline":
                return Fail()
            case "malformed":
                return Respond(body=_BROKEN_JSON, headers={"Content-Type": "application/json"})
            case "unauthorized":
                return Respond(status=401, body={"error": "Unauthorized"})
            case None:
                return None

    def _rule(self, fault: AnyFault, capture: Capture) -> Rule:
        rule = Rule(RULE_ID, RuleSpec("/", Pattern.parse("/"), fault), lambda: 0, math.inf)
        if isinstance(fault, Withhold):
            self._holds[capture.id] = rule
        return rule


def _emptied_mock(mock: Respond, capture: Capture) -> Respond:
    try:
        return mock.model_copy(update={"body": emptied(mock.body)})
    except NothingToEmpty as reason:
        capture.note = str(reason)
        return mock
