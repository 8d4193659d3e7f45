from z1py.contract.findings import Proof
from z1py.contract.sweep_results import State
from z1py.core.secrets.redaction import redact_text
from z1py.sweep.checks import Check, Fault
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.experiments import Trait, has
from z1py.sweep.records import leaves, records_in, topics_of

_SHARE_OF_FIELDS = 2 / 3


def find(evidence: Evidence, state: State) -> Fault | None:
    if has(state, Trait.EARLY):
        return _saved_blanks(evidence, state)
    if evidence.is_write or evidence.is_on_server:
        return None
    for sent in evidence.forced[state].sent:
        is_later = sent.step >= evidence.request.step and not evidence.is_the_request(sent)
        if sent.is_write and is_later and _writes_over(sent, evidence) and _loses(sent, evidence):
            body = f" with {sent.body[:60]}" if sent.body else ""
            return Fault(
                f"sends {sent.name}{redact_text(body)}", Proof(expects="no_write", text=sent.name)
            )
    return None


def _saved_blanks(evidence: Evidence, state: State) -> Fault | None:
    """A PATCH may leave out what it does not change."""
    due = {name for name, _ in leaves(evidence.request.data)} & set(evidence.awaited_fields)
    for sent in filter(evidence.is_the_request, evidence.forced[state].sent):
        named = {name for record in records_in([sent.data]) for name in record}
        blank = (due & named if sent.method == "PATCH" else due) - {
            n for n, e in leaves(sent.data) if e != ""
        }
        if sent.is_write and blank:
            remedy = "Disable the form until its data has come."
            reason = f"saves nothing in place of {min(blank)}"
            return Fault(
                reason, Proof(expects="no_write", text=sent.name), remedy=remedy, blames="control"
            )
    return None


def _writes_over(sent: Sent, evidence: Evidence) -> bool:
    """Whether it goes to the same place as the read, or has the form of the read's reply."""
    read, data = evidence.request, sent.data
    if sent.ends_session:
        return False
    is_same_place = sent.segments == read.segments and not read.operation
    if is_same_place and sent.method != "POST":
        return True
    if sent.operation and isinstance(data, dict):
        data = data.get("variables")
    is_related = is_same_place or bool(topics_of(sent.segments) & topics_of(read.segments))
    if data == []:
        return is_related
    known, topics = set(evidence.reply_fields), topics_of(read.segments)
    for record in records_in([data]):
        shared = record.keys() & known
        emptied = {name for name, value in record.items() if not value}
        has_its_form = len(shared) >= max(1 if is_related else 2, len(record) * _SHARE_OF_FIELDS)
        # An error report may happen to have the same fields, but then they say something.
        if has_its_form and (is_related or sent.method != "POST" or shared & emptied):
            return True
        if topics_of(emptied) & topics or (is_related and list(record.values()) == [[]]):
            return True
    return False


def _loses(sent: Sent, evidence: Evidence) -> bool:
    """A page may send the same POST on every load, and a search by POST is no write at all."""
    usual = [each for visit in evidence.healthy for each in visit.sent if each.name == sent.name]
    has = _values_in(sent, evidence)
    if any(_values_in(each, evidence) > has for each in usual):
        return sent.name not in evidence.reads_by_post
    replaces_it = sent.method != "POST" and sent.segments == evidence.request.segments
    return not usual or (replaces_it and not has and bool(evidence.reply_values))


def _values_in(sent: Sent, evidence: Evidence) -> set[str | float]:
    return {value for _, value in leaves(sent.data)} & set(evidence.reply_values)


CHECK = Check(
    "overwrites",
    rank=1,
    severity="critical",
    title="Saved data is overwritten",
    meaning="A failed or unfinished read makes the page write over the same data",
    remedy="Save only once the read has succeeded, and only what the user has changed.",
    find=find,
    traits=Trait.PENDING | Trait.FAILED | Trait.EARLY,
    judges_looks=False,
)
