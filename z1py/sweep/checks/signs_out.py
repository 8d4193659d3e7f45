from math import inf

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.experiments import Trait


def find(evidence: Evidence, state: State) -> Fault | None:
    visit, load = evidence.forced[state], evidence.loaded
    usual = {each.name for healthy in evidence.healthy for each in healthy.sent}
    if call := next((s for s in visit.sent if s.ends_session and s.name not in usual), None):
        return Fault(f"sends {call.name}", Proof(expects="no_write", text=call.name))
    if (reload := visit.reload) is None:
        return None
    texts = {mark.text for mark in reload.view.marks}
    lost = [mark.text for mark in load.settled.marks if mark.text and mark.text not in texts]
    credentials = {each.name: each.credential_length for each in reload.sent}
    reads = [each for each in load.sent if not each.is_write and not each.is_late]
    is_signed_out = (
        (reload.view.has_sign_in_form and not load.settled.has_sign_in_form)
        or reload.left_for != load.left_for
        or reload.view.path != load.settled.path
        or any(credentials.get(e.name, inf) < e.credential_length / 2 for e in reads)
        or (lost and any(each.name not in credentials for each in reads))
        or _has_other_menu(reload.view, evidence.normal_views())
    )
    if not is_signed_out:
        return None
    shown = summary_of(evidence.known_content(evidence.normal_views()).added_in(reload.view))
    return Fault(
        "forgets the session, and is still signed out after a reload",
        Proof(expects="signed_in", text=next(iter(lost), "")),
        shown,
    )


def _has_other_menu(view: View, usual: list[View]) -> bool:
    """As when "Settings" has made way for "Sign in", on a page whose data is public."""

    def links(each: View) -> set[str]:
        return {mark.text for mark in each.marks if mark.is_navigation and mark.text}

    known = [links(each) for each in usual]
    return bool(set.intersection(*known) - links(view) and links(view).difference(*known))


CHECK = Check(
    "signs_out",
    rank=7,
    severity="major",
    title="The user is signed out",
    meaning="A failure that is not a 401 or 403 ends the session",
    remedy="Sign the user out on a 401 only, and offer to try again on any other failure.",
    find=find,
    blames="storage",
    traits=Trait.FAILED,
    unless=Trait.REFUSED,
    judges_looks=False,
)
