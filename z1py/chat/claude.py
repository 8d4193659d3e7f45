"""One Claude Code process: its start, its prompts and its control requests."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from json import dumps
from typing import Any, TypeVar
from uuid import uuid4

from ag_ui.core import Tool
from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    McpServerConfig,
    PermissionResult,
    ToolPermissionContext,
)
from claude_agent_sdk.types import SystemPromptPreset

from z1py.chat.content import Block
from z1py.chat.file_history import FileHistory
from z1py.chat.frontend_tools import FrontendTools
from z1py.chat.options import Options
from z1py.chat.questions import Questions
from z1py.chat.state import State
from z1py.chat.translation import FRONTEND_SERVER, Frame
from z1py.chat.transport import WatchedTransport
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import one_line

T = TypeVar("T")


@dataclass
class Prompt:
    blocks: list[Block]
    tools: Sequence[Tool]
    uuid: str = field(default_factory=lambda: str(uuid4()))  # Names its file checkpoint.

    @property
    def is_command(self) -> bool:
        return str(self.blocks[0].get("text", "")).startswith("/")


class Claude:
    def __init__(
        self,
        options: Options,
        state: State,
        resume: str | None,
        questions: Questions,
        files: FileHistory,
        on_frame: Callable[[Frame], None],
    ) -> None:
        self._timeout = options.control_timeout
        self._on_frame = on_frame
        self._questions = questions
        self._files = files
        self._frontend = FrontendTools(questions.ask_result)
        self._servers: Mapping[str, McpServerConfig] = {}
        self._connecting = asyncio.Lock()
        self._idle = asyncio.Event()
        self._idle.set()
        self.is_running = False
        self.info: dict[str, Any] = {}
        in_process = ClaudeAgentOptions(
            mcp_servers={
                FRONTEND_SERVER: {
                    "type": "sdk",
                    "name": FRONTEND_SERVER,
                    "instance": self._frontend.server,
                }
            },
            hooks={
                event: [*files.hooks.get(event, ()), *options.hooks.get(event, ())]
                for event in (*files.hooks, *options.hooks)
            },
        )
        flags = _with_flags(in_process, options, state, resume)
        self._transport = WatchedTransport(flags, self._hear)
        self._client = ClaudeSDKClient(
            replace(in_process, can_use_tool=self._ask_approval), self._transport
        )

    @property
    def ended(self) -> asyncio.Future[Z1Error]:
        return self._transport.ended

    async def start(self) -> None:
        async with self._connecting:
            await self._while_alive(self._client.connect(), "start")
            self.info = await self._client.get_server_info() or {}

    async def is_alive(self) -> bool:
        if self._transport.has_exited:
            await asyncio.wait([self.ended])
        return not self.ended.done()

    def give_up(self, error: Z1Error) -> None:
        self._transport.end(error)

    async def close(self) -> None:
        await self._transport.stop()
        async with self._connecting:  # A failed start disconnects too, and two at once raise.
            await self._client.disconnect()

    async def offer(self, tools: Sequence[Tool]) -> None:
        if list(tools) != list(self._frontend.offered):
            self._frontend.offered = tools
            # The SDK drops a server's list_changed notice, so the server leaves and comes back.
            await self.control("mcp_set_servers", servers=self._servers)
            await self.set_servers(self._servers)

    async def send(self, prompt: Prompt) -> None:
        self._idle.clear()
        message = {"role": "user", "content": prompt.blocks}
        frame = {"type": "user", "uuid": prompt.uuid, "message": message, "session_id": ""}
        await self._transport.write(dumps(frame) + "\n")

    async def until_idle(self) -> None:
        await self._while_alive(self._idle.wait())

    async def model(self) -> str | None:
        with suppress(Z1Error):
            model: str | None = (await self.control("get_settings")).get("applied", {}).get("model")
            return model
        return None

    async def set_servers(self, servers: Mapping[str, McpServerConfig]) -> dict[str, str]:
        """Returns the error of each server that did not connect."""
        frontend = {FRONTEND_SERVER: {"type": "sdk", "name": FRONTEND_SERVER}}
        reply = await self.control("mcp_set_servers", servers={**servers, **frontend})
        self._servers = servers
        return dict(reply["errors"])

    async def control(self, subtype: str, **fields: Any) -> dict[str, Any]:
        """The SDK has no method for some requests, and hides the reply to others."""
        return await self._while_alive(self._request({"subtype": subtype, **fields}), "answer")

    async def _ask_approval(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        result = await self._questions.ask_approval(tool, arguments, context)
        await self._files.before_call(tool, arguments)  # The user had time to edit the file.
        return result

    async def _request(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._client._query is not None
        reply: dict[str, Any] = await self._client._query._send_control_request(request, None)
        return reply

    async def _while_alive(self, work: Coroutine[Any, Any, T], timed: str | None = None) -> T:
        task = asyncio.create_task(work)
        awaited: list[asyncio.Future[Any]] = [task, self.ended]
        try:
            await asyncio.wait(
                awaited, timeout=self._timeout if timed else None, return_when="FIRST_COMPLETED"
            )
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        if task.cancelled():
            if self.ended.done():
                raise self.ended.result()
            cause = f"Claude Code did not {timed} within {self._timeout:g} s"
            raise Z1Error(Code.TIMEOUT, cause, "Try again, or raise --control-timeout.")
        match task.exception():
            case None:
                return task.result()
            case Z1Error() as error:
                raise error
            case _ if self.ended.done():
                raise self.ended.result()
            case refusal:  # The SDK raises a bare Exception with the CLI's words.
                cause = f"Claude Code refused: {one_line(str(refusal), 500)}"
                raise Z1Error(Code.INVALID_ARGUMENT, cause, "Nothing was changed.")

    def _hear(self, frame: Frame) -> None:
        # A result does not end the work: a background subagent may bring another.
        if frame.get("subtype") == "session_state_changed":
            was_running, self.is_running = self.is_running, frame["state"] != "idle"
            if self.is_running:
                self._idle.clear()
            elif was_running:
                self._idle.set()
        self._on_frame(frame)


def _with_flags(
    base: ClaudeAgentOptions, options: Options, state: State, resume: str | None
) -> ClaudeAgentOptions:
    extra: dict[str, str | None] = {
        "replay-user-messages": None,  # Rewinding needs it.
        "session-mirror": None,  # Nothing else says why an API call is retried.
    }
    if options.allow_bypass:
        extra["allow-dangerously-skip-permissions"] = None
    if options.append_system_prompt:
        extra["append-system-prompt"] = options.append_system_prompt
    return replace(
        base,
        cwd=state.folder,
        cli_path=options.cli_path,
        model=state.model,
        permission_mode=state.permission_mode,
        max_thinking_tokens=state.thinking_budget,
        permission_prompt_tool_name="stdio",
        # Claude Code keeps a todo list only if one of its tools is named here.
        allowed_tools=[f"mcp__{FRONTEND_SERVER}", "TaskCreate", *options.allowed_tools],
        system_prompt=options.system_prompt
        or SystemPromptPreset(type="preset", preset="claude_code"),
        include_partial_messages=True,
        resume=resume,
        extra_args=extra,
    )
