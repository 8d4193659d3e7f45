"""OpenAI's chat completions, which most servers of models speak."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.records import WORDS_OF_A_MODEL


class ChatCompletions(Protocol):
    rank = 24

    def speaks(self, request: Request, reply: Any) -> bool:
        has_messages = isinstance(request.json, dict) and "messages" in request.json
        return has_messages and request.address.segments[-2:] == ("chat", "completions")

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        error = {"message": message, "type": "server_error", "param": None, "code": None}
        return FixedReply.of_json(status, {"error": error})

    def success(self, request: Request, reads: list[Read]) -> Any:
        def completion(kind: str, **choice: Any) -> dict[str, Any]:
            about = {"id": "chatcmpl-1", "created": 0, "model": request.json.get("model")}
            return about | {"object": kind, "choices": [{"index": 0, **choice}]}

        if not request.json.get("stream"):
            message = {"role": "assistant", "content": "".join(WORDS_OF_A_MODEL)}
            return completion("chat.completion", message=message, finish_reason="stop")
        deltas = [{"role": "assistant", "content": each} for each in WORDS_OF_A_MODEL]
        chunks = (
            completion("chat.completion.chunk", delta=each, finish_reason=None if each else "stop")
            for each in (*deltas, {})
        )
        body = "".join(f"data: {each}\n\n" for each in (*map(compact_json, chunks), "[DONE]"))
        return FixedReply(status=200, body=body, headers={"content-type": "text/event-stream"})

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = ChatCompletions()
