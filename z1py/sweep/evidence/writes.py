"""What a page does about a write: before it, while it waits, and once it has its answer."""

from collections import Counter
from dataclasses import dataclass

from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.views import is_disabled, is_prose, tag_of, wording
from z1py.sweep.evidence.visit import Sent, Visit
from z1py.sweep.experiments import Trait, has
from z1py.sweep.records import leaves, topics_of
from z1py.sweep.words import REPORTING, words_in

TYPED_LATER = "afterthought"
_SHORTEST_TELLING_INPUT = 3
_MOST_TEXTS_OF_A_CLAIM = 3
_FEWEST_WORDS_OF_A_WRITE = 4
_VALIDATING = {"validate", "validation"}

Shown = tuple[str, str]  # An element, and its text.


@dataclass(frozen=True)
class Difference:
    """From the page before the step. Digits count here: a like adds one."""

    added: dict[Shown, Mark]
    removed: dict[Shown, Mark]
    choices: list[str]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.choices)

    def __and__(self, other: "Difference") -> "Difference":
        return Difference(
            {key: mark for key, mark in self.added.items() if key in other.added},
            {key: mark for key, mark in self.removed.items() if key in other.removed},
            self.choices if self.choices == other.choices else [],
        )


def difference(evidence: Evidence, visit: Visit) -> Difference:
    """A control may look different for having the focus or the pointer, or may have lost them."""
    moving = _moving_slots(evidence)
    each = (_between(before, visit.settled, moving) for before in (visit.loaded, *evidence.pointed))
    return min(each, key=lambda found: len(found.added) + len(found.removed))


def _between(before: View, after: View, moving: set[int]) -> Difference:

    def beyond(one: View, other: View) -> dict[Shown, Mark]:
        more = _counts(one) - _counts(other)
        marks = (m for m in one.marks if m.slot not in moving and more[m.element, m.text])
        # Of two that look alike, as a dialog's button and its opener do, the one that has no twin.
        there = {(mark.slot, mark.text) for mark in other.marks}
        in_order = sorted(marks, key=lambda mark: (mark.slot, mark.text) not in there)
        return {(mark.element, mark.text): mark for mark in in_order}

    old, new = Counter(before.choices), Counter(after.choices)
    choices = [*(f"+{each}" for each in new - old), *(f"-{each}" for each in old - new)]
    return Difference(beyond(after, before), beyond(before, after), sorted(choices))


def sent_input(evidence: Evidence) -> list[str]:
    """What was typed, and is in the write."""
    typed = evidence.healthy[0].typed
    return [t for t in typed if len(t) >= _SHORTEST_TELLING_INPUT and evidence.request.carries(t)]


def is_queued(evidence: Evidence, state: State) -> bool:
    """The page has stored the write, to send it later. A new timestamp is too little for that."""
    visit = evidence.forced[state]
    if visit.final.has_stored_input > evidence.healthy[0].settled.has_stored_input:
        return True
    return has(state, Trait.CUT_OFF) and visit.newly_stored >= _FEWEST_WORDS_OF_A_WRITE


def signs_in(evidence: Evidence) -> bool:
    """Doing that twice does no harm, and a name is soon typed again."""
    has_a_form = evidence.loaded.settled.has_sign_in_form
    return has_a_form and evidence.healthy[0].loaded.has_typed_password


def is_indifferent(evidence: Evidence) -> bool:
    """Whether the page is the same while the write is pending as after its answer."""
    pending = evidence.sound(Trait.PENDING)
    return all(
        evidence.look_alike(one.settled, other.settled)
        and not evidence.known_content(one.views).added_in(other.views[0])
        and one.left_for == other.left_for
        and len(_of_the_step(one, evidence)) == len(_of_the_step(other, evidence))
        for one in pending
        for other in evidence.healthy
    )


def is_a_report(evidence: Evidence) -> bool:
    """Analytics and logs: a POST that the page ignores, about nothing that it has read."""
    request, healthy = evidence.request, evidence.healthy[0]
    if request.method != "POST" or request.operation or "*" in evidence.pattern:
        return False
    if _VALIDATING.intersection(words_in("/".join(request.segments[-2:]))):
        return is_indifferent(evidence)  # The form's own write is checked again.
    if evidence.is_sent_by_htmx and not is_named_as_a_report(request):
        return False  # The markup names it as what the control does.
    read = {topic for s in healthy.sent if not s.is_write for topic in topics_of(s.segments)}
    if read & topics_of(request.segments[-2:]) or not is_indifferent(evidence):
        return False
    is_alone = all(
        map(evidence.is_the_request, (s for s in healthy.sent if s.step == request.step))
    )
    reads_it = bool(set(healthy.final.missed_in_reply) - set(healthy.loaded.missed_in_reply))
    is_the_point = (
        sent_input(evidence)
        or _announces_it(evidence)
        or (reads_it and not is_named_as_a_report(request))
    )
    return not (is_alone and is_the_point and not evidence.is_search)


def is_named_as_a_report(request: Sent) -> bool:
    names = [*request.segments, *(name for name, _ in leaves(request.data))]
    return not REPORTING.isdisjoint(e.removesuffix("s") for name in names for e in words_in(name))


def _announces_it(evidence: Evidence) -> bool:
    """As with "Paid". Only a request's words tell that from a tab that opens, and is counted."""
    request, healthy = evidence.request, evidence.healthy[0]
    if is_named_as_a_report(request) or any(
        evidence.is_the_request(each) for each in healthy.sent if each.step < request.step
    ):
        return False
    change = difference(evidence, healthy)
    said = [mark for mark in change.added.values() if mark.text]
    is_swapped = any(map(is_prose, change.removed.values())) or change.choices
    is_a_message = len(said) <= _MOST_TEXTS_OF_A_CLAIM and any(map(is_prose, said))
    is_data = any(shows_any(mark.text, evidence.other_values) for mark in said)
    return (
        is_a_message and not (is_swapped or is_data) and healthy.settled.path == healthy.loaded.path
    )


def optimistic_change(evidence: Evidence, state: State) -> Difference:
    """What the page did to its data before the answer, and has not undone in this state."""
    nothing = Difference({}, {}, [])
    if not (pending := evidence.sound(Trait.PENDING)):
        return nothing
    early, late = difference(evidence, pending[0]), difference(evidence, evidence.forced[state])
    stays = early & late
    if typed := sent_input(evidence):
        shown = {key: mark for key, mark in stays.added.items() if _is_a_record_of(mark, typed)}
        return Difference(shown, {}, [])
    meant = stays
    for success in evidence.successes:
        meant &= difference(evidence, success)
    # The server has not had the write, so a page that reads again gets its old data back.
    is_known = bool(evidence.successes) and not reads_again(evidence)
    now = evidence.forced[state].settled
    removed = _removed_records(evidence, meant if is_known else stays, late, early, now)
    added = _replacements(meant if evidence.successes else nothing) | _recounted(stays)
    if _looks(evidence.forced[state].loaded) == _looks(now):  # A grid keeps its state in classes.
        added = {key: mark for key, mark in added.items() if mark.text or mark.is_shape}
    return Difference(added, removed, stays.choices)


def _looks(view: View) -> set[tuple[str, str, int]]:
    """Of the page itself. A class counts only where it may choose an icon."""
    own = (mark for mark in view.marks if mark.layer == "page")
    return {(m.element if m.is_shape else tag_of(m), m.text, m.paint) for m in own}


def _is_a_record_of(mark: Mark, typed: list[str]) -> bool:
    is_message = mark.is_field or mark.is_announced or mark.layer != "page"
    return not is_message and any(
        t == mark.text or (mark.is_in_row and t in mark.text) for t in typed
    )


def _removed_records(
    evidence: Evidence, stays: Difference, late: Difference, early: Difference, now: View
) -> dict[Shown, Mark]:
    # A row's menu that has closed takes nothing away that the page has loaded with.
    at_first, left = (
        Counter(text for _, text in _counts(each).elements())
        for each in (evidence.loaded.settled, now)
    )
    missing = at_first - left
    data = set(map(str, evidence.other_values))
    still_there = {mark.text for mark in late.added.values()}

    def is_a_record(mark: Mark) -> bool:
        # A calendar's day may be a record's id by chance.
        is_telling = mark.text in missing or not mark.text.isdecimal()
        is_data = mark.layer == "page" and mark.text in data and is_telling
        is_a_row = mark.is_in_row and mark.text in missing and not _labels_a_button(mark)
        is_gone = bool(mark.text) and mark.text not in still_there
        return is_gone and not mark.is_field and (is_data or is_a_row)

    # Where an error message has taken the whole list's place, nothing can be said of one row.
    is_list_gone = any(
        is_a_record(m) for key, m in late.removed.items() if key not in early.removed
    )
    return (
        {} if is_list_gone else {k: mark for k, mark in stays.removed.items() if is_a_record(mark)}
    )


def _labels_a_button(mark: Mark) -> bool:
    """A row may be a label or a button itself, but not in a dialog that closes."""
    return tag_of(mark) == "button" or (mark.is_in_control and mark.layer != "page")


def _replacements(meant: Difference) -> dict[Shown, Mark]:
    """As when "Follow" has become "Following", or a row has been struck out."""
    gone = {tag_of(mark) for mark in meant.removed.values() if mark.layer == "page"}
    return {
        key: mark
        for key, mark in meant.added.items()
        if tag_of(mark) in gone
        and mark.layer == "page"
        and not (mark.is_announced or mark.is_field)
        if mark.is_in_row or tag_of(mark) in ("button", "svg", "i")
        if not is_disabled(mark) or mark.text not in {text for _, text in meant.removed}
    }


def _recounted(stays: Difference) -> dict[Shown, Mark]:
    old = {(element, wording(text)) for element, text in stays.removed}
    return {
        key: mark
        for key, mark in stays.added.items()
        if (mark.element, wording(mark.text)) in old and not mark.is_field
    }


def reads_again(evidence: Evidence) -> bool:
    return any(not each.is_write for each in _of_the_step(evidence.healthy[0], evidence)[1:])


def _of_the_step(visit: Visit, evidence: Evidence) -> list[Sent]:
    return [s for s in visit.sent if s.step == evidence.request.step and not s.is_late]


def _moving_slots(evidence: Evidence) -> set[int]:
    """Those whose text changes by itself, as a clock's does."""
    load = evidence.loaded
    views = load.views[load.settled_at :] if evidence.load else []
    return _changing(views) | _changing(evidence.views_before()) | set(evidence.varying)


def _changing(views: list[View]) -> set[int]:
    shown = [{(mark.slot, mark.text) for mark in view.marks} for view in views]
    return {slot for slot, _ in set().union(*shown) - set.intersection(*shown)} if shown else set()


def _counts(view: View) -> Counter[Shown]:
    counts: Counter[Shown] = Counter()
    for mark in view.marks:
        counts[mark.element, mark.text] += mark.count
    return counts
