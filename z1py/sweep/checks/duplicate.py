from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import wording
from z1py.sweep.evidence.visit import Sent, Visit
from z1py.sweep.evidence.writes import sent_input, signs_in
from z1py.sweep.experiments import Trait, has
from z1py.sweep.records import ids_in, leaves, records_in
from z1py.sweep.words import DONE_EACH_TIME, OPENING, SETTING, words_in

_EDITING = {"edit", "update", "change", "rename"}
_ONE_FOR_EACH_USER = {"profile", "account", "preferences", "me"}
_MAKING = OPENING | DONE_EACH_TIME | {"new", "comment", "item"}
_BEFORE_ONCE_AND_TWICE = 3
_SHORTEST_MINTED_ID = 12  # One that the page has made for the new record.


def find(evidence: Evidence, state: State) -> Fault | None:
    def of_the_step(visit: Visit) -> list[Sent]:
        sent = filter(evidence.is_the_request, visit.sent)
        return [each for each in sent if each.step == evidence.request.step and not each.is_late]

    if not evidence.is_write:
        return None
    once = max(len(of_the_step(e)) for e in evidence.sound(Trait.PENDING) or evidence.healthy)
    first, *others = of_the_step(evidence.forced[state]) or [evidence.request]
    twins = [each for each in others if _is_twin(first, each, evidence)]
    if len(twins) < max(once, 1) or not _creates(first, evidence) or _counts_each(evidence, state):
        return None
    proof = Proof(expects="one_write")
    if has(state, Trait.CUT_OFF):
        reason = "sends it again by itself, though the first may have arrived"
        remedy = "Send an idempotency key, or leave the next try to the user."
        is_sure = "*" not in evidence.pattern or bool(first.data)
        return Fault(reason, proof, is_sure=is_sure, remedy=remedy, blames="request")
    # A server makes each account only once, and a second mail to reset a password does no harm.
    if evidence.healthy[0].loaded.has_typed_password or _is_about_a_password(first):
        return Fault("acting twice sends it twice", proof, severity="minor")
    is_bare = "*" in evidence.pattern and not first.data and _may_set_a_flag(first)
    reason = "acting twice sends it twice" + ", which the server may not mind" * is_bare
    return Fault(reason, proof, is_sure=not is_bare)


def _is_about_a_password(write: Sent) -> bool:
    return "password" in words_in(" ".join((*write.segments, write.operation or "")))


def _is_twin(first: Sent, second: Sent, evidence: Evidence) -> bool:
    """Whether it makes the same record again, and the server has no way to tell."""
    if (first.segments, first.query) != (second.segments, second.query):
        return False
    if first.idempotency_key and first.idempotency_key == second.idempotency_key:
        return False
    own_ids = (ids_in(first.data) & ids_in(second.data)) - set(evidence.known_ids)
    keys = {value for name, value in leaves(first.data) if "idempoten" in name.lower()}
    if any(map(_is_minted, own_ids)) or any(second.carries(str(key)) for key in keys):
        return False
    if typed := sent_input(evidence):
        return all(map(second.carries, typed))
    return _flags(first) == _flags(second)  # Or the second undoes the first.


def _creates(write: Sent, evidence: Evidence) -> bool:
    is_on_a_record = evidence.pattern[-1:] == ["*"] or evidence.is_one_record
    if write.method != "POST" or evidence.is_search or is_on_a_record or signs_in(evidence):
        return False
    return not (_is_named_for_setting(write, evidence) or _names_its_subject(write, evidence))


def _is_named_for_setting(write: Sent, evidence: Evidence) -> bool:
    name = write.operation or "".join(write.segments[-1:])
    words = words_in(name.rpartition(".")[2])
    verbs = SETTING.intersection(words_in(name))
    # In `board.update` and `updateBoard`, the word can only be a verb.
    if (words[1:] or "." in name) and (SETTING - {"save", "settings"}).intersection(words[:1]):
        return True
    # As in `/notes/edit/7/title`, where the last segment names what is set.
    if not write.operation and any(map(_says_edit, write.segments[-3:-1])):
        return _MAKING.isdisjoint(each.removesuffix("s") for each in words)
    if _was_filled_by_the_app(write, evidence):
        return bool(verbs or _ONE_FOR_EACH_USER.intersection(words))
    if "*" in evidence.pattern:
        return bool(verbs)
    # With no record named, saving may well make one, and so may posting an "update".
    return bool(verbs - {"save"}) and not sent_input(evidence)


def _says_edit(segment: str) -> bool:
    """As `edit` and `change_setting` do, and not `change-request`."""
    words = [each for each in words_in(segment) if each.removesuffix("s") != "setting"]
    return len(words) == 1 and words[0] in _EDITING


def _was_filled_by_the_app(write: Sent, evidence: Evidence) -> bool:
    before = evidence.healthy[0].loaded
    texts = {m.text for m in before.marks if m.is_field and any(map(str.isalpha, m.text))}
    return any(map(write.carries, texts.difference(before.typed)))


def _names_its_subject(write: Sent, evidence: Evidence) -> bool:
    """A POST that has the id of an existing record as its own changes that record."""
    if not (isinstance(data := write.data, dict) and (write.operation or sent_input(evidence))):
        return False
    subjects = [each.get("id") for each in records_in([data.get("variables", data)])]
    return any(str(each) in evidence.known_ids for each in subjects[:2] if each is not None)


def _counts_each(evidence: Evidence, state: State) -> bool:
    """As a page does with claps, or with a cart: the user sees that each act adds one."""
    views = [
        evidence.healthy[0].loaded,
        *evidence.reference(Trait.PENDING),
        evidence.forced[state].final,
    ]
    texts = [
        {(m.slot, wording(m.text)): m.text for m in view.marks if not m.is_field} for view in views
    ]
    counts = (
        {each.get(key) for each in texts} - {None}
        for key in texts[0]
        if key[0] not in evidence.varying
    )
    return not sent_input(evidence) and any(len(each) == _BEFORE_ONCE_AND_TWICE for each in counts)


def _may_set_a_flag(write: Sent) -> bool:
    """As `POST /posts/7/favorite` does, and not `POST /orders/7/pay` or `/orders/7/payments`."""
    words = words_in(write.segments[-1])
    return DONE_EACH_TIME.isdisjoint(each.removesuffix("s") for each in words)


def _is_minted(value: str) -> bool:
    return len(value) >= _SHORTEST_MINTED_ID and any(map(str.isdigit, value))


def _flags(write: Sent) -> list[bool]:
    return [
        v for record in records_in([write.data]) for v in record.values() if isinstance(v, bool)
    ]


CHECK = Check(
    "duplicate",
    rank=3,
    severity="critical",
    title="The write is sent twice",
    meaning="A creating write is sent twice, for a second click or after a network error. PUT, "
    "DELETE and a repeated idempotency key are fine",
    remedy="Disable the control while the write is pending, or send an idempotency key.",
    find=find,
    blames="control",
    traits=Trait.REPEATED | Trait.CUT_OFF,
    judges_looks=False,
)
