"""What a sweep has judged, what it has not, and what it has let through to a server."""

import shlex
from typing import Literal

from z1py.contract.model import Model

# Why a gap leaves the sweep unfinished. It has lost the first three.
Hindrance = Literal["server", "browser", "sign-in", "failure", "reply", "limit"]
LOSSES = ("server", "browser", "sign-in")

NEEDLESS = "the page does not show its data"
DOUBTFUL = "it may be broken, which this sweep could not tell"
# Each of these ends with a page.
SAME_CODE = "the same code sends it on "
OTHER_FAILURES = "its other kinds of failure are judged on "
STOPPED_FIRST = "the sweep was stopped first"


class Covered(Model):
    """What came of one page, control or request. `data` is what a page has with no request."""

    kind: Literal["page", "control", "request", "data"]
    page: str
    name: str = ""  # Such as `the form "Invite"` or `GET /api/users`.
    status: Literal["judged", "same", "excluded", "gap"]
    reason: str | None = None  # For `same`, the proof.
    remedy: str | None = None
    hindrance: Hindrance | None = None

    @property
    def is_proven(self) -> bool:
        """Any verdict on a request that the page ignores would hold for a broken page too."""
        return self.status == "judged" and self.reason != NEEDLESS


class NotReached(Model):
    page: str
    control: str | None = None  # Such as `the form "Invite"`. None for the page itself.
    reason: str
    needs_sign_in: bool = False


class Crossing(Model):
    """Something other than a plain read that has left the lanes, or has been kept in them."""

    request: str  # Also a match for it.
    kind: Literal["read", "renewal", "write"]
    reason: str
    page: str  # The first that had it.
    count: int = 1
    allow: str | None = None  # The flag that would let it through.


def flag_for(name: str, match: str) -> str:
    return f"--{name} {shlex.quote(match)}"


def not_reached_in(coverage: list[Covered]) -> list[NotReached]:
    return [
        NotReached(
            page=each.page,
            control=each.name or None,
            reason=each.reason or "",
            needs_sign_in=each.hindrance == "sign-in",
        )
        for each in coverage
        if (each.status == "gap" and each.kind != "data")
        or (each.status == "excluded" and each.kind == "page")
    ]
