from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import OF_A_REPLY, Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.experiments import Trait


def find(evidence: Evidence, state: State) -> Fault | None:
    is_frozen = evidence.forced[state].is_frozen
    return Fault("its script never returns", Proof(expects="responds")) if is_frozen else None


CHECK = Check(
    "frozen",
    rank=1,
    severity="critical",
    title="The page freezes",
    meaning="The page does not respond for `timeout_ms`, as in an endless loop",
    remedy="Look for a loop over this reply that cannot end, and handle this case before it.",
    find=find,
    traits=OF_A_REPLY | Trait.ODD | Trait.REPEATED | Trait.OVERTAKEN | Trait.RECOVERED,
    judges_looks=False,
)
