"""The chat of Vercel's AI SDK, whose reply is a stream of a message's parts."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.records import NEW_UUID, WORDS_OF_A_MODEL, Record, records_in

DATA_STREAM = "x-vercel-ai-data-stream"  # The header of a stream that is sent as plain text.


class AiSdk(Protocol):
    rank = 23

    def speaks(self, request: Request, reply: Any) -> bool:
        return any("parts" in each or "content" in each for each in _messages_in(request))

    def success(self, request: Request, reads: list[Read]) -> Any:
        if any("content" in each for each in _messages_in(request)):  # Up to version 4.
            lines = [
                *(f"0:{compact_json(e)}" for e in WORDS_OF_A_MODEL),
                'd:{"finishReason":"stop"}',
            ]
            headers = {"content-type": "text/plain; charset=utf-8", DATA_STREAM: "v1"}
            return FixedReply(status=200, body="\n".join([*lines, ""]), headers=headers)
        parts = [
            {"type": "start", "messageId": NEW_UUID},
            {"type": "text-start", "id": "0"},
            *({"type": "text-delta", "id": "0", "delta": each} for each in WORDS_OF_A_MODEL),
            {"type": "text-end", "id": "0"},
            {"type": "finish", "finishReason": "stop"},
        ]
        body = "".join(f"data: {each}\n\n" for each in (*map(compact_json, parts), "[DONE]"))
        headers = {"content-type": "text/event-stream", "x-vercel-ai-ui-message-stream": "v1"}
        return FixedReply(status=200, body=body, headers=headers)

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


def _messages_in(request: Request) -> list[Record]:
    sent = request.json if isinstance(request.json, dict) and "id" in request.json else {}
    return [e for e in records_in([sent.get("messages"), sent.get("message")]) if "role" in e]


PROTOCOL = AiSdk()
