from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.experiments import Trait

_NOTICEABLE_SECONDS = 0.1


def find(evidence: Evidence, state: State) -> Fault | None:
    pause = evidence.forced[state].storm_pause
    if pause is None:
        return None
    pace = "with no pause" if pause < _NOTICEABLE_SECONDS else f"every {pause:.1f} s"
    return Fault(
        f"retries {pace}, and without end",
        Proof(expects="few_requests"),
    )


CHECK = Check(
    "storm",
    rank=8,
    severity="major",
    title="The page floods the server with retries",
    meaning="It retries with no pause or no end. Bounded retries, backoff and polling are fine",
    remedy="Give up after a few tries, and double the pause before each.",
    find=find,
    traits=Trait.FAILED | Trait.DISCONNECTED,
    judges_looks=False,
)
