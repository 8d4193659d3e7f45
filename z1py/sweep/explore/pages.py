"""The pages of an app that are still to be swept. Those that differ only in an id are one."""

import re
from collections import Counter, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import parse_qsl, quote, urlsplit

from z1py.contract.controls import Link
from z1py.contract.coverage import STOPPED_FIRST, Covered, flag_for
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern, query_pairs
from z1py.core.secrets.redaction import redact_url
from z1py.sweep.effects import SIGN_OUT
from z1py.sweep.endpoints import RecordIds
from z1py.sweep.explore.families import ID, Families, Route, is_for_a_new_record
from z1py.sweep.explore.other_records import ANOTHER, OtherRecords
from z1py.sweep.explore.screens import Screen
from z1py.sweep.protocols.rest import fields_of
from z1py.sweep.records import LOOKS_LIKE_AN_ID, leaves
from z1py.sweep.routes import route_of, route_segments
from z1py.sweep.safety.guard import Guard
from z1py.sweep.safety.ledger import match_for

MAX_QUERIES = 5  # Of one path, such as `?view=orders`.
_NO_PAGE = re.compile(r"/api/|[^?#]*\.(?!html?\b|php\b|aspx?\b)[a-z][a-z\d]{1,3}($|[?#])")
_CATCHES_ALL = re.compile(r"\*|\$$")


@dataclass(frozen=True)
class Page:
    url: str
    pattern: str
    is_linked: bool  # Or only the router's table has it.

    @property
    def is_another_record(self) -> bool:
        return self.pattern.endswith(ANOTHER)


class PageQueue:
    def __init__(self, excluded: Iterable[Pattern], guard: Guard, app: Origin) -> None:
        self._left: dict[str, Covered] = {}
        self._guard = guard
        self._app = app
        self._excluded = list(excluded)
        self._ids = RecordIds()
        self._table: list[Route] = []  # The router's.
        self._families = Families()
        self._in_a_language: dict[Route, str] = {}  # The pattern that stands for all of them.
        self._waiting: deque[tuple[Link, str]] = deque()  # With the page that has it.
        self._offered: set[str] = set()
        self._taken: set[str] = set()
        self._queries: Counter[str] = Counter()
        self._senders: dict[Route, Hashable] = {}
        self._records = OtherRecords()

    @property
    def covered(self) -> list[Covered]:
        """The pages that were left alone. A link that is unsafe may have had a safe twin."""
        return [
            e
            for e in self._left.values()
            if e.page not in self._taken or not e.remedy or e.hindrance
        ]

    @property
    def offered(self) -> list[str]:
        return sorted(each for each in self._offered if "?" not in each)

    def unlike(self, urls: list[str], paths: Iterable[str]) -> list[str]:
        """Those of the paths that are none of the URLs, in any language."""
        first: dict[Route, str] = {}
        for path in (*urls, *sorted(paths, key=len)):
            first.setdefault(self._families.in_any_language(tuple(route_segments(path))), path)
        return [each for each in first.values() if each not in urls]

    def go_on_from(self, carried: list[str], reached: list[str]) -> None:
        """These patterns are not looked for again."""
        self.add_routes(each for each in (*carried, *reached) if ID in each and "?" not in each)
        self._taken.update(carried, reached)
        self._records.kept.update(carried, reached)

    def patterns_of(self, links: list[Link]) -> set[str]:
        return {self._pattern_of(each.path) for each in links if not _NO_PAGE.match(each.path)}

    def add_routes(self, paths: Iterable[str]) -> None:
        for path in paths:
            if not _CATCHES_ALL.search(path):
                required = re.sub(r"/(:[^/]*\?|\{-[^/]*\})", "", path) or "/"
                route = tuple(
                    ID if e[0] == ":" else e for e in route_segments(required.replace("?", ""))
                )
                self._table += [] if route in self._table else [route]

    def add_links(self, links: list[Link], page: str = "") -> None:
        self._families.learn([*links, Link(path=page, name="")])
        for link in links:
            if link.path not in self._offered and not _NO_PAGE.match(link.path):
                self._offered.add(link.path)
                self._waiting.append((link, page))

    def next(self) -> Page | None:
        """Links come first, because they give the ids that the router's table lacks."""
        while self._waiting or self._offer_a_route():
            link, page = self._waiting.popleft()
            pattern = self._may_follow(link, page) and (
                self._take(link.path) or self._records.take(link.path, self._pattern_of(link.path))
            )
            if pattern and not (
                self._is_left_out(link.path, pattern) or self._is_translated(pattern)
            ):
                return Page(link.path, pattern, is_linked=bool(page))
        return None

    def _offer_a_route(self) -> bool:
        """A router's table also has those that give data or a file."""
        paths = (_joined(route) for route in self._table if ID not in route)
        new = (
            e for e in paths if not (e in self._taken or e in self._offered or _NO_PAGE.match(e))
        )
        if path := next(new, None):
            self.add_links([Link(path=path, name="")])
        return path is not None

    def arrive(self, screen: Screen, asked: Page | None) -> bool:
        """Names the screen's page. False if it has turned out to be one that was seen before."""
        assert screen.content
        if asked and asked.is_another_record:
            screen.page = asked.pattern
            is_there = route_of(screen.content.path) == route_of(asked.url)
            if not (is_there and self._records.keeps(screen)):
                return False
        self._ids.merge(screen.policy.recording.ids)
        self.add_routes(screen.content.routes)
        self.add_links(screen.content.links, screen.page)
        landed = screen.content.path
        # A router may know a lazily loaded part of its table only now.
        is_as_asked = asked and asked.pattern.partition("?")[0] == self._pattern_of(landed)
        if asked and is_as_asked:
            screen.page = asked.pattern
        elif pattern := self._take(landed):
            screen.page = pattern
        else:
            self._leave(screen.page, "same", f"it leads to {self._pattern_of(landed)}")
            return False
        if self._is_a_sibling(screen):
            self._leave(screen.page, "same", "the same code has loaded it for another record")
            return False
        self._records.note(screen)
        return not (self._is_left_out(landed, screen.page) or self._is_translated(screen.page))

    def give_up(self, reason: str, *, is_asked: bool | None = None) -> None:
        """`is_asked` says of a limit whether the user has set it."""
        while page := self.next():
            if page.is_another_record:
                continue
            entry = self._leave(page.pattern, "excluded" if is_asked else "gap", reason)
            if is_asked is False:
                entry.hindrance, entry.remedy = "limit", "Pass --max-pages."

    def note_as_unseen(self, page: Page) -> None:
        self._leave(page.pattern, "gap", STOPPED_FIRST)

    def finish(self) -> None:
        for route in self._table:
            path = _joined(route)
            is_left = self.is_excluded(path) or _NO_PAGE.match(path)
            if ID in route and path not in self._taken and not is_left:
                self._leave(path, "gap", "no link gives its id").remedy = "Sweep it with --url."

    def _may_follow(self, link: Link, page: str) -> bool:
        guard, own = self._guard, tuple(route_segments(link.path))
        address = Address.of("GET", self._app, link.path.partition("#")[0])
        # A hash router's route is its address, as far as a match goes.
        request = Request(replace(address, segments=route_of(link.path)), {})
        # `/posts/:id` also fits `/posts/purge`, and `/:user/:id` fits `/add/7`.
        ends_in_an_id = LOOKS_LIKE_AN_ID.fullmatch("".join(own[-1:])) and not address.query
        is_a_route = any(_fits(route, own) and route[-1:] != (ID,) for route in self._table) or (
            bool(ends_in_an_id) and (*own[:-1], ID) in self._table
        )
        effect = guard.effect_of_link(link, request, is_a_route=is_a_route)
        if not effect.reason:
            return True
        match, page = match_for(request, self._ids), page or link.path
        if not effect.is_write or (guard.names_as_allowed(request) and guard.takes_permit(request)):
            if self._pattern_of(link.path) not in self._taken:
                guard.ledger.note_sent(match, effect, page)
            return True
        guard.ledger.note_kept_back(match, effect, page)
        reason = "it signs out" if effect == SIGN_OUT else "it may change data"
        entry = self._leave(self._pattern_of(link.path), "gap", reason)
        entry.remedy = f"If it changes nothing, pass {flag_for('read', match)}."
        return False

    def _take(self, url: str) -> str | None:
        """Its pattern, unless that has been taken."""
        pattern = self._pattern_of(url)
        if pattern in self._taken and ID not in pattern and self._queries[pattern] < MAX_QUERIES:
            words = sorted(
                pair for pair in parse_qsl(urlsplit(url).query) if self._is_a_view(*pair)
            )
            variant = (
                redact_url(f"{pattern}?{'&'.join(map('='.join, words))}") if words else pattern
            )
            self._queries[pattern] += variant not in self._taken
            pattern = variant
        if pattern in self._taken:
            return None
        self._taken.add(pattern)
        return pattern

    def _is_a_view(self, name: str, value: str) -> bool:
        return value.isalpha() and name in (
            "page",
            "p",
            "view",
            "tab",
            "screen",
            "section",
            "route",
        )

    def _pattern_of(self, url: str) -> str:
        own = tuple(route_segments(url))
        fitting = [route for route in self._table if _fits(route, own)]
        if fitting:
            route = min(fitting, key=lambda route: route.count(ID))
            return _joined((*route[:-1], own[-1]) if is_for_a_new_record(own) else route)
        return _joined(self._families.family_of(tuple(route_segments(self._ids.page(url)))))

    def _is_a_sibling(self, screen: Screen) -> bool:
        """Whether the same lines have loaded the same page for another record."""
        *folder, last = route_segments(screen.page) or [""]
        own = [t for t in screen.targets if last in _named_by(t.healthy.request)]
        if (
            not (folder and own)
            or folder[-1] == "#"
            or last == ID
            or (*folder, last) in self._table
        ):
            return False
        family, code = (*folder, ID), tuple((t.place.source, *t.place.stack) for t in own)
        if (
            family in self._senders
            and self._senders[family] == code
            and all(t.place.source for t in own)
        ):
            self._families.known.add(family)
            self._taken.add(_joined(family))
            return True
        self._senders.setdefault(family, code)
        return False

    def is_excluded(self, url: str) -> bool:
        return any(each.matches_path(route_of(url)) for each in self._excluded)

    def _is_translated(self, pattern: str) -> bool:
        """Of a page that was taken before."""
        path, _, view = pattern.partition("?")
        route = (*self._families.in_any_language(tuple(route_segments(path))), view)
        if (first := self._in_a_language.setdefault(route, pattern)) != pattern:
            self._leave(pattern, "same", f"it is {first} in another language")
        return first != pattern

    def _is_left_out(self, url: str, pattern: str) -> bool:
        if is_excluded := self.is_excluded(url):
            self._leave(pattern, "excluded", "excluded")
        return is_excluded

    def _leave(self, page: str, status: Literal["same", "excluded", "gap"], reason: str) -> Covered:
        entry = Covered(kind="page", page=page, status=status, reason=reason)
        known = self._left.get(page)
        if known is None or (known.remedy and page in self._taken):
            self._left[page] = entry
        return entry


def _named_by(request: Request) -> set[object]:
    """A record may be asked for in the path, the query or the body."""
    in_query = (value for _, value in query_pairs(request.address.query))
    in_body = (value for _, value in leaves(fields_of(request)))
    return {*request.address.segments, *in_query, *in_body}


def _fits(route: Route, segments: Route) -> bool:
    pairs = zip(route, segments, strict=False)
    return len(route) == len(segments) and all(general in (ID, own) for general, own in pairs)


def _joined(route: Route) -> str:
    path = "/" + "/".join(quote(each, safe="@:,#!") for each in route)
    return re.sub(r"(?<=.)/#", "#", path) + "/" * (route[-1:] == ("#",))
