"""A finding as it is kept between runs, to be repeated or turned into a test."""

from typing import Literal

from z1py.contract.model import Model
from z1py.contract.steps import Moves
from z1py.contract.sweep_results import State, StateResult

Expectation = Literal[
    "no_error",
    "content",
    "news",  # The page shows something that it does not in any state of `unlike`.
    "text_shown",
    "text_gone",
    "input_kept",
    "choices_kept",
    "looks_kept",
    "few_requests",
    "no_write",
    "one_write",
    "signed_in",
]


class Proof(Model):
    """What a test must expect, to fail on a fault and to pass once it is fixed."""

    expects: Expectation
    text: str = ""
    waits: bool = False  # The page pauses between its requests.
    unlike: list[State | Literal["healthy"]] = []


class FixedReply(Model):
    status: int
    body: str


class KeptFinding(Model):
    result: StateResult
    app: str  # The dev server's address.
    moves: Moves
    older_step: int | None = None
    was_explored: bool
    is_search: bool = False
    proof: Proof
    reply: FixedReply | None = None  # As the sweep forced it, in the protocol's form.
    is_write: bool = False
    is_graphql: bool = False
    success: str | None = None  # A reply that the page takes for a good write.
    # For a test's guard: matches that are no writes despite their method, GETs that are, and the
    # names of the socket messages that may pass.
    reads: list[str] = []
    writes: list[str] = []
    subscriptions: list[str] = []
