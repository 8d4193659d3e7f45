"""Judges a forced state by comparing its page with the healthy, the empty and the loading one."""

import re
from dataclasses import dataclass, field

from z1py.contract.runtime import ConsoleEntry
from z1py.contract.sweep import Mark, State, Verdict, View
from z1py.core.sweep.novelty import Familiar, looks_busy, restless_slots, wording

MAX_SHOWN_LENGTH = 200
_STILL_TRYING = re.compile(r"retrying|trying again|attempt|reconnecting", re.IGNORECASE)


@dataclass
class Visit:
    """One load of the page."""

    views: list[View] = field(default_factory=list)  # Each time it came to rest.
    settled: View | None = None  # Once its short timers had run.
    errors: list[ConsoleEntry] = field(default_factory=list)  # Uncaught ones.
    kept_navigating: bool = False  # Until the state was no longer forced.


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str | None = None
    shown: str | None = None
    error: ConsoleEntry | None = None


@dataclass
class Judge:
    """For one endpoint. A state that is missing from `visits` could not be forced."""

    healthy: Visit | None  # None for a write that was kept back.
    untouched: list[Visit]  # Loads with nothing forced and nothing clicked.
    visits: dict[State, Visit] = field(default_factory=dict)

    def judge(self, state: State) -> Judgement:
        visit = self.visits[state]
        if visit.kept_navigating:
            return Judgement("stuck", "reloads or redirects without end")
        final = visit.views[-1]
        if final.kept_from:
            return Judgement("ok", None, f"leaves for {final.kept_from}"[:MAX_SHOWN_LENGTH])
        known = {wording(error.text) for normal in self._normal() for error in normal.errors}
        error = next((each for each in visit.errors if wording(each.text) not in known), None)
        shown = self.news(state) or self._passing_news(state)
        if self._is_blank(state, final, crashed=error is not None):
            return Judgement("blank", error.text if error else "nothing is left", None, error)
        if error:
            return Judgement("crashed", error.text, shown, error)
        if shown or state == "empty":
            return Judgement("ok", None, shown)
        if state != "loading" and (spinner := self._loading_marks_in(final)):
            return Judgement("stuck", "still looks like loading", _shown(spinner))
        return self._silent(final)

    def news(self, state: State) -> str | None:
        """What the page shows now for this state and for no other."""
        return _shown(self._known_before(state).news_in(self.visits[state].views[-1]))

    def _passing_news(self, state: State) -> str | None:
        """A toast counts though it has gone; a promise to try again does not."""
        if state in ("loading", "empty"):
            return None
        familiar = self._known_before(state)
        passing = (familiar.news_in(view) for view in reversed(self.visits[state].views))
        return next((_shown(m) for m in passing if m and not _is_still_trying(m)), None)

    def _known_before(self, state: State) -> Familiar:
        if state == "empty":
            return self._familiar(self._normal_views())
        if state == "loading":
            # Only settled views: before its short timers, even the healthy page shows a spinner.
            return self._familiar(self._normal_views() + self._settled("empty"))
        references = (self.visits.get("empty"), self.visits.get("loading"), *self._normal())
        return self._familiar([view for visit in references if visit for view in visit.views])

    def _is_blank(self, state: State, final: View, *, crashed: bool) -> bool:
        normal = self._normal_views()
        if final.react_roots < min(view.react_roots for view in normal):
            return True
        # A page that is only a list shows nothing when the list is empty, and that is no crash.
        has_more_than_data = all(map(_has_content, normal + self._settled("empty")))
        return not _has_content(final) and (crashed or (has_more_than_data and state != "empty"))

    def _loading_marks_in(self, view: View) -> list[Mark]:
        """Where loading and empty look alike, only what looks like a spinner counts."""
        loading = self._settled("loading")
        while_loading = {(m.slot, wording(m.text)) for each in loading for m in each.marks}
        beyond_empty = self._familiar(self._settled("empty")).news_in(view)
        return [
            mark
            for mark in self._familiar(self._normal_views()).news_in(view)
            if (mark.slot, wording(mark.text)) in while_loading
            and (mark in beyond_empty or looks_busy(mark))
        ]

    def _silent(self, view: View) -> Judgement:
        shown = _shown(self._familiar(self._normal_views()).news_in(view))
        healthy = self.healthy.settled if self.healthy else None
        for name, other in (
            ("healthy", healthy),
            ("empty", next(iter(self._settled("empty")), None)),
        ):
            if other and self._look_alike(view, other):
                return Judgement("silent", f"looks like the {name} page", shown)
        return Judgement("silent", "shows nothing of its own", shown)

    def _look_alike(self, one: View, other: View) -> bool:
        return not (self._familiar([one]).news_in(other) or self._familiar([other]).news_in(one))

    def _normal(self) -> list[Visit]:
        return [self.healthy, *self.untouched] if self.healthy else self.untouched

    def _normal_views(self) -> list[View]:
        return [visit.settled for visit in self._normal() if visit.settled]

    def _settled(self, state: State) -> list[View]:
        visit = self.visits.get(state)
        return [visit.settled] if visit and visit.settled else []

    def _familiar(self, views: list[View]) -> Familiar:
        loads = (visit.settled for visit in self.untouched if visit.settled)
        return Familiar(views, restless_slots(loads))


def _has_content(view: View) -> bool:
    return any(mark.text or mark.is_shape for mark in view.marks)


def _is_still_trying(marks: list[Mark]) -> bool:
    return any(_STILL_TRYING.search(mark.text) for mark in marks)


def _shown(marks: list[Mark]) -> str | None:
    texts = dict.fromkeys(mark.text for mark in marks if mark.text)
    names = texts or dict.fromkeys(mark.element for mark in marks)
    return " ".join(names)[:MAX_SHOWN_LENGTH] or None
