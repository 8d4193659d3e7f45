"""Chooses what answers a request: a rule, the sweep, or the server."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from z1py.core.batches import batch_of
from z1py.core.batches.batch import Batch
from z1py.core.rules.book import RuleBook
from z1py.core.rules.conditions import Request
from z1py.core.traffic.captures import Capture
from z1py.proxy import faults, naming
from z1py.proxy.exchange import Exchange, WholeExchange
from z1py.proxy.parts import Parts
from z1py.proxy.replaying import Replaying

MAX_MATCHED_BODY_BYTES = 1024 * 1024


class Broker(Protocol):
    """Takes some calls to the server itself."""

    @property
    def is_watching(self) -> bool: ...
    async def consider(self, exchange: WholeExchange) -> None: ...


class Answering:
    def __init__(self, rules: RuleBook) -> None:
        self.director: Callable[[Exchange], Awaitable[None]] | None = None  # In the rules' place.
        self.replaying: Replaying | None = None
        self.brokers: Sequence[Broker] = ()
        self._rules = rules

    def answer(self, exchange: WholeExchange) -> Awaitable[None]:
        if self.replaying and exchange.capture.destination == "document":
            self.replaying.note_load(starts_anew=self.director is not None)
        if self.replaying and self.replaying.covers(exchange.capture):
            exchange.stand_in = self.replaying.reply_to
        if self.director:
            return self._direct(exchange, self.director)
        is_watched = exchange.capture.kind == "api" and any(e.is_watching for e in self.brokers)
        if is_watched or naming.may_be_graphql(exchange.capture):
            return self._look_and_answer(exchange)
        return self._answer_by_rules(exchange)

    async def _look_and_answer(self, exchange: WholeExchange) -> None:
        if naming.may_be_graphql(exchange.capture):
            naming.note_operations(exchange.capture, await exchange.read(MAX_MATCHED_BODY_BYTES))
        for broker in self.brokers:
            if broker.is_watching:
                await broker.consider(exchange)
        await self._answer_by_rules(exchange)

    def _answer_by_rules(self, exchange: WholeExchange) -> Awaitable[None]:
        return (
            self._rule(exchange) if self._rules.may_apply(exchange.target) else exchange.forward()
        )

    async def _direct(
        self, exchange: WholeExchange, director: Callable[[Exchange], Awaitable[None]]
    ) -> None:
        batch = None
        if exchange.capture.kind == "api":
            batch = batch_of(await exchange.read(MAX_MATCHED_BODY_BYTES), exchange.target)
        await (Parts(exchange, batch).serve(director) if batch else director(exchange))

    async def _rule(self, exchange: WholeExchange) -> None:
        request, capture = await exchange.read(0), exchange.capture
        if request.address.procedures or self._rules.needs_body(request.address):
            request = await exchange.read(MAX_MATCHED_BODY_BYTES)
            if request.body is None and _has_body(request):
                capture.note = "the body is over 1 MB, so no rule's `when` was tried on it"
        batch = batch_of(request, exchange.target)
        if batch and self._has_rule_for_a_part(batch, capture):
            await Parts(exchange, batch).serve(self._apply)
        else:
            await self._apply(exchange)

    def _has_rule_for_a_part(self, batch: Batch, capture: Capture) -> bool:
        for_all = self._rules.winner(batch.bare, capture)
        return any(self._rules.winner(part, capture) not in (None, for_all) for part in batch.parts)

    async def _apply(self, exchange: Exchange) -> None:
        rule = self._rules.take(await exchange.read(0), exchange.capture)
        await (faults.apply(exchange, rule) if rule else exchange.forward())


def _has_body(request: Request) -> bool:
    headers = request.headers
    return "transfer-encoding" in headers or headers.get("content-length", "0") != "0"
