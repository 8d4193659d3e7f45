from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import (
    is_a_still_icon,
    is_plainly_busy,
    looks_busy,
    summary_of,
    wording,
)
from z1py.sweep.evidence.writes import (
    optimistic_change,
    sent_input,
)
from z1py.sweep.experiments import Trait, has

_SHORTEST_WORD_FOR_WAITING = 4


def find(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    if visit.kept_navigating:
        return Fault(
            "reloads or redirects without end",
            Proof(expects="few_requests"),
            title="The page reloads without end",
            remedy="Show a message in place of loading the page again.",
        )
    if not has(state, Trait.FAILED) or evidence.added(state)[0]:
        return None
    spinner = _loading_marks_in(visit.final, evidence)
    if evidence.is_write:
        change = optimistic_change(evidence, state).added.values()
        spinner = [mark for mark in spinner if mark not in change and _is_waiting(mark, evidence)]
    if not spinner:
        return None
    # A button that is merely disabled keeps its text once that is mended.
    usual = {mark.text for view in evidence.normal_views() for mark in view.marks}
    own = [m for m in spinner if (m.text not in usual if m.text else m.is_shape)]
    proof = Proof(expects="gone", text=own[0].text) if own else Proof(expects="message")
    return Fault("still looks like loading", proof, summary_of(spinner), marks=own or spinner)


def _loading_marks_in(view: View, evidence: Evidence) -> list[Mark]:
    """Where loading and empty look alike, only what looks like a spinner counts."""
    loading = evidence.reference(Trait.PENDING)
    while_loading = {(mark.slot, wording(mark.text)) for each in loading for mark in each.marks}
    beyond_empty = evidence.known_content(evidence.reference(Trait.EMPTY)).added_in(view)
    return [
        mark
        for mark in evidence.known_content(evidence.normal_views()).added_in(view)
        if (mark.slot, wording(mark.text)) in while_loading
        and _may_be_a_spinner(mark)
        and (mark in beyond_empty or looks_busy(mark))
    ]


def _may_be_a_spinner(mark: Mark) -> bool:
    """An empty form is none, nor is a part of a control, or a word such as "or"."""
    is_a_filler = mark.text.isascii() and 0 < len(mark.text) < _SHORTEST_WORD_FOR_WAITING
    is_still = (is_a_filler or (mark.is_shape and mark.is_in_control)) and not is_plainly_busy(mark)
    return not (mark.is_field or is_a_still_icon(mark) or is_still)


def _is_waiting(mark: Mark, evidence: Evidence) -> bool:
    """With no success to compare, what a step has changed may be its result and no spinner."""
    is_typed = mark.is_field or any(text in mark.text for text in sent_input(evidence))
    is_sign = is_plainly_busy(mark) or "[disabled]" in mark.element
    return not is_typed and (bool(evidence.successes) or is_sign)


CHECK = Check(
    "stuck",
    rank=30,
    severity="major",
    title="The page never stops loading",
    meaning="The request has ended, and the page still looks as it did while loading, "
    "or reloads without end",
    remedy="End the loading state when the request fails too, and show a message.",
    find=find,
)
