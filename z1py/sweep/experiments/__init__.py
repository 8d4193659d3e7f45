"""An experiment forces one state on a request. Each file here declares one, as `EXPERIMENT`.

It is only data. Visits, checks and exported tests all read it, and none of them knows a state by
its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache
from typing import Literal

from z1py.contract.sweep_results import State
from z1py.sweep.plugins import declared_in


class Trait(Flag):
    """What is true of the request in a state. Checks choose their states by these."""

    PENDING = auto()  # It has no reply yet.
    EMPTY = auto()  # Its reply is valid, and has no records.
    FAILED = auto()
    NOT_APPLIED = auto()  # The server has certainly not carried out a write.
    CUT_OFF = auto()  # The page cannot know whether it has arrived.
    REFUSED = auto()  # For who the user is.
    SESSION_ENDED = auto()  # Every later request is refused too.
    ODD = auto()  # Its reply is valid, and has unusual values.
    LONG = auto()
    PARTIAL = auto()  # Only the start of its stream has come.
    EARLY = auto()  # The user has sent it before the page had its data.
    TYPED_ON = auto()  # The user has typed more while it was pending.
    DISCONNECTED = auto()
    RECOVERED = auto()  # It has failed, works again, and the user has asked for another try.
    HEALTHY = auto()
    REPEATED = auto()  # The user has acted again while it was pending.
    OVERTAKEN = auto()  # A newer request had its reply first.


@dataclass(frozen=True)
class Answer:
    """An `error` is in the protocol's form, with `text` as its message. A `text` is sent as is.
    A `prepared` one was made for this request and state, from its schema or its real reply."""

    kind: Literal["real", "emptied", "error", "text", "network error", "prepared"]
    status: int = 200
    text: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


Need = Literal["read", "write", "json", "list", "own connection", "form data", "autosave", "socket"]
# What the user does. `answer` is given only after `overtake` and `type on`, and before `retry`.
Step = Literal["act again", "overtake", "type on", "act early", "retry", "disconnect"]


@dataclass(frozen=True)
class Experiment:
    state: State
    rank: int  # Its place among a request's results.
    forced_by: str  # For the manual.
    happens: str  # Ends the title of a problem: "… when the request for users fails".
    traits: Trait
    answer: Answer | None  # None holds the request for good.
    needs: tuple[Need, ...] = ()  # What a request must be or have, for the state to be forced.
    then: Step | None = None
    compared_with: tuple[Trait, ...] = (Trait.EMPTY, Trait.PENDING)
    is_rare: bool = False  # Few requests suit it, and the others get no result for it.
    is_told_apart_by_sender: bool = False  # To the pages that show its data, it is any failure.

    @property
    def holds(self) -> bool:
        return self.answer is None or self.then in ("overtake", "type on")

    @property
    def is_a_client_error(self) -> bool:
        return self.answer is not None and 400 <= self.answer.status < 500

    @property
    def is_only_a_status(self) -> bool:
        """Nothing else tells it from a 500."""
        return self.is_a_client_error and Trait.SESSION_ENDED not in self.traits

    @property
    def references(self) -> list[State]:
        return [state_with(trait) for trait in self.compared_with]


@cache
def experiments() -> dict[State, Experiment]:
    return {each.state: each for each in declared_in(__name__, "EXPERIMENT")}


def has(state: State, traits: Trait) -> bool:
    """Any of them."""
    return bool(experiments()[state].traits & traits)


def state_with(trait: Trait) -> State:
    return next(state for state in experiments() if has(state, trait))
