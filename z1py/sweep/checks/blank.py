from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import OF_A_REPLY, Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import has_content
from z1py.sweep.experiments import Trait, has


def find(evidence: Evidence, state: State) -> Fault | None:
    if evidence.forced[state].has_no_page or (evidence.is_on_server and evidence.error_page(state)):
        return None
    error = evidence.new_error(state)
    usual = evidence.normal_views() + evidence.reference(Trait.EMPTY)
    # A page that is only a list shows nothing when the list is empty, and that is no crash.
    has_more_than_data = all(_shows_the_app(view, evidence) for view in usual)
    should_show_something = error or (
        not has(state, Trait.EMPTY | Trait.ODD) and has_more_than_data
    )
    is_void = should_show_something and not _shows_the_app(evidence.forced[state].final, evidence)
    if not (evidence.has_unmounted(state) or is_void):
        return None
    proof = Proof(expects="content")
    if error:
        return Fault(error.text, proof, error=error)
    if not has(state, Trait.PENDING):
        remedy = "Render the layout and a message in this case too."
        return Fault("nothing is left", proof, remedy=remedy)
    has_not_started = (
        evidence.forced[state].final.mounted_roots < evidence.loaded.final.mounted_roots
    )
    return Fault(
        "nothing is left",
        proof,
        title="The whole page is blank",
        severity="minor",
        remedy="Show the layout or a placeholder while the request is open.",
        blames="start" if has_not_started else "router",
    )


def _shows_the_app(view: View, evidence: Evidence) -> bool:
    """A small button that floats over every state, as developer tools do, is not the app."""
    healthy = evidence.healthy_views()[0].marks
    floating = {mark.slot for mark in healthy if mark.layer == "widget"}
    if all(mark.slot in floating for mark in healthy if mark.text or mark.is_shape):
        return has_content(view)
    return any((mark.text or mark.is_shape) and mark.slot not in floating for mark in view.marks)


CHECK = Check(
    "blank",
    rank=10,
    severity="major",
    title="The page goes blank",
    meaning="The app unmounted, or shows nothing at all",
    remedy="Guard the line that threw, and put an error boundary around this part of the page.",
    find=find,
    traits=OF_A_REPLY | Trait.ODD | Trait.DISCONNECTED,
)
