"""Why a state could not be forced, or why its page proves nothing."""

from z1py.contract.requests import BYPASS_LABELS, BYPASS_REMEDIES
from z1py.contract.sweep import State
from z1py.core.captures import Capture
from z1py.core.sweep.traffic import Sighting


def to_any_state(healthy: Capture, *, kept_back: bool) -> str | None:
    """Judged by the request as the healthy page made it."""
    if healthy.bypass:
        label, remedy = BYPASS_LABELS[healthy.bypass], BYPASS_REMEDIES[healthy.bypass]
        return f"out of the rules' reach ({label}): {remedy}"
    if kept_back:
        return None
    if healthy.pending:
        return "it stays open, or is slower than timeout_ms"
    if healthy.failed and healthy.error != "aborted":
        return f"it fails even now ({healthy.status or healthy.error}), so no page is healthy"
    return None


def to_state(state: State, healthy: Capture, *, kept_back: bool) -> str | None:
    if kept_back:
        return "needs the real reply: pass allow_writes" if state == "empty" else None
    is_json = "json" in healthy.reply.header(b"content-type").lower()
    return "the reply is not JSON" if state in ("empty", "malformed") and not is_json else None


def after_visit(sightings: list[Sighting], unanswered: list[Capture]) -> str | None:
    forced = [sighting.capture for sighting in sightings if sighting.forced]
    if not forced:
        return kept_write(sightings) or "the page did not send it again"
    if all(capture.note for capture in forced):
        return forced[0].note
    if unanswered:
        return f"{_named(unanswered[0])} did not end within timeout_ms"
    return None


def kept_write(sightings: list[Sighting]) -> str | None:
    """The app may be waiting for a write that the sweep kept back."""
    kept = next((each.capture for each in sightings if each.kept_back and not each.forced), None)
    if kept is None:
        return None
    return f"the page waits for {_named(kept)}, which was kept back: pass allow_writes"


def _named(capture: Capture) -> str:
    return f"{capture.method} {capture.target.partition('?')[0][:60]}"
