from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.views import summary_of
from z1py.sweep.experiments import Trait, has

_SHARE_LEFT_BY_A_TAKEDOWN = 0.25


def find(evidence: Evidence, state: State) -> Fault | None:
    error = evidence.new_error(state)
    added = evidence.added(state)[0]
    shown = summary_of(added)
    if error:
        return Fault(error.text, Proof(expects="no_error"), shown, error)
    if framework := evidence.error_page(state):
        proof = Proof(expects="text_gone", text=next((m.text for m in added if m.text), ""))
        return Fault(f"shows the default error page of {framework}", proof, shown)
    if (
        has(state, Trait.FAILED)
        and not evidence.garbage(state)
        and (lost := _taken_down(evidence, state))
    ):
        reason = f'took down parts that do not need its data, such as "{lost[:30]}"'
        return Fault(reason, Proof(expects="text_shown", text=lost), shown)
    return None


def _taken_down(evidence: Evidence, state: State) -> str | None:
    """One of the texts that stand without this request's data, if hardly any of them is left."""
    view, healthy = evidence.forced[state].final, evidence.normal_views()[-1]
    if evidence.is_on_server or view.path != healthy.path or view.has_sign_in_form:
        return None
    waiting = _texts(evidence.reference(Trait.PENDING))
    # With its lists emptied, a reply that holds more than lists may still give the page its data.
    emptied = _texts(evidence.reference(Trait.EMPTY))
    data = _data_of(healthy, evidence)
    if not data or len(data & emptied) > len(data - emptied):
        emptied = set()
    standing = [mark for mark in healthy.marks if mark.text in waiting | emptied]
    left = _texts([view])
    if sum(mark.text in left for mark in standing) > len(standing) * _SHARE_LEFT_BY_A_TAKEDOWN:
        return None
    gone = [mark for mark in standing if mark.text not in left]
    links = [mark.text for mark in gone if mark.is_navigation]
    others = [
        m.text for m in gone if m.text in waiting and shows_any(m.text, evidence.other_values)
    ]
    return links[0] if len(set(links)) > 1 else next(iter(others), None)


def _data_of(view: View, evidence: Evidence) -> set[str]:
    """The texts that are values of this reply and of no other."""
    own = set(map(str, evidence.reply_values)) - set(map(str, evidence.other_values))
    return {mark.text for mark in view.marks if shows_any(mark.text, [*own])}


def _texts(views: list[View]) -> set[str]:
    return {mark.text for view in views for mark in view.marks if mark.text}


CHECK = Check(
    "crashed",
    rank=20,
    meaning="An uncaught error that the healthy page does not have, a framework's default error "
    "page, or a failure that takes down parts which do not need its data",
    remedy="Catch the failure where the data is used, and show a message in that part alone.",
    find=find,
)
