"""The chat of Vercel's AI SDK, whose reply is a stream of a message's parts."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.records import NEW_UUID, WORDS_OF_A_MODEL, records_in


class AiSdk(Protocol):
    rank = 23

    def speaks(self, request: Request, reply: Any) -> bool:
        sent = request.json if isinstance(request.json, dict) else {}
        messages = records_in([sent.get("messages"), sent.get("message")])
        return "id" in sent and any({"role", "parts"} <= each.keys() for each in messages)

    def success(self, request: Request, reads: list[Read]) -> Any:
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


PROTOCOL = AiSdk()
