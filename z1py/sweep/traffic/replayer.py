"""Answers the requests of a later visit: with the forced state, or from the recording."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable

from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import Reply
from z1py.sweep.effects import PLAIN_READ, Effect
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.traffic.debug_channel import DebugChannel
from z1py.sweep.traffic.forcing import Forcing
from z1py.sweep.traffic.gate import may_leave_unrecorded
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recorder import Recorder
from z1py.sweep.traffic.recording import Recorded, hold
from z1py.sweep.traffic.socket_calls import SocketCall


class Replayer:
    def __init__(
        self,
        policy: Policy,
        forcing: Forcing | None,
        recorder: Recorder,
        keep_back: Callable[[Exchange], Awaitable[None]],
        *,
        holds_made_up_replies: bool,
    ) -> None:
        self._policy = policy
        self._forcing = forcing
        self._recorder = recorder
        self._keep_back = keep_back
        self._holds_made_up_replies = holds_made_up_replies
        self._recording = policy.recording
        self._replayed: Counter[Hashable] = Counter()

    @property
    def is_disturbed(self) -> bool:
        return self._forcing is not None and self._forcing.has_ever_forced

    def rewind(self) -> None:
        self._replayed.clear()

    def endpoint_to_force(self, request: Request, step: int) -> Endpoint | None:
        policy, forcing = self._policy, self._forcing
        if not forcing or forcing.is_stopped or step != policy.target_step:
            return None
        if policy.match and not policy.match.covers(request):
            return None
        endpoint = self._recording.ids.asked_for(request)
        return endpoint if endpoint in forcing.healthy else None

    async def answer(
        self,
        exchange: Exchange,
        request: Request,
        effect: Effect,
        sent: Sent,
        channel: DebugChannel,
    ) -> None:
        likeness, alike = self._recording.alike(request, sent.step)
        recorded, forcing = self._next_recorded(request, likeness, alike), self._forcing
        is_elsewhere = exchange.is_navigation and self.is_disturbed and not effect.is_write
        if recorded and (is_elsewhere or (effect.is_write and not recorded.is_write)):
            # `/index.php?del=7` is like `/index.php`, which may be sent again.
            recorded = recorded if recorded.request.address == request.address else None
        if effect.kind == "renewal" and not self.is_disturbed:  # Its token has run out since.
            recorded = recorded or self._policy.shared.renewals.get(request.address.segments)
        endpoint = self.endpoint_to_force(request, sent.step)
        if forcing and endpoint and exchange.is_navigation:
            forcing.note(sent)
            await self._keep_back(exchange)  # The page stays as it would while the browser waits.
        elif forcing and endpoint:
            await forcing.answer(exchange, endpoint, recorded, sent)
        elif forcing and recorded and forcing.delayed == self._recording.ids.asked_for(request):
            forcing.note(sent)
            await recorded.send_only_the_head(exchange)
        elif (
            forcing and forcing.refuses(request, alike) and _is_a_call_of_the_app(exchange, forcing)
        ):
            await forcing.refuse(exchange, request, recorded)
        elif isinstance(exchange, SocketCall) and not effect.is_write:
            await exchange.forward()  # The server may keep what it says for this connection.
        elif recorded and recorded.is_made_up and self._holds_made_up_replies:
            await hold(exchange)
        elif recorded and forcing and self._is_rendered_anew(recorded, forcing):
            self._policy.note_sent(request, effect if recorded.step else PLAIN_READ)
            exchange.before_reply = _forbid_caching
            await exchange.forward()
        elif (
            recorded and recorded.is_made_up and recorded.is_write and recorded.step and not forcing
        ):
            await (
                recorded.with_other_status().for_call(request).replay(exchange)
            )  # In the second healthy visit.
        elif (
            recorded
            and (recorded.is_complete or not recorded.kept_back)
            and not recorded.is_too_large
        ):
            channel.replay(recorded.request, request)
            await recorded.for_call(request).replay(exchange)
        elif self._may_leave(exchange, request, effect, recorded):
            await self._recorder.send_unrecorded(exchange, request, effect)
        else:
            self._policy.note_kept_back(request, effect, is_new=False)
            await self._keep_back(exchange)

    def _may_leave(
        self, exchange: Exchange, request: Request, effect: Effect, recorded: Recorded | None
    ) -> bool:
        if recorded:
            return not (recorded.kept_back or recorded.is_write)  # It is too large to keep.
        is_due = effect.kind == "renewal" and not self.is_disturbed
        return is_due or may_leave_unrecorded(self._policy, exchange, request, effect)

    def _is_rendered_anew(self, recorded: Recorded, forcing: Forcing) -> bool:
        """A call of the server's can be forced only while that server is at work."""
        may_be_sent = not recorded.is_write or self._policy.guard.allows_every_write
        return may_be_sent and recorded.capture in forcing.causes

    def _next_recorded(
        self, request: Request, likeness: Hashable, alike: list[Recorded]
    ) -> Recorded | None:
        self._replayed[likeness] += 1
        recorded = alike[min(self._replayed[likeness], len(alike)) - 1] if alike else None
        if recorded and recorded.is_refused:
            return self._recording.granted_instead_of(recorded, request) or recorded
        return recorded


def _is_a_call_of_the_app(exchange: Exchange, forcing: Forcing) -> bool:
    capture = exchange.capture
    is_plain = (
        capture.kind == "api"
        and capture.method != WEBSOCKET
        and not capture.target.startswith("/__")
    )
    return is_plain and any(each.capture.side == capture.side for each in forcing.healthy.values())


async def _forbid_caching(reply: Reply) -> None:
    """Or a later visit would not ask again."""
    reply.forbid_caching()
