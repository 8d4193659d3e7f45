"""What a page shows, in terms that two loads of it can be compared by."""

from typing import Literal

from z1py.contract.model import Model
from z1py.contract.operation import Command, Done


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
    is_in_layout: bool = False  # In the header or the navigation, which other pages have too.
    is_in_control: bool = False  # It is a button or a label, or a part of one.
    is_announced: bool = False  # In a live region.
    is_styled_as_success: bool = False  # It is in a message whose class or type says so.
    is_busy: bool = False  # It is animated, or its ARIA state says so.


class View(Model):
    path: str  # With a hash router's route.
    marks: list[Mark]
    has_same_marks: bool = False  # As in the last view, so the page has left them out.
    dialogs: list[str]
    mounted_roots: int  # Of the app's framework.
    elapsed_ms: float = 0  # On the document's clock.
    is_leaving: bool = False  # A navigation has begun since the last look.
    has_sign_in_form: bool = False
    error_page: str | None = None  # Names the framework, if this is its own error page.
    choices: list[str] = []  # What is checked, pressed or selected.
    is_control_locked: bool = False  # The last one that was pressed takes no further press.
    typed: list[str] = []  # Into this document's text fields, passwords aside.
    has_typed_password: bool = False
    has_stored_input: bool = False  # Some of that is in the page's storage.
    stored: list[int] = []  # A hash of each word in the storage and the cookies, with its key.
    ever_stored: list[int] = []  # The same, as this document's requests went out.
    socket_openers: list[int] = []  # A hash of each stack that has opened a WebSocket.
    times_forced: int = 0  # How many requests the sweep had answered its own way by then.
    missed_in_reply: list[str] = []  # Fields that the app looked for in a made-up reply.
    has_used_reply: bool = False  # It has read a field of one.


class Look(Command[View]):
    """Waits until the page has done all that takes none of its time, and describes it."""

    command = "look"
    part = "sweep"

    has_last_view: bool = False  # The document's last answer has arrived.
    has_endless_reply: bool = False
    has_answered_a_worker: bool = False  # Since the last look.
    acknowledged: list[str] = []  # socket.io's calls, whose answers may still be on their way.
    most_ms: float  # For work that never ends.


class TimePassed(Model):
    has_run: bool  # Any timer.
    is_over: bool  # No timer is left that is worth running.
    is_background: bool  # The last one goes back to before the latest step.


class PassTime(Command[TimePassed]):
    """Runs the page's timers in their order, until one sends a request or changes the page."""

    command = "pass_time"
    part = "sweep"

    longest_ms: float  # A timer with a longer delay runs only if it falls due on the way.
    begins_round: bool
    follows_a_retry: bool = False
    is_for_the_step: bool = False  # Only for the timers that the latest step has led to.


class Pause(Command[Done]):
    """Lets so much of the page's time pass, whatever it does."""

    command = "pause"
    part = "sweep"

    ms: float
    dropped: list[str] = []  # The paths of sockets whose end the page must hear first.


class Reach(Model):
    scrolls_sideways: bool = False
    out_of_reach: list[str] = []  # The names of controls.


class MeasureReach(Command[Reach]):
    command = "measure_reach"
    part = "sweep"


class Reopened(Model):
    has_left: bool  # The page has shown something else in between.
    remembers: bool  # One of the messages has come back, if only for an instant.
    awaits_code: bool = False  # The page is still there, and the next one may be loading.


class ReadAgain(Command[Done]):
    """Has the page's libraries repeat the reads of its load that have failed."""

    command = "read_again"
    part = "sweep"

    paths: list[list[str]]  # The segments of each.


class ReopenRoute(Command[Reopened]):
    """Has the app's router leave the page and come back, which mounts its components anew."""

    command = "reopen_route"
    part = "sweep"

    url: str
    messages: list[str] = []  # Texts that the page has shown for a failure.
    forgets_replies: bool = False  # Those in the cache of a query library.
    goes_on: bool = False  # From where it has awaited code.
