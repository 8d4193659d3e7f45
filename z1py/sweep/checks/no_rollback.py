from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.evidence.writes import is_queued, optimistic_change
from z1py.sweep.experiments import Trait

_SHARE_THAT_STAYS = 0.25


def find(evidence: Evidence, state: State) -> Fault | None:
    if not evidence.is_write or evidence.has_unmounted(state) or evidence.error_page(state):
        return None
    visit, change = evidence.forced[state], optimistic_change(evidence, state)
    if not change or is_queued(evidence, state):
        return None
    if not change.added and _is_replaced(visit.loaded, visit.final):
        return None  # Nothing on an error page looks saved.
    signs = evidence.added(state)[0]
    shown = summary_of(signs)
    if gone := next(iter(change.removed.values()), None):
        proof = Proof(expects="text_shown", text=gone.text)
        return Fault(f'"{gone.text[:40]}" stays removed', proof, shown)
    added = list(change.added.values())
    if _is_marked(added, signs, visit.final, evidence):
        return None
    if text := next(
        (m.text for m in added if m.text not in {b.text for b in visit.loaded.marks}), None
    ):
        return Fault(f'"{text[:40]}" stays', Proof(expects="gone", text=text), shown, marks=added)
    proof = Proof(expects="choices_kept") if change.choices else Proof(expects="looks_kept")
    return Fault("the change stays", proof, shown, marks=added)


def _is_replaced(before: View, after: View) -> bool:
    old, new = ({mark.text for mark in view.marks if mark.text} for view in (before, after))
    return bool(new - old) and len(old & new) < len(old) * _SHARE_THAT_STAYS


def _is_marked(added: list[Mark], own: list[Mark], view: View, evidence: Evidence) -> bool:
    """Whether the changed item itself says so. A message elsewhere leaves it looking saved."""
    beyond_success = evidence.known_content(evidence.normal_views()).added_in(view)
    signs = [mark for mark in own + beyond_success if mark not in added and mark.layer == "page"]
    if not added:  # A checkbox or a select, which has no mark of its own.
        return any(
            mark.is_in_row or not mark.is_announced
            for mark in signs
            if mark in own and _is_beside_a_control(mark, view)
        )
    items = {mark.item for mark in added}
    if any(
        m.item in items and (m.is_in_row or not m.is_announced) and (m.text or m.is_shape)
        for m in signs
    ):
        return True
    # Its row has another class than saved rows have.
    saved = [mark for each in evidence.normal_views() for mark in each.marks]
    is_comparable = any(mark.text and mark.text == added[0].text for mark in saved)
    return is_comparable and not any(mark.slot == added[0].slot for mark in saved)


def _is_beside_a_control(mark: Mark, view: View) -> bool:
    return mark.is_in_row or any(
        m.item == mark.item and m.element.startswith("label") for m in view.marks
    )


CHECK = Check(
    "no_rollback",
    rank=5,
    severity="major",
    title="A change looks saved",
    meaning="An optimistic change stays after a failure, with no mark that it is unsaved",
    remedy="Undo the change when the write fails, or mark that item as not saved.",
    find=find,
    traits=Trait.NOT_APPLIED,
)
