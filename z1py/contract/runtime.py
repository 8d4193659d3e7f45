"""The page's JavaScript side: evaluating code, the console and storage."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue

from z1py.contract.access import Tier
from z1py.contract.errors import Code
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.text import compact_json, counted, one_line


class Evaluated(Result):
    value: JsonValue
    undefined: bool = False
    dialogs: list[str] = []

    def render(self) -> str:
        lines = [compact_json(self.value), *map(one_line, self.dialogs)]
        return "\n".join([*lines, "(the code gave undefined)"] if self.undefined else lines)


class Eval(Operation[Evaluated]):
    """Run JavaScript in the page, once: an expression, or an async body with `return`.
    Promises are awaited. Gives the value as JSON."""

    command = "z1_eval"
    part = "runtime"
    tier = Tier.EXECUTE
    destructive = True
    how_to_narrow = "Return a part of the value"
    remedies = {Code.TIMEOUT: "The code may still be running. Pass a larger timeout_ms."}

    code: str
    timeout_ms: int = Field(default=30_000, ge=1, le=600_000)


Level = Literal["debug", "log", "info", "warn", "error"]


class ConsoleEntry(Model):
    id: int
    level: Level
    text: str
    uncaught: bool
    count: int
    component: str | None  # The one that was rendering, or whose code this is.
    source: str | None
    stack: list[str]
    component_stack: list[str]  # Innermost first.
    tab: str

    def line(self, limit: int = 1000) -> str:
        repeats = f" (x{self.count})" if self.count > 1 else ""
        cause = ", ".join(filter(None, (self.component, self.source)))
        place = f" ({one_line(cause, 120)})" if cause else ""
        return f"{one_line(self.text, limit)}{place}{repeats}"


class ConsoleEntries(Result):
    entries: list[ConsoleEntry]
    cursor: int
    earlier: int  # Matching entries that `n` left out.
    dropped: int  # Lines that came too fast or too long ago to be kept.
    console_captured: bool

    def render(self) -> str:
        lines = []
        for entry in self.entries:
            lines.append(f"[{entry.level}] {entry.line()}")
            if entry.level == "error":
                lines += (f"  {one_line(frame)}" for frame in entry.stack[:8])
                lines += (f"  in {one_line(owner)}" for owner in entry.component_stack[:5])
        facts = [f"cursor {self.cursor}"]
        if self.earlier:
            facts.append(f"{self.earlier} earlier not shown")
        if self.dropped:
            facts.append(f"{counted(self.dropped, 'line')} dropped")
        if not self.console_captured:
            facts.append("only uncaught errors are kept; console.* needs z1 proxy --console")
        return "\n".join([*(lines or ["no entries"]), "; ".join(facts)])


def _as_level(value: object) -> object:
    return value.lower().replace("warning", "warn") if isinstance(value, str) else value


class Console(Operation[ConsoleEntries]):
    """Read uncaught errors, unhandled rejections and console output, with their source lines."""

    command = "z1_console"
    tier = Tier.READ
    how_to_narrow = "Lower `n` or pass `level`"

    level: Annotated[Level | None, BeforeValidator(_as_level)] = None
    n: int = Field(default=20, ge=1)
    since: int | None = Field(default=None, description="A cursor from an earlier reply")


class Stored(Result):
    items: dict[str, JsonValue]  # A value that is JSON comes parsed.

    def render(self) -> str:
        limit = 300 if len(self.items) > 1 else 100_000
        lines = (
            f"{one_line(k)}: {one_line(compact_json(v), limit)}" for k, v in self.items.items()
        )
        return "\n".join(lines) or "empty"


class Storage(Operation[Stored]):
    """Read localStorage or sessionStorage, with secrets redacted."""

    command = "z1_storage"
    part = "runtime"
    tier = Tier.READ
    how_to_narrow = "Pass `key`, or read a part with z1_eval"
    remedies = {Code.NOT_FOUND: "Leave out `key` to see them all."}

    key: str | None = None
    type: Literal["local", "session"] = "local"


RuntimeOperation = Eval | Console | Storage
