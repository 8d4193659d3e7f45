import re
from collections import Counter
from functools import reduce
from operator import and_
from typing import Any

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import Severity, State
from z1py.contract.views import Mark, View
from z1py.sweep.checks import OF_A_REPLY, Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.views import (
    is_a_question,
    is_disabled,
    is_named_for_waiting,
    is_prose,
    summary_of,
    tag_of,
    wording,
)
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.evidence.writes import difference, is_queued, sent_input
from z1py.sweep.experiments import Trait, has
from z1py.sweep.routes import route_of

NO_PAGE = "shows nothing until the server has its data"
ROUTERS_WAIT: dict[str, Any] = {
    "title": "A link seems dead",
    "remedy": "Show in the layout that the router is on its way, once for all links.",
    "cause": "the router shows no wait",
}

_SHARE_THAT_IS_MISSED = 0.25
_MOST_TEXTS_OF_A_DETAIL = 2
_TIME_OF_DAY = re.compile(r"\d:\d\d")


def find(evidence: Evidence, state: State) -> Fault | None:
    if evidence.forced[state].has_no_page:
        return Fault(
            NO_PAGE,
            Proof(expects="content"),
            title="The browser shows nothing",
            severity="minor",
            remedy="Stream the page, with a fallback in place of the part that needs this data.",
        )
    if has(state, Trait.DISCONNECTED):
        return _silence_about_a_socket(evidence, state)
    if has(state, Trait.EMPTY) or evidence.forced[state].is_cut_cleanly or _tells(evidence, state):
        return None
    view = evidence.forced[state].final
    beyond_healthy = evidence.known_content(evidence.normal_views()).added_in(view)
    if evidence.is_write:
        reason, shown = _silence_about_a_write(evidence, state), None
    else:
        reason = _silence_about_a_read(evidence, _with_its_toasts(evidence.forced[state]))
        shown = summary_of(beyond_healthy)
    if reason is None:
        return None
    if not has(state, Trait.PENDING):
        remedy, cause = "Show a message when the request fails.", None
        if evidence.is_sent_by_htmx:
            remedy = "Show a message on htmx's events for a failed request, once for all pages."
            cause = "htmx is silent"
        says_it_has_none = not evidence.is_write and any(map(is_prose, beyond_healthy))
        severity: Severity = "major" if says_it_has_none or _is_costly(evidence, view) else "minor"
        proof = Proof(expects="message")
        return Fault(reason, proof, shown, severity=severity, remedy=remedy, cause=cause)
    if not (evidence.is_write or beyond_healthy) and _lacks_only_a_detail(evidence, view):
        return None
    if evidence.request.step and not evidence.is_write and any(map(_always_waits, view.marks)):
        return None
    if _stays_on_the_last_page(evidence, view):
        proof = Proof(expects="waiting_sign")
        return Fault(reason, proof, shown, severity="minor", blames="router", **ROUTERS_WAIT)
    remedy, cause = "Show a spinner or a placeholder while the request is open.", None
    if evidence.is_sent_by_htmx:
        remedy = "Give the class `htmx-request` a look of waiting, once for all pages."
        cause = "htmx shows no wait"
    elif evidence.is_write:
        remedy = "Disable the control while the write is pending, and show that it is under way."
    return Fault(
        reason,
        Proof(expects="waiting_sign"),
        shown,
        title="Nothing shows that the page is busy",
        severity="minor",
        remedy=remedy,
        blames="control" if evidence.is_write else "request",
        cause=cause,
    )


def _tells(evidence: Evidence, state: State) -> bool:
    """A spinner that is fading out tells of no failure."""
    added = evidence.added(state)[0]
    is_a_spinner = all(mark.is_shape for mark in added) and any(map(is_named_for_waiting, added))
    return bool(added) and not (is_a_spinner and has(state, Trait.FAILED))


def _always_waits(mark: Mark) -> bool:
    """As the end of an endless list does, also before it has come into view."""
    is_a_sign = mark.is_busy or mark.text.endswith(("...", "…"))
    return is_a_sign and is_named_for_waiting(mark) and not (mark.is_in_control or mark.is_field)


def _with_its_toasts(visit: Visit) -> View:
    """The healthy page is compared as it was before they had gone."""
    final, last = visit.final, {(mark.slot, mark.text) for mark in visit.final.marks}
    toasts = (m for view in visit.views for m in view.marks if m.is_announced and m.layer != "page")
    gone = {(m.slot, m.text): m for m in toasts if (m.slot, m.text) not in last}
    return final.model_copy(update={"marks": [*final.marks, *gone.values()]})


def _lacks_only_a_detail(evidence: Evidence, view: View) -> bool:
    """Nobody wants a spinner for a badge or a name that comes a moment after the page."""
    lost = _lost_texts(view, evidence)
    count = sum(m.count for m in evidence.healthy[0].settled.marks if (m.text or m.element) in lost)
    return 0 < count <= _MOST_TEXTS_OF_A_DETAIL and not _is_costly(evidence, view)


def _stays_on_the_last_page(evidence: Evidence, view: View) -> bool:
    healthy = evidence.healthy[0]
    here, there = route_of(healthy.loaded.path), route_of(healthy.settled.path)
    return not evidence.is_write and here == route_of(view.path) != there


def _silence_about_a_socket(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    said = evidence.known_content(evidence.normal_views()).added_in(visit.final)
    if visit.reconnection == "whole" or (said and visit.reconnection == "none"):
        return None
    is_bare = visit.reconnection == "bare"
    return Fault(
        "connects again, and does not subscribe again"
        if is_bare
        else "neither connects again nor says that it is cut off",
        Proof(expects="subscribes_again" if is_bare else "message"),
        title="Old data looks live",
        remedy="Connect and subscribe again, with pauses, or say that the page is cut off.",
    )


def _is_costly(evidence: Evidence, view: View) -> bool:
    """A form that seems dead, or a page that lacks much. A like or a badge is hardly missed."""
    if evidence.is_write:
        return bool(sent_input(evidence))
    own = [m for m in evidence.healthy[0].settled.marks if m.text and not m.is_navigation]
    lost = _lost_texts(view, evidence)
    return (
        evidence.request.step > 0
        or sum(m.text in lost for m in own) >= len(own) * _SHARE_THAT_IS_MISSED
    )


def _silence_about_a_read(evidence: Evidence, view: View) -> str | None:
    if not _is_missed(view, evidence):
        return None
    healthy = [] if _lost_texts(view, evidence) else evidence.healthy_views()
    for name, views in (("healthy", healthy), ("empty", evidence.reference(Trait.EMPTY))):
        if any(evidence.look_alike(view, other) for other in views):
            return f"looks like the {name} page"
    return "shows nothing of its own"


def _silence_about_a_write(evidence: Evidence, state: State) -> str | None:
    visit = evidence.forced[state]
    if has(state, Trait.PENDING):  # An optimistic update needs no spinner.
        return None if _shows_a_sign(evidence, visit) else "nothing shows that it is under way"
    # After a 200 the write has taken place, and a page may ignore what the reply says.
    is_as_after_success = any(evidence.look_alike(visit.final, v) for v in evidence.healthy_views())
    is_whole = not has(state, Trait.PARTIAL)  # A chat empties its field as the stream begins.
    has_gone_on = is_as_after_success or (is_whole and _has_left_its_form(evidence, visit))
    if is_queued(evidence, state) or (not has(state, Trait.NOT_APPLIED) and has_gone_on):
        return None
    return "nothing says that it failed"


def _has_left_its_form(evidence: Evidence, visit: Visit) -> bool:
    """As after a success, though it may lack the new record's id."""
    typed = sent_input(evidence)

    def holds_the_input(view: View) -> bool:
        return any(mark.is_field and mark.text in typed for mark in view.marks)

    usual = [visit.loaded, *evidence.reference(Trait.PENDING)]
    return all(map(holds_the_input, usual)) and not holds_the_input(visit.final)


def _shows_a_sign(evidence: Evidence, visit: Visit) -> bool:
    """What Z1 itself has typed, or has been asked to confirm, is none."""
    known, change = (
        evidence.known_content([visit.loaded, *evidence.pointed]),
        difference(evidence, visit),
    )
    marks = [mark for view in visit.views for mark in known.added_in(view)]
    # A class that changes no look, as htmx's own does, shows nothing.
    added, removed = ({_look_of(m): m for m in e.values()} for e in (change.added, change.removed))
    marks += [m for look, m in (added | removed).items() if (look in added) != (look in removed)]
    typed = [text for text in visit.typed if text not in visit.loaded.typed]
    filled = {m.slot for m in visit.final.marks if m.is_field and m.text in typed}
    return bool(change.choices) or any(
        not (is_a_question(m) or m.slot in filled) or is_disabled(m) for m in marks
    )


def _look_of(mark: Mark) -> tuple[object, ...]:
    return tag_of(mark), mark.text, mark.paint, mark.is_busy, mark.element.partition("[")[2]


def _is_missed(view: View, evidence: Evidence) -> bool:
    """Nobody misses flags, analytics or a prefetch, whose data the page does not show."""
    if evidence.reply == "none":
        return True
    lost = _lost_texts(view, evidence)
    is_data = any(_lost_texts(empty, evidence) for empty in evidence.reference(Trait.EMPTY))
    if lost and (is_data or evidence.is_empty):  # Then what is lost is its "No comments".
        return True
    if (before := evidence.healthy[0].before_trigger) is None:
        return _holds_data(lost, evidence)
    healthy = evidence.healthy[0].settled
    outdated = _texts(view) & _texts(before) - _texts(healthy)
    rows = (mark for mark in view.marks if mark.is_in_row and mark.layer == "page")
    is_replaced = evidence.is_markup and any(mark.text in outdated for mark in rows)
    if lost or is_replaced or shows_any("\n".join(outdated), evidence.other_values):
        return True
    # A step that does more than read has its data already, and only refreshes it in the background.
    only_reads = _texts(before) == _texts(healthy) and before.path == healthy.path
    return only_reads and _holds_data(_texts(healthy), evidence)


def _texts(view: View) -> set[str]:
    return {
        wording(m.text) if _TIME_OF_DAY.search(m.text) else m.text
        for m in view.marks
        if not m.is_field
    }


def _lost_texts(view: View, evidence: Evidence) -> set[str]:
    """What every healthy page has more often than this one. A shape counts by its element."""

    def counts(of: View) -> Counter[str]:
        found: Counter[str] = Counter()
        for mark in of.marks:
            if (mark.text or mark.is_shape) and not _TIME_OF_DAY.search(mark.text):
                found[mark.text or mark.element] += mark.count
        return found

    return set(reduce(and_, map(counts, evidence.healthy_views())) - counts(view))


def _holds_data(texts: set[str], evidence: Evidence) -> bool:
    shown = "\n".join(texts)
    has_numbers = any(not isinstance(value, str) for value in evidence.reply_values)
    # The page may round a number, or add some up.
    return shows_any(shown, evidence.reply_values) or (has_numbers and any(map(str.isdigit, shown)))


CHECK = Check(
    "silent",
    rank=40,
    severity="major",
    title="Nothing tells the user",
    meaning="The page lacks its data, and shows nothing that the empty or healthy page does not",
    remedy="Show a spinner while the request is open, and a message when it fails.",
    find=find,
    traits=OF_A_REPLY | Trait.DISCONNECTED,
)
