"""Ollama's chat, whose reply is a line of JSON for each part of the answer."""

from typing import Any

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Read
from z1py.sweep.protocols.rest import Rest
from z1py.sweep.records import WORDS_OF_A_MODEL

_USUAL_PORT = 11434


class Ollama(Rest):
    rank = 25

    def speaks(self, request: Request, reply: Any) -> bool:
        has_a_model = isinstance(request.json, dict) and "model" in request.json
        return has_a_model and request.address.segments[-2:] == ("api", "chat")

    def success(self, request: Request, reads: list[Read]) -> Any:
        has_listed_models = any(each.segments[-2:] == ("api", "tags") for each in reads)
        if not (has_listed_models or request.address.origin.port == _USUAL_PORT):
            return super().success(request, reads)  # An app's own route often has that address.

        def part(text: str, *, done: bool) -> dict[str, Any]:
            message = {"role": "assistant", "content": text}
            return {"model": request.json["model"], "message": message, "done": done}

        if request.json.get("stream") is False:
            return part("".join(WORDS_OF_A_MODEL), done=True)
        parts = [*(part(each, done=False) for each in WORDS_OF_A_MODEL), part("", done=True)]
        body = "".join(f"{compact_json(each)}\n" for each in parts)
        return FixedReply(status=200, body=body, headers={"content-type": "application/x-ndjson"})

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


PROTOCOL = Ollama()
