"""What the panel asks of the hub. Any script in the page can ask the same."""

from typing import Any, Literal

from pydantic import Field

from z1py.contract.faults import Action
from z1py.contract.model import Model
from z1py.contract.operation import Command, Done, Image
from z1py.contract.reports import Long, Short
from z1py.contract.requests import RequestDetail, RequestRecord
from z1py.contract.rules import DEFAULT_TTL_MS, RuleRecord
from z1py.contract.runtime import ConsoleEntry
from z1py.contract.status import AuditEntry
from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Scope

MAX_TTL_MS = 3_600_000
MAX_PIXELS = 20_000

# A collapsed panel follows "summary". Every other topic brings the rules too.
Topic = Literal["summary", "rules", "requests", "console", "activity", "sweep"]


class Layout(Model):
    open: bool
    tab: str = Field(pattern=r"^[a-z]{1,20}$")
    theme: Literal["system", "light", "dark"]
    right: int = Field(ge=0, le=MAX_PIXELS)  # From the viewport's edge, as is `bottom`.
    bottom: int = Field(ge=0, le=MAX_PIXELS)
    width: int = Field(ge=0, le=MAX_PIXELS)
    height: int = Field(ge=0, le=MAX_PIXELS)


class PanelStart(Model):
    layout: Layout | None  # None where there is to be no panel.


class StartPanel(Command[PanelStart]):
    command = "panel_start"


class SaveLayout(Command[Done]):
    command = "panel_save_layout"

    layout: Layout
    changed: list[Short] | None = None  # Another tab may have saved the other fields since.


class Summary(Model):
    wanted: bool
    rules: int
    held: int
    paused: bool
    sweeping: bool
    picked: str | None
    may_add_rules: bool
    keeps_console: bool
    app_is_down: bool


class RequestRow(Model):
    id: int
    request: RequestRecord
    waited_ms: int | None  # Until the head of the reply.
    operations: list[str]  # GraphQL's.


class ShownSweep(Model):
    match: str | None
    swept: Swept
    has_ended_early: bool


class SweepNews(Model):
    running: bool
    share_done: float
    step: str
    match: str | None  # Of the latest sweep, as is `scope`.
    scope: Scope
    shown: list[ShownSweep] = []  # One that ended early, and then the last whole one.
    failure: str | None = None


class News(Model):
    """What has changed since this connection's last news; None where nothing has."""

    summary: Summary | None = None
    rules: list[RuleRecord] | None = None
    kept: list[int] | None = None  # The ids of all the topic's rows, oldest first.
    requests: list[RequestRow] = []
    console: list[ConsoleEntry] = []
    activity: list[AuditEntry] = []
    sweep: SweepNews | None = None


class AwaitNews(Command[News]):
    """Answered once there is news, or with none when the page asks again."""

    command = "panel_news"

    topic: Topic


class ShownRequest(RequestDetail):
    lacks_request_body: bool  # It had one, or may have, and `request_body` is not all of it.


class ReadRequest(Command[ShownRequest]):
    command = "panel_request"

    id: int


class RuleAdded(Model):
    rule: str
    replaced: str | None
    warnings: list[str]


class AddRule(Command[RuleAdded]):
    """Has no `when`: the hits of a rule on headers or bodies would betray other tabs' secrets."""

    command = "panel_add_rule"

    match: str
    action: Action
    params: dict[str, Any] = {}
    ttl_ms: int = Field(default=DEFAULT_TTL_MS, ge=1, le=MAX_TTL_MS)
    times: int | None = Field(default=None, ge=1, le=1_000_000)
    exact: bool = False
    graphql: Short | None = None
    replaces: Short | None = None  # The panel's rule that this is an edit of.


class RuleToEdit(Model):
    match: str
    params: dict[str, Any]
    ttl_ms: int  # What it was given, not what is left.


class ReadRule(Command[RuleToEdit]):
    """One of the panel's own."""

    command = "panel_rule"

    rule: Short


class RemoveRule(Command[Done]):
    command = "panel_remove_rule"

    rule: Short


class ReleaseHeld(Command[Done]):
    """Lets one of a rule's requests go on, or all of them. The rule stays."""

    command = "panel_release"

    rule: Short
    request: int | None = None


class PauseAgents(Command[Done]):
    command = "panel_pause"

    paused: bool


class Picked(Model):
    element: Long
    selector: Long
    component: Long | None
    source: Long | None


class PickElement(Command[Done]):
    command = "panel_pick"

    picked: Picked | None


class StartSweep(Command[Done]):
    """In copies of the asking tab."""

    command = "panel_sweep"

    scope: Scope = "load"
    match: Long | None


class CancelSweep(Command[Done]):
    command = "panel_cancel_sweep"


class ReadSweepPicture(Command[Image]):
    command = "panel_sweep_picture"

    name: Short


PanelAction = AddRule | RemoveRule | ReleaseHeld | PauseAgents | PickElement
SweepRequest = StartSweep | CancelSweep | ReadSweepPicture
PanelRequest = (
    StartPanel | SaveLayout | AwaitNews | ReadRequest | ReadRule | PanelAction | SweepRequest
)
