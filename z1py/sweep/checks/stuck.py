from dataclasses import replace
from http import HTTPStatus

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import (
    is_a_still_icon,
    is_disabled,
    is_plainly_busy,
    is_prose,
    looks_busy,
    retry_control,
    summary_of,
    wording,
)
from z1py.sweep.evidence.writes import (
    optimistic_change,
    sent_input,
)
from z1py.sweep.experiments import Trait, experiments, has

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
    if not has(state, Trait.FAILED):
        return None
    said = evidence.added(state)[0]
    if not said:
        return _still_loading(evidence, state) or _still_locked(evidence, state, said)
    return _still_locked(evidence, state, said) or _waits_behind_a_toast(evidence, state, said)


def _waits_behind_a_toast(evidence: Evidence, state: State, said: list[Mark]) -> Fault | None:
    """A toast tells of the failure, and leaves the page where its data should be as it was."""
    final = evidence.forced[state].final
    if evidence.is_write or any(mark.layer == "page" and mark in final.marks for mark in said):
        return None
    fault = _still_loading(evidence, state)
    if fault and any(is_plainly_busy(m) and not (m.text and m.is_in_control) for m in fault.marks):
        return replace(fault, remedy="End the loading state when the request fails too.")
    own = {m.text for m in evidence.healthy[0].settled.marks if m.text and not m.is_navigation}
    lacks_most = len(own - {mark.text for mark in final.marks}) > len(own) / 2
    if not (fault and lacks_most and any(map(is_prose, fault.marks))):
        return None
    return replace(
        fault,
        reason="says the same while it waits as once it has failed",
        title="Waiting and failing look the same",
        severity="minor",
        remedy="Show a spinner while the request is open, and these words only once it has failed.",
    )


def _still_locked(evidence: Evidence, state: State, said: list[Mark]) -> Fault | None:
    """A page may say that a refusal, a lost connection or invalid input keeps it locked."""
    if not (evidence.is_write and has(state, Trait.NOT_APPLIED)):
        return None
    visit, answer = evidence.forced[state], experiments()[state].answer
    if said and not (answer and answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR):
        return None
    waits = any(each.is_control_locked for each in evidence.reference(Trait.PENDING))
    if not (waits and visit.final.is_control_locked > visit.loaded.is_control_locked):
        return None
    fields = {mark.text for mark in visit.final.marks if mark.is_field}
    is_emptied = any(m.text not in fields for m in visit.loaded.marks if m.is_field)
    if is_emptied or retry_control(visit.final, *evidence.reference(Trait.PENDING), visit.loaded):
        return None
    return Fault(
        "its control stays locked",
        Proof(expects="control_works"),
        summary_of(said),
        title="The user cannot try again",
        remedy="Enable the control again when the write fails too.",
    )


def _still_loading(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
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
    # Such as a divider, which has another slot while a class of its parent differs.
    usual = {m.element for each in evidence.normal_views() for m in each.marks if m.is_shape}
    return [
        mark
        for mark in evidence.known_content(evidence.normal_views()).added_in(view)
        if not (mark.is_shape and mark.element in usual and not is_plainly_busy(mark))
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
    is_sign = is_plainly_busy(mark) or is_disabled(mark)
    return not is_typed and (bool(evidence.successes) or is_sign)


CHECK = Check(
    "stuck",
    rank=30,
    severity="major",
    title="The page never stops loading",
    meaning="The request has ended, and the page still looks as it did while loading, "
    "keeps the control locked, or reloads without end",
    remedy="End the loading state when the request fails too, and show a message.",
    find=find,
)
