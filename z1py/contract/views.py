"""What a page shows, in terms that two loads of it can be compared by."""

from typing import Literal

from z1py.contract.model import Model
from z1py.contract.operation import Command


class Mark(Model):
    """Something that is visible on the page."""

    slot: int  # A hash of the path to its element.
    element: str  # Such as "button#save.primary[disabled]".
    text: str
    is_shape: bool  # It is painted and holds no text, like a spinner or a skeleton.
    count: int
    paint: int = 0  # A hash of its colours, and of whatever else a class can change.
    item: int = 0  # The slot of its row, or of the small box that it is in.
    # An overlay is a dialog, a menu or a toast. A widget is a small box that floats over the page.
    layer: Literal["page", "overlay", "widget"] = "page"
    is_in_row: bool = False
    is_field: bool = False  # The text is a field's value or placeholder.
    is_navigation: bool = False
    is_announced: bool = False  # In a live region.
    is_busy: bool = False  # It is animated, or its ARIA state says so.


class Timer(Model):
    id: int
    kind: str  # Timers that run the same code are of one kind.
    due_in_ms: float


class View(Model):
    path: str  # With a hash router's route.
    marks: list[Mark]
    has_same_marks: bool = False  # As in the last view, so the page has left them out.
    dialogs: list[str]
    mounted_roots: int  # Of the app's framework.
    timers: list[Timer]  # Soonest first.
    scripts_loaded: int = 0  # Since the first look. One from the cache makes no request.
    is_leaving: bool = False  # A navigation has begun since the last look.
    has_sign_in_form: bool = False
    error_page: str | None = None  # Names the framework, if this is its own error page.
    choices: list[str] = []  # What is checked, pressed or selected.
    typed: list[str] = []  # Into this document's text fields, passwords aside.
    has_stored_input: bool = False  # Some of that is in the page's storage.
    stored: list[int] = []  # A hash of each word in the storage and the cookies, with its key.
    ever_stored: list[int] = []  # The same, as this document's requests went out.
    times_forced: int = 0  # How many requests the sweep had answered its own way by then.
    missed_in_reply: list[str] = []  # Fields that the app looked for in a made-up reply.


class Look(Command[View]):
    """Waits for the render, and describes the page. `fire` first runs that timer early."""

    command = "look"
    part = "sweep"

    fire: int | None = None
    has_last_view: bool = False  # The document's last answer has arrived.
