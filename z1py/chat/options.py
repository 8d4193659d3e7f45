"""What is settled before Claude Code starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from claude_agent_sdk import HookMatcher, PermissionMode
from claude_agent_sdk.types import HookEvent

from z1py.contract.errors import Code, Z1Error


@dataclass(frozen=True, kw_only=True)
class Options:
    """Times are in seconds. None leaves a choice to Claude Code."""

    model: str | None = None
    permission_mode: PermissionMode = "default"
    allow_bypass: bool = False
    allowed_tools: Sequence[str] = ()
    system_prompt: str | None = None
    append_system_prompt: str | None = None
    hooks: Mapping[HookEvent, Sequence[HookMatcher]] = field(default_factory=dict)
    cli_path: Path | None = None
    approval_timeout: float = 300
    control_timeout: float = 60
    turn_timeout: float | None = None

    def __post_init__(self) -> None:
        self.check_mode(self.permission_mode)
        for name in ("approval_timeout", "control_timeout", "turn_timeout"):
            seconds = getattr(self, name)
            if seconds is not None and not 0 < seconds <= 1_000_000:
                cause = f"the {name.replace('_', ' ')} is {seconds:g}"
                raise Z1Error(Code.INVALID_ARGUMENT, cause, "Give seconds, above 0 and up to 1e6.")

    @property
    def permission_modes(self) -> list[PermissionMode]:
        modes: tuple[PermissionMode, ...] = get_args(PermissionMode)
        return [mode for mode in modes if self.allow_bypass or mode != "bypassPermissions"]

    def check_mode(self, mode: str) -> None:
        if mode not in get_args(PermissionMode):
            remedy = f"Use one of {', '.join(self.permission_modes)}."
            raise Z1Error(Code.INVALID_ARGUMENT, f"{mode!r} is not a permission mode", remedy)
        if mode not in self.permission_modes:
            cause = "bypassPermissions was not enabled at start"
            raise Z1Error(Code.DENIED, cause, "Start with --allow-bypass.")
