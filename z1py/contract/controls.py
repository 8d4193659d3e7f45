"""The controls and links of a screen, for a sweep that explores it."""

from typing import Literal

from z1py.contract.input import FieldValue
from z1py.contract.model import Model
from z1py.contract.operation import Command

COVERED = "a dialog covers it"


class Locator(Model):
    selector: str
    nth: int | None = None


class Control(Model):
    kind: Literal["button", "tab", "form", "field", "select", "file", "scroll", "row", "link"]
    name: str  # With no record's name in it.
    likeness: str  # The same for the controls of alike rows, and on every load.
    code: int = 0  # A hash of its handlers, where they can be read.
    at: Locator  # Of a form: its button, or the field to press Enter in.
    shown_by: Locator | None = None  # It is hidden until the pointer is on that.
    is_in_layout: bool = False  # In the header or the navigation, which other pages have too.
    block: int = 0  # A hash of the text around it, up to a part with links or records.
    is_in_dialog: bool = False
    obstacle: str | None = None  # Why it cannot be used now.
    rival: Locator | None = None  # Its neighbour, such as the next tab.
    options: list[str] = []  # Of a select: other values, and last the chosen one.
    values: list[FieldValue] = []  # For a form's fields, or for a field.
    optional: list[str] = []  # The selectors of those that a form does not say it needs.
    lists: list[Locator] = []  # A form's own dropdowns, which must be opened to choose from.
    pickers: list[Locator] = []  # Its read-only fields, which may open a calendar.
    files: list[FieldValue] = []  # With the name of a file that each takes.
    has_button: bool = True
    must_send: bool = False  # It is a real form, and not a box with a field and a button.
    is_search: bool = False
    alike: int = 0  # How many others it stands for.

    @property
    def only_looks(self) -> bool:
        """Scrolling and pointing are no part of the coverage, unless they bring something."""
        return self.kind in ("scroll", "row")


class Link(Model):
    path: str  # With the query, and with a hash router's route.
    name: str
    selector: str | None = None  # If it is visible.
    group: str | None = None  # The same for the links of alike rows.
    is_in_layout: bool = False  # As in a sidebar's menu.
    changes_data: bool = False  # Its markup says so, as `data-method` does.
    is_guarded: bool = False  # The page asks before it follows it.


class Refusal(Model):
    """Of a field that does not take what it holds."""

    name: str
    message: str
    better: FieldValue | None


class ScreenContent(Model):
    controls: list[Control]
    links: list[Link]
    routes: list[str]  # The router's table, such as `/orders/:id`.
    refusals: list[Refusal]
    path: str
    controls_left_out: int = 0
    lazy_script: str | None = None  # The first that the last step has loaded.


class ReadScreen(Command[ScreenContent]):
    command = "read_screen"
    part = "explore"
    answer_holds_page_text = False  # A redacted selector or link would lead nowhere.


class LinkPaths(Model):
    paths: list[str]


class FindGuardedLinks(Command[LinkPaths]):
    """Clicks these links without following them, and gives those that ask for a confirmation."""

    command = "find_guarded_links"
    part = "explore"
    answer_holds_page_text = False

    paths: list[str]


class FindLastPressed(Command[Locator]):
    """Whatever it now says. Fails if it is gone or disabled."""

    command = "find_last_pressed"
    part = "explore"
    answer_holds_page_text = False
