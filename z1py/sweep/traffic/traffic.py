"""Answers every request of one visit.

The first visit of a way is recorded. Later ones get the recorded replies. What was not recorded is
kept back, even a GET, because an app that meets an error may well call `/logout`.
"""

import asyncio
from collections import Counter
from collections.abc import Hashable

from z1py.core.rules.conditions import Request
from z1py.core.traffic.captures import Capture
from z1py.page.rest import BROWSER_CONNECTIONS
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import BrokenReply, Reply, without
from z1py.sweep.effects import PLAIN_READ, SIGN_OUT, Effect
from z1py.sweep.experiments import Trait
from z1py.sweep.safety.requests import is_a_file
from z1py.sweep.traffic.answers import give
from z1py.sweep.traffic.policy import Forcing, Policy
from z1py.sweep.traffic.prompts import prompt_for
from z1py.sweep.traffic.recorder import Recorder
from z1py.sweep.traffic.recording import HOLDER, MAX_REPLY_BYTES, Recorded, hold
from z1py.sweep.traffic.sent_log import SentLog
from z1py.sweep.traffic.sockets import Sockets

KEPT_BACK = "kept back by the sweep"


class Traffic:
    def __init__(
        self, policy: Policy, forcing: Forcing | None = None, *, holds_made_up_replies: bool = False
    ) -> None:
        self._holds_made_up_replies = holds_made_up_replies
        self.policy = policy
        self.forcing = forcing
        self.is_first = not policy.recording.is_finished
        self.step = 0
        self.log = SentLog()
        self.kept_back: list[Capture] = []
        self.left_for: Capture | None = None  # A navigation that was stopped.
        self.left_for_target = ""  # With nothing redacted, so that it can be loaded.
        self.has_stopped_forcing = False
        self.has_missed_a_server = False
        self.has_worker = False
        self.storm_pause: float | None = None
        self.sockets = Sockets(policy, lambda: self._is_recording)
        self.recorder = Recorder(policy, self._keep_back)
        self._recording = policy.recording
        self._has_matched = False
        self._is_over = False
        self._replayed: Counter[Hashable] = Counter()
        self._failing = asyncio.Event()
        self._releasing = asyncio.Event()
        self._first_id: int | None = None
        self._serving: set[asyncio.Task[object]] = set()

    @property
    def may_reach_api(self) -> bool:
        is_on_server = self.forcing is not None and bool(self.forcing.causes)
        return self._is_recording or self.policy.guard.allows_every_write or is_on_server

    @property
    def stalling(self) -> list[str]:
        """Texts in the paths of the requests that this visit holds."""
        forcing = self.forcing
        return (
            [forcing.endpoint.pattern.required_text] if forcing and forcing.experiment.holds else []
        )

    @property
    def has_started(self) -> bool:
        """Whether the page has sent what the visit is about."""
        if self.step != self.policy.target_step:
            return True
        if self.forcing:
            return self.log.times_forced > 0
        if self._has_matched or (self.policy.is_exploring and self.step > 0):
            return True
        # The app's server makes no call for a page that comes from the recording.
        return not self.is_first and not any(
            each.step == self.step and each.capture.side == "browser"
            for each in self._recording.requests
            if self._is_wanted(each.request, each.capture)
        )

    @property
    def is_undisturbed(self) -> bool:
        return self.step == 0 and not self.log.times_forced

    @property
    def is_retrying_briskly(self) -> bool:
        forcing = self.forcing
        return bool(forcing and self.log.brisk_pause(forcing.storm) and self.storm_pause is None)

    @property
    def _is_recording(self) -> bool:
        return self.is_first and self.step >= self._recording.first_step

    def begin_step(self, step: int) -> None:
        self.step, self._has_matched, self.sockets.kept_events = step, False, {}
        self.recorder.was_refused = False

    def stop_forcing(self) -> None:
        self.has_stopped_forcing = True

    def release(self) -> None:
        self._releasing.set()

    def fail_what_was_kept_back(self) -> None:
        self._failing.set()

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
        except BrokenReply:
            self.has_missed_a_server = True
            raise
        finally:
            self._serving.discard(task)

    async def _route(self, exchange: Exchange) -> None:
        capture = exchange.capture
        self._first_id = self._first_id or capture.id
        if self._is_over or (capture.cause and capture.cause.id < self._first_id):
            await exchange.send_network_error("the visit is over")
        elif isinstance(exchange, HttpExchange) and _needs_no_record(exchange):
            await self._pass_on(exchange, await exchange.read(0))
        else:
            request = await exchange.read(MAX_REPLY_BYTES)
            effect = self._effect_of(request)
            self._note(request, capture, effect)
            if isinstance(exchange, HttpExchange):
                self.sockets.debug_channel.address(exchange)
            is_reload = exchange.is_navigation and self._recording.alike(request, 0)[1]
            if self._is_recording and not (is_reload and not effect.is_write):
                is_late = self.log.is_late
                await self.recorder.record(exchange, request, effect, self.step, is_late=is_late)
            else:
                await self._answer(exchange, request, effect)

    def _effect_of(self, request: Request) -> Effect:
        prompt = prompt_for(request, self.policy, self.step, self.log.calls)
        is_refused = self.recorder.was_refused
        return self.policy.guard.effect_of(request, prompt, follows_a_refusal=is_refused)

    def _note(self, request: Request, capture: Capture, effect: Effect) -> None:
        self._has_matched |= self._is_wanted(request, capture)
        if capture.kind == "api" or effect == SIGN_OUT:
            self.log.add(request, self.step, is_write=effect.is_write)
        if capture.destination == "document":
            self.log.begin_document()

    def _is_wanted(self, request: Request, capture: Capture) -> bool:
        match = None if self.policy.is_exploring else self.policy.match
        return capture.kind == "api" and (match is None or match.covers(request))

    async def _pass_on(self, exchange: HttpExchange, request: Request) -> None:
        policy, destination = self.policy, exchange.capture.destination
        # MSW's worker keeps nothing, and does nothing that a page has not asked for.
        is_worker = destination in ("serviceworker", "sharedworker")
        self.has_worker |= is_worker and "mockServiceWorker" not in exchange.target
        if exchange.client.is_websocket:
            self.sockets.watch(exchange, request)
        elif request.address.method != "OPTIONS" and not is_a_file(request):
            effect = self._effect_of(request)
            if effect.is_write and not policy.guard.takes_permit(request):
                policy.note_kept_back(request, effect, is_new=self._is_recording)
                await exchange.send_network_error(KEPT_BACK)  # A held script would stall the page.
                return
            policy.note_sent(request, effect)
        if destination == "image":
            self._guard_image(exchange)
        await exchange.forward()

    def _guard_image(self, exchange: HttpExchange) -> None:
        """An image can be a call in disguise, so one that is new goes without the sign-in."""
        route = exchange.route
        if self._is_recording:
            self._recording.images.add(route.target)
        elif route.target not in self._recording.images:
            route.headers = without(route.headers, (b"cookie", b"authorization"))

    async def _answer(self, exchange: Exchange, request: Request, effect: Effect) -> None:
        recorded, forcing = self._next_recorded(request), self.forcing
        if effect.is_write and recorded and not recorded.is_write:
            # `/index.php?del=7` is like `/index.php`, which may be sent again.
            recorded = recorded if recorded.request.address == request.address else None
        if effect.kind == "renewal" and not self.log.times_forced:  # Its token has run out since.
            recorded = recorded or self.policy.shared.renewals.get(request.address.segments)
        if forcing and self._is_forced(request, forcing):
            is_sound = recorded is not None and recorded.is_sound
            await self._force(exchange, forcing, recorded if is_sound else None)
        elif recorded and recorded.is_made_up and self._holds_made_up_replies:
            await hold(exchange)
        elif recorded and forcing and self._is_rendered_anew(recorded, forcing):
            self.policy.note_sent(request, effect if recorded.step else PLAIN_READ)
            exchange.before_reply = _forbid_caching
            await exchange.forward()
        elif (
            recorded and recorded.is_made_up and recorded.is_write and recorded.step and not forcing
        ):
            await recorded.with_other_status().replay(exchange)  # In the second healthy visit.
        elif (
            recorded
            and (recorded.is_complete or not recorded.kept_back)
            and not recorded.is_too_large
        ):
            self.sockets.debug_channel.replay(recorded.request, request)
            await recorded.replay(exchange)
        elif self._may_leave(exchange, request, effect, recorded):
            await self.recorder.send_unrecorded(exchange, request, effect)
        else:
            self.policy.note_kept_back(request, effect, is_new=False)
            await self._keep_back(exchange)

    async def _force(self, exchange: Exchange, forcing: Forcing, recorded: Recorded | None) -> None:
        self.log.add_forced()
        if self.storm_pause is None and self.log.tries >= forcing.storm.requests:
            is_failure = Trait.FAILED in forcing.experiment.traits
            self.storm_pause = self.log.brisk_pause(forcing.storm) if is_failure else None
        if self.storm_pause is not None:
            await hold(exchange)  # Or the page would never come to rest.
        if forcing.experiment.holds:
            exchange.capture.fall_under(HOLDER, "held")
            await self._releasing.wait()
            exchange.capture.resume()
        assert forcing.experiment.answer
        await give(forcing.experiment.answer, exchange, recorded or forcing.healthy)

    def _may_leave(
        self, exchange: Exchange, request: Request, effect: Effect, recorded: Recorded | None
    ) -> bool:
        policy, guard = self.policy, self.policy.guard
        if recorded:
            return not (recorded.kept_back or recorded.is_write)  # It is too large to keep.
        if effect.kind == "renewal" and not self.log.times_forced:
            return True
        is_unasked = policy.is_exploring and (exchange.is_navigation or effect == SIGN_OUT)
        if is_unasked or not guard.allows_every_write or guard.excludes(request):
            return False
        return not effect.is_write or guard.takes_permit(request)

    def _is_rendered_anew(self, recorded: Recorded, forcing: Forcing) -> bool:
        """A call of the server's can be forced only while that server is at work."""
        may_be_sent = not recorded.is_write or self.policy.guard.allows_every_write
        return may_be_sent and recorded.capture in forcing.causes

    def _is_forced(self, request: Request, forcing: Forcing) -> bool:
        policy = self.policy
        return (
            self.step == policy.target_step
            and not self.has_stopped_forcing
            and self._recording.ids.asked_for(request) == forcing.endpoint
            and (policy.match is None or policy.match.covers(request))
        )

    def _next_recorded(self, request: Request) -> Recorded | None:
        likeness, alike = self._recording.alike(request, self.step)
        self._replayed[likeness] += 1
        return alike[min(self._replayed[likeness], len(alike)) - 1] if alike else None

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


async def _forbid_caching(reply: Reply) -> None:
    """Or a later visit would not ask again."""
    reply.forbid_caching()
