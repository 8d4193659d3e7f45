from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import is_prose, retry_control, summary_of, tells_of_a_failure
from z1py.sweep.experiments import Trait
from z1py.sweep.words import RETRYING, words_in


def find(evidence: Evidence, state: State) -> Fault | None:
    visit, healthy = evidence.forced[state], evidence.healthy[0].settled
    failed = visit.before_release
    if (
        not (failed and (control := retry_control(failed, healthy)))
        or visit.final.path != failed.path
    ):
        return None
    usual = evidence.normal_views() + evidence.reference(Trait.PENDING)
    said = [
        m
        for m in evidence.known_content(usual).added_in(failed)
        if (is_prose(m) or m.is_announced or tells_of_a_failure(m)) and m.layer == "page" and m.text
    ]
    shown = {mark.text for mark in visit.final.marks}
    stays = [mark for mark in said if mark.text in shown and not mark.is_in_control]
    has_asked = sum(map(evidence.is_the_request, visit.sent)) > failed.times_forced
    if not stays or not (has_asked or RETRYING.intersection(words_in(control.text))):
        return None
    did = "gets the data, and the error stays" if has_asked else "does not ask for the data again"
    proof = Proof(expects="gone", text=stays[0].text, pressed=control.text)
    return Fault(f'"{control.text[:40]}" {did}', proof, summary_of(stays), marks=stays)


CHECK = Check(
    "no_recovery",
    rank=29,
    severity="major",
    title="The error stays",
    meaning="The page's own retry button leaves the error, although the request works again",
    remedy="Send the request again, and clear the error when a try begins or succeeds.",
    find=find,
    traits=Trait.RECOVERED,
)
