from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.evidence.writes import sent_input
from z1py.sweep.experiments import Trait


def find(evidence: Evidence, state: State) -> Fault | None:
    """Of a good write, so it has no forced visit. A page may insist on one of two statuses."""
    visits = evidence.accepted if evidence.is_write else []
    faults = [_after(evidence, e.loaded, e.final) for e in visits if _is_left_alone(evidence, e)]
    return faults[0] if 0 < len(faults) == len(visits) and all(faults) else None


def _is_left_alone(evidence: Evidence, visit: Visit) -> bool:
    """Nothing that could bring the change has followed: no read, no socket and no other page."""
    later = (each for each in visit.sent if each.step >= evidence.request.step)
    has_moved = visit.left_for or visit.final.path != visit.loaded.path
    return not (has_moved or visit.awaits_more or any(not each.is_write for each in later))


def _after(evidence: Evidence, before: View, after: View) -> Fault | None:
    request = evidence.request
    if request.method == "DELETE":
        rows = [
            m
            for m in before.marks
            if m.layer == "page" and shows_any(m.text, evidence.subject_values)
        ]
        stay = {(m.slot, m.text, m.paint, m.count) for m in after.marks}
        is_marked = any(m.is_in_row for m in evidence.known_content([before]).added_in(after))
        if rows and not is_marked and all((m.slot, m.text, m.paint, m.count) in stay for m in rows):
            proof = Proof(expects="gone", text=rows[0].text)
            return Fault(
                f'"{rows[0].text[:40]}" is still listed',
                proof,
                marks=rows[:1],
                title="A removed record stays",
            )
        return None
    typed, shown = sent_input(evidence), "\n".join(m.text for m in after.marks if not m.is_field)
    is_listed = any(m.is_in_row and shows_any(m.text, evidence.listed_values) for m in after.marks)
    is_sent = not any(m.is_field and m.text in typed for m in after.marks)
    has_grown = sum(m.count for m in after.marks if m.is_in_row) > sum(
        m.count for m in before.marks if m.is_in_row
    )
    if (
        request.method == "POST"
        and not request.operation
        and typed
        and is_listed
        and is_sent
        and not (has_grown or shows_any(shown, [*typed]))
    ):
        proof = Proof(expects="text_shown", text=typed[0])
        return Fault("the list lacks the new record", proof, title="A new record is not shown")
    return None


CHECK = Check(
    "outdated",
    rank=26,
    severity="major",
    title="The page does not show the change",
    meaning="After a good write, the page neither shows the change nor reads its list again",
    remedy="Change the list on the page once the write has succeeded, or read it again.",
    find=find,
    traits=Trait.HEALTHY,
)
