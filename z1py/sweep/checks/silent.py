import re
from collections import Counter
from functools import reduce
from operator import and_

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.evidence.writes import difference
from z1py.sweep.experiments import Trait, has, state_with

NO_PAGE = "shows nothing until the server has its data"

_TIME_OF_DAY = re.compile(r"\d:\d\d")


def find(evidence: Evidence, state: State) -> Fault | None:
    if evidence.forced[state].has_no_page:
        return Fault(NO_PAGE, Proof(expects="content"))
    if has(state, Trait.EMPTY) or evidence.added(state)[0]:
        return None
    others = (each for each in (Trait.EMPTY, Trait.PENDING) if not has(state, each))
    unlike = [state_with(each) for each in others if evidence.reference(each)]
    proof = Proof(expects="news", unlike=["healthy", *unlike])
    if evidence.is_write:
        reason = _silence_about_a_write(evidence, state)
        return Fault(reason, proof) if reason else None
    view = evidence.forced[state].final
    if not _is_missed(view, evidence):
        return None
    shown = summary_of(evidence.known_content(evidence.normal_views()).added_in(view))
    healthy = [] if _lost_texts(view, evidence) else evidence.healthy_views()
    for name, views in (("healthy", healthy), ("empty", evidence.reference(Trait.EMPTY))):
        if any(evidence.look_alike(view, other) for other in views):
            return Fault(f"looks like the {name} page", proof, shown)
    return Fault("shows nothing of its own", proof, shown)


def _silence_about_a_write(evidence: Evidence, state: State) -> str | None:
    visit = evidence.forced[state]
    if has(state, Trait.PENDING):  # An optimistic update needs no spinner.
        has_shown = any(
            evidence.known_content([visit.loaded]).added_in(view) for view in visit.views
        )
        is_own_sign = visit.typed != visit.loaded.typed  # What is typed shows by itself.
        has_changed = has_shown or is_own_sign or difference(evidence, visit)
        return None if has_changed else "nothing shows that it is under way"
    # After a 200 the write has taken place, and a page may ignore what the reply says.
    is_as_after_success = any(evidence.look_alike(visit.final, v) for v in evidence.healthy_views())
    is_queued = visit.final.has_stored_input and not evidence.healthy[0].settled.has_stored_input
    if is_queued or (not has(state, Trait.NOT_APPLIED) and is_as_after_success):
        return None
    return "nothing says that it failed"


def _is_missed(view: View, evidence: Evidence) -> bool:
    """Nobody misses flags, analytics or a prefetch, whose data the page does not show."""
    if evidence.reply == "none":
        return True
    lost = _lost_texts(view, evidence)
    if lost and any(_lost_texts(empty, evidence) for empty in evidence.reference(Trait.EMPTY)):
        return True
    if (before := evidence.healthy[0].before_trigger) is None:
        return _holds_data(lost, evidence)
    # A click that brings new data has failed in silence even where the old data stays.
    healthy = evidence.healthy[0].settled
    return bool(lost) or _holds_data({mark.text for mark in before.marks + healthy.marks}, evidence)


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
    meaning="The page lacks its data, and shows nothing that the empty or healthy page does not",
    remedy="Show a spinner while the request is open, and a message when it fails.",
    find=find,
)
