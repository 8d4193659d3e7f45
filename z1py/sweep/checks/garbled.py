from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.garbage import garbage_in


def find(evidence: Evidence, state: State) -> Fault | None:
    mark, view = evidence.garbage(state) or (None, None)
    if not mark or not (found := garbage_in(mark.text)):
        return None
    kind, text = found
    return Fault(f"shows {kind}", Proof(expects="text_gone", text=text), mark.text, view=view)


CHECK = Check(
    "garbled",
    rank=25,
    meaning="The page shows `undefined`, `NaN`, `[object Object]`, raw JSON, a stack trace or a "
    "raw parser error that the healthy page does not",
    remedy="Show a message of your own, and render a value only once it is there.",
    find=find,
)
