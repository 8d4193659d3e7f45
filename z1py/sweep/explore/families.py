"""Pages that are one: the records of a list, and the languages of a page."""

import re
from collections import defaultdict
from locale import locale_alias

from z1py.contract.controls import Link
from z1py.sweep.routes import route_segments
from z1py.sweep.words import OPENING

ID = ":id"
_FEWEST_ROWS = 3
_MOST_OF_A_MENU = 20
_LOCALE = re.compile(r"([a-z]{2})([-_][A-Za-z]{2,4})?")

Route = tuple[str, ...]


class Families:
    def __init__(self) -> None:
        self.known: set[Route] = set()
        self._rows: set[Route] = set()  # Each is linked beside others of its folder.
        self._languages: set[str] = set()

    def learn(self, links: list[Link]) -> None:
        """Rows that link to `/blog/first-post`, `/blog/second-post` and so on."""
        rows: dict[tuple[str, Route], set[str]] = defaultdict(set)
        languages: dict[Route, set[str]] = defaultdict(set)
        for link in links:
            *folder, last = segments = route_segments(link.path) or [""]
            if link.group and folder and folder[-1] != "#" and not is_for_a_new_record((last,)):
                rows[link.group, tuple(folder)].add(last)
            if _is_a_language(segments[0]):
                languages[tuple(segments[1:])].add(segments[0])
        self._languages.update(*(each for each in languages.values() if len(each) > 1))
        menus = {link.group for link in links if link.is_in_layout}
        for (group, above), names in rows.items():
            if len(names) >= _FEWEST_ROWS:
                self._rows.update((*above, each) for each in names)
                is_a_list = len(names) > _MOST_OF_A_MENU and group not in menus
                if is_a_list or all(map(_looks_like_a_slug, names)):
                    self.known.add((*above, ID))

    def family_of(self, route: Route) -> Route:
        """`/contacts/new` is none of the contacts that it stands beside."""
        family = (*route[:-1], ID)
        is_a_record = route in self._rows or _looks_like_a_slug(route[-1] if route else "")
        return family if family in self.known and is_a_record else route

    def in_any_language(self, route: Route) -> Route:
        return route[1:] if route[:1] and route[0] in self._languages else route


def is_for_a_new_record(route: Route) -> bool:
    """A router may well give it the route of those that exist."""
    return bool(route) and route[-1] in (*OPENING, "new")


def _is_a_language(segment: str) -> bool:
    found = _LOCALE.fullmatch(segment)
    return bool(found) and segment[:2] in locale_alias


def _looks_like_a_slug(name: str) -> bool:
    return "-" in name or not name.islower()
