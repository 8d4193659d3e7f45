"""The log of the app's actions and effects. The page keeps it."""

from typing import Literal

from pydantic import Field, JsonValue

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Command, Operation, Result
from z1py.contract.state import dotted, json_line
from z1py.contract.text import one_line, shortened

_MAX_INDENT = 20


class StateChange(Model):
    store: str
    path: list[str]
    before: JsonValue
    after: JsonValue

    def line(self) -> str:
        return f"{dotted(self.store, self.path)}: {_short(self.before)} -> {_short(self.after)}"


class LoggedAction(Model):
    id: int
    parent: int | None
    depth: int
    kind: Literal["action", "effect"]
    name: str
    args: list[JsonValue]
    result: JsonValue
    error: JsonValue
    running: bool
    duration_ms: float | None
    changes: list[StateChange]
    more_changes: bool

    def lines(self) -> list[str]:
        title = f"{one_line(self.name, 120)}({', '.join(map(_short, self.args))})"
        if self.kind == "effect":
            title = f"effect {title}"
        if self.running:
            title += " running"
        elif self.error is not None:
            title += f" threw {_short(self.error)}"
        elif self.result is not None:
            title += f" -> {_short(self.result)}"
        if self.duration_ms is not None and (self.kind == "effect" or self.duration_ms >= 10):
            title += f" {self.duration_ms:.0f} ms"
        changes = [change.line() for change in self.changes]
        if self.more_changes:
            changes.append("… not all changes are listed")
        indent = "  " * min(self.depth, _MAX_INDENT)
        return [indent + title, *(f"{indent}  ~ {change}" for change in changes)]


class LoggedActions(Result):
    entries: list[LoggedAction]  # Each is followed by those that it called.
    earlier: int  # Top-level entries that `n` left out.
    cursor: int

    def render(self) -> str:
        lines = [line for entry in self.entries for line in entry.lines()] or ["no actions"]
        earlier = f"; {self.earlier} earlier not shown" if self.earlier else ""
        return "\n".join([*lines, f"cursor {self.cursor}{earlier}"])


class ActionLog(Operation[LoggedActions]):
    """List recent Redux, Zustand and registered actions as a tree, with their state changes, and
    effects with their result and duration."""

    command = "z1_action_log"
    part = "state"
    tier = Tier.READ
    how_to_narrow = "Lower `n`"

    n: int = Field(default=20, ge=1)
    since: int | None = Field(default=None, description="A cursor from an earlier reply")


class ActionsCleared(Model):
    count: int


class ClearActions(Command[ActionsCleared]):
    command = "clear_actions"
    part = "state"


def _short(value: JsonValue) -> str:
    return shortened(json_line(value), 200)
