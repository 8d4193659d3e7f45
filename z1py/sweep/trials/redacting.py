"""Takes the secrets out of evidence that is to be saved."""

from collections.abc import Iterator

from z1py.contract.steps import Moves
from z1py.contract.sweep_results import State
from z1py.contract.text import compact_json
from z1py.core.secrets.redaction import (
    REDACTED,
    redact_segments,
    redact_text,
    redact_url,
    redact_value,
)
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.saving import SavedRequest
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.records import leaves


def to_save(
    screen: Screen, target: Target, states: list[State], evidence: Evidence
) -> SavedRequest:
    """With no secret in it. The page's own text is redacted as it is read."""
    calls = (each for each in screen.policy.recording.requests if each.capture.kind == "api")
    replies = [redact_value(each.text if each.json is None else each.json) for each in calls]
    harmless = {value.strip() if isinstance(value, str) else value for _, value in leaves(replies)}
    harmless_texts = set(map(str, harmless))
    passwords = set(_typed_in(screen.policy.moves)) - set(_typed_in(screen.moves_to_show))
    evidence = Evidence.model_validate(evidence.model_dump())  # A copy, with nothing cached.
    evidence.reply_values = [each for each in evidence.reply_values if each in harmless]
    evidence.other_values = [each for each in evidence.other_values if each in harmless]
    evidence.known_ids = [each for each in evidence.known_ids if each in harmless_texts]
    evidence.pattern = list(redact_segments(tuple(evidence.pattern)))
    _redact(evidence.request, passwords)
    for visit in filter(None, (*evidence.healthy, *evidence.forced.values(), evidence.load)):
        for sent in visit.sent + (visit.reload.sent if visit.reload else []):
            _redact(sent, passwords)
        for view in visit.every_view():
            view.stored, view.ever_stored = [], []  # Hashes of what may be tokens.
    steps = [redact_text(each) for each in screen.subject.steps]
    forced = [each for each in states if each in evidence.forced]
    return SavedRequest(
        page=screen.page, steps=steps, request=target.name, states=forced, evidence=evidence
    )


def _typed_in(moves: Moves) -> Iterator[str]:
    return (str(value) for move in moves for _, value in leaves(move.step.as_written()))


def _redact(sent: Sent, passwords: set[str]) -> None:
    if any(map(sent.carries, passwords)):
        sent.body = sent.query = REDACTED
    is_json = sent.body[:1] in ("{", "[")
    sent.body = compact_json(redact_value(sent.data)) if is_json else redact_text(sent.body)
    sent.query = redact_url(f"?{sent.query}").removeprefix("?")
    sent.segments = list(redact_segments(tuple(sent.segments)))
