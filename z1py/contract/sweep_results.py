"""What a sweep has found."""

from typing import Any, Literal, get_args

from z1py.contract.changes import ChangesSwept
from z1py.contract.coverage import Covered, Crossing, Hindrance, NotReached
from z1py.contract.faults import Side
from z1py.contract.model import Model
from z1py.contract.places import Region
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
    "sparse",
    "long",
    "forbidden",
    "limited",
    "rejected",
    "early",
    "typing",
    "cut",
    "disconnected",
    "recovered",
]

Scope = Literal["load", "page", "app"]
Severity = Literal["critical", "major", "minor"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

LEADS_TO_SIGN_IN = "leads to signing in"
NOT_FINDINGS = ("ok", "skipped", "unsure")  # Any other verdict is the name of a check.
NEED_SHOWN_DATA = ("stuck", "silent")  # A page that never shows its data cannot have them.


def request_name(endpoint: str, side: Side) -> str:
    return endpoint + (" [server]" if side == "server" else "")


class LesserFault(Model):
    verdict: str
    reason: str
    severity: Severity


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
    also: list[LesserFault] = []  # In the same state.
    remedy: str | None = None
    component: str | None = None
    source: str | None = None
    no_source: str | None = None  # Why there is no `source`.
    problem: str | None = None  # The id of a finding's problem.
    severity: Severity | None = None
    fix_at: str | None = None  # A file and a line.
    screenshot: str | None = None
    healthy_screenshot: str | None = None
    is_carried: bool = False  # From an earlier sweep, since no change reaches it.
    marked: list[Region] = []  # The faulty parts of `screenshot`.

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


class Problem(Model):
    """The findings that one edit would fix."""

    id: str  # The same for as long as the text of the line to fix is.
    severity: Severity
    title: str
    fix_at: str | None
    remedy: str
    findings: list[str]  # Their ids, worst first.

    def is_at_least(self, severity: Severity) -> bool:
        return SEVERITIES.index(self.severity) <= SEVERITIES.index(severity)


class SweepResults(Model):
    url: str
    trigger: str | None
    scope: Scope = "load"
    allow_writes: bool | list[str]
    reads: list[str] = []
    task: str | None = None  # The same for sweeps that should judge the same. None with `only`.
    has_judged_controls: bool = False  # All of them, in the state `healthy`.
    changes: ChangesSwept | None = None
    problems: list[Problem] = []  # Worst first.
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
    evidence: str | None = None  # Its path, if it was to be saved.

    def worst_first(self) -> list[StateResult]:
        return worst_first(self.results)

    def findings_of(self, problem: Problem) -> list[StateResult]:
        return worst_first([each for each in self.results if each.problem == problem.id])


def worst_first(results: list[StateResult]) -> list[StateResult]:
    findings = (each for each in results if each.is_finding)
    return sorted(findings, key=lambda e: (SEVERITIES.index(e.severity or "minor"), e.rank or 0))
