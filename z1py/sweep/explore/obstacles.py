"""Which states cannot be forced on a target, and why."""

import re

from z1py.contract.steps import labels_of
from z1py.contract.sweep_results import State
from z1py.sweep.emptying import holds_list
from z1py.sweep.evidence.evidence import shows_any
from z1py.sweep.evidence.visit import Visit
from z1py.sweep.experiments import Experiment, Trait, experiments
from z1py.sweep.explore.targets import Target
from z1py.sweep.protocols import protocol_of
from z1py.sweep.protocols.rest import fields_of
from z1py.sweep.records import leaves, names_an_id, topics_of
from z1py.sweep.traffic.answers import obstacle_to
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.traffic.recording import Recorded

_FEWEST_SHARED_FIELDS = 2
_IN_A_FOLDER_OF_FILES = re.compile(r"\b(locales?|i18n|lang|translations|assets|static)/.*\.\w+$")
_VALUE_IN_A_MESSAGE = re.compile(
    r':\s*"([^"]{3,})"|:\s*(-?[\d.]{2,})|^([^"{\[\d][^"\n]{2,})$', re.MULTILINE
)


def obstacles_of(target: Target, policy: Policy, visit: Visit) -> dict[State, str]:
    if reason := _obstacle_to_all(target, policy):
        return dict.fromkeys(experiments(), reason)
    reasons = {s: _obstacle(target, each, policy, visit) for s, each in experiments().items()}
    return {state: reason for state, reason in reasons.items() if reason}


def read_that_feeds(write: Target, reads: list[Target]) -> Target | None:
    """The page's read of the record that the write replaces."""
    request = write.healthy.request
    sent = {name for name, _ in leaves(fields_of(request)) if not names_an_id(name)}

    def feeds(read: Target) -> bool:
        own, value = read.healthy.request.address.segments, read.healthy.json
        shared = sent & {name for name, each in leaves(value) if each != ""}
        if read.healthy.is_write or read.causes or not isinstance(value, dict) or not shared:
            return False
        if own == request.address.segments and not read.endpoint.operation:
            return request.address.method != "POST" or not holds_list(value)
        is_related = bool(topics_of(own) & topics_of(request.address.segments))
        return (
            is_related and request.address.method != "POST" and len(shared) >= _FEWEST_SHARED_FIELDS
        )

    return next(filter(feeds, reads), None) if write.healthy.is_write else None


def _obstacle_to_all(target: Target, policy: Policy) -> str | None:
    causes = [each for each in policy.recording.requests if each.capture in target.causes]
    if causes and all(each.is_write for each in causes) and not policy.guard.allows_every_write:
        return "the server sends it while it takes a write: pass allow_writes"
    return target.gap.reason if target.gap else None


def _obstacle(target: Target, experiment: Experiment, policy: Policy, visit: Visit) -> str | None:
    healthy = target.healthy
    if "socket" in experiment.needs:
        if healthy.capture.kind != "websocket" and not healthy.is_an_open_stream:
            return "it is no socket"
        is_shown = slots_that_show(healthy.text, visit)
        return None if is_shown else "the page shows nothing that it brings"
    is_a_page = protocol_of(healthy.request).replaces_the_page(healthy.request)
    match "page" if is_a_page else healthy.capture.kind:
        case "websocket":
            return "a socket has no reply"
        case "page":
            is_the_pages = experiment.then == "act again" and healthy.is_write
            return None if is_the_pages else "its reply is shown as a page, whatever it is"
        case "asset":
            return None if Trait.CUT_OFF in experiment.traits else "it is a script"
    if not healthy.kept_back and not healthy.is_complete:
        return "it stays open, or is slower than timeout_ms"
    needs_a_server = "json" in experiment.needs or (experiment.is_rare and not experiment.then)
    if needs_a_server and _is_a_file(healthy):
        return "it is a static file"
    if target.causes and experiment.is_rare and Trait.ODD not in experiment.traits:
        return "the server sends it, and not the user"
    return _lack_of_steps(target, experiment, policy) or obstacle_to(
        experiment, healthy, is_reply_used=any(each.has_used_reply for each in visit.views)
    )


def _is_a_file(healthy: Recorded) -> bool:
    """As a page's translations are. Its server neither refuses a user nor has odd data."""
    path = "/".join(healthy.request.address.segments)
    return bool(_IN_A_FOLDER_OF_FILES.search(path) and healthy.header(b"last-modified"))


def _lack_of_steps(target: Target, experiment: Experiment, policy: Policy) -> str | None:
    last = policy.moves[-1].step if policy.moves else None
    if "autosave" in experiment.needs and not (last and last.fill and not last.fill.submit):
        return "typing does not send it"
    if (
        experiment.then == "act again"
        and last
        and last.interact
        and last.interact.action == "upload"
    ):
        return "nobody chooses a file twice by accident"
    is_at_hand = (
        last
        and last.click
        and len(labels_of(policy.moves)) <= 1 + any(m.step.fill for m in policy.moves)
    )
    if "form data" in experiment.needs and not (target.fed_by and is_at_hand):
        return "no read of the page's load fills its form"
    return None


def slots_that_show(messages: str, visit: Visit) -> list[int]:
    """Those with a value that a socket or a stream has brought."""
    found = _VALUE_IN_A_MESSAGE.findall(re.sub(r"(?m)^data: ?", "", messages))
    numbers = {number for _, number, _ in found if number}
    texts: list[str | float] = list({quoted or plain for quoted, _, plain in found})
    return sorted(
        {
            mark.slot
            for mark in visit.final.marks
            if shows_any(mark.text, texts) or numbers.intersection(re.findall(r"[\d.]+", mark.text))
        }
    )
