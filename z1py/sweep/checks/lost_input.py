import re

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.evidence.writes import TYPED_LATER, sent_input, signs_in
from z1py.sweep.experiments import Trait, has

_ASKS_TO_CONFIRM = re.compile(r"(?i)(?=.*\b(type|enter)\b).*confirm.*")
_COMPARED_LENGTH = 100  # A mark holds only the start of a long text.


def find(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    if has(state, Trait.TYPED_ON):
        return _erased_by_the_reply(visit)
    if (
        not evidence.is_write
        or signs_in(evidence)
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
    fields = [m for m in visit.final.marks if m.is_field and m.text not in _untyped(visit.loaded)]
    telling = sent_input(evidence)
    for text in [] if is_broken else telling or _short_input(evidence):
        if _only_confirms(text, visit.loaded):
            continue
        sought = " ".join(text.split())[:_COMPARED_LENGTH]
        if not (any(sought in each for each in kept) if telling else fields):
            shown = summary_of(evidence.added(state)[0])
            return Fault("what was typed is gone", Proof(expects="input_kept", text=text), shown)
    return None


def _only_confirms(typed: str, view: View) -> bool:
    """The page has asked for these very words, so they are soon typed again."""
    said = [mark.text for mark in view.marks if not mark.is_field]
    return any(map(_ASKS_TO_CONFIRM.fullmatch, said)) and any(typed in each for each in said)


def _erased_by_the_reply(visit: Visit) -> Fault | None:
    views = (visit.before_release or visit.final, visit.final)
    had, has_still = (any(TYPED_LATER in mark.text for mark in each.marks) for each in views)
    if not had or has_still:
        return None
    remedy = "Do not put the reply into a field that has changed since the write was sent."
    proof = Proof(expects="input_kept", text=TYPED_LATER)
    return Fault("the reply erases what was typed since", proof, remedy=remedy)


def _untyped(view: View) -> set[str]:
    """The texts of fields that belong to no form that was filled, as that of a search."""
    return {mark.text for mark in view.marks if mark.is_field} - set(view.typed)


def _short_input(evidence: Evidence) -> list[str]:
    """Such as an amount. It may be anywhere by chance, so it is lost only with its whole form."""
    return [each for each in evidence.healthy[0].typed if evidence.request.carries(each)]


CHECK = Check(
    "lost_input",
    rank=4,
    severity="critical",
    title="What was typed is lost",
    meaning="What was typed is gone after a failure. A password field may be cleared",
    remedy="Clear the form, or close its dialog, only once the write has succeeded.",
    find=find,
    traits=Trait.NOT_APPLIED | Trait.TYPED_ON,
)
