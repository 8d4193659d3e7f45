"""Keeps one entry for each page, control and request that a sweep has seen."""

from collections.abc import Iterable

from z1py.contract.coverage import DOUBTFUL, STOPPED_FIRST, Covered, Hindrance
from z1py.contract.text import counted, within
from z1py.sweep.judging.arrival import SIGN_IN_REMEDY

_KINDS = ("page", "data", "control", "request")
_STATUSES = ("excluded", "same", "gap", "judged")
_GRAVEST_FIRST: tuple[Hindrance, ...] = ("server", "sign-in", "failure", "reply", "limit")
MAX_EXAMPLES_LENGTH = 120


class Coverage:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str, str], Covered] = {}

    @property
    def entries(self) -> list[Covered]:
        return sorted(self._entries.values(), key=lambda e: (e.page, _KINDS.index(e.kind), e.name))

    def add(self, *entries: Covered) -> None:
        """Of several about one thing, the one that says most stays."""
        for entry in entries:
            key = entry.kind, entry.page, entry.name
            self._entries[key] = max(self._entries.get(key, entry), entry, key=_weight)

    def has_judged(self, page: str) -> bool:
        entry = self._entries.get(("page", page, ""))
        return entry is not None and entry.status == "judged" and entry.reason != DOUBTFUL

    def hindrance(self) -> tuple[Hindrance, str] | None:
        """The gravest thing that has kept the sweep from a part of the app, and its sentence."""
        for hindrance in _GRAVEST_FIRST:
            if gaps := [each for each in self.entries if each.hindrance == hindrance]:
                return hindrance, _sentence(hindrance, gaps)
        return None


def _weight(entry: Covered) -> tuple[int, ...]:
    is_settled = entry.reason != STOPPED_FIRST
    return bool(entry.hindrance), is_settled, _STATUSES.index(entry.status), entry.is_proven


def _sentence(hindrance: Hindrance, gaps: list[Covered]) -> str:
    pages = counted(len({each.page for each in gaps}), "page")
    if hindrance == "sign-in":
        cause = "it has none, or the session has ended"
        return f"A sign-in keeps it from {pages}: {cause}. {SIGN_IN_REMEDY}"
    causes = {
        "server": "A server is down",
        "failure": "A request fails even when Z1 forces nothing",
        "reply": "A page needs the reply to a request that was kept back",
        "limit": "A limit was reached",
    }
    return f"{causes[hindrance]}, on {pages}: {_examples(gaps)}. {gaps[0].remedy or ''}".strip()


def _examples(gaps: Iterable[Covered]) -> str:
    named = dict.fromkeys(f"{each.name or each.page} ({each.reason})" for each in gaps)
    return ", ".join(within(list(named), MAX_EXAMPLES_LENGTH))
