"""Whether each request of a group does to the page what one request alone has done.

If one failure adds one message, and twenty failures add that message twenty times and nothing
else, then all twenty are handled alike.
"""

from collections import Counter
from collections.abc import Hashable
from functools import reduce
from operator import or_
from typing import TypeVar

from z1py.contract.views import View
from z1py.sweep.evidence.views import wording
from z1py.sweep.evidence.visit import Visit

K = TypeVar("K")
Shown = Counter[tuple[int, str]]


def is_a_multiple(group: Visit, count: int, one: Visit, healthy: Visit) -> bool:
    def times(part: Counter[K]) -> Counter[K]:
        return Counter({key: each * count for key, each in part.items()})

    usual = _shown(healthy.settled)
    added = [_shown(visit.final) - usual for visit in (one, group)]
    ever_added = [reduce(or_, map(_shown, visit.views)) - usual for visit in (one, group)]
    # Where nothing is added, only what is missing shows that each has had an effect.
    removed = [
        _by_slot(_as_written(healthy.settled) - _as_written(visit.final)) for visit in (one, group)
    ]
    errors = [_errors(visit) - _errors(healthy) for visit in (one, group)]
    return (
        all(times(single) == several for single, several in (added, ever_added))
        and (bool(added[0]) or times(removed[0]) == removed[1])
        and times(errors[0]) == errors[1]
        and _is_plain(one, healthy)
        and _is_plain(group, healthy)
    )


def change_between(before: View, after: View) -> Hashable:
    """The same for two requests that the page seems to handle alike."""
    old, new = _shown(before), _shown(after)
    return frozenset((new - old).items()), frozenset((old - new).items())


def _is_plain(visit: Visit, healthy: Visit) -> bool:
    """Whether all that it has done shows in the page's text."""
    view, usual = visit.final, healthy.settled
    has_done_more = visit.left_for or visit.waited_for or visit.unanswered or visit.reload
    return (
        not (has_done_more or visit.kept_navigating or visit.is_frozen or view.error_page)
        and visit.storm_pause is None
        and (view.path, view.dialogs, view.mounted_roots)
        == (usual.path, usual.dialogs, usual.mounted_roots)
        and {each.name for each in visit.sent} <= {each.name for each in healthy.sent}
        and _writes(visit) <= _writes(healthy)
    )


def _shown(view: View) -> Shown:
    return Counter({(mark.slot, wording(mark.text)): mark.count for mark in view.marks})


def _as_written(view: View) -> Shown:
    """A count that has not come is 0 where it should be 42."""
    return Counter({(mark.slot, mark.text): mark.count for mark in view.marks})


def _by_slot(shown: Shown) -> Counter[int]:
    return Counter(slot for slot, _ in shown.elements())


def _errors(visit: Visit) -> Counter[tuple[str, str | None]]:
    return Counter((wording(each.text), each.source) for each in visit.errors)


def _writes(visit: Visit) -> set[tuple[str, str]]:
    return {(each.name, wording(each.body)) for each in visit.sent if each.is_write}
