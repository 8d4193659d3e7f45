from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.views import View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.views import is_disabled, summary_of
from z1py.sweep.experiments import Trait


def find(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    if visit.before_release is None or visit.was_locked:
        return None
    older, newer = _telling_texts(evidence)
    was, now = _texts(visit.before_release), _texts(visit.final)
    later = [
        [s for s in v.sent if s.step > evidence.request.step] for v in (visit, evidence.healthy[0])
    ]
    if later[1] and not later[0] and evidence.is_search:
        meanwhile, afterwards = (
            sum(map(is_disabled, each.marks)) for each in (visit.before_release, visit.final)
        )
        return None if meanwhile > afterwards else _never_asked(visit.final, older)
    # Without the older reply, the newer step may have met another control.
    if later[0] and {each.name for each in later[0]}.isdisjoint(each.name for each in later[1]):
        return None
    # An app may ignore a newer click while it waits.
    if not (later[0] if later[1] else any(text in was for text in newer)):
        return None
    back = [text for text in older if text in now and text not in was]
    # The older reply may be an empty list, which shows nothing of its own.
    lost = [t for t in newer if t in was and t not in now and shows_any(t, evidence.other_values)]
    if not (back or lost):
        return None
    proof = (
        Proof(expects="gone", text=back[0]) if back else Proof(expects="text_shown", text=lost[0])
    )
    marks = [mark for mark in visit.final.marks if mark.text in back]
    shown = " ".join(back)[:200] or None
    return Fault("shows the older reply after the newer one", proof, shown, marks=marks)


def _never_asked(view: View, older: list[str]) -> Fault | None:
    """The field has the newer text, so the user takes the results for its own."""
    marks = [mark for mark in view.marks if mark.text in older and not mark.is_field]
    if not marks:
        return None
    return Fault(
        "never asks for what was typed meanwhile",
        Proof(expects="gone", text=marks[0].text),
        summary_of(marks),
        marks=marks,
        title="The results are for an older search",
        remedy="Send the newer search, and abort the older one or ignore its reply.",
    )


def _telling_texts(evidence: Evidence) -> tuple[list[str], list[str]]:
    """Those that only the older request's page has, and those that only the newer one's has."""
    pairs = [(_texts(visit.loaded), _texts(visit.settled)) for visit in evidence.healthy]
    older = [t for t in pairs[0][0] if all(t in old and t not in new for old, new in pairs)]
    newer = [t for t in pairs[0][1] if all(t in new and t not in old for old, new in pairs)]
    return older, newer


def _texts(view: View) -> list[str]:
    return [mark.text for mark in view.marks if mark.text and not mark.is_field]


CHECK = Check(
    "stale",
    rank=28,
    severity="major",
    title="Older results replace newer ones",
    meaning="An older reply replaces a newer one, or what is typed meanwhile is never asked for",
    remedy="Abort the older request, or ignore a reply that is not for the latest one.",
    find=find,
    traits=Trait.OVERTAKEN,
)
