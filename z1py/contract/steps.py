"""What a sweep does on a page to make it send a request."""

from typing import Any, Self

from pydantic import model_validator

from z1py.contract.dom import Click, Fill, Interact
from z1py.contract.model import Model
from z1py.contract.waiting import Wait

MAX_STEPS = 50
_KINDS = ("click", "fill", "interact", "wait")


class Step(Model):
    """Written as in a scenario: `{"click": "text=Save"}`."""

    click: Click | None = None
    fill: Fill | None = None
    interact: Interact | None = None
    wait: Wait | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_a_scenario_has_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError('write each step like {"click": "text=Save"}')
        step = {}
        for key, arguments in given.items():
            name = str(key).lower().removeprefix("z1_").replace("expect", "wait")
            if name not in _KINDS:
                raise ValueError(
                    f"a sweep's steps are {', '.join(_KINDS)} and expect, and not {key!r}; "
                    "`url` names the page"
                )
            step[name] = {"selector": arguments} if isinstance(arguments, str) else arguments
        return step

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, name) is not None for name in _KINDS) != 1:
            raise ValueError("a step has one key")
        if self.wait and not self.wait.selector:
            raise ValueError("a sweep waits for requests by itself, so wait for a `selector`")
        return self

    @property
    def operation(self) -> Click | Fill | Interact | Wait:
        operation = self.click or self.fill or self.interact or self.wait
        assert operation
        return operation

    @property
    def selectors(self) -> list[str]:
        fields = self.fill.fields if self.fill else None
        return list(fields or filter(None, [self.operation.selector]))

    def as_written(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


class Move(Model):
    """A step, with what a result calls it."""

    step: Step
    label: str | None = None  # None for one that belongs to the move before.
    is_optional: bool = False
    leaves_page: bool = False  # It follows a link that is known to be safe.

    @classmethod
    def given(cls, step: Step) -> "Move":
        """The label holds nothing that is typed, which may be a secret."""
        verb = step.interact.action if step.interact else next(iter(step.as_written()))
        label = " ".join([verb, ", ".join(step.selectors)]).strip()
        return cls(step=step, label=None if step.wait else label)


Moves = list[Move]


def labels_of(moves: Moves) -> list[str]:
    return [move.label for move in moves if move.label]
