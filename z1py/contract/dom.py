"""Finding elements and acting on them."""

from typing import Literal

from pydantic import Field

from z1py.contract.access import Tier
from z1py.contract.effects import Action
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.text import compact_json, one_line


class Rect(Model):
    x: int
    y: int
    width: int
    height: int


class ElementRecord(Model):
    tag: str
    text: str
    value: str | bool | None
    visible: bool
    rect: Rect
    attributes: dict[str, str]
    component: str | None
    source: str | None

    def line(self) -> str:
        attributes = "".join(f" {k}={compact_json(v)}" for k, v in self.attributes.items())
        words = [f"<{self.tag}{one_line(attributes, 400)}>"]
        if self.text:
            words.append(compact_json(self.text))
        if self.value is not None:
            words.append(f"value={compact_json(self.value)}")
        box = self.rect
        words.append(f"{box.width}x{box.height} at {box.x},{box.y}" if self.visible else "hidden")
        if owner := ", ".join(filter(None, (self.component, self.source))):
            words.append(f"({owner})")
        return one_line(" ".join(words), 1500)


class Elements(Result):
    count: int
    elements: list[ElementRecord]

    def render(self) -> str:
        lines = [element.line() for element in self.elements]
        return "\n".join([f"{self.count} matched", *lines] if self.count > 1 else lines)


class Query(Operation[Elements]):
    """Inspect an element: text, value, visibility, position, attributes, and the component and
    source line that render it."""

    command = "z1_query"
    part = "dom"
    tier = Tier.READ

    selector: str
    all: bool = Field(default=False, description="Up to 20 matches")
    nth: int | None = Field(default=None, ge=0)


class Click(Action):
    """Click an element. Replies with the effects: requests, errors, and what appeared and
    vanished. Never waits for a request that a rule stalls."""

    command = "z1_click"
    part = "dom"

    selector: str
    nth: int | None = Field(default=None, ge=0)
    double: bool = False
    button: Literal["left", "right", "middle"] = "left"


class Fill(Action):
    """Set a form field as a user would. Replies with the effects."""

    command = "z1_fill"
    part = "dom"

    selector: str
    value: str | bool | float
    nth: int | None = Field(default=None, ge=0)


DomOperation = Query | Click | Fill
