"""Decides for one visit which of its requests leave the lane. The guard says what they would do."""

from z1py.core.rules.conditions import Request
from z1py.proxy.exchange import Exchange
from z1py.proxy.http_exchange import HttpExchange
from z1py.proxy.messages import without
from z1py.sweep.effects import SIGN_OUT, Effect
from z1py.sweep.records import is_new_id
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded


def may_be_recorded(policy: Policy, exchange: Exchange, recorded: Recorded, effect: Effect) -> bool:
    """In the first visit. A write that may leave has used up its permit."""
    guard, request = policy.guard, recorded.request
    is_given = recorded.step > 0 and not policy.is_exploring
    is_tried = recorded.step > 0 and policy.is_exploring
    is_chosen = is_tried or policy.is_signed_out
    strays = (
        is_chosen and exchange.is_navigation and not policy.may_navigate(request, recorded.step)
    )
    is_unasked = strays or (effect == SIGN_OUT and not is_given)
    if is_unasked and not (effect.is_write and guard.names_as_allowed(request)):
        return False
    if any(map(is_new_id, request.address.segments)):  # It is about a made-up record.
        return False
    if effect.is_write:
        return guard.takes_permit(request)
    return not (is_tried and guard.excludes(request))


def may_leave_unrecorded(
    policy: Policy, exchange: Exchange, request: Request, effect: Effect
) -> bool:
    """In a later visit. Not even a GET, because an app that meets an error may call `/logout`."""
    guard = policy.guard
    is_unasked = policy.is_exploring and (exchange.is_navigation or effect == SIGN_OUT)
    if is_unasked or not guard.allows_every_write or guard.excludes(request):
        return False
    return not effect.is_write or guard.takes_permit(request)


def may_load(policy: Policy, request: Request, effect: Effect, *, is_recording: bool) -> bool:
    """Of what a tag asks for, which may be a call in disguise."""
    if effect.is_write and not policy.guard.takes_permit(request):
        policy.note_kept_back(request, effect, is_new=is_recording)
        return False
    policy.note_sent(request, effect)
    return True


def guard_image(policy: Policy, exchange: HttpExchange, *, is_recording: bool) -> None:
    """One that is new in a later visit goes without the sign-in."""
    route, images = exchange.route, policy.recording.images
    if is_recording:
        images.add(route.target)
    elif route.target not in images:
        route.headers = without(route.headers, (b"cookie", b"authorization"))
