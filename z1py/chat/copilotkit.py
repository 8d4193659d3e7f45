"""`/copilotkit`: AG-UI over both of CopilotKit's transports, a route per method or one for all."""

from collections.abc import AsyncGenerator
from importlib.metadata import version
from typing import Any

from ag_ui import core as ui
from aiohttp import web
from pydantic import ValidationError

from z1py.chat import runs
from z1py.chat.bodies import event_stream, json_reply, read_json
from z1py.chat.sessions import Sessions
from z1py.contract.errors import Code, Z1Error

_CAPABILITIES = {
    "transport": {"streaming": True},
    "tools": {"supported": True, "clientProvided": True},
    "state": {"snapshots": True},
    "reasoning": {"supported": True, "streaming": True},
    "humanInTheLoop": {"supported": True, "approvals": True, "interrupts": True},
}


class CopilotKit:
    def __init__(self, sessions: Sessions, agent_id: str, description: str) -> None:
        self._sessions = sessions
        self._agent_id = agent_id
        self._description = description

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/copilotkit", self._single),
            web.post("/copilotkit/", self._single),
            web.get("/copilotkit/info", self._info),
            web.post("/copilotkit/agent/{agentId}/{method:run|connect}", self._routed),
            web.post("/copilotkit/agent/{agentId}/{method:stop}/{threadId}", self._routed),
        ]

    def run(self, body: Any, *, is_connect: bool) -> AsyncGenerator[ui.Event]:
        run = _parsed(body)
        has_prompt = not is_connect and any(message.role == "user" for message in run.messages)
        locate = self._sessions.for_thread if has_prompt else self._sessions.find
        if (session := locate(run.thread_id)) is None:
            return _empty(run)
        return runs.follow(session._conversation, run, is_connect=is_connect)

    async def _info(self, _: web.Request) -> web.Response:
        agent = {
            "name": self._agent_id,
            "description": self._description,
            "className": "ClaudeCode",
            "capabilities": _CAPABILITIES,
        }
        return json_reply(
            {
                "version": version("z1py"),
                "mode": "sse",
                "agents": {self._agent_id: agent},
                "audioFileTranscriptionEnabled": False,
                "telemetryDisabled": True,
            }
        )

    async def _routed(self, request: web.Request) -> web.StreamResponse:
        method = f"agent/{request.match_info['method']}"
        return await self._serve(request, method, request.match_info, await read_json(request))

    async def _single(self, request: web.Request) -> web.StreamResponse:
        match call := await read_json(request):
            case {"method": "info"}:
                return await self._info(request)
            case {"method": "agent/run" | "agent/connect" | "agent/stop", "params": dict(params)}:
                return await self._serve(request, call["method"], params, call.get("body"))
            case {"threadId": _}:  # A plain AG-UI client.
                return await self._serve(request, "agent/run", {"agentId": self._agent_id}, call)
        remedy = (
            "Send a RunAgentInput, or info, agent/run, agent/connect or agent/stop with params."
        )
        raise Z1Error(Code.INVALID_ARGUMENT, "the request names no method that Z1 serves", remedy)

    async def _serve(
        self, request: web.Request, method: str, params: dict[str, Any], body: Any
    ) -> web.StreamResponse:
        if params.get("agentId") != self._agent_id:
            cause = f"there is no agent {str(params.get('agentId'))[:80]!r}"
            raise Z1Error(Code.NOT_FOUND, cause, f"This one is {self._agent_id!r}.")
        if method == "agent/stop":
            return await self._stop(str(params.get("threadId")))
        return await event_stream(request, self.run(body, is_connect=method == "agent/connect"))

    async def _stop(self, thread: str) -> web.Response:
        session = self._sessions.find(thread)
        if session is None or session.state.status == "idle":
            return json_reply({"stopped": False})
        await session.interrupt()
        return json_reply({"stopped": True})


async def _empty(run: ui.RunAgentInput) -> AsyncGenerator[ui.Event]:
    """CopilotKit connects to a new thread on each page load; only a message opens a session."""
    yield runs.started(run)
    yield runs.finished(run)


def _parsed(body: Any) -> ui.RunAgentInput:
    try:
        return ui.RunAgentInput.model_validate(body)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))[:80] or 'the body'}: {problem['msg'][:200]}"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Send an AG-UI RunAgentInput.") from None
