"""A second record of a page, if it has more to it than the first: another user's profile, say."""

from collections import defaultdict

from z1py.sweep.explore.families import ID
from z1py.sweep.explore.screens import Screen
from z1py.sweep.routes import route_of

ANOTHER = "?another"  # Ends the name of its page.
MAX_RECORDS_OPENED = 3


class OtherRecords:
    def __init__(self) -> None:
        self.kept: set[str] = set()
        self._first: dict[str, Screen] = {}
        self._opened: dict[str, set[tuple[str, ...]]] = defaultdict(set)

    def note(self, load: Screen) -> None:
        if ID in load.page and "?" not in load.page:
            self._first[load.page] = load
            self._opened[load.page].add(route_of(load.offers.path))

    def take(self, url: str, page: str) -> str | None:
        """The name under which to open it, if it is worth a look."""
        opened = self._opened[page]
        is_due = 0 < len(opened) < MAX_RECORDS_OPENED and page + ANOTHER not in self.kept
        if not is_due or route_of(url) in opened:
            return None
        opened.add(route_of(url))
        return page + ANOTHER

    def keeps(self, load: Screen) -> bool:
        """If it runs code that the first does not. Only its further controls are then tried."""
        if first := self._first.get(load.page.removesuffix(ANOTHER)):
            load.known_controls = {each.likeness for each in first.offers.controls}
        if first is None or _code_of(load) - _code_of(first):
            self.kept.add(load.page)
        return load.page in self.kept


def _code_of(load: Screen) -> set[object]:
    usable = (each for each in load.offers.controls if not (each.obstacle or each.only_looks))
    return {
        *(each.code or each.likeness for each in usable),
        *(each.name for each in load.targets),
    }
