from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import OF_A_REPLY, Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.garbage import MISSING_VALUE, garbage_in, is_z1s_own
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.experiments import Trait, has


def find(evidence: Evidence, state: State) -> Fault | None:
    if (
        has(state, Trait.SESSION_ENDED)
        and evidence.is_markup
        and _shows_a_sign_in_inside(evidence.forced[state])
    ):
        title, remedy = (
            "The sign-in page appears inside the page",
            "Redirect the whole page for such a request, as HX-Redirect does.",
        )
        return Fault(
            "shows the sign-in page in the fragment's place",
            Proof(expects="gone", selector="[type=password]"),
            title=title,
            severity="major",
            remedy=remedy,
            blames="request",
            cause="sign-in as a fragment",
        )
    mark, view = evidence.garbage(state) or (None, None)
    if not mark or not (found := garbage_in(mark.text)):
        return None
    kind, text = found
    if is_z1s_own(mark.text):
        reason = "shows the error's body as it came, which is right if the server's errors are text"
        return Fault(reason, Proof(expects="never_shown", text=text), mark.text, is_sure=False)
    proof, title = Proof(expects="never_shown", text=text), f'The page shows "{text[:30]}"'
    if kind != MISSING_VALUE:
        title = f"The page shows {kind}"
    return Fault(f"shows {kind}", proof, mark.text, view=view, marks=[mark], title=title)


def _shows_a_sign_in_inside(visit: Visit) -> bool:
    before, after = visit.before_trigger, visit.final
    is_in_a_dialog = any(m.is_field and m.layer == "overlay" for m in after.marks)
    has_appeared = after.has_sign_in_form and not (before and before.has_sign_in_form)
    return has_appeared and not is_in_a_dialog and (before is None or before.path == after.path)


CHECK = Check(
    "garbled",
    rank=25,
    severity="minor",
    title="The page shows text for programmers",
    meaning="The page shows `undefined`, `null`, `NaN`, `[object Object]`, raw JSON, a stack "
    "trace or a raw parser error that the healthy page does not, or its sign-in as a fragment",
    remedy="Show a message of your own, and render a value only once it is there.",
    find=find,
    traits=OF_A_REPLY | Trait.ODD | Trait.DISCONNECTED,
    blames="marks",
)
