"""The endpoints that a recording gives a sweep to work on."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from z1py.contract.coverage import Hindrance, flag_for
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.sweep_results import State, request_name
from z1py.core.traffic.captures import Capture
from z1py.proxy.replaying import NOT_RECORDED
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.judging.arrival import GATEWAY_FAILURES, SIGN_IN_REMEDY
from z1py.sweep.protocols import html, operations_of
from z1py.sweep.records import leaves, topics_of
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.safety.requests import is_a_long_poll
from z1py.sweep.safety.sessions import ends_the_session
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded
from z1py.sweep.words import REPORTING, words_in

MAX_COMPARED_VALUES = 5000
KEPT_BACK_ON_LOAD = "the page sends it as it loads, and it may change data"
FOLLOWS_A_WRITE = "it follows a write that was kept back"
_OF_A_ROUTER = re.compile(r"[?&]_rsc=|^/_next/data/|/(__data|_payload)\.json|^[^?]*\.data($|\?)")
_PLUMBING = re.compile(
    r"^/_next/|/_nuxt(_icon)?/|/_app/version\.json|/__manifest|^/__(debug|reload)__/|^/_(wdt|debugbar)/"
)
_PREFETCHING = frozenset(("next-router-prefetch", "sec-purpose", "x-sec-purpose", "purpose"))
_NOT_DATA = re.compile(r"javascript|wasm|^(image|font|audio|video)/|^text/css")


@dataclass(frozen=True)
class Omission:
    """Why a request is not judged."""

    status: Literal["same", "excluded", "gap"]
    reason: str
    remedy: str | None = None
    hindrance: Hindrance | None = None


@dataclass(eq=False)
class Target:
    endpoint: Endpoint
    place: Capture  # Names the component and the line.
    healthy: Recorded
    causes: frozenset[Capture] = frozenset()  # What made the app's server send it.
    label: str = ""
    obstacles: dict[State, str] = field(default_factory=dict)
    gap: Omission | None = None  # If it fails with nothing forced.
    fed_by: "Target | None" = None  # Of a write: the read that fills its form.
    first_page: str | None = None  # An earlier one, whose load sends it from the same code.
    is_read_again: bool = False  # By a step, after the page's load.

    @property
    def name(self) -> str:
        """As a result has it."""
        return request_name(self.label, self.endpoint.side)

    @property
    def sender(self) -> Hashable:
        """The same wherever the same code sends it. None where that is not known."""
        place = self.place
        code = (place.component, place.source) if place.component else tuple(place.stack)
        return code or place.source


def name_of(endpoint: Endpoint, origin: Origin) -> str:
    return request_name(endpoint.label(None if origin.is_loopback else origin), endpoint.side)


def values_of(replies: Iterable[Recorded]) -> list[str | float]:
    values = dict.fromkeys(value for each in replies for _, value in leaves(_content_of(each)))
    return list(values)[:MAX_COMPARED_VALUES]


def _content_of(reply: Recorded) -> object:
    if reply.json is not None:
        return reply.json
    return html.texts_in(reply.text) if reply.protocol is html.PROTOCOL else reply.text.strip()


def find_targets(policy: Policy, captures: list[Capture], others: list[Recorded]) -> list[Target]:
    """Call it while the healthy page is still open. `others` are no calls, such as sockets."""
    ids, match, found = policy.recording.ids, policy.match, dict[Endpoint, Target]()
    others = [
        e
        for e in others
        if not policy.guard.excludes(e.request) and (not match or match.covers(e.request))
    ]
    for each in wanted_requests(policy, policy.target_step) + others:
        endpoint = ids.asked_for(each.request)
        earlier = found[endpoint].healthy if endpoint in found else None
        # The first try may have failed only for want of a renewed token, or of a query's text.
        if earlier is None or _soundness(each) > _soundness(earlier):
            found[endpoint] = Target(endpoint, _place_of(each.capture, captures), each)
    for target in found.values():
        named = target.endpoint.narrowed_to(match.pattern) if match else target.endpoint
        twins = (other for other in found if other.side == target.endpoint.side)
        has_twin = sum(other.label() == target.endpoint.label() for other in twins) > 1
        calls = (each for each in policy.recording.requests if each.capture.cause)
        target.causes = frozenset(
            filter(
                None,
                (e.capture.cause for e in calls if ids.asked_for(e.request) == target.endpoint),
            )
        )
        origin = target.place.origin
        target.label = named.label(origin if has_twin or not origin.is_loopback else None)
        target.gap = _failure_of(target)
    return list(found.values())


def _soundness(recorded: Recorded) -> tuple[bool, bool]:
    return recorded.is_sound, recorded.is_an_answer


def wanted_requests(policy: Policy, step: int) -> list[Recorded]:
    return [each for each, omission in sorted_requests(policy, step).items() if omission is None]


def sorted_requests(policy: Policy, step: int) -> dict[Recorded, Omission | None]:
    """Each call of the step, with the reason why it is not swept, if there is one."""
    requests, ids = policy.recording.requests, policy.recording.ids
    polled = {ids.asked_for(each.request) for each in requests if each.is_late}
    calls = {
        each: _omission(each, policy, polled)
        for each in requests
        if each.step == step and _is_a_call(each, policy)
    }
    wanted = [each for each, omission in calls.items() if omission is None]
    kept = next((each for each in wanted if each.is_write and each.kept_back), None)
    if kept and step and not policy.match:
        # What follows a write that the server has not had reads the old data again.
        read = {ids.asked_for(each.request) for each in requests if each.step < step}
        again = Omission("same", "it reads again after a write what the page has read before")
        new = Omission("gap", FOLLOWS_A_WRITE, _remedy_for(kept, policy))
        for each in wanted[wanted.index(kept) :]:
            if each.is_refused:  # The page may have taken a token from the made-up reply.
                calls[each] = new
            elif each.is_write:
                continue
            elif ids.asked_for(each.request) in read:
                calls[each] = None if _is_a_report(kept, requests) else again
            elif not _may_be_a_report(kept, requests):
                calls[each] = new
    return calls


def nothing_to_sweep(policy: Policy) -> Z1Error:
    calls = [
        each
        for each in policy.recording.requests
        if bool(each.step) == bool(policy.moves) and (each.capture.kind == "api" or each.is_write)
    ]
    sent = dict.fromkeys(policy.recording.ids.asked_for(c.request).label()[:80] for c in calls)
    when = (
        "after the steps"
        if len(policy.moves) > 1
        else "on the trigger"
        if policy.moves
        else "as it loaded"
    )
    cause = f"the page sent no {'matching' if policy.match else 'API'} request {when}"
    if sent:
        cause += f"; it sent {', '.join(list(sent)[:8])}"
    if kept := next((each for each in calls if each.kept_back and each.is_write), None):
        return Z1Error(Code.NOT_FOUND, cause, _remedy_for(kept, policy))
    remedy = "Pass scope `page` to try its buttons and forms, or `url` for another page."
    return Z1Error(Code.NOT_FOUND, cause, remedy)


def _may_be_a_report(write: Recorded, requests: list[Recorded]) -> bool:
    """A click may tell analytics first, and then read what it shows."""
    address = write.request.address
    read = (each.request.address.segments for each in requests if not each.is_write)
    is_related = any(topics_of(address.segments) & topics_of(each) for each in read)
    return address.method == "POST" and not is_related and not operations_of(write.request)


def _is_a_report(write: Recorded, requests: list[Recorded]) -> bool:
    address = write.request.address
    words = (word.removesuffix("s") for each in address.segments for word in words_in(each))
    says_so = not (address.origin.is_loopback and REPORTING.isdisjoint(words))
    return says_so and _may_be_a_report(write, requests)


def _is_a_call(recorded: Recorded, policy: Policy) -> bool:
    capture, media_type = recorded.capture, recorded.header(b"content-type").lower()
    if capture.kind == "page":  # A form that the browser itself posts.
        return (
            capture.method == "POST"
            and recorded.is_write
            and recorded.kept_back
            and recorded.step > 0
        )
    if is_a_long_poll(recorded.request) or capture.target.startswith("/__nextjs"):
        return False
    if capture.kind not in ("api", "events") or _NOT_DATA.search(media_type):
        return False
    is_plumbing = _PLUMBING.search(capture.target) and not _OF_A_ROUTER.search(capture.target)
    return policy.match is not None or recorded.is_write or not is_plumbing


def _omission(recorded: Recorded, policy: Policy, polled: set[Endpoint]) -> Omission | None:
    request, capture = recorded.request, recorded.capture
    if policy.guard.excludes(request):
        return Omission("excluded", "excluded")
    if policy.match and not policy.match.covers(request):
        return Omission("excluded", "it does not match")
    if recorded.step and policy.is_exploring:
        is_polled = not recorded.is_write and policy.recording.ids.asked_for(request) in polled
        if ends_the_session(request):
            return Omission("excluded", "it signs out")
        if recorded.is_late or is_polled:
            return Omission("excluded", "a timer sends it, and not the control")
    return None if policy.match else _omission_by_default(recorded, capture, policy)


def _omission_by_default(recorded: Recorded, capture: Capture, policy: Policy) -> Omission | None:
    if recorded.is_renewal:
        return Omission("excluded", "it renews the session")
    if capture.method == "HEAD" or recorded.request.headers.get("sec-fetch-mode") == "no-cors":
        return Omission("excluded", "the page gets no reply that it can read")
    has_failed = recorded.failure or (recorded.status or 0) >= 400
    is_remote = not (capture.origin.is_loopback or recorded.kept_back or has_failed)
    if is_remote and recorded.json is None:
        return Omission("excluded", "it brings no JSON from another host, as with analytics")
    is_of_a_worker = urlsplit(recorded.request.headers.get("referer", "")).path.endswith(".js")
    if is_of_a_worker and recorded.protocol is html.PROTOCOL:
        return Omission("excluded", "a service worker only stores it")
    if not _PREFETCHING.isdisjoint(name.lower() for name in recorded.request.headers):
        return Omission("excluded", "the router only prefetches it")
    if recorded.is_write and not recorded.step and not recorded.reads_by_post:
        if not recorded.kept_back:
            return Omission("excluded", "it is a write of the page's load")
        return Omission("gap", KEPT_BACK_ON_LOAD, _remedy_for(recorded, policy))
    return None


def _remedy_for(write: Recorded, policy: Policy) -> str:
    return how_to_send(match_for(write.request, policy.recording.ids))


def how_to_send(match: str) -> str:
    return f"Pass {flag_for('allow-write', match)} to send it, or --read if it changes nothing."


def _place_of(capture: Capture, captures: list[Capture]) -> Capture:
    """The page reports a call to another host as one of its own, beside the lane's record."""
    same = (c for c in captures if (c.method, c.target) == (capture.method, capture.target))
    return capture if capture.source else next((each for each in same if each.tab), capture)


def _failure_of(target: Target) -> Omission | None:
    healthy, status = target.healthy, target.healthy.status or 0
    if status == NOT_RECORDED and healthy.capture.note:
        return Omission("gap", healthy.capture.note, "Record the file again.")
    if not healthy.failure and status < 400:
        return None
    reason = f"it fails even now ({healthy.failure or status}), so no page is healthy"
    leaving_out = f"or leave it out with {flag_for('exclude', target.label)}."
    # CI may well have no way to another host, such as that of a map.
    if status in GATEWAY_FAILURES or (healthy.failure and target.place.origin.is_loopback):
        return Omission("gap", reason, f"Start that server, {leaving_out}", "server")
    # A page may ask who the user is, and go on without one.
    if status == 401 and (healthy.step or "authorization" in healthy.request.headers):
        return Omission("gap", reason, SIGN_IN_REMEDY, "sign-in")
    return Omission("gap", reason, f"Mend it, {leaving_out}", "failure" if status >= 500 else None)
