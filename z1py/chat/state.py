"""A session at a glance: the AG-UI state snapshot, and what the API says of it."""

from datetime import datetime
from typing import Any, Literal

from claude_agent_sdk import PermissionMode
from pydantic import StrictBool

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model

Status = Literal["idle", "starting", "working", "waiting", "ended"]


class ExistingFile(Model):
    size: int
    text: str | None  # None if it is too long to show, or is not text.


class Approval(Model):
    """A tool call that waits for a person's answer."""

    id: str
    tool: str
    input: dict[str, Any]
    tool_call_id: str | None
    why: str | None
    expires_at: datetime
    overwrites: ExistingFile | None = None


class Answer(Model):
    approved: StrictBool
    input: dict[str, Any] | None = None
    reason: str | None = None


class Failure(Model):
    code: Code
    cause: str
    remedy: str

    @classmethod
    def of(cls, error: Z1Error) -> "Failure":
        return cls(code=error.code, cause=error.cause, remedy=error.remedy)

    def as_error(self) -> Z1Error:
        return Z1Error(self.code, self.cause, self.remedy)


class Statistics(Model):
    """Of the latest turn, over all its runs."""

    cost_usd: float = 0
    duration_ms: int = 0
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    stopped: bool = False


class McpServer(Model):
    name: str
    status: str
    error: str | None = None
    tools: list[str] | None = None


class State(Model):
    id: str
    folder: str
    title: str | None = None
    status: Status = "idle"
    model: str | None = None
    permission_mode: PermissionMode = "default"
    thinking_budget: int | None = None
    tools: list[str] = []
    slash_commands: list[str] = []
    skills: list[str] = []
    subagents: list[str] = []
    mcp_servers: list[McpServer] = []
    cost_usd: float = 0
    turns: int = 0
    last_turn: Statistics = Statistics()
    approvals: list[Approval] = []
    pending_tool_calls: list[str] = []
    tool_call_deadlines: dict[str, datetime] = {}
    error: Failure | None = None

    @property
    def is_busy(self) -> bool:
        return self.status in ("starting", "working")


class Capabilities(Model):
    """`models`, `commands`, `subagents` and `account` are in Claude Code's own words."""

    models: list[dict[str, Any]]
    commands: list[dict[str, Any]]
    subagents: list[dict[str, Any]]
    account: dict[str, Any]
    permission_modes: list[PermissionMode]
    cli_version: str | None
