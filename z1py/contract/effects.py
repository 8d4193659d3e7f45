"""Actions, and what they are reported to have caused."""

from z1py.contract.access import Tier
from z1py.contract.model import Model
from z1py.contract.operation import Command, Operation, Result
from z1py.contract.requests import RequestRecord
from z1py.contract.text import one_line, within


class Changes(Model):
    """What the page has shown since the action began."""

    appeared: list[str] = []
    vanished: list[str] = []
    dialogs: list[str] = []
    navigating: bool = False  # Another document is on its way.


class Acted(Model):
    did: str
    changes: Changes


class Settle(Command[Changes]):
    """Waits for the render that follows a reply."""

    command = "settle"
    part = "dom"


class Effects(Result):
    did: str
    url: str | None = None  # Only if it changed.
    dialogs: list[str] = []
    requests: list[RequestRecord] = []
    errors: list[str] = []
    appeared: list[str] = []
    vanished: list[str] = []

    def render(self) -> str:
        """Under 1,000 characters; what comes later gets the room that is left."""
        lines = [one_line(self.did, 160)]
        if self.url is not None:
            lines.append(f"url {one_line(self.url, 100)}")
        lines += within([one_line(dialog, 100) for dialog in self.dialogs], 100)
        lines += within([f"error: {one_line(error, 170)}" for error in self.errors], 190)
        room = 900 - sum(len(line) + 1 for line in lines)
        # What is still open or went wrong matters most, if not all fit.
        requests = sorted(self.requests, key=lambda request: _went_well(request))
        lines += within([one_line(request.line(), 170) for request in requests], room * 3 // 5)
        room = 940 - sum(len(line) + 1 for line in lines)
        for sign, changes in (("+", self.appeared), ("-", self.vanished)):
            share = room // 2 if self.appeared and self.vanished else room
            if shown := within([one_line(change, min(share, 120)) for change in changes], share):
                lines.append(f"{sign} {', '.join(shown)}")
        return "\n".join(lines)


def _went_well(request: RequestRecord) -> bool:
    return not request.pending and not request.error and (request.status or 0) < 400


class Action(Operation[Effects]):
    """An operation that the page carries out, and that is answered with its effects."""

    tier = Tier.WRITE
    destructive = True  # A click can delete anything that the app can.

    @classmethod
    def page_answer_type(cls) -> type[Model]:
        return Acted
