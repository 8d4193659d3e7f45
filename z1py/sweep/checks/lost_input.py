from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.evidence.writes import (
    sent_input,
)
from z1py.sweep.experiments import Trait

_COMPARED_LENGTH = 100  # A mark holds only the start of a long text.


def find(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    if (
        not evidence.is_write
        or visit.final.has_stored_input
        or visit.final.has_sign_in_form > visit.loaded.has_sign_in_form
    ):
        return None
    # A message that names the record does not give it back. A row that waits to be sent does.
    waiting = {mark.text for view in evidence.reference(Trait.PENDING) for mark in view.marks}
    kept = [
        m.text
        for m in visit.final.marks
        if m.is_field or m.text in waiting or (m.is_in_row and m.layer == "page")
    ]
    is_broken = evidence.has_unmounted(state) or evidence.error_page(state)
    for text in [] if is_broken else sent_input(evidence):
        if not any(" ".join(text.split())[:_COMPARED_LENGTH] in each for each in kept):
            shown = summary_of(evidence.added(state)[0])
            return Fault("what was typed is gone", Proof(expects="input_kept", text=text), shown)
    return None


CHECK = Check(
    "lost_input",
    rank=4,
    meaning="What was typed is gone after a failure. A password field may be cleared",
    remedy="Clear the form, or close its dialog, only once the write has succeeded.",
    find=find,
    traits=Trait.NOT_APPLIED,
)
