"""The proxy itself: the state of each link, the audit trail, and stopping."""

from typing import Literal

from pydantic import Field, JsonValue

from z1py.contract.access import Tier
from z1py.contract.exports import ReadHar, ReadRecording, ReadSignIn
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.storage_state import LoadStorageState, ReadStorageState
from z1py.contract.text import compact_json, counted, one_line


class TabRecord(Model):
    id: str
    url: str
    title: str
    hidden: bool
    paused: bool
    launched: bool  # By Z1.
    current: bool  # The one that the caller's commands go to.

    def line(self) -> str:
        marks = [
            name for name in ("current", "launched", "hidden", "paused") if getattr(self, name)
        ]
        place = f"{one_line(self.url)} {one_line(compact_json(self.title), 80)}"
        return f"tab {self.id} {place}" + (f" ({', '.join(marks)})" if marks else "")


class DevServerRecord(Model):
    url: str
    up: bool
    state: str  # In words, such as "up" or "exited with code 1".
    pid: int | None  # None unless Z1 started it.
    remedy: str | None = None  # Only where waiting will not help.


class ProxyStatus(Result):
    url: str
    project: str
    dev_server: DevServerRecord
    flags: list[str]
    rules: int
    tabs: list[TabRecord]
    build_error: str | None
    picked: str | None  # What the developer picked in the panel.
    warnings: list[str]
    logs: list[str]
    debug_log: str  # The file that holds Z1's own failures.
    preload: str | None = None  # The variable to start the dev server with, if it lacks Z1's.

    def render(self) -> str:
        lines = [
            f"proxy {self.url} ({' '.join(self.flags)}), {counted(self.rules, 'rule')}",
            f"dev server {self.dev_server.url}: {self.dev_server.state}"
            + (f". {self.dev_server.remedy}" if self.dev_server.remedy else ""),
            *(tab.line() for tab in self.tabs),
        ]
        if not self.tabs:
            lines.append(f"no tab: open {self.url} or call z1_navigate")
        if self.build_error:
            lines.append(f"build error: {one_line(self.build_error, 600)}")
        if self.picked:
            lines.append(f"picked by the developer: {one_line(self.picked, 400)}")
        lines += (f"warning: {one_line(warning, 400)}" for warning in self.warnings)
        if self.preload:
            lines.append(f"to reach a Node server's own requests, start it with {self.preload}")
        lines.append(f"debug log {one_line(self.debug_log, 400)}")
        if self.logs:
            lines += ["dev server output:", *(f"  {one_line(line, 500)}" for line in self.logs)]
        return "\n".join(lines)


class Status(Operation[ProxyStatus]):
    """Check each link (proxy, dev server, tabs), the current build error, and the element that
    the developer picked. Start here when something does not work."""

    command = "z1_status"
    tier = Tier.READ
    how_to_narrow = "Lower `logs`"

    logs: int = Field(default=0, ge=0, description="Lines of dev-server output")


class AuditEntry(Model):
    id: int
    at: str  # ISO 8601, UTC.
    client: str
    tool: str
    arguments: dict[str, JsonValue]  # Redacted and capped.
    tier: Tier | None  # None if the call was too malformed to tell.
    tab: str | None = None
    outcome: Literal["running", "ok", "denied", "failed", "cancelled"] = "running"
    summary: str = ""  # The first line of the reply, or the error.
    duration_ms: int | None = None


class AuditTrail(Result):
    version: int = 1
    entries: list[AuditEntry]
    dropped: int

    def render(self) -> str:
        return "\n".join(f"{e.at} {e.client} {e.tool} {e.outcome}" for e in self.entries)


class ReadAudit(Operation[AuditTrail]):
    """Every recent call, allowed or denied."""

    command = "audit"
    tier = Tier.READ
    is_tool = False


class Stopping(Result):
    pid: int

    def render(self) -> str:
        return "stopping"


class Stop(Operation[Stopping]):
    """End the proxy and what it started."""

    command = "stop"
    tier = Tier.READ  # `--allow` limits what is done to the app, not who may end Z1.
    is_tool = False


class CleanSlate(Operation[Result]):
    """Open a lane with a blank tab. The client's calls go there until it leaves.

    It has no reply: a progress message gives the tab's id. So the lane ends however the client
    does.
    """

    command = "clean_slate"
    tier = Tier.WRITE
    is_tool = False


StatusOperation = (
    Status
    | ReadAudit
    | ReadHar
    | ReadRecording
    | ReadSignIn
    | ReadStorageState
    | LoadStorageState
    | CleanSlate
    | Stop
)
