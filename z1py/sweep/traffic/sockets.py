"""The WebSockets of one visit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from z1py.core.rules.conditions import Request
from z1py.proxy.http_exchange import HttpExchange
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.safety.messages import Message, messages_in
from z1py.sweep.traffic.debug_channel import DebugChannel
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.socket_filter import SocketFilter

_NEXTS_OWN = ("hmr", "webpack-hmr")


class Sockets:
    def __init__(self, policy: Policy, is_recording: Callable[[], bool]) -> None:
        self.is_closed = False
        self.has_one_of_the_app = False
        # Since the last step began: each event's match, and whether it expects a reply.
        self.kept_events: dict[str, bool] = {}
        self.debug_channel = DebugChannel(policy.recording.debug_chunks)
        self.follow(policy, is_recording)

    def follow(self, policy: Policy, is_recording: Callable[[], bool]) -> None:
        self._policy = policy
        self._is_recording = is_recording

    def watch(self, exchange: HttpExchange, request: Request) -> None:
        segments = request.address.segments
        protocols = request.headers.get("sec-websocket-protocol", "")
        if "_next" in segments and segments[-1] in _NEXTS_OWN:
            self.debug_channel.join(exchange, request)
        elif not protocols.startswith("vite-"):
            self.has_one_of_the_app = True
            exchange.socket_filter = SocketFilter(partial(self._may_send, request, protocols))

    def _may_send(self, socket: Request, protocols: str, sent: bytes) -> bool:
        if self.is_closed:
            return False
        verdicts = [self._passes(each, socket, sent) for each in messages_in(sent, protocols)]
        return all(verdicts)

    def _passes(self, message: Message, socket: Request, sent: bytes) -> bool:
        policy, guard = self._policy, self._policy.guard
        request, effect = guard.effect_of_message(message, socket)
        if effect.is_write and not guard.takes_permit(replace(request, body=sent)):
            policy.note_kept_back(request, effect, is_new=self._is_recording())
            if not guard.excludes(request):
                self.kept_events[match_for(request, policy.recording.ids)] = message.expects_reply
            return False
        policy.note_sent(request, effect)
        if message.name and not effect.is_write:
            policy.recording.subscriptions.add(message.name)
        return True
