import re

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import Mark, View
from z1py.sweep.checks import OF_A_REPLY, OF_A_SLIP, Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.garbage import is_a_script_error, is_z1s_own
from z1py.sweep.evidence.views import summary_of, tells_of_a_failure, wording
from z1py.sweep.experiments import Trait, has

_SHARE_LEFT_BY_A_TAKEDOWN = 0.25
_PLAINLY_AN_ERROR = re.compile(r"(?i)went wrong|(unexpected|internal|server|application) error")


def find(evidence: Evidence, state: State) -> Fault | None:
    error, framework = evidence.new_error(state), evidence.error_page(state)
    added = evidence.added(state)[0]
    shown, texts = summary_of(added), [mark for mark in added if mark.text]
    garbage = evidence.garbage(state)
    is_garbled = garbage and not is_z1s_own(garbage[0].text)
    lost = has(state, Trait.FAILED) and _taken_down(evidence, state)
    if framework:
        return Fault(
            error.text if error else f"shows the default error page of {framework}",
            Proof(expects="never_shown", text=texts[0].text)
            if texts
            else Proof(expects="no_error"),
            shown,
            error,
            marks=texts,
            title=f"The default error page of {framework} replaces the app",
            remedy="Catch the failure here, or give this route an error boundary of its own.",
            blames="boundary",
        )
    if error and all(evidence.forced[state].final.path != e.path for e in evidence.normal_views()):
        title, remedy = (
            "The user is sent to another page",
            "Stay on the page, and say what has failed.",
        )
        return Fault(
            error.text, Proof(expects="no_error"), shown, error, title=title, remedy=remedy
        )
    if error and texts and has(state, Trait.FAILED) and not lost:
        if is_garbled:  # What the user sees is the fault, and its element is the place.
            return None
        proof, title = Proof(expects="no_error"), "An error goes uncaught behind the page's message"
        remedy = (
            "Catch the error that the page has dealt with, so that it is not reported as a crash."
        )
        # The same message comes from the same handler, such as an interceptor that throws again.
        is_a_slip = is_a_script_error(error.text) and error.source
        cause = None if is_a_slip else f"uncaught behind {wording(texts[0].text)}"
        return Fault(
            error.text,
            proof,
            shown,
            error,
            title=title,
            severity="minor",
            remedy=remedy,
            cause=cause,
        )
    if error:
        named = None if lost else "An error goes uncaught"
        return Fault(error.text, Proof(expects="no_error"), shown, error, title=named)
    logged = evidence.logged_slip(state) if any(map(tells_of_a_failure, texts)) else None
    slip = evidence.slip_in_rendering(state) or logged
    if slip and texts and not has(state, Trait.FAILED):
        proof = Proof(expects="never_shown", text=texts[0].text)
        return Fault(slip.text, proof, shown, slip, marks=texts, remedy=OF_A_SLIP)
    if has(state, Trait.EMPTY) and (said := _error_message_in(texts, evidence)):
        return Fault(
            "shows an error for a valid reply",
            Proof(expects="never_shown", text=said.text),
            shown,
            marks=[said],
            title="The page shows an error",
            remedy="Handle a list with no records, and say that there are none.",
        )
    if not lost:
        return None
    return Fault(
        f'took down parts that do not need its data, such as "{lost[:30]}"',
        Proof(expects="text_shown", text=lost),
        shown,
        marks=texts,
        title="The whole layout is taken down",
        remedy="Show the error inside the layout: put a boundary around this route or part alone.",
        blames="boundary",
    )


def _error_message_in(added: list[Mark], evidence: Evidence) -> Mark | None:
    """A page about errors may say that it has none, and a search that it could not find any."""
    usual = (mark for view in evidence.normal_views() for mark in view.marks)
    if not evidence.has_records or any(map(tells_of_a_failure, usual)):
        return None
    return next((mark for mark in added if _PLAINLY_AN_ERROR.search(mark.text)), None)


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
    needless = waiting | emptied | set(evidence.layout)
    standing = [mark for mark in healthy.marks if mark.text in needless]
    left = _texts([view])
    if sum(mark.text in left for mark in standing) > len(standing) * _SHARE_LEFT_BY_A_TAKEDOWN:
        return None
    gone = [mark for mark in standing if mark.text not in left]
    # Routers hand a failed action to the route's boundary, and that is all that they offer.
    layout = [mark for mark in standing if mark.is_in_layout]
    if evidence.is_write and sum(mark.text in left for mark in layout) > len(layout) / 2:
        return None
    links = [mark.text for mark in gone if mark.is_navigation]
    # A search's old rows stay while it waits, and are this list's own data.
    foreign = [*set(evidence.other_values).difference(evidence.listed_values)]
    others = [m.text for m in gone if m.text in waiting and shows_any(m.text, foreign)]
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
    severity="major",
    title="The page crashes",
    meaning="An uncaught error that the healthy page does not have, a framework's default error "
    "page, valid data on which a `TypeError` or its like leads to an error message, or a "
    "failure that takes down parts which do not need its data",
    remedy="Catch the failure where the data is used, and show a message in that part alone.",
    find=find,
    traits=OF_A_REPLY | Trait.ODD | Trait.DISCONNECTED,
)
