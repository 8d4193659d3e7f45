"""Why a control has not led as far as it would for a user."""

from z1py.contract.controls import Control
from z1py.sweep.evidence.garbage import garbage_in
from z1py.sweep.explore.screens import Screen
from z1py.sweep.routes import route_of
from z1py.sweep.safety.ledger import match_for


def why_nothing_was_sent(screen: Screen, control: Control, *, has_led_on: bool) -> str | None:
    step = len(screen.policy.moves)
    sent = [each for each in screen.visitor.visit.sent if each.step == step and not each.is_late]
    if any(each.ends_session for each in sent):
        return "it signs out"
    if leaves_by_a_write(screen):
        return "it may change data"
    if screen.kept_events:
        return "it goes over a WebSocket"
    if not (control.kind == "form" or control.must_send) or sent or screen.left_for:
        return None
    if refusal := next(iter(screen.offers.refusals), None):
        return f"its {refusal.name} field refused the value" + f": {refusal.message}" * bool(
            refusal.message
        )
    has_moved = screen.offers.path != (screen.load or screen).offers.path
    is_still_open = control.is_in_dialog and screen.has_control(control.likeness)
    is_due = control.must_send or is_still_open
    return "it sent nothing" if is_due and not (has_led_on or has_moved) else None


def leaves_by_a_write(screen: Screen) -> bool:
    left_for = screen.left_for
    return any(e.is_write and e.capture is left_for for e in screen.policy.recording.requests)


def write_in_the_way(screen: Screen) -> str | None:
    """The match of one whose made-up reply has lacked what the page needs to go on."""
    writes = (each.healthy for each in screen.targets if each.healthy.is_made_up)
    has_lacked = screen.visitor.visit.final.missed_in_reply or is_led_astray(screen)
    write = next(writes, None) if has_lacked else None
    return match_for(write.request, screen.policy.recording.ids) if write else None


def is_led_astray(screen: Screen) -> bool:
    """By a made-up reply, to an address such as `/orders/undefined`."""
    return screen.has_written and any(map(garbage_in, route_of(screen.offers.path)))
