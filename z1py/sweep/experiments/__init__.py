"""An experiment forces one state on a request. Each file here declares one, as `EXPERIMENT`.

It is only data. Visits, checks and exported tests all read it, and none of them knows a state by
its name.
"""

from dataclasses import dataclass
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
    SESSION_ENDED = auto()
    REPEATED = auto()  # The user has acted again while it was pending.
    OVERTAKEN = auto()  # A newer request had its reply first.


@dataclass(frozen=True)
class Answer:
    """An `error` is in the protocol's form, with `text` as its message. A `text` is sent as is."""

    kind: Literal["real", "emptied", "error", "text", "network error"]
    status: int = 200
    text: str = ""


Need = Literal["read", "write", "json", "list", "own connection"]


@dataclass(frozen=True)
class Experiment:
    state: State
    rank: int  # Its place among a request's results.
    forced_by: str  # For the manual.
    happens: str  # Ends the title of a problem: "… when the request for users fails".
    traits: Trait
    answer: Answer | None  # None holds the request for good.
    needs: tuple[Need, ...] = ()  # What a request must be or have, for the state to be forced.
    # Follows while the request is held. `answer` is given only after `overtake`.
    then: Literal["act again", "overtake"] | None = None
    compared_with: tuple[Trait, ...] = (Trait.EMPTY, Trait.PENDING)
    is_default: bool = True

    @property
    def holds(self) -> bool:
        return self.answer is None or self.then is not None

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
