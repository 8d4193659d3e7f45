"""Routes each request of one visit: to the recorder, to the replayer, or on to its server."""

import asyncio

from z1py.contract.steps import labels_of
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET
from z1py.core.traffic.captures import Capture
from z1py.page.rest import BROWSER_CONNECTIONS
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import BrokenReply, Reply
from z1py.sweep.effects import SIGN_OUT, Effect
from z1py.sweep.safety.requests import is_a_file
from z1py.sweep.traffic.answers import BrokenOff
from z1py.sweep.traffic.forcing import Forcing
from z1py.sweep.traffic.gate import guard_image, may_load
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.prompts import prompt_for
from z1py.sweep.traffic.recorder import Recorder
from z1py.sweep.traffic.recording import HOLDER, MAX_REPLY_BYTES, hold
from z1py.sweep.traffic.replayer import Replayer
from z1py.sweep.traffic.sent_log import SentLog, describe
from z1py.sweep.traffic.sockets import Sockets

KEPT_BACK = "kept back by the sweep"


class Traffic:
    def __init__(
        self, policy: Policy, forcing: Forcing | None = None, *, holds_made_up_replies: bool = False
    ) -> None:
        self.policy = policy
        self.forcing = forcing
        self.is_first = not policy.recording.is_finished
        self.is_confirming = False
        self.step = 0
        self.log = SentLog()
        self.kept_back: list[Capture] = []
        self.left_for: Capture | None = None  # A navigation that was stopped.
        self.left_for_target = ""  # With nothing redacted, so that it can be loaded.
        self.has_missed_a_server = False
        self.sockets = Sockets(policy, lambda: self._is_recording, self.serve)
        self.recorder = Recorder(policy, self._keep_back)
        self._replayer = Replayer(
            policy,
            forcing,
            self.recorder,
            self._keep_back,
            holds_made_up_replies=holds_made_up_replies,
        )
        self._recording = policy.recording
        self._has_matched = False
        self._is_over = False
        self._failing = asyncio.Event()
        self._first_id: int | None = None
        self._serving: set[asyncio.Task[object]] = set()

    @property
    def purpose(self) -> str:
        """For the log."""
        state = self.forcing.experiment.state if self.forcing else "healthy"
        kind = "recording" if self.is_first else "confirming " * self.is_confirming + state
        return " | ".join((kind, self.policy.page, ", ".join(labels_of(self.policy.moves))))

    @property
    def may_reach_api(self) -> bool:
        is_on_server = self.forcing is not None and bool(self.forcing.causes)
        return self._is_recording or self.policy.guard.allows_every_write or is_on_server

    @property
    def stalling(self) -> list[str]:
        """Texts in the paths of the requests that this visit may hold."""
        forcing = self.forcing
        return (
            [
                e.pattern.required_text
                for e in forcing.healthy
                if e.pattern.method != WEBSOCKET and not self.forces_a_script
            ]
            if forcing and forcing.may_hold
            else []
        )

    @property
    def forces_a_script(self) -> bool:
        forced = self.forcing.healthy.values() if self.forcing else ()
        return any(each.capture.kind == "asset" for each in forced)

    @property
    def times_forced(self) -> int:
        return self.forcing.count if self.forcing else 0

    @property
    def is_disturbed(self) -> bool:
        return self._replayer.is_disturbed

    @property
    def has_started(self) -> bool:
        """Whether the page has sent what the visit is about."""
        if self.step != self.policy.target_step:
            return True
        if self.forcing:
            kinds = {each.capture.kind for each in self.forcing.healthy.values()}
            return self.times_forced > 0 or "websocket" in kinds
        if self._has_matched or (self.policy.is_exploring and self.step > 0):
            return True
        # The app's server makes no call for a page that comes from the recording.
        return not self.is_first and not any(
            each.step == self.step and each.capture.side == "browser"
            for each in self._recording.requests
            if self._is_wanted(each.request, each.capture)
        )

    @property
    def _is_recording(self) -> bool:
        return self.is_first and self.step >= self._recording.first_step

    def begin_step(self, step: int) -> None:
        self.step, self._has_matched, self.sockets.kept_events = step, False, {}
        self.recorder.was_refused = False

    def begin_again(self) -> None:
        """The page is about to send the same once more."""
        self._replayer.rewind()
        self.forget_what_was_kept_back()

    def forget_what_was_kept_back(self) -> None:
        self.kept_back, self._failing = [], asyncio.Event()

    def fail_what_was_kept_back(self) -> None:
        self._failing.set()

    def take_over_from(self, earlier: "Traffic") -> None:
        """Its page stays open, with its sockets."""
        self.sockets, self._serving = earlier.sockets, earlier._serving
        self.sockets.follow(self.policy, lambda: self._is_recording, self.serve)
        self._first_id = earlier._first_id
        self.recorder.session = earlier.recorder.session

    def note_as_late(self, calls: int, recorded: int, *, is_background: bool) -> None:
        """Those after the first so many. A write on an old timer may be a step's, from a queue."""
        ids, all_recorded = self._recording.ids, self._recording.requests
        earlier = {each.name for each in self.log.calls if each.step < self.step}
        for sent in self.log.calls[calls:]:
            sent.is_late = not (is_background and sent.is_write) or sent.name in earlier
        known = {ids.asked_for(each.request) for each in all_recorded if each.step < self.step}
        for each in all_recorded[recorded:]:
            is_known = ids.asked_for(each.request) in known
            each.is_late = not (is_background and each.is_write) or is_known

    def end(self) -> None:
        """A page whose request is dropped reacts to that, and may cross the lane's next move.

        So open requests stay until it has gone, unless they leave that move no free connection.
        """
        self._is_over = self.sockets.is_closed = True
        if len(self._serving) >= BROWSER_CONNECTIONS - 1:
            self.drop_open_requests()

    def drop_open_requests(self) -> None:
        for task in self._serving:
            task.cancel()

    async def serve(self, exchange: Exchange) -> None:
        task = asyncio.current_task()
        assert task
        self._serving.add(task)
        try:
            await self._route(exchange)
        except BrokenReply as failure:
            self.has_missed_a_server |= not isinstance(failure, BrokenOff)
            raise
        finally:
            self._serving.discard(task)

    async def _route(self, exchange: Exchange) -> None:
        capture, code = exchange.capture, self._recording.code
        self._first_id = self._first_id or capture.id
        if capture.destination in ("script", "style"):
            code.add((capture.origin, capture.target))
        elif capture.method == "GET" and (capture.origin, capture.target) in code:
            capture.kind = "asset"  # A service worker asks for it now, and as if it were data.
        if self._is_over or (capture.cause and capture.cause.id < self._first_id):
            await exchange.send_network_error("the visit is over")
        elif isinstance(exchange, HttpExchange) and _needs_no_record(exchange):
            await self._pass_on(exchange, await exchange.read(0))
        elif not (isinstance(exchange, HttpExchange) and await self.sockets.carries(exchange)):
            request = await exchange.read(MAX_REPLY_BYTES)
            effect = self._effect_of(request)
            sent = describe(request, self.step, is_write=effect.is_write)
            self._has_matched |= self._is_wanted(request, capture)
            if (
                capture.kind == "api"
                or (effect.is_write and capture.kind == "page")
                or effect == SIGN_OUT
            ):
                self.log.add(sent)
                if not self.forcing and self.log.is_one_too_many(sent):
                    await hold(exchange)  # Or the page would never come to rest.
            if capture.destination == "document" and self.forcing and not effect.is_write:
                self.forcing.begin_document()
            if isinstance(exchange, HttpExchange):
                self.sockets.debug_channel.address(exchange)
            is_reload = exchange.is_navigation and self._recording.alike(request, 0)[1]
            if self._is_recording and not (is_reload and not effect.is_write):
                await self.recorder.record(exchange, request, effect, self.step)
            else:
                await self._replayer.answer(
                    exchange, request, effect, sent, self.sockets.debug_channel
                )

    def _effect_of(self, request: Request) -> Effect:
        prompt = prompt_for(request, self.policy, self.step, self.log.calls)
        is_refused = self.recorder.was_refused
        return self.policy.guard.effect_of(request, prompt, follows_a_refusal=is_refused)

    def _is_wanted(self, request: Request, capture: Capture) -> bool:
        match = None if self.policy.is_exploring else self.policy.match
        return capture.kind == "api" and (match is None or match.covers(request))

    async def _pass_on(self, exchange: HttpExchange, request: Request) -> None:
        policy, is_recording = self.policy, self._is_recording
        may_be_a_call = request.address.method != "OPTIONS" and not is_a_file(request)
        is_forced = self._replayer.endpoint_to_force(request, self.step)
        if exchange.client.is_websocket:
            if not self.sockets.admits(exchange, request, self.step):
                await exchange.send_network_error("network error made by the sweep")
                return
        elif self.forcing and is_forced and exchange.capture.destination == "script":
            self.forcing.note(describe(request, self.step, is_write=False))
            await exchange.send_network_error("network error made by the sweep")
            return
        elif may_be_a_call and not may_load(
            policy, request, self._effect_of(request), is_recording=is_recording
        ):
            await exchange.send_network_error(KEPT_BACK)  # A held script would stall the page.
            return
        if exchange.capture.destination == "image":
            guard_image(policy, exchange, is_recording=is_recording)
        await exchange.forward()

    async def _keep_back(self, exchange: Exchange) -> None:
        capture = exchange.capture
        if exchange.is_navigation:
            if "frame" not in capture.destination:
                self.left_for, self.left_for_target = capture, exchange.target
            await exchange.send(Reply.made(204, []))  # The browser stays where it is.
            return
        self.kept_back.append(capture)
        if not capture.cause:  # A page that the server never finished could not be judged.
            capture.fall_under(HOLDER, "held")
            await self._failing.wait()
        await exchange.send_network_error(KEPT_BACK)


def _needs_no_record(exchange: HttpExchange) -> bool:
    """Sockets, files and preflights go to the server in every visit, with a guard on some."""
    method = exchange.client.request.method
    is_file = exchange.capture.kind == "asset" and method in ("GET", "HEAD")
    return exchange.client.is_websocket or is_file or method == "OPTIONS"
