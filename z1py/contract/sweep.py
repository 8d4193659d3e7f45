"""The sweep: forcing each state of an endpoint, and judging what the page makes of it."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from z1py.contract.access import Tier
from z1py.contract.coverage import Covered, Crossing, Hindrance, NotReached
from z1py.contract.faults import Side
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.steps import MAX_STEPS, Step
from z1py.contract.text import one_line

State = Literal[
    "loading",
    "empty",
    "error",
    "offline",
    "malformed",
    "unauthorized",
    "repeat",
    "reordered",
    "healthy",
]
Scope = Literal["load", "page", "app"]
# As it is copied from a reply, or read from YAML.
FindingId = Annotated[str, BeforeValidator(lambda given: str(given).strip("[] ").lower())]

NOT_FINDINGS = ("ok", "skipped", "unsure")  # Any other verdict is the name of a check.
NEED_SHOWN_DATA = ("stuck", "silent")  # A page that never shows its data cannot have them.
FOUND = "found on "  # Begins a progress message that tells of findings.
MAX_PAGES = 250
MAX_SECONDS = 1800


def request_name(endpoint: str, side: Side) -> str:
    return endpoint + (" [server]" if side == "server" else "")


class StateResult(Model):
    id: str  # The same for as long as page, endpoint, steps, state and verdict are.
    page: str  # Such as `/orders/:id`.
    url: str = ""  # The one that was loaded.
    steps: list[str] = []  # What makes the page send the request, if loading it does not.
    actions: list[dict[str, Any]] = []  # The same, as the `steps` of a sweep or a scenario.
    endpoint: str  # Also a `match` that sweeps it again.
    side: Side = "browser"
    state: State
    verdict: str
    rank: int | None = None  # Of a finding. The worst has the lowest.
    reason: str | None = None  # `ok` seldom has one.
    shown: str | None = None  # The text that appeared.
    remedy: str | None = None
    component: str | None = None
    source: str | None = None
    no_source: str | None = None  # Why there is no `source`.
    screenshot: str | None = None
    healthy_screenshot: str | None = None

    @property
    def is_finding(self) -> bool:
        return self.verdict not in NOT_FINDINGS

    @property
    def request(self) -> str:
        return request_name(self.endpoint, self.side)

    @property
    def place(self) -> str:
        return one_line(", ".join(filter(None, (self.component, self.source))), 300)

    @property
    def after(self) -> str:
        return f"after {one_line(', '.join(self.steps), 120)}" if self.steps else ""

    @property
    def summary(self) -> str:
        shown = self.shown and f'"{one_line(self.shown, 70)}"'
        return " ".join(filter(None, (self.reason and one_line(self.reason, 130), shown)))


class Swept(Result):
    url: str
    trigger: str | None
    scope: Scope = "load"
    allow_writes: bool | list[str]
    reads: list[str] = []
    task: str | None = None  # The same for sweeps that should judge the same. None with `only`.
    results: list[StateResult]
    findings: int
    pages: list[str] = []
    coverage: list[Covered] = []
    not_reached: list[NotReached] = []  # Its gaps, and the pages that were excluded.
    sent: list[Crossing] = []
    kept_back: list[Crossing] = []
    healthy_screenshot: str | None
    notes: list[str] = []
    loads: int = 0  # How many visits it took.
    seconds: float = 0
    unfinished: str | None = None  # Why a result with no findings is no clean bill.
    lost: Hindrance | None = None  # Its server, its browser or its sign-in.
    report: str | None = None  # Its path.

    def worst_first(self) -> list[StateResult]:
        return sorted((e for e in self.results if e.is_finding), key=lambda e: e.rank or 0)

    def render(self) -> str:
        from z1py.contract.sweep_text import for_an_agent

        return for_an_agent(self)


def as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _as_flag_or_list(given: object) -> object:
    is_a_flag = isinstance(given, str) and given.strip().lower() in ("true", "false")
    return given if is_a_flag else as_list(given)


_FLAG_OR_MATCHES = WithJsonSchema({"type": ["boolean", "array"], "items": {"type": "string"}})
_OBJECTS = WithJsonSchema({"type": "array", "items": {"type": "object"}})


class Sweep(Operation[Swept]):
    """Find the states that an app gets wrong, in one call. Makes each API call hang, come back
    empty, fail, repeat and race, and reports crashes, endless spinners, false successes, lost input
    and more, each with source line and [id], which also names its screenshot. Works in copies of
    your tab, and changes no data. If it times out, call it again to collect the result."""

    command = "z1_sweep"
    tier = Tier.WRITE
    destructive = True  # With allow_writes.
    how_to_narrow = "Pass `match` to sweep one endpoint"

    match: str | None = None
    scope: Scope = Field(
        default="load", description="page: also its buttons and forms; app: every page"
    )
    states: list[State] | None = Field(default=None, min_length=1)
    trigger: str | None = Field(default=None, description="Selector to click")
    steps: Annotated[list[Step] | None, _OBJECTS] = Field(
        default=None,
        min_length=1,
        max_length=MAX_STEPS,
        description='As [{"fill":{"fields":{...}}},{"click":"text=Save"}]',
    )
    url: str | None = None
    exclude: Annotated[list[str], BeforeValidator(as_list)] = Field(
        default=[], max_length=200, description="Pages and endpoints"
    )
    only: list[FindingId] | None = Field(
        default=None, min_length=1, description="Finding ids to repeat"
    )
    reads: Annotated[list[str], BeforeValidator(as_list)] = Field(
        default=[], max_length=200, description="Matches that change nothing"
    )
    allow_writes: Annotated[
        bool | list[str], BeforeValidator(_as_flag_or_list), _FLAG_OR_MATCHES
    ] = False
    timeout_ms: int = Field(default=10_000, ge=100, le=600_000)
    shard: str | None = Field(default=None, description="I/N")
    max_pages: int = Field(default=MAX_PAGES, ge=1)
    max_seconds: int = Field(default=MAX_SECONDS, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _first_step_may_name_the_page(cls, given: Any) -> Any:
        steps = given.get("steps") if isinstance(given, dict) else None
        first = steps[0] if isinstance(steps, list) and steps else None
        if not (isinstance(first, dict) and first.keys() == {"navigate"} and steps):
            return given
        page = first["navigate"]
        url = page.get("url") if isinstance(page, dict) else page
        return given | {"url": url, "steps": steps[1:] or None}

    @model_validator(mode="after")
    def _has_one_way(self) -> Self:
        if self.trigger and self.steps:
            raise ValueError("give `trigger` or `steps`; a trigger is one click")
        if (self.trigger or self.steps) and self.scope != "load":
            raise ValueError(f"scope {self.scope} finds the steps itself, so leave one of them out")
        self.share()
        return self

    def share(self) -> tuple[int, int]:
        """Which shard this is, from 1, and how many there are."""
        index, _, count = (self.shard or "1/1").replace(" ", "").partition("/")
        if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
            raise ValueError("write `shard` as I/N, with I from 1 to N, such as 2/4")
        return int(index), int(count)


class StopSweep(Operation[Swept]):
    """Ends the latest sweep that has these arguments, and gives its results so far."""

    command = "stop_sweep"
    tier = Tier.READ
    is_tool = False

    sweep: Sweep


SweepOperation = Sweep | StopSweep
