"""Where the parts of a faulty page are: on the screen, and in the app's code."""

from z1py.contract.model import Model
from z1py.contract.operation import Command


class Region(Model):
    """In percent of the viewport."""

    left: float
    top: float
    width: float
    height: float


class Writer(Model):
    """A place in the app's code that has led to an element."""

    component: str | None
    source: str


class Part(Model):
    """What the page knows of one mark."""

    box: Region | None
    selector: str
    writers: list[Writer] = []  # From where it is written to where a mere wrapper of it is used.
    component: str | None = None  # The one that renders it, where no line is known.
    boundary: str | None = None  # The one that shows it, or the route that lacks one.


class FaultyParts(Model):
    parts: list[Part]
    control: Region | None = None  # The last one that was pressed.
    forgets_at: str | None = None  # The line that has last removed something from the storage.
    is_router_waiting: bool = False  # For a loader.


class MarkName(Model):
    slot: int
    text: str


class LocateParts(Command[FaultyParts]):
    command = "locate_parts"
    part = "sweep"

    marks: list[MarkName]
    names_code: bool


class Writers(Model):
    writers: list[Writer]
    component: str | None = None


class LocateControl(Command[Writers]):
    command = "locate_control"
    part = "sweep"

    selector: str
    nth: int | None
