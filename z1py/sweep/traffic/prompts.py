"""What a visit has done to make the page send a request, as the guard weighs it."""

import re

from z1py.contract.steps import Move, Moves
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.protocols import protocol_of
from z1py.sweep.records import topics_of
from z1py.sweep.safety.gets import Prompt
from z1py.sweep.traffic.policy import Policy
from z1py.sweep.words import DISMISSING, words_in

_AROUND_A_NAME = re.compile(r"^click |( and confirm| again| \([a-z]+\))+$")


def prompt_for(request: Request, policy: Policy, step: int, calls: list[Sent]) -> Prompt | None:
    """`calls` are the visit's so far."""
    if step == 0:
        return None
    address = request.address
    topics = topics_of(address.segments).union(
        *(topics_of(each.segments) for each in calls if not each.is_write)
    )
    # A write has done what its clicks were for, unless it only reports them.
    done = [
        each.step
        for each in calls
        if each.is_write
        and each.method != "GET"
        and (each.method != "POST" or each.operation or topics & topics_of(each.segments))
    ]
    moves = policy.moves[max(done, default=0) : step]
    page = protocol_of(request).page_of(request) if address.method == "GET" else None
    paths = {address.segments, (page or address).segments}
    read_before = tuple(
        each.request.address.query
        for each in policy.recording.requests
        if each.step < step and not each.is_write and each.request.address.segments in paths
    )
    loaded = page and policy.recording.page_at(page)
    if loaded and not loaded.is_write:
        read_before += (address.query,)
    labels = (_name_in(move) for move in moves if move.step.click and move.label)
    return Prompt(
        labels=tuple(each for each in labels if not (page and _only_leaves(each, page))),
        is_confirmed=any(m.step.interact and m.step.interact.action == "dialog" for m in moves),
        submitted=() if policy.is_search else _submitted_in(moves),
        read_before=read_before,
    )


def _only_leaves(label: str, page: Address) -> bool:
    """As the "Cancel" of a form, which has the router go to another page."""
    words = set(words_in(label))
    return bool(words) and words <= DISMISSING.difference(words_in("/".join(page.segments)))


def _name_in(click: Move) -> str:
    label = _AROUND_A_NAME.sub("", click.label or "")
    return label.rpartition("=")[2].strip("\"'[]")  # A given step has a selector for a label.


def _submitted_in(moves: Moves) -> tuple[str, ...]:
    """Typing alone sends only searches and checks."""
    last = moves[-1].step if moves else None
    if last is None or (last.fill and not last.fill.submit):
        return ()
    fills = (move.step.fill for move in moves if move.step.fill)
    values = (value for each in fills for value in (each.value, *(each.fields or {}).values()))
    return tuple(value for value in values if isinstance(value, str) and value)
