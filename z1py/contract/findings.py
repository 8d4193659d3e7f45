"""A finding as it is kept between runs, to be repeated or turned into a test."""

from typing import Literal

from z1py.contract.model import Model
from z1py.contract.steps import Moves
from z1py.contract.sweep_results import StateResult
from z1py.contract.text import compact_json

Expectation = Literal[
    "no_error",
    "content",
    "message",  # The page says something of the failure.
    "waiting_sign",
    "text_shown",
    "gone",  # The text, or else the selector's element.
    "never_shown",  # Not even for a moment.
    "stays_on_page",
    "input_kept",
    "control_works",  # That of the last step.
    "choices_kept",
    "looks_kept",
    "few_requests",
    "no_write",
    "one_write",
    "signed_in",
    "responds",
    "subscribes_again",
    "within_reach",  # The control of that name, or else all of the page.
]
Batching = Literal["plain", "streamed"]


class Proof(Model):
    """What a test must expect, to fail on a fault and to pass once it is fixed."""

    expects: Expectation
    text: str = ""
    selector: str = ""
    pressed: str = ""  # The button that asks for another try.
    known: list[str] = []  # Words that the faulty page shows, which are no message and no sign.
    seconds: float = 0  # From the forced reply until the fault shows.


class FixedReply(Model):
    status: int
    body: str
    headers: dict[str, str] = {"content-type": "application/json"}  # In place of the real ones.

    @classmethod
    def of_json(cls, status: int, value: object) -> "FixedReply":
        return cls(status=status, body=compact_json(value))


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
    is_signed_out: bool = False
    is_navigation: bool = False  # The browser itself posts a form.
    is_action: bool = False  # A Server Action, whose id differs between installs.
    batch: Batching | None = None  # Of tRPC or GraphQL calls.
    paths: list[str] = []  # Of the fields that its reply lacks.
    breaks_off: bool = False
    awaited: str = ""  # The read that is held while the user acts early.
    layout: list[str] = []  # Texts of other pages, if the verdict rests on them.
    start: str = "/"  # The first page of its sweep.
    # For a test's guard: matches that are no writes despite their method, GETs that are, and the
    # names of the socket messages that may pass.
    reads: list[str] = []
    writes: list[str] = []
    subscriptions: list[str] = []
    has_graphql: bool = True
