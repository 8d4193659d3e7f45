"""Takes the secrets out of evidence that is to be saved."""

from typing import Any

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

_SHORTEST_SOUGHT = 6  # A shorter one is sought only in what the page has sent.


def to_save(
    screen: Screen, target: Target, states: list[State], evidence: Evidence
) -> SavedRequest:
    """A value that is a secret in a reply or a step is one wherever it turns up."""
    calls = (each for each in screen.policy.recording.requests if each.capture.kind == "api")
    replies = [each.text.strip() if each.json is None else each.json for each in calls]
    steps, shown = (
        [e.step.as_written() for e in moves]
        for moves in (screen.policy.moves, screen.moves_to_show)
    )
    secrets = _texts_in([replies, steps]) - _texts_in([redact_value(replies), shown])
    saved = Evidence.model_validate(evidence.model_dump())  # A copy, with nothing cached.
    saved.reply_values = [each for each in saved.reply_values if str(each) not in secrets]
    saved.other_values = [each for each in saved.other_values if str(each) not in secrets]
    saved.read_meanwhile = [each for each in saved.read_meanwhile if str(each) not in secrets]
    saved.subject_values, saved.listed_values = [], []  # Only the healthy page is judged by them.
    saved.known_ids = [each for each in saved.known_ids if each not in secrets]
    saved.reply_fields = list(map(redact_text, saved.reply_fields))
    saved.pattern = list(redact_segments(tuple(saved.pattern)))
    _redact(saved.request, secrets)
    for visit in filter(None, (*saved.healthy, *saved.forced.values(), saved.load)):
        for sent in visit.sent + (visit.reload.sent if visit.reload else []):
            _redact(sent, secrets)
        for view in visit.every_view():
            view.stored, view.ever_stored = [], []  # Hashes of what may be tokens.
    sought = sorted((each for each in secrets if len(each) >= _SHORTEST_SOUGHT), key=len)
    return SavedRequest(
        page=screen.page,
        steps=[redact_text(each) for each in screen.subject.steps],
        request=target.name,
        states=[each for each in states if each in evidence.forced],
        evidence=Evidence.model_validate(_without(sought[::-1], saved.model_dump())),
    )


def _texts_in(value: object) -> set[str]:
    return {str(each) for _, each in leaves(value)} - {""}


def _without(secrets: list[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without(secrets, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without(secrets, each) for each in value]
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, REDACTED)
    return value


def _redact(sent: Sent, secrets: set[str]) -> None:
    if any(map(sent.carries, secrets)):
        sent.body = sent.query = REDACTED
    is_json = sent.body[:1] in ("{", "[")
    sent.body = compact_json(redact_value(sent.data)) if is_json else redact_text(sent.body)
    sent.query = redact_url(f"?{sent.query}").removeprefix("?")
    sent.segments = list(redact_segments(tuple(sent.segments)))
