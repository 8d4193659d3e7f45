from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.garbage import MISSING_VALUE, garbage_in


def find(evidence: Evidence, state: State) -> Fault | None:
    mark, view = evidence.garbage(state) or (None, None)
    if not mark or not (found := garbage_in(mark.text)):
        return None
    kind, text = found
    proof, title = Proof(expects="never_shown", text=text), f'The page shows "{text[:30]}"'
    if kind != MISSING_VALUE:
        title = f"The page shows {kind}"
    return Fault(f"shows {kind}", proof, mark.text, view=view, marks=[mark], title=title)


CHECK = Check(
    "garbled",
    rank=25,
    severity="minor",
    title="The page shows text for programmers",
    meaning="The page shows `undefined`, `NaN`, `[object Object]`, raw JSON, a stack trace or a "
    "raw parser error that the healthy page does not",
    remedy="Show a message of your own, and render a value only once it is there.",
    find=find,
    blames="marks",
)
