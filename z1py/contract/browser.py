"""The browser that Z1 launches, and its tabs."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from z1py.contract.access import Tier
from z1py.contract.effects import Effects
from z1py.contract.model import Model
from z1py.contract.operation import Operation, Result
from z1py.contract.text import one_line

MIN_VIEWPORT_SIDE = 100
MAX_VIEWPORT_SIDE = 4096

Engine = Literal["chromium", "firefox"]


def _engine(given: Any) -> Any:
    name = str(given).strip().lower()
    return "chromium" if name in ("chrome", "edge") else name


def _viewport(given: Any) -> tuple[int, int]:
    if isinstance(given, dict):
        given = [given.get("width"), given.get("height")]
    text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\xd7,*]\s*(\d{1,9})\s*", text)
    if not found:
        raise ValueError("should be a width and a height, like 390x844")
    width, height = map(int, found.groups())
    if not all(MIN_VIEWPORT_SIDE <= side <= MAX_VIEWPORT_SIDE for side in (width, height)):
        raise ValueError(f"should have sides of {MIN_VIEWPORT_SIDE} to {MAX_VIEWPORT_SIDE} pixels")
    return width, height


def _locale(given: Any) -> str:
    found = re.fullmatch(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", _tag(given))
    if not found:
        raise ValueError("should be a language tag, like de-DE")
    language, script, region = found.groups("")
    return language + script.title() + region.upper()


def _tag(given: Any) -> str:
    """A shell writes de-DE as de_DE.UTF-8."""
    return str(given).strip().partition(".")[0].replace("_", "-").lower()


Viewport = Annotated[
    tuple[int, int], BeforeValidator(_viewport), WithJsonSchema({"type": "string"})
]


class Emulation(Model):
    viewport: Viewport | None = Field(default=None, description="Like 390x844")
    color_scheme: Literal["light", "dark"] | None = None
    locale: Annotated[str, BeforeValidator(_locale)] | None = None

    def summary(self) -> str:
        size = self.viewport and "x".join(map(str, self.viewport))
        return ", ".join(filter(None, (size, self.color_scheme, self.locale)))


class TabChange(Result):
    tab: str
    did: str
    effects: Effects | None = None  # Of the page that a new tab loaded.

    def render(self) -> str:
        did = one_line(self.did, 300)
        return f"{did}\n{self.effects.render()}" if self.effects else did


_ARGUMENTS_OF = {
    "open": {"engine", "headed", "isolated", "url", *Emulation.model_fields},
    "close": {"tab"},
    "select": {"tab"},
    "emulate": {"tab", *Emulation.model_fields},
}


class UseBrowser(Operation[TabChange], Emulation):
    """Open a tab in a browser that Z1 launches, close it, or emulate in it; or select any tab.
    Your later calls go to the tab that you opened or selected."""

    command = "z1_browser"
    tier = Tier.WRITE
    destructive = True

    action: Literal["open", "close", "select", "emulate"]
    tab: str | None = Field(default=None, coerce_numbers_to_str=True)
    url: str | None = None
    engine: Annotated[Engine, BeforeValidator(_engine)] | None = None
    headed: bool = False
    isolated: bool = Field(default=False, description="Own cookies and storage")

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        given = {name for name, value in self if value and name != "action"}
        if extra := sorted(given - _ARGUMENTS_OF[self.action]):
            raise ValueError(f"{self.action} takes no {' or '.join(extra)}")
        if self.action == "emulate" and not self.summary():
            raise ValueError("emulate needs viewport, color_scheme or locale")
        return self
