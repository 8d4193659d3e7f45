"""What a server asks of a person or a model. The page answers in the place of both."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from mcp import types
from mcp.client import ClientRequestContext
from pydantic import BaseModel, ValidationError

from z1py.workbench.board import Board, Json
from z1py.workbench.lists import wire
from z1py.workbench.problems import Failure, Problem, invalid_fields

MAX_OPEN = 20
_REJECTED = -1  # MCP's code for a sampling request that the user turns down.

Action = Literal["accept", "decline", "cancel"]


@dataclass(eq=False)
class _Call:
    is_cancelled: bool = False


@dataclass(frozen=True)
class _Question:
    shown: Json
    answer: asyncio.Future[types.ElicitResult]
    calls: set[_Call]  # Those that may have asked it.


# The SDK hands it on to a question wherever the transport tells which call that came with.
_CURRENT_CALL = ContextVar[_Call | None]("current_call", default=None)


class Questions:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._open: dict[str, _Question] = {}
        self._running: set[_Call] = set()

    @contextmanager
    def during_call(self) -> Iterator[None]:
        """Cancelling the call withdraws its questions, which many servers would leave open."""
        call = _Call()
        self._running.add(call)
        token = _CURRENT_CALL.set(call)
        try:
            yield
        except asyncio.CancelledError:
            call.is_cancelled = True
            for question in self._open.values():
                if call in question.calls and not question.answer.done():
                    question.answer.set_result(types.ElicitResult(action="cancel"))
            raise
        finally:
            _CURRENT_CALL.reset(token)
            self._running.remove(call)
            self._announce()

    async def elicit(
        self, context: ClientRequestContext, params: types.ElicitRequestParams
    ) -> types.ElicitResult:
        return await self._ask(params.mode, params)

    async def sample(
        self, context: ClientRequestContext, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData:
        answer = await self._ask("sampling", params)
        if answer.action != "accept":
            return types.ErrorData(code=_REJECTED, message="The user declined to answer")
        said = types.TextContent(type="text", text=str((answer.content or {}).get("text", "")))
        return types.CreateMessageResult(
            role="assistant", content=said, model="z1-workbench", stop_reason="endTurn"
        )

    def answer(self, question: str, action: Action, content: Json | None) -> None:
        if question not in self._open or self._open[question].answer.done():
            raise Failure(Problem("The server no longer waits for this answer"))
        try:
            result = types.ElicitResult(action=action, content=content)
        except ValidationError as error:
            raise Failure(Problem(f"MCP cannot carry this: {invalid_fields(error)}")) from None
        self._open[question].answer.set_result(result)

    async def _ask(self, kind: str, params: BaseModel) -> types.ElicitResult:
        calls = self._possible_askers()
        if len(self._open) >= MAX_OPEN or any(call.is_cancelled for call in calls):
            return types.ElicitResult(action="cancel")
        key, answer = secrets.token_hex(8), asyncio.Future[types.ElicitResult]()
        self._open[key] = _Question(
            {"id": key, "kind": kind, "params": wire(params)}, answer, calls
        )
        self._announce()
        try:
            return await answer
        finally:
            del self._open[key]
            self._announce()

    def _possible_askers(self) -> set[_Call]:
        """On stdio a question names no call. One that waits for an answer is the least likely."""
        if call := _CURRENT_CALL.get():
            return {call}
        waiting = {call for q in self._open.values() if len(q.calls) == 1 for call in q.calls}
        return self._running - waiting or set(self._running)

    def _announce(self) -> None:
        """The page shows the first. One that no call waits for must not take the next answer."""
        ordered = sorted(self._open.values(), key=lambda q: q.calls.isdisjoint(self._running))
        self._board.post("questions", [question.shown for question in ordered])
