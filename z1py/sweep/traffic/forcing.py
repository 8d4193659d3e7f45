"""Answers a visit's requests to some endpoints as an experiment says."""

import asyncio
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import median

from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture
from z1py.proxy.exchange import Exchange
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.experiments import Experiment, Trait
from z1py.sweep.traffic.answers import give, stream_until
from z1py.sweep.traffic.recording import HOLDER, Recorded, hold
from z1py.sweep.traffic.socket_calls import SocketCall

BRISK_SECONDS = 2.5  # A retry that keeps this pace for ever is no backoff and no polling.
NO_PAUSE_SECONDS = 0.1
_LAST_PAUSES = 9
MAX_REFUSALS = 100


@dataclass(frozen=True)
class StormLimit:
    requests: int  # No app that bounds its retries sends as many.
    pause: float
    at_once: int  # The healthy page sends so many, and each has retries of its own.

    @classmethod
    def beside(cls, healthy: list[Sent]) -> "StormLimit":
        """From the healthy page's calls of the endpoint. One that polls may keep its pace."""
        polls = any(each.is_late for each in healthy) or _repeats(healthy)
        count = max(1, len(healthy))
        pause, at_once = (NO_PAUSE_SECONDS, 1) if polls else (BRISK_SECONDS, count)
        return cls(21 + 15 * count, pause, at_once)


def _repeats(calls: list[Sent]) -> bool:
    """React's StrictMode sends two, and a focus or a mount may add one."""
    exactly = [(each.name, each.query, each.body) for each in calls]
    return any(exactly.count(each) > 3 for each in exactly[:20])


class Forcing:
    def __init__(
        self,
        experiment: Experiment,
        healthy: dict[Endpoint, Recorded],
        storm: StormLimit,
        causes: frozenset[Capture] = frozenset(),
        delayed: Endpoint | None = None,
        *,
        is_of_the_load: bool = False,
    ) -> None:
        """`causes` have made the app's server send the request. `delayed` gets no reply."""
        self.delayed = delayed
        self.healthy = healthy
        self.causes = causes
        self.is_stopped = self.has_ever_forced = False
        # No real reply is so quick that it overtakes the rest of the page's start.
        self._awaits_the_start = is_of_the_load and not experiment.holds
        self.may_hold = experiment.holds or self._awaits_the_start
        self.drops_streams = asyncio.Event()
        self._storm = storm
        self._held: dict[Capture, tuple[Endpoint, asyncio.Event]] = {}
        self.begin(experiment)

    def begin(self, experiment: Experiment) -> None:
        self.experiment, self._holds = experiment, experiment.holds
        self.count = self._refusals = 0
        self.storm_pause: float | None = None
        self._tries: list[Sent] = []
        self._reads: Counter[Address] = Counter()

    @property
    def has_held_request(self) -> bool:
        return bool(self._held)

    @property
    def waits_for_the_start(self) -> bool:
        return self._awaits_the_start and self.has_held_request

    def note_the_start(self) -> None:
        self._awaits_the_start = False
        self.release_only(*self.healthy)

    @property
    def is_retried_briskly(self) -> bool:
        return self.storm_pause is None and self._brisk_pause() is not None

    def release(self, experiment: Experiment) -> None:
        """What is held gets this experiment's answer, and so does what comes later."""
        self.begin(experiment)
        self._holds, self.count = False, len(self._held)
        self.release_only(*self.healthy)

    def release_the_first(self) -> None:
        for capture, (_, released) in islice(self._held.items(), 1):
            capture.resume()
            released.set()

    def refuses(self, request: Request, alike: list[Recorded]) -> bool:
        """Reads that leave together arrive in any order, so each is answered as often as usual.

        `alike` are the healthy visit's. React's StrictMode sends each read twice.
        """
        if Trait.SESSION_ENDED not in self.experiment.traits:
            return False
        step = next(iter(self.healthy.values())).step
        beside = [e for e in alike if e.step == step and not (e.is_write or e.is_renewal)]
        usual = sum(e.request.address == request.address and not e.is_late for e in beside)
        self._reads[request.address] += 1
        return self.count > 0 and not (beside and self._reads[request.address] <= max(usual, 1))

    async def refuse(self, exchange: Exchange, request: Request, recorded: Recorded | None) -> None:
        """Any other request, once the session has ended."""
        self._refusals += 1
        if self._refusals > MAX_REFUSALS:
            await hold(exchange)
        like = replace(
            next(iter(self.healthy.values())),
            request=request,
            is_write=True,
            status=None,
            is_complete=False,
            headers=[],
            body=bytearray(),
        )
        await give(self.experiment, exchange, recorded or like)

    def release_only(self, *endpoints: Endpoint) -> None:
        for capture, (endpoint, released) in self._held.items():
            if endpoint in endpoints:
                capture.resume()  # At once, or the page would seem to be at rest.
                released.set()

    def begin_document(self) -> None:
        """A page that keeps reloading is another fault than a storm."""
        self._tries.clear()

    def note(self, sent: Sent) -> None:
        self.count += 1
        self.has_ever_forced = True
        self._tries.append(sent)

    async def answer(
        self, exchange: Exchange, endpoint: Endpoint, recorded: Recorded | None, sent: Sent
    ) -> None:
        """`recorded` is the healthy visit's reply to this very request, if it has had one."""
        if Trait.ODD in self.experiment.traits and not self._is_edited(endpoint, recorded, sent):
            is_recorded = recorded and recorded.request.address.query == sent.query
            await (recorded.replay(exchange) if recorded and is_recorded else hold(exchange))
            return
        self.note(sent)
        if Trait.DISCONNECTED in self.experiment.traits and not self.drops_streams.is_set():
            await stream_until(self.drops_streams, exchange, self.healthy[endpoint])
            return
        if Trait.DISCONNECTED in self.experiment.traits:
            await self.healthy[endpoint].send_only_the_head(exchange)
            return
        is_many = len(self._tries) >= self._storm.requests
        if self.storm_pause is None and is_many and Trait.FAILED in self.experiment.traits:
            self.storm_pause = self._brisk_pause()
        if self.storm_pause is not None:
            await hold(exchange)  # Or the page would never come to rest.
        if self._holds or self._awaits_the_start:
            await self._hold(exchange.capture, endpoint)
        assert self.experiment.answer
        is_its_own = (
            recorded and recorded.is_an_answer and self.experiment.answer.kind != "prepared"
        )
        usual = recorded if recorded and is_its_own else self.healthy[endpoint]
        if isinstance(exchange, SocketCall) and self.experiment.answer.kind == "network error":
            self.is_stopped = True  # The next connection works.
        await give(self.experiment, exchange, usual)

    def _is_edited(self, endpoint: Endpoint, recorded: Recorded | None, sent: Sent) -> bool:
        """A list's second page must not bring the records of its first."""
        edited = self.healthy[endpoint].request.address
        if recorded and recorded.request.address != edited:
            return False
        return not self._tries or sent.query in (edited.query, self._tries[0].query)

    async def _hold(self, capture: Capture, endpoint: Endpoint) -> None:
        released = asyncio.Event()
        self._held[capture] = endpoint, released
        capture.fall_under(HOLDER, "held")
        try:
            await released.wait()
        finally:
            del self._held[capture]

    def _brisk_pause(self) -> float | None:
        """The usual pause between the latest tries, if it is too short."""
        rounds = self._tries[:: -self._storm.at_once][: _LAST_PAUSES + 1]
        pauses = [later.at - earlier.at for later, earlier in pairwise(rounds)]
        return median(pauses) if pauses and median(pauses) < self._storm.pause else None
