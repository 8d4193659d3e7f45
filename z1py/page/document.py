"""One loaded page or frame, and the commands that are on their way to it."""

import asyncio
import json
from typing import Any, TypeVar

from aiohttp import web
from pydantic import ValidationError

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model, first_problems
from z1py.contract.operation import Command
from z1py.contract.text import one_line, well_formed
from z1py.contract.timing import ANSWER_SECONDS
from z1py.contract.wire import Answer
from z1py.core.secrets.redaction import redact_text, redact_value
from z1py.core.traffic.joining import PageRequests

A = TypeVar("A", bound=Model)

_REMEDIES = {
    Code.NOT_FOUND: "Check the selector, or see what is there with z1_snapshot.",
    Code.NOT_INTERACTABLE: "Do first what a user would have to do, such as closing what covers it.",
    Code.INVALID_ARGUMENT: "Correct the argument and call again.",
    Code.SCRIPT_ERROR: "Nothing was run twice; correct the code and call again.",
    Code.TIMEOUT: "The page may be busy, or showing a native dialog. Check it with z1_status.",
    Code.LIMIT: "Ask for less.",
    Code.NAVIGATED: "The command was not repeated. Check the new page before you repeat it.",
}


class Document:
    def __init__(
        self, document_id: str, socket: web.WebSocketResponse, requests: PageRequests
    ) -> None:
        self.id = document_id
        self.requests = requests
        self.connected = True
        self._socket = socket
        self._asked = 0
        self._answered = 0
        self._answers: dict[int, asyncio.Future[Answer | None]] = {}

    async def ask(self, command: Command[A], seconds: float = ANSWER_SECONDS) -> A:
        return await self.ask_for(command.answer_type(), command, seconds)

    async def ask_for(self, kind: type[A], command: Command[Any], seconds: float) -> A:
        """For a command whose answer from the page is not yet the answer to the client."""
        try:
            async with asyncio.timeout(seconds):
                answer = await self._exchange(command)
        except TimeoutError:
            raise _error(
                command, Code.TIMEOUT, f"no answer from the page in {seconds:g} s"
            ) from None
        if answer is None:
            raise _error(command, Code.NAVIGATED, "the page was left or closed before it answered")
        if answer.failure:
            cause = one_line(redact_text(answer.failure.cause), 1200)
            raise _error(command, answer.failure.code, cause)
        value = answer.value if command.answer_is_verbatim else well_formed(answer.value)
        if command.answer_holds_page_text:
            value = redact_value(value)
        try:
            return kind.model_validate(value or {})
        except ValidationError as error:
            problem = next((each["msg"] for each in first_problems(error)), "most of it is wrong")
            cause = f"the page gave a malformed answer: {one_line(problem)}"
            raise Z1Error(Code.INTERNAL, cause, "Reload the page with z1_reload.") from None

    async def send(self, message: dict[str, Any]) -> None:
        try:
            await self._socket.send_str(json.dumps(message, separators=(",", ":")))
        except ConnectionError:
            self.close()

    def owes_an_answer(self) -> bool:
        """Also to a command that has timed out: a late answer is still an honest one."""
        return self._answered < self._asked

    def take(self, answer: Answer) -> None:
        self._answered += 1
        waiting = self._answers.get(answer.id)
        if waiting and not waiting.done():
            waiting.set_result(answer)

    def close(self) -> None:
        self.connected = False
        self.requests.close()
        for waiting in self._answers.values():
            if not waiting.done():
                waiting.set_result(None)

    async def _exchange(self, command: Command[Any]) -> Answer | None:
        if not self.connected:
            return None
        self._asked += 1
        number = self._asked
        self._answers[number] = asyncio.get_running_loop().create_future()
        message = {"type": "command", "id": number, "part": command.part, "name": command.command}
        try:
            await self.send(message | {"arguments": command.model_dump(mode="json")})
            return await self._answers[number]
        finally:
            del self._answers[number]


def _error(command: Command[Any], code: Code, cause: str) -> Z1Error:
    return Z1Error(code, cause, command.remedies.get(code) or _REMEDIES.get(code, ""))
