from collections import Counter

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.experiments import Trait


def find(evidence: Evidence, state: State) -> Fault | None:
    usual, now = evidence.healthy[0].reach, evidence.forced[state].reach
    if not (usual and now):
        return None
    known = {mark.text for view in evidence.healthy_views() for mark in view.marks}
    long = [m for m in evidence.forced[state].final.marks if m.text and m.text not in known][:1]
    # A control that holds the long text itself has another name now, and is only cut short.
    lost = Counter(each for each in now.out_of_reach if each in known or not each) - Counter(
        usual.out_of_reach
    )
    if lost:
        name = next(iter(lost))
        title = f'"{name}" is pushed out of reach' if name else "A control is pushed out of reach"
        proof = Proof(expects="within_reach", text=name)
        return Fault(title[0].lower() + title[1:], proof, marks=long, title=title, severity="major")
    if now.scrolls_sideways > usual.scrolls_sideways:
        return Fault("the page scrolls sideways", Proof(expects="within_reach"), marks=long)
    return None


CHECK = Check(
    "overflows",
    rank=27,
    severity="minor",
    title="The page scrolls sideways",
    meaning="A long text pushes a control out of reach, or makes the page scroll sideways",
    remedy="Let the text wrap, or cut it short with `min-width: 0` and `text-overflow`.",
    find=find,
    traits=Trait.LONG,
    blames="marks",
)
