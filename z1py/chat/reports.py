"""What Claude Code says of itself, folded into the state. No I/O."""

from collections.abc import Iterable
from typing import Any

from z1py.chat.api_failures import KEY_REMEDY, remedy_for
from z1py.chat.state import Failure, McpServer, State, Statistics
from z1py.chat.translation import FRONTEND_PREFIX, FRONTEND_SERVER, Frame
from z1py.contract.errors import Code
from z1py.contract.text import one_line

# Claude Code renews a lapsed sign-in on an early retry, then goes on retrying for minutes.
REFUSED_KEY_ATTEMPTS = 3
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class Reports:
    """Follows one CLI process, whose cost is a running total."""

    def __init__(self, conversation_id: str | None = None) -> None:
        self.conversation_id = conversation_id
        self._total_cost = 0.0
        self._last_message: Frame = {}

    def changes(self, frame: Frame, state: State) -> dict[str, Any]:
        match frame:
            case {"type": "system", "subtype": "init"}:
                self.conversation_id = frame["session_id"]
                return _described(frame)
            case {"subtype": "status", "permissionMode": mode}:
                return {"permission_mode": mode}
            case {"subtype": "api_retry", "error": "authentication_failed", "attempt": attempt}:
                if attempt >= REFUSED_KEY_ATTEMPTS:
                    return {"error": _no_key("the API refused it")}
            case {"type": "assistant"}:
                self._last_message = frame
            case {"type": "conversation_reset"}:
                self._total_cost = 0
            case {"type": "result"}:
                return self._finished(frame, state)
        return {}

    def _finished(self, result: Frame, state: State) -> dict[str, Any]:
        cost = max(0, result.get("total_cost_usd", 0) - self._total_cost)
        self._total_cost += cost
        usage, before = result.get("usage", {}), state.last_turn
        turn = Statistics(
            cost_usd=round(before.cost_usd + cost, 8),
            duration_ms=before.duration_ms + result["duration_ms"],
            model_calls=before.model_calls + result["num_turns"],
            input_tokens=before.input_tokens + sum(usage.get(key) or 0 for key in _INPUT_TOKENS),
            output_tokens=before.output_tokens + usage.get("output_tokens", 0),
            stopped=before.stopped,
        )
        changes = {"last_turn": turn, "cost_usd": round(state.cost_usd + cost, 8)}
        if result["is_error"] and not turn.stopped:
            return changes | {"error": self._failure(result)}
        return changes

    def _failure(self, result: Frame) -> Failure:
        said = result.get("result") or "; ".join(result.get("errors") or [result["subtype"]])
        cause = one_line(said.split("\n\n")[0], 500)
        remedy = remedy_for(self._last_message)
        if remedy == KEY_REMEDY:
            return _no_key(cause.split(" · ")[0])  # The rest names a command of the terminal's.
        is_denied = self._last_message.get("error") == "authentication_failed"
        code = Code.DENIED if is_denied else Code.AGENT_FAILED
        return Failure(code=code, cause=cause, remedy=remedy)


def mcp_servers(servers: Iterable[dict[str, Any]]) -> list[McpServer]:
    """Leaves out each server's configuration, which may hold secrets."""
    return [
        McpServer(
            name=server["name"],
            status=server["status"],
            error=server.get("error"),
            tools=[tool["name"] for tool in server["tools"]] if "tools" in server else None,
        )
        for server in servers
        if server["name"] != FRONTEND_SERVER
    ]


def _described(init: Frame) -> dict[str, Any]:
    return {
        "model": init["model"],
        "permission_mode": init["permissionMode"],
        "tools": [name.removeprefix(FRONTEND_PREFIX) for name in init["tools"]],
        "slash_commands": init["slash_commands"],
        "skills": init.get("skills", []),
        "subagents": init.get("agents", []),
        "mcp_servers": mcp_servers(init["mcp_servers"]),
    }


def _no_key(detail: str) -> Failure:
    cause = f"Claude Code has no working API key ({detail})"
    return Failure(code=Code.DENIED, cause=cause, remedy=KEY_REMEDY)
