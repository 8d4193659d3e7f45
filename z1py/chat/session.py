"""What a program can do with one session."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from ag_ui.core import Message, UserMessage
from claude_agent_sdk import McpServerConfig, PermissionMode

from z1py.chat.activities import notice
from z1py.chat.conversation import Conversation
from z1py.chat.folders import resolved
from z1py.chat.reports import mcp_servers
from z1py.chat.state import Answer, Approval, Capabilities, McpServer, State
from z1py.chat.translation import FRONTEND_SERVER
from z1py.contract.errors import Code, Z1Error

MIN_THINKING_BUDGET = 1024  # The API's; Claude Code would round a smaller one up.


@dataclass(frozen=True)
class Reply:
    """The agent's words so far in this turn. With `approvals`, the turn waits for an answer."""

    text: str
    approvals: list[Approval]


@dataclass(frozen=True)
class RewindPlan:
    """The files that a rewind would change. Paths inside the session's folder are relative."""

    files: list[str]
    changed_by_others: list[str]  # The user's changes, or a command's, would go too.


class Session:
    """One conversation with Claude Code, in one folder. Every failure is a `Z1Error`."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def folder(self) -> Path:
        return Path(self.state.folder)

    @property
    def state(self) -> State:
        return self._conversation.state

    @property
    def messages(self) -> list[Message]:
        return self._conversation.transcript.messages

    async def send(self, text: str) -> Reply:
        """Returns when the turn has ended, or needs an approval."""
        self._conversation.say(UserMessage(id=str(uuid4()), content=text), tools=())
        return await self._reply()

    async def answer(
        self,
        approval_id: str,
        approved: bool,
        *,
        input: dict[str, Any] | None = None,
        reason: str | None = None,
    ) -> Reply:
        """`input` replaces the call's arguments; `reason` tells the agent why it was denied."""
        answer = Answer(approved=approved, input=input, reason=reason)
        self._conversation.questions.answer(approval_id, answer)
        return await self._reply()

    async def interrupt(self) -> None:
        await self._conversation.interrupt()

    async def capabilities(self) -> Capabilities:
        info = (await self._conversation.claude()).info
        return Capabilities(
            models=info["models"],
            commands=info["commands"],
            subagents=info["agents"],
            account=info["account"],
            permission_modes=self._conversation.options.permission_modes,
            cli_version=info.get("claude_code_version"),
        )

    async def set_model(self, model: str | None) -> None:
        reply = await self._control("set_model", model=model)
        self._conversation.update(model=reply.get("model", model))

    async def set_permission_mode(self, mode: PermissionMode) -> None:
        self._conversation.options.check_mode(mode)
        await self._control("set_permission_mode", mode=mode)
        self._conversation.update(permission_mode=mode)

    async def set_thinking_budget(self, tokens: int | None) -> None:
        """0 turns thinking off, and None leaves it to Claude Code."""
        if tokens is not None:
            await self._check_thinking_budget(tokens)
        await self._control("set_max_thinking_tokens", max_thinking_tokens=tokens)
        self._conversation.update(thinking_budget=tokens)

    async def plan_rewind(self, message_id: str) -> RewindPlan:
        checkpoint = self._checkpoint(message_id)
        files = await self._rewind(checkpoint, dry_run=True)
        others = await self._conversation.files.changed_by_others(checkpoint, files)
        return RewindPlan(self._names(files), self._names(others))

    async def rewind_files(self, message_id: str, *, overwrite: Collection[str] = ()) -> list[str]:
        """Undoes what Claude's editing tools have done since that message, and names the files.

        It changes nothing if it would erase other changes to a file that is not in `overwrite`.
        """
        plan, checkpoint = await self.plan_rewind(message_id), self._checkpoint(message_id)
        if at_risk := [name for name in plan.changed_by_others if name not in overwrite]:
            cause = f"rewinding would also erase other changes to {', '.join(at_risk)}"
            raise Z1Error(Code.DENIED, cause, "To accept that, name those files in `overwrite`.")
        if plan.files:
            await self._rewind(checkpoint, dry_run=False)
        files = [self.folder / name for name in plan.files]
        rewound = self._names(await self._conversation.files.note_rewind(checkpoint, files))
        self._conversation.publish([notice(_rewind_text(plan.files, rewound))])
        return rewound

    async def mcp_status(self) -> list[McpServer]:
        servers = mcp_servers((await self._control("mcp_status"))["mcpServers"])
        self._conversation.update(mcp_servers=servers)
        return servers

    async def reconnect_mcp_server(self, name: str) -> list[McpServer]:
        await self._control("mcp_reconnect", serverName=name)
        return await self.mcp_status()

    async def toggle_mcp_server(self, name: str, enabled: bool) -> list[McpServer]:
        await self._control("mcp_toggle", serverName=name, enabled=enabled)
        return await self.mcp_status()

    async def set_mcp_servers(self, servers: Mapping[str, McpServerConfig]) -> list[McpServer]:
        """Replaces those that it set before; the folder's own stay. It runs commands: no route."""
        for name, server in servers.items():
            if name == FRONTEND_SERVER or server.get("type") == "sdk":
                remedy = f"Give a stdio, http or sse server, not named {FRONTEND_SERVER}."
                raise Z1Error(Code.UNSUPPORTED, f"cannot set the server {name!r}", remedy)
        errors = await (await self._conversation.claude()).set_servers(dict(servers))
        self._conversation.servers = dict(servers)
        status = await self.mcp_status()
        if errors:
            cause = "; ".join(f"{name} did not connect: {why}" for name, why in errors.items())
            raise Z1Error(Code.AGENT_FAILED, cause, "The other servers are set.")
        return status

    async def _control(self, subtype: str, **fields: Any) -> dict[str, Any]:
        return await (await self._conversation.claude()).control(subtype, **fields)

    def _checkpoint(self, message_id: str) -> str:
        if (checkpoint := self._conversation.checkpoints.get(message_id)) is None:
            cause = f"the user sent no message {message_id[:80]!r}"
            raise Z1Error(Code.NOT_FOUND, cause, "Give the id of one in this session.")
        if self.state.status != "idle":
            raise Z1Error(Code.INVALID_ARGUMENT, "Claude is at work", "Interrupt it first.")
        return checkpoint

    async def _rewind(self, checkpoint: str, *, dry_run: bool) -> list[Path]:
        """Only a dry run names the files."""
        reply = await self._control("rewind_files", user_message_id=checkpoint, dry_run=dry_run)
        if not reply["canRewind"]:
            raise Z1Error(Code.UNSUPPORTED, reply["error"], "Nothing was changed.")
        return [resolved(self.folder / name) for name in reply.get("filesChanged", ())]

    def _names(self, files: list[Path]) -> list[str]:
        root = self.folder
        return [str(f.relative_to(root) if f.is_relative_to(root) else f) for f in files]

    async def _check_thinking_budget(self, tokens: int) -> None:
        """Claude Code accepts any budget, and then ignores one that the model cannot follow."""
        if tokens and tokens < MIN_THINKING_BUDGET:
            remedy = f"Give 0 for no thinking, or {MIN_THINKING_BUDGET} and up."
            raise Z1Error(Code.INVALID_ARGUMENT, f"the thinking budget is {tokens}", remedy)
        name = self.state.model or "default"
        for model in (await self.capabilities()).models:
            is_current = name in (model["value"], model.get("resolvedModel"))
            can_stop = not tokens and model.get("supportsThinkingOff", True)
            if is_current and model.get("supportsAdaptiveThinking") and not can_stop:
                cause = f"{model.get('resolvedModel', name)} decides for itself how much to think"
                raise Z1Error(Code.UNSUPPORTED, cause, "Send /effort, or choose another model.")

    async def _reply(self) -> Reply:
        state = self.state
        with self._conversation.feed.listen() as feed:
            while state.is_busy:
                if isinstance(item := await anext(feed), State):
                    state = item
        if state.error:
            raise state.error.as_error()
        return Reply(self._conversation.transcript.last_reply, state.approvals)


def _rewind_text(planned: list[str], rewound: list[str]) -> str:
    if not planned:
        return (
            "Nothing was undone: there are no edits to rewind since that message. "
            "Rewind does not cover what a command or a subagent did."
        )
    skipped = [name for name in planned if name not in rewound]
    outcomes = {"These files were rewound": rewound, "Claude Code could not rewind": skipped}
    return " ".join(f"{how}: {', '.join(names)}." for how, names in outcomes.items() if names)
