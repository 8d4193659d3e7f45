"""Taking, keeping and comparing screenshots."""

import unicodedata
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PrivateAttr, model_validator

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Command, Done, Image, Operation, Result
from z1py.contract.text import counted, one_line

MAX_NAME_LENGTH = 100
MAX_SIDE = 16_384  # Browsers draw nothing larger in one piece.
MAX_PIXELS = 40_000_000

Kind = Literal["real", "re-rendered"]


def screenshot_name(given: str) -> str:
    """The name without what people add to one and do not mean."""
    name = unicodedata.normalize("NFC", given).strip()
    if name.lower().endswith(".png"):
        name = name[: -len(".png")]
    if "/" in name or "\\" in name:
        raise ValueError("is a name and not a path, so it cannot hold / or \\")
    if not name or len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"should have 1 to {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise ValueError("cannot hold line breaks or other control characters")
    return name


Name = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(screenshot_name)]


class Box(Model):
    x: int
    y: int
    width: int
    height: int


class Area(Box):
    """A part of the document, in CSS pixels."""

    in_view: bool


class ScreenshotRecord(Model):
    name: str
    kind: Kind
    of: str  # "viewport", "full page" or a selector.
    url: str
    taken_at: str  # ISO 8601, UTC.
    width: int
    height: int

    def line(self) -> str:
        subject = f"{one_line(self.of, 80)} of {one_line(self.url, 100)}"
        return f'"{self.name}": {subject}, {self.width}x{self.height}, {self.kind}'


class Illustrated(Result):
    """A result with an image, which stays out of its JSON."""

    notes: list[str] = []
    _image: Image | None = PrivateAttr(default=None)

    def showing(self, image: Image, scale: float) -> Self:
        self._image = image
        if scale < 1:
            self.notes.append(f"the image is shown at {scale:.0%} of its size")
        return self

    def images(self) -> list[Image]:
        return [self._image] if self._image else []


class Shot(Illustrated, ScreenshotRecord):
    def render(self) -> str:
        return "\n".join([f"screenshot {self.line()}", *self.notes])


class Comparison(Illustrated):
    name: str
    against: str
    changed: float  # The share of pixels, from 0 to 1.
    changed_pixels: int
    same_size: bool
    regions: list[Box]  # The largest first.
    region_count: int

    def render(self) -> str:
        pair = f'"{self.name}" against "{self.against}"'
        if not self.changed_pixels:
            return f"{pair}: no pixel changed"
        share = f"{self.changed:.2%}" if self.changed >= 0.0001 else "under 0.01%"
        boxes = [f"{box.width}x{box.height} at {box.x},{box.y}" for box in self.regions]
        if self.region_count > len(boxes):
            boxes.append("…")
        return "\n".join(
            [
                f"{pair}: {share} of pixels changed ({self.changed_pixels:,}), shown in red",
                f"{counted(self.region_count, 'region')}: {'; '.join(boxes)}",
                *self.notes,
            ]
        )


class Gallery(Result):
    folder: str
    screenshots: list[ScreenshotRecord]  # The newest first.
    unreadable: list[str]

    def render(self) -> str:
        lines = [f"{record.line()}, {record.taken_at}" for record in self.screenshots]
        lines = lines or ["no screenshots; take one with z1_screenshot"]
        return "\n".join([*lines, *(one_line(problem, 300) for problem in self.unreadable)])


class Subject(Model):
    selector: str | None = None
    nth: int | None = Field(default=None, ge=0)


class TakeScreenshot(Operation[Shot], Subject):
    """Picture the viewport, an element or the full page, and save it by name. It is real in a
    browser that Z1 launched, and otherwise re-rendered."""

    command = "z1_screenshot"
    tier = Tier.READ

    name: Name = "latest"
    full_page: bool = False

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.selector is not None and self.full_page:
            raise ValueError("give selector or full_page, not both")
        return self


class Screenshots(Operation[Result]):
    """List saved screenshots, get one by `name`, or compare it `against` another."""

    command = "z1_screenshots"
    tier = Tier.READ
    how_to_narrow = "The newest come first; `z1 call --json` gives them all"

    name: Name | None = None
    against: Name | None = None
    threshold: float = Field(
        default=0.02, ge=0, le=1, description="Colour difference to ignore in a pixel, 0 to 1"
    )

    @model_validator(mode="after")
    def _compares_two(self) -> Self:
        if self.against and not self.name:
            raise ValueError("against needs name, the screenshot to compare with it")
        return self


class Stage(Command[Area], Subject):
    """Scrolls an element into view, until `unstage`. With no selector, gives the full page."""

    command = "stage"
    part = "screenshot"


class Unstage(Command[Done]):
    command = "unstage"
    part = "screenshot"


class Rendered(Model):
    base64: str  # A PNG.


class Rerender(Command[Rendered]):
    """Draws the page anew from its DOM, since no script can read the screen."""

    command = "rerender"
    part = "rerender"
    answer_holds_page_text = False

    area: Area | None  # None for the viewport.
