"""The sweep: forcing each state of an endpoint, and judging what the page makes of it."""

from itertools import groupby
from typing import Literal

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Command, Done, Operation, Result
from z1py.contract.text import counted, one_line

State = Literal["loading", "empty", "error", "offline", "malformed", "unauthorized"]
Verdict = Literal["blank", "crashed", "stuck", "silent", "ok", "skipped"]

DEFAULT_STATES: tuple[State, ...] = ("loading", "empty", "error", "offline", "malformed")
FINDINGS: tuple[Verdict, ...] = ("blank", "crashed", "stuck", "silent")


class StateResult(Model):
    endpoint: str  # Also a `match` that sweeps it again.
    state: State
    verdict: Verdict
    reason: str | None = None  # For every verdict but `ok`.
    shown: str | None = None  # The text that appeared.
    component: str | None = None
    source: str | None = None
    screenshot: str | None = None

    @property
    def place(self) -> str:
        return one_line(", ".join(filter(None, (self.component, self.source))), 90)

    @property
    def summary(self) -> str:
        shown = self.shown and f'"{one_line(self.shown, 70)}"'
        return " ".join(filter(None, (self.reason and one_line(self.reason, 130), shown)))


class Swept(Result):
    url: str
    trigger: str | None
    allow_writes: bool
    results: list[StateResult]
    findings: int
    healthy_screenshot: str | None
    notes: list[str] = []

    def render(self) -> str:
        by_endpoint = [(e, list(group)) for e, group in groupby(self.results, lambda r: r.endpoint)]
        total = f"{counted(self.findings, 'finding')} in {counted(len(self.results), 'state')}"
        lines = [f"{total} on {one_line(self.url, 80)}"]
        for endpoint, results in by_endpoint:
            lines += _endpoint_lines(endpoint, results, brief=len(by_endpoint) > 1)
        return "\n".join([*lines, *(one_line(note, 300) for note in self.notes)])


def _endpoint_lines(endpoint: str, results: list[StateResult], *, brief: bool) -> list[str]:
    """States that came out alike share a line, and the place is named only where it differs."""
    usual_place = max((result.place for result in results), key=[r.place for r in results].count)
    lines = [one_line(endpoint, 100) + (f" ({usual_place})" if usual_place else "")]
    alike: dict[str, list[StateResult]] = {}
    for result in results:
        summary = "" if brief and result.verdict == "ok" else result.summary
        place = f"({result.place})" if result.place not in ("", usual_place) else ""
        alike.setdefault(" ".join(filter(None, (result.verdict, summary, place))), []).append(
            result
        )
    for outcome, (first, *others) in alike.items():
        states = ", ".join(result.state for result in (first, *others))
        picture = f" [{first.screenshot}]" if first.screenshot and first.verdict in FINDINGS else ""
        lines.append(f"  {states}: {outcome}{picture}")
    return lines


class Sweep(Operation[Swept]):
    """Find unhandled states in one call. Forces loading, empty, error, offline and malformed on
    one endpoint (default: each API call of the page) and gives each a verdict (blank, crashed,
    stuck, silent, ok), source line and screenshot name. Reloads the tab: unsaved input is lost."""

    command = "z1_sweep"
    tier = Tier.WRITE
    destructive = True
    how_to_narrow = "Pass `match` to sweep one endpoint"

    match: str | None = None
    states: list[State] | None = Field(default=None, min_length=1)
    trigger: str | None = Field(default=None, description="Selector to click; default: reload")
    url: str | None = None
    allow_writes: bool = False
    timeout_ms: int = Field(default=10_000, ge=100, le=600_000)


class Mark(Model):
    """Something that is visible on the page."""

    slot: int  # A hash of the path to its element.
    element: str  # Such as "button#save.primary[disabled]".
    text: str
    is_shape: bool  # It is painted and holds no text, like a spinner or a skeleton.
    count: int


class Timer(Model):
    id: int
    kind: str  # Timers that run the same code are of one kind.
    due_in_ms: float


class View(Model):
    marks: list[Mark]
    dialogs: list[str]
    react_roots: int
    timers: list[Timer]  # Soonest first.
    is_leaving: bool = False  # A navigation has begun since the last look.
    kept_from: str | None = None  # A URL on another origin that the page has tried to go to.


class Look(Command[View]):
    """Waits for the render, and describes the page. `fire` first runs that timer early."""

    command = "look"
    part = "sweep"

    fire: int | None = None


class Prepared(Model):
    url: str


class PrepareVisit(Command[Prepared]):
    """Makes the next reload load `url`, with timers and dialogs watched from its first line."""

    command = "prepare_visit"
    part = "sweep"
    answer_holds_page_text = False  # A redacted URL would lead to another page.

    url: str | None  # None for the current one.
    must_stay: bool  # Whether a navigation to another origin is to be stopped.


class GuardWrites(Command[Done]):
    """Keeps back the writes that Z1 would never see; with `everything`, the others too."""

    command = "guard_writes"
    part = "sweep"

    everything: bool = False


class EndSweep(Command[Done]):
    command = "end_sweep"
    part = "sweep"
