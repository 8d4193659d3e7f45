"""A check looks for one kind of fault in recorded visits. Each file declares one, as `CHECK`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import Severity, State
from z1py.contract.views import Mark, View
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.visit import PageError
from z1py.sweep.experiments import Trait, has
from z1py.sweep.plugins import declared_in

# The place to fix: the line that sends the request, the control, the code that shows the fault's
# marks, the boundary around them, the app's start, the router if a loader is what it waits for,
# or the line that clears the storage.
Blame = Literal["request", "control", "marks", "boundary", "start", "router", "storage"]
OF_A_SLIP = "Guard the line that threw. It is caught, but the user loses that part of the page."
OF_A_REPLY = Trait.PENDING | Trait.EMPTY | Trait.FAILED


@dataclass(frozen=True)
class Fault:
    reason: str
    proof: Proof
    shown: str | None = None
    error: PageError | None = None  # Its line is named instead of the request's.
    view: View | None = None  # The one to picture, if not the last.
    is_sure: bool = True
    marks: Sequence[Mark] = ()  # The faulty part of that view.
    # Where these say more than the check's own.
    title: str | None = None
    severity: Severity | None = None
    remedy: str | None = None
    blames: Blame | None = None
    cause: str | None = None  # If one edit mends it for every request of the app.


@dataclass(frozen=True)
class Check:
    verdict: str
    rank: int  # The worst has the lowest, and wins where several find a fault.
    severity: Severity
    title: str  # Begins that of a problem.
    meaning: str
    remedy: str
    find: Callable[[Evidence, State], Fault | None]
    traits: Trait = OF_A_REPLY  # It judges a state with any.
    unless: Trait | None = None
    blames: Blame = "request"
    judges_looks: bool = True  # Those say nothing of a page that is leaving, or that waits.

    def judges(self, state: State) -> bool:
        return has(state, self.traits) and not (self.unless and has(state, self.unless))


@cache
def checks() -> list[Check]:
    return declared_in(__name__, "CHECK")
