"""One page's WebSocket. Over HTTP, six hanging calls would use up the browser's connections."""

import json
from contextlib import suppress

import anyio
from aiohttp import WSMsgType, web
from pydantic import ValidationError
from pydantic_core import to_json

from z1py.companion.door import presents
from z1py.contract.model import Model
from z1py.workbench.board import Board, Json
from z1py.workbench.commands import Command, Commands
from z1py.workbench.problems import Failure, Problem, invalid_fields

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
MAX_RUNNING = 100
WRONG_TOKEN = 4401


class Request(Model):
    id: int
    command: Command | None = None  # None cancels the request with this id.


class PageSocket:
    def __init__(self, request: web.Request, board: Board, commands: Commands) -> None:
        self._request = request
        self._page = request.url.with_query(None).parent / ""
        self._board = board
        self._commands = commands
        self._running: dict[int, anyio.CancelScope] = {}
        self.socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False)

    async def serve(self, token: str) -> None:
        await self.socket.prepare(self._request)
        if not await presents(self.socket, token):
            await self.socket.close(code=WRONG_TOKEN)
            return
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._send_changes)
            async for message in self.socket:
                if message.type == WSMsgType.TEXT:
                    tasks.start_soon(self._receive, message.data)
            tasks.cancel_scope.cancel()

    async def _send_changes(self) -> None:
        async for changes in self._board.changes():
            await self._send({"board": changes})

    async def _receive(self, text: str) -> None:
        try:
            request = Request.model_validate_json(text)
        except ValidationError as error:
            problem = Problem(f"The workbench cannot send this: {invalid_fields(error)}")
            await self._send({"id": _id_in(text), "problem": problem})
            return
        if request.command is not None:
            await self._send({"id": request.id} | await self._answer(request.id, request.command))
        elif scope := self._running.get(request.id):
            scope.cancel()

    async def _answer(self, request_id: int, command: Command) -> Json:
        async def report(progress: float, total: float | None, message: str | None) -> None:
            step = {"progress": progress, "total": total, "message": message}
            await self._send({"id": request_id, "progress": step})

        if len(self._running) >= MAX_RUNNING:
            remedy = "Cancel some, or restart the server."
            return {"problem": Problem(f"{MAX_RUNNING} calls are still running", remedy)}
        try:
            with anyio.CancelScope() as self._running[request_id]:
                return {"reply": await self._commands.carry_out(command, self._page, report)}
        except Failure as failure:
            return {"problem": failure.problem}
        finally:
            self._running.pop(request_id, None)
        return {"problem": Problem("Cancelled")}

    async def _send(self, message: Json) -> None:
        with suppress(ConnectionError):  # The page has gone, which ends `serve`.
            await self.socket.send_frame(to_json(message, inf_nan_mode="null"), WSMsgType.TEXT)


def _id_in(text: str) -> int | None:
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return int(json.loads(text)["id"])
    return None
