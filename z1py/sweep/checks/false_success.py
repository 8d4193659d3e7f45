from collections import Counter

from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.contract.text import one_line
from z1py.contract.views import Mark, View
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence, shows_any
from z1py.sweep.evidence.garbage import garbage_in
from z1py.sweep.evidence.views import (
    is_a_question,
    is_plainly_busy,
    is_prose,
    summary_of,
    tells_of_a_failure,
    wording,
)
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.evidence.writes import (
    difference,
    is_indifferent,
    is_named_as_a_report,
    is_queued,
    optimistic_change,
    reads_again,
    sent_input,
)
from z1py.sweep.experiments import Trait

NEEDS_THE_REPLY = "looks as after a made-up success, which the page may have rejected"
_MOST_TEXTS_OF_A_MESSAGE = 3


def find(evidence: Evidence, state: State) -> Fault | None:
    visit = evidence.forced[state]
    if not evidence.is_write or is_queued(evidence, state):
        return None
    proof = Proof(expects="message")
    if visit.left_for:
        goes_on = evidence.accepted and all(e.left_for == visit.left_for for e in evidence.accepted)
        has_said = visit.final.dialogs != evidence.healthy[0].settled.dialogs
        is_at_once = any(each.left_for for each in evidence.sound(Trait.PENDING))
        is_false = goes_on and not has_said and not is_at_once
        return (
            Fault(
                f"goes on to {visit.left_for}, as after a good write",
                Proof(expects="stays_on_page"),
            )
            if is_false
            else None
        )
    added, is_optimistic = evidence.added(state)[0], bool(optimistic_change(evidence, state))
    if not (is_optimistic or _follows_a_write(evidence)) and (
        early := _claim_in_advance(evidence, state)
    ):
        return early
    if not evidence.successes:
        if not added and (gone := _removed_on_failing(evidence, visit)):
            reason = f'removes "{one_line(gone, 40)}" all the same'
            return Fault(reason, Proof(expects="text_shown", text=gone))
        is_alike = all(evidence.look_alike(visit.final, view) for view in evidence.healthy_views())
        is_in_doubt = evidence.reply == "made up" and added and is_alike
        is_in_doubt = is_in_doubt and not any(map(tells_of_a_failure, added))
        return (
            Fault(NEEDS_THE_REPLY, proof, summary_of(added), is_sure=False) if is_in_doubt else None
        )
    signs = _signs_of_success(evidence)
    # "Saved undefined" is the same claim as "Saved Fern".
    places = {mark.slot: mark.text.split()[:1] for mark in signs}
    claims = [m for m in added if garbage_in(m.text) and places.get(m.slot) == m.text.split()[:1]]
    if is_optimistic:
        return None
    if len(added) > len(claims):
        return _claim_beside_the_error(evidence, state, signs)
    for view in reversed(visit.while_held + visit.views):
        shown = {wording(mark.text) for mark in view.marks} | set(map(wording, view.dialogs))
        if said := claims or [mark for mark in signs if wording(mark.text) in shown]:
            return _claim("says the same as after a good write", said, view, visit.loaded)
    success = evidence.successes[0]
    is_alike = evidence.look_alike(visit.final, success.settled)
    if is_alike and _texts_gone(evidence, visit) & _texts_gone(evidence, success):
        return Fault("looks as it does after a good write", proof)
    return None


def _follows_a_write(evidence: Evidence) -> bool:
    """Then what the page says meanwhile may be true of that one."""
    step, sent = evidence.request.step, evidence.healthy[0].sent
    writes = (each for each in sent if each.is_write and each.step == step)
    first = next(
        (e for e in writes if evidence.is_the_request(e) or not is_named_as_a_report(e)), None
    )
    return first is not None and not evidence.is_the_request(first)


def _removed_on_failing(evidence: Evidence, visit: Visit) -> str | None:
    """A text of the row that has gone from a list which is still there."""
    if evidence.request.method != "DELETE" or visit.final.path != visit.loaded.path:
        return None
    gone = _texts_gone(evidence, visit).difference(mark.text for mark in visit.final.marks)
    for pending in evidence.sound(Trait.PENDING):
        gone -= _texts_gone(evidence, pending)
    left = {mark.slot for mark in visit.final.marks}
    rows = (mark for mark in visit.loaded.marks if mark.text in gone and mark.slot in left)
    return next((mark.text for mark in rows if mark.is_in_row), None)


def _claim(reason: str, said: list[Mark], view: View, before: View) -> Fault:
    if view.path != before.path:
        proof, title = Proof(expects="stays_on_page"), "The page moves on as if all went well"
        return Fault(reason, proof, summary_of(said), view=view, title=title)
    text = said[0].text.split(": ", 1)[-1] if said[0].element == "dialog" else said[0].text
    proof = Proof(expects="never_shown", text=text)
    title = f'The page says "{one_line(text, 40)}"'
    return Fault(reason, proof, summary_of(said), view=view, marks=said, title=title)


def _claim_beside_the_error(evidence: Evidence, state: State, signs: list[Mark]) -> Fault | None:
    """Only the whole of a success's message counts: an error's toast has the same "Close"."""
    visit, pending = evidence.forced[state], evidence.reference(Trait.PENDING)
    early = {mark.text for view in pending for mark in view.marks}
    data = evidence.other_values
    message = {wording(m.text): m for m in signs if m.text not in early}
    says = [m for m in message.values() if is_prose(m) and not shows_any(m.text, data)]
    if not (pending and says) or len(message) > _MOST_TEXTS_OF_A_MESSAGE:
        return None
    for view in reversed(visit.views):
        shown = {wording(mark.text) for mark in view.marks}
        if view.path == visit.loaded.path and shown >= message.keys():
            reason = "says the same as after a good write, beside its error"
            return _claim(reason, says, view, visit.loaded)
    return None


def _signs_of_success(evidence: Evidence) -> list[Mark]:
    """The texts that a good write brings. A page may bring them without waiting for it."""
    success = evidence.successes[0]
    pending = [] if is_indifferent(evidence) else evidence.sound(Trait.PENDING)
    waiting = evidence.known_content(
        evidence.views_before() + [v for e in pending for v in e.views]
    )
    passing = [mark for view in success.views for mark in waiting.added_in(view)]
    lasting = evidence.known_content(evidence.views_before()).added_in(success.settled)
    known = {wording(mark.text) for view in evidence.views_before() for mark in view.marks}
    known.update(wording(str(each)) for each in evidence.read_meanwhile)  # The server's own word.
    said = (m for m in lasting + passing if m.text and not (m.is_field or is_a_question(m)))
    lists = _lists_read_again(evidence)
    return [m for m in said if wording(m.text) not in known and m.slot not in lists]


def _lists_read_again(evidence: Evidence) -> set[int]:
    """Their slots. What they show is the server's word, whatever has become of the write."""
    marks = evidence.healthy[0].loaded.marks if reads_again(evidence) else []
    counts = Counter[int]()
    for mark in (m for m in marks if m.text and m.is_in_row and m.layer == "page"):
        counts[mark.slot] += mark.count  # Texts that differ only in digits are one mark.
    return {slot for slot, count in counts.items() if count > 1}


def _claim_in_advance(evidence: Evidence, state: State) -> Fault | None:
    """Only its style tells "Saved" from "Saving", where both come before the reply."""
    before = evidence.known_content([*evidence.views_before(), *evidence.pointed])
    for view in evidence.reference(Trait.PENDING):
        said = [m for m in before.added_in(view) if m.is_styled_as_success and is_prose(m)]
        if said and not any(map(is_plainly_busy, said)):
            visit, texts = evidence.forced[state], {mark.text for mark in said}
            views = (*visit.while_held, *visit.views)
            if shown := next((e for e in views if texts <= {m.text for m in e.marks}), None):
                said.sort(key=lambda mark: -len(mark.text))  # Its heading says less.
                return _claim("says so before the reply has come", said, shown, visit.loaded)
    return None


def _texts_gone(evidence: Evidence, visit: Visit) -> set[str]:
    """What was typed, or a row. A menu or a confirmation closes whatever the answer."""
    typed = sent_input(evidence)
    lists = _lists_read_again(evidence)
    removed = (m for m in difference(evidence, visit).removed.values() if m.slot not in lists)
    return {
        m.text
        for m in removed
        if m.text in typed
        or (m.text and m.is_in_row and m.layer == "page" and not _is_a_control(m))
    }


def _is_a_control(mark: Mark) -> bool:
    return mark.is_field or "button" in mark.element


CHECK = Check(
    "false_success",
    rank=2,
    severity="critical",
    title="The page looks as if all went well",
    meaning="After a failed write, the page looks as it does after a good one",
    remedy="Wait for the reply and check its status before you report success.",
    find=find,
    traits=Trait.NOT_APPLIED,
    judges_looks=False,
)
