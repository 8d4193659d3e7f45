"""Answers the requests that no visit has recorded yet.

Reads and renewals go to the server. A write gets a made-up reply, unless the guard has a permit.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from z1py.contract.origin import Origin
from z1py.contract.timing import EXIT_SECONDS
from z1py.core.rules.book import Rule
from z1py.core.rules.conditions import Request
from z1py.proxy import faults
from z1py.proxy.exchange import Exchange, WholeExchange
from z1py.proxy.messages import BrokenReply, Reply
from z1py.proxy.parts import PartExchange, Unsplittable
from z1py.sweep.effects import PLAIN_READ, SIGN_OUT, Effect
from z1py.sweep.lanes.user_session import UserSession
from z1py.sweep.records import is_new_id
from z1py.sweep.traffic.gate import may_be_recorded
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded


class Recorder:
    def __init__(self, policy: Policy, keep_back: Callable[[Exchange], Awaitable[None]]) -> None:
        self.session: UserSession | None = None
        self.was_refused = False  # A server has answered one of this step's requests with 401.
        self._policy = policy
        self._recording = policy.recording
        self._keep_back = keep_back

    async def record(self, exchange: Exchange, request: Request, effect: Effect, step: int) -> None:
        policy, recording = self._policy, self._recording
        if not recording.requests:  # The page itself, which was weighed before it was chosen.
            effect = PLAIN_READ
        # React's StrictMode sends it twice.
        if effect.kind == "renewal" and (twin := recording.twin_of(request, step)):
            await twin.ended.wait()
            await twin.replay(exchange)
            return
        recorded = _unanswered(exchange, request, effect, step)
        mock = policy.mocks.take(request, exchange.capture)
        is_replayed = isinstance(exchange, WholeExchange) and exchange.stand_in and not step
        is_answered = bool(is_replayed) or (mock is not None and mock.fault.action == "respond")
        recorded.kept_back = not is_answered and not may_be_recorded(
            policy, exchange, recorded, effect
        )
        recording.requests.append(recorded)
        if not recorded.kept_back:
            await self._fetch(exchange, recorded, mock, None if is_answered else effect)
            return
        if not await self._reuse_real_reply(recorded):
            policy.note_kept_back(request, effect, is_new=True)
            if not exchange.is_navigation and effect != SIGN_OUT:
                self._stand_in(recorded)
        await (recorded.replay(exchange) if recorded.is_complete else self._keep_back(exchange))

    async def send_unrecorded(self, exchange: Exchange, request: Request, effect: Effect) -> None:
        """For a later visit."""
        mock = self._policy.mocks.take(request, exchange.capture)
        await self._fetch(exchange, _unanswered(exchange, request, effect, 0), mock, effect)

    async def _fetch(
        self, exchange: Exchange, recorded: Recorded, mock: Rule | None, effect: Effect | None
    ) -> None:
        """`effect` is None where the user's rule or HAR file answers in the server's place."""
        policy, shared, request = self._policy, self._policy.shared, recorded.request
        is_a_page = exchange.capture.destination == "document" and request.address.method == "GET"
        if is_a_page and not recorded.step and self._reuse_page(recorded):
            await recorded.replay(exchange)
            return
        if effect:
            policy.note_sent(request, effect)
        if effect and effect.is_write:
            shared.writes[policy.guard.permit_for(request)] = recorded
        if effect and recorded.is_renewal and self.session:
            self.session.carry_renewal(exchange, request)
        await self._ask(exchange, recorded, mock)
        if recorded.is_renewal and recorded.is_sound:
            shared.renewals[request.address.segments] = recorded
        elif is_a_page and recorded.status == 200 and recorded.is_complete and not mock:
            shared.keep_page(recorded, self._recording.debug_chunks)

    def _reuse_page(self, recorded: Recorded) -> bool:
        """A server may write while it renders, as when it counts visits."""
        address, recording = recorded.request.address, self._recording
        found = self._policy.shared.page_at(address)
        # A page that loads itself again expects something else.
        is_again = sum(each.request.address == address for each in recording.requests) > 1
        if found is None or is_again or found[0].is_too_large:
            return False
        recorded.keep(found[0].reply())
        recording.debug_chunks.update(found[1])
        return True

    async def _reuse_real_reply(self, recorded: Recorded) -> bool:
        """Of a write that was allowed, and has been sent once."""
        policy = self._policy
        earlier = recorded.is_write and policy.shared.writes.get(
            policy.guard.permit_for(recorded.request)
        )
        if not earlier or earlier.request.address.segments != recorded.request.address.segments:
            return False
        await earlier.ended.wait()
        if earlier.is_complete:
            recorded.keep(earlier.reply())
        return recorded.is_complete

    def _stand_in(self, recorded: Recorded) -> None:
        """Gives it a reply, if one can be made."""
        request, recording = recorded.request, self._recording
        _, alike = recording.alike(request, 0)
        real = (each for each in alike if each.is_sound and not each.kept_back)
        if recorded.is_write:
            if (reply := recorded.protocol.success(request, recording.reads())) is not None:
                recorded.make_up(reply)
        elif earlier := next(real, None):
            recorded.keep(earlier.reply())
        elif made := [each for each in recording.requests if each.is_made_up and each.is_write]:
            # The page asks for the record that it believes to have created.
            recorded.make_up(made[-1].json if is_new_id(request.address.segments[-1]) else [])
            recorded.status = 200

    def _note_refusal(self, recorded: Recorded) -> None:
        self.was_refused = True
        if recorded.is_write:  # The page will send it again, with a renewed token.
            self._policy.guard.return_permit(recorded.request)
        if self.session and not recorded.is_renewal:
            self.session.broker.note_refusal(recorded.request)

    async def _ask(self, exchange: Exchange, recorded: Recorded, mock: Rule | None) -> None:
        is_handed_back = asyncio.Event()

        async def keep(reply: Reply) -> None:
            is_once_only = recorded.is_write or recorded.is_renewal
            if is_once_only and reply.media_type.endswith(b"json"):  # Even if the page goes.
                reply.start = b"".join([chunk async for chunk in reply.take_body()])
            recorded.keep(reply)
            if reply.status == 401:
                self._note_refusal(recorded)
            reply.forbid_caching()
            is_handed_back.set()

        exchange.before_reply = keep
        exchange.ask_for_whole_reply(uncompressed=True)
        try:
            answering = faults.apply(exchange, mock) if mock else exchange.forward()
            await (_not_before(is_handed_back, answering) if recorded.may_renew else answering)
        except Unsplittable as whole:
            recorded.keep(whole.reply)
            recorded.is_complete = True
            if whole.reply.status == 401:
                self._note_refusal(recorded)
            raise
        except BrokenReply as failure:
            exchange.before_reply, recorded.failure = None, str(failure)
            raise
        finally:
            is_over = recorded.is_complete or recorded.failure
            recorded.was_abandoned = not is_over and not self._recording.is_finished
            recorded.ended.set()


def _unanswered(exchange: Exchange, request: Request, effect: Effect, step: int) -> Recorded:
    headers = request.headers
    origin = Origin.of(headers.get("origin", "")) or Origin.of(headers.get("referer", ""))
    return replace(
        Recorded(request, exchange.capture, effect.is_write, step, str(origin) if origin else None),
        is_renewal=effect.kind == "renewal",
        is_batched=isinstance(exchange, PartExchange),
        shares_a_batch=isinstance(exchange, PartExchange) and not exchange.is_alone,
    )


async def _not_before(is_handed_back: asyncio.Event, answering: Awaitable[None]) -> None:
    """Puts off a cancellation: the server may have spent a token, and its reply has the next."""
    task = asyncio.ensure_future(answering)
    task.add_done_callback(lambda _: is_handed_back.set())
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        with suppress(TimeoutError):
            await asyncio.wait_for(is_handed_back.wait(), EXIT_SECONDS)
        raise
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
