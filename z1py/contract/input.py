"""How the hub and a page carry out an action between them."""

from typing import Literal

from pydantic import Field

from z1py.contract.effects import Changes
from z1py.contract.model import Model
from z1py.contract.operation import Command

Button = Literal["left", "right", "middle"]


class Input(Model):
    """Trusted input that the page needs next."""

    kind: Literal["move", "down", "up", "click", "press", "type"]
    x: float = 0
    y: float = 0
    button: Button = "left"
    count: int = Field(default=1, ge=1, le=2)
    line: int = Field(default=0, ge=0)  # Of the script.


class Target(Model):
    """An element that a selector found."""

    stable: str | None  # Another selector for it, if the given one has a ref.
    masked: bool  # It is a password field.


class Turn(Model):
    """Holds either the input that the action needs next, or the changes at its end."""

    did: str
    targets: list[Target]  # One for each selector so far, in the order given.
    input: Input | None = None
    changes: Changes = Field(default_factory=Changes)


class Perform(Command[Turn]):
    part = "dom"

    # With trusted input: the only texts and chords that the page may have typed.
    script: list[str] | None = None
    nth: int | None


class PerformClick(Perform):
    command = "click"

    selector: str
    double: bool
    button: Button


class FieldValue(Model):
    selector: str
    value: str


class PerformFill(Perform):
    command = "fill"

    fields: list[FieldValue]
    submit: bool


class Resume(Command[Turn]):
    """The input that the last turn asked for has been sent."""

    command = "resume"
    part = "dom"
