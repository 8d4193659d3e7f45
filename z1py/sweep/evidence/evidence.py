"""All the visits that bear on one endpoint, and the comparisons that checks share."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import Literal

from z1py.contract.model import Model
from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.evidence.garbage import is_a_script_error, missing_values_in, new_garbage
from z1py.sweep.evidence.views import (
    KnownContent,
    changing_slots,
    stands_in_for_data,
    tells_of_a_failure,
    varying_slots,
    wording,
)
from z1py.sweep.evidence.visit import PageError, Sent, Visit
from z1py.sweep.experiments import Trait, has, state_with

_SHORTEST_TELLING_TEXT = 3
_COMPARED_LENGTH = 40  # A page may cut a long text.
OF_HYDRATION = re.compile(r"Hydration failed|error while hydrating")

Value = str | float


class Evidence(Model):
    healthy: list[Visit]  # A second one shows what differs from load to load.
    forced: dict[State, Visit]  # A state that is missing could not be forced.
    request: Sent = Sent(method="GET", segments=[])
    pattern: list[str] = []  # The request's segments, with `*` for each id.
    reply: Literal["real", "made up", "none"] = "real"  # What the healthy visits were given.
    is_on_server: bool = False  # The app's server sends the request.
    is_search: bool = False  # A search field does.
    is_one_record: bool = False  # A read of its path gives one record, as `/settings` does.
    load: Visit | None = None  # The healthy page with no step taken, if the request needs any.
    reply_values: list[Value] = []  # The texts and numbers of the healthy reply.
    reply_fields: list[str] = []
    other_values: list[Value] = []  # Those of the page's other replies.
    read_meanwhile: list[Value] = []  # Those of the replies that the same step brings.
    reads_by_post: list[str] = []  # The names of such requests of the page.
    known_ids: list[str] = []  # Of the records in any of them.
    is_empty: bool = False  # The healthy reply has lists, and no record in them.
    has_nulls: bool = False  # The healthy reply has.
    has_records: bool = False  # It has several, so its list is no way to look one up.
    is_markup: bool = False  # Its reply goes into the page as it is.
    is_sent_by_htmx: bool = False
    awaited_fields: list[str] = []  # Those with a value in the read that fills a write's form.
    subject_values: list[Value] = []  # Of the record that a write's path names.
    listed_values: list[Value] = []  # Of the list that is read from a write's own path.
    layout: list[str] = []  # Texts that other pages show too, and without this request.

    @property
    def is_write(self) -> bool:
        return self.request.is_write and self.request.step > 0

    @property
    def loaded(self) -> Visit:
        return self.load or self.healthy[0]

    def is_the_request(self, sent: Sent) -> bool:
        asked = self.request
        if (sent.method, sent.operation) != (asked.method, asked.operation):
            return False
        pairs = zip(self.pattern, sent.segments, strict=False)
        return len(self.pattern) == len(sent.segments) and all(
            a == b or (a[:1] == "*" and b.endswith(a[1:])) for a, b in pairs
        )

    @cached_property
    def accepted(self) -> list[Visit]:
        """The healthy visits, less those whose page may have rejected a made-up reply."""
        if self.reply != "made up":
            return self.healthy if self.reply == "real" else []
        known = _errors_of(usual := [self.loaded, *self._visits(Trait.PENDING)])
        return [
            visit
            for visit in self.healthy
            if not any(view.missed_in_reply for view in visit.views)
            and _errors_of([visit]) <= known
            and visit.has_logged_an_error <= any(e.has_logged_an_error for e in usual)
            and not _has_complained(visit)
        ]

    @cached_property
    def successes(self) -> list[Visit]:
        """Those that show how the page looks when all has gone well."""
        if not self.is_write:
            return self.accepted
        stayed = [visit for visit in self.accepted if not visit.left_for]
        agree = all(self.look_alike(a.settled, b.settled) for a, b in pairwise(stayed))
        return stayed if agree or self.reply == "real" else []  # Or it insists on one status.

    def error_page(self, state: State) -> str | None:
        shown = self.forced[state].final.error_page
        return None if any(view.error_page for view in self.healthy_views()) else shown

    def new_error(self, state: State) -> PageError | None:
        if self.is_on_server and (thrown := self.forced[state].server_error):
            # The browser hears of it as well, even where the app's own error page has taken it.
            return thrown if self.error_page(state) else None
        usual = self.healthy
        if self.is_write and not has(state, Trait.PENDING):
            usual = [self.loaded, *self.accepted, *self._visits(Trait.PENDING)]
        known = _errors_of(usual)
        # The recorded HTML has the real data, so a forced reply cannot agree with it.
        errors = (e for e in self.forced[state].errors if not OF_HYDRATION.search(e.text))
        return next((each for each in errors if wording(each.text) not in known), None)

    def slip_in_rendering(self, state: State) -> PageError | None:
        """What a boundary has caught, if the code has slipped, and has not passed a failure on."""
        placed = (each for each in self._newly_caught(state) if each.source)
        return next((each for each in placed if is_a_script_error(each.text)), None)

    def logged_slip(self, state: State) -> PageError | None:
        """One that a router, a server or a `catch` has taken."""
        visit, known = self.forced[state], {e.source for each in self.healthy for e in each.logged}
        new = (e for e in (*visit.logged, visit.server_error) if e and e.source not in known)
        return next((each for each in new if each.source and is_a_script_error(each.text)), None)

    def _without_its_own_nulls(self, view: View) -> View:
        """The real reply may have one already, which is no excuse."""
        own = missing_values_in(view, self.reply_values + self.other_values)
        return view.model_copy(update={"marks": [mark for mark in view.marks if mark not in own]})

    def _newly_caught(self, state: State) -> list[PageError]:
        known = {each.source for visit in (self.loaded, *self.accepted) for each in visit.caught}
        return [each for each in self.forced[state].caught if each.source not in known]

    def has_unmounted(self, state: State) -> bool:
        if self.is_on_server:  # Its page is whole before any framework has mounted.
            return False
        least = min(view.mounted_roots for view in self.normal_views())
        views = self.forced[state].views
        left = self.forced[state].final.mounted_roots
        # An app that waits for its first reply behind a splash screen has not mounted yet.
        has_tried = self.new_error(state) or any(view.mounted_roots > left for view in views)
        if left >= least or not has_tried:
            return False
        # The root that has gone may be a library's own, on a page that the app has left.
        final, loaded = self.forced[state].final, self.loaded.settled
        said = self.known_content(self.normal_views()).added_in(final)
        # Or it is that of a dialog or a toast, and the page itself is as it was.
        before, now = ({mark.text for mark in each.marks if mark.text} for each in (loaded, final))
        is_whole = left >= loaded.mounted_roots and len(before & now) > len(before - now)
        return not (left and (is_whole or any(mark.text for mark in said)))

    def garbage(self, state: State) -> tuple[Mark, View] | None:
        healthy = self.normal_views() + [view for each in self.accepted for view in each.views]
        visit = self.forced[state]
        if self.has_nulls and has(state, Trait.ODD) and not has(state, Trait.LONG):
            healthy = [*map(self._without_its_own_nulls, healthy), *self.reference(Trait.PENDING)]
        earlier = (
            [] if has(state, Trait.PENDING | Trait.EMPTY | Trait.ODD) else reversed(visit.views)
        )
        found = ((new_garbage(view, healthy), view) for view in (visit.final, *earlier))
        return next(((mark, view) for mark, view in found if mark), None)

    def views_before(self) -> list[View]:
        return [visit.before_trigger for visit in self.healthy if visit.before_trigger]

    @property
    def pointed(self) -> list[View]:
        return [visit.pointed for visit in self.forced.values() if visit.pointed][:1]

    def normal_views(self) -> list[View]:
        views = self.views_before() + [visit.settled for visit in self.successes]
        return self.pointed + (views or self.healthy_views())

    def healthy_views(self) -> list[View]:
        return [visit.settled for visit in self.healthy]

    def reference(self, trait: Trait) -> list[View]:
        """How the page looks in that state; nothing if it crashed there, or was not forced."""
        return [visit.settled for visit in self.sound(trait)]

    def sound(self, trait: Trait) -> list[Visit]:
        state = state_with(trait)
        is_broken = state in self.forced and (
            self.forced[state].is_frozen
            or self.new_error(state)
            or self.has_unmounted(state)
            or self.error_page(state)
            or self._newly_caught(state)
        )
        return [] if is_broken else self._visits(trait)

    def known_content(self, views: list[View]) -> KnownContent:
        return KnownContent(views, self.varying)

    def look_alike(self, one: View, other: View) -> bool:
        return not (
            self.known_content([one]).added_in(other) or self.known_content([other]).added_in(one)
        )

    @cached_property
    def varying(self) -> Counter[int]:
        """What differs from load to load, or changes by itself."""
        before = [visit.before_trigger for visit in self.forced.values() if visit.before_trigger]
        slots = varying_slots([*(visit.loaded for visit in self.healthy), *before])
        slots |= changing_slots(self.loaded.views[self.loaded.settled_at :])
        return slots if self.reply == "made up" else slots | varying_slots(self.healthy_views())

    def added(self, state: State) -> tuple[list[Mark], View]:
        """What the page shows for this state and for no other, and the view that has it."""
        visit, known_content = self.forced[state], self._known_before(state)
        marks = known_content.added_in(visit.final)
        if has(state, Trait.PARTIAL):  # The start of the answer is no message.
            whole = [mark.text for view in self.healthy_views() for mark in view.marks]
            return [
                m for m in marks if not (m.text and any(m.text in e for e in whole))
            ], visit.final
        if has(state, Trait.PENDING | Trait.EMPTY | Trait.ODD) or not all(
            map(stands_in_for_data, marks)
        ):
            return marks, visit.final
        # A toast counts though it has gone. A promise to try again ends with the next try.
        for view, following in reversed(list(pairwise(visit.views))):
            if view.times_forced == following.times_forced:
                lasting = {wording(mark.text) for mark in known_content.added_in(following)}
                if marks := [
                    m for m in known_content.added_in(view) if wording(m.text) not in lasting
                ]:
                    return marks, view
        return [], visit.final

    def passing_words(self, state: State) -> list[str]:
        """Those that this state and the wait for it bring, and that the page has not had before."""
        visits = [self.forced[state], *self._visits(Trait.PENDING)]
        views = [view for each in visits for view in (*each.while_held, *each.views)]
        return sorted(_words_of(views) - _words_of([self.healthy[0].loaded]))

    def _known_before(self, state: State) -> KnownContent:
        if has(state, Trait.EMPTY | Trait.ODD):
            return self.known_content(self.normal_views())
        if has(state, Trait.PENDING):
            # Only settled views: before its short timers, even the healthy page shows a spinner.
            return self.known_content(self.normal_views() + self.reference(Trait.EMPTY))
        visits = [*self.sound(Trait.EMPTY), *self.sound(Trait.PENDING), *self.successes]
        return self.known_content(self.normal_views() + [view for v in visits for view in v.views])

    def _visits(self, trait: Trait) -> list[Visit]:
        state = state_with(trait)
        return [self.forced[state]] if state in self.forced else []


def shows_any(text: str, values: list[Value]) -> bool:
    """Whether the text has one of a reply's texts in it."""
    shown = text.casefold()
    return any(
        len(value) >= _SHORTEST_TELLING_TEXT and value[:_COMPARED_LENGTH].casefold() in shown
        for value in values
        if isinstance(value, str)
    )


def _has_complained(visit: Visit) -> bool:
    before = KnownContent([visit.loaded], Counter())
    views = (each for each in visit.views if each.path == visit.loaded.path)
    return any(tells_of_a_failure(mark) for view in views for mark in before.added_in(view))


def _words_of(views: list[View]) -> set[str]:
    texts = {mark.text.lower() for view in views for mark in view.marks}
    return set(re.findall(r"[^\W\d_]{2,}", " ".join(texts)))


def _errors_of(visits: list[Visit]) -> set[str]:
    return {wording(error.text) for visit in visits for error in visit.errors}
