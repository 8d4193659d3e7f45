"""What is kept of a finding, to repeat it or to write a test from it."""

from typing import Any

from z1py.contract.findings import Batching, FixedReply, KeptFinding, Proof
from z1py.contract.origin import Origin
from z1py.contract.sweep_results import StateResult
from z1py.core.secrets.redaction import redact_text, redact_value
from z1py.sweep.experiments import experiments
from z1py.sweep.explore.screens import Screen
from z1py.sweep.explore.targets import Target
from z1py.sweep.protocols import protocol_of
from z1py.sweep.results.outcome import Outcome, edited_paths
from z1py.sweep.safety.ledger import match_for
from z1py.sweep.traffic.answers import fixed_reply
from z1py.sweep.traffic.recording import Recorded, Recording

MAX_REPLY_LENGTH = 20_000


def finding_to_keep(
    screen: Screen, result: StateResult, outcome: Outcome, app: Origin, start: str
) -> KeptFinding:
    healthy = outcome.target.healthy
    return KeptFinding(
        result=result,
        older_step=screen.policy.older_step,
        is_search=screen.is_search,
        proof=_proof_of(outcome),
        reply=_forced_reply(outcome),
        is_write=healthy.is_write and healthy.step > 0,
        is_graphql=healthy.request.is_graphql,
        is_navigation=healthy.capture.kind == "page",
        is_action="next-action" in healthy.request.headers,
        batch=_batching_of(healthy),
        layout=list(map(redact_text, outcome.layout)),
        start=start,
        paths=edited_paths(outcome),
        breaks_off=healthy.is_an_open_stream
        or any(e.breaks_off for e in healthy.prepared.get(outcome.state, [])[:1]),
        awaited=outcome.target.fed_by.label if outcome.target.fed_by else "",
        **_of_the_screen(screen, app),
    )


def control_to_keep(
    screen: Screen, result: StateResult, target: Target | None, proof: Proof, app: Origin
) -> KeptFinding:
    """Of the state `healthy`. Its reply is the success that a write was given."""
    write = target.healthy if target and target.healthy.json is not None else None
    reply = write.edited_to(redact_value(write.json)) if write else None
    return KeptFinding(result=result, proof=proof, reply=reply, **_of_the_screen(screen, app))


def _of_the_screen(screen: Screen, app: Origin) -> dict[str, Any]:
    policy = screen.policy
    return for_a_guard(policy.recording) | {
        "app": str(app),
        "moves": screen.moves_to_show,
        "was_explored": policy.is_exploring,
        "is_signed_out": policy.is_signed_out,
    }


def for_a_guard(recording: Recording) -> dict[str, Any]:
    """What an exported test must know, to let through what the sweep has."""
    passed = [e for e in recording.requests if not e.is_write and e.capture.method != "GET"]
    named = (each for each in passed if not each.request.is_graphql or each.is_renewal)
    return {
        "reads": sorted({match_for(each.request, recording.ids) for each in named}),
        "writes": sorted(e for e in recording.kept_back if e.startswith(("GET", "HEAD"))),
        "subscriptions": sorted(recording.subscriptions),
        "has_graphql": any(each.request.is_graphql for each in recording.requests),
    }


def _proof_of(outcome: Outcome) -> Proof:
    fault, part = outcome.judgement.fault, next(iter(outcome.whereabouts.found.parts), None)
    assert fault, "a finding comes from a check"
    selector = part.selector if part else fault.proof.selector
    return fault.proof.model_copy(
        update={"selector": selector, "seconds": round(outcome.seconds, 1)}
    )


def _forced_reply(outcome: Outcome) -> FixedReply | None:
    experiment, healthy = experiments()[outcome.state], outcome.target.healthy
    reply, answer = fixed_reply(experiment, healthy), experiment.answer
    if answer and answer.kind == "error":  # It may hold the data of the routes that have worked.
        error = healthy.protocol.error(answer.status, answer.text, redact_value(healthy.json))
        reply = reply and reply.model_copy(update={"body": error.body})
    if experiment.then == "type on":
        reply = healthy.edited_to(redact_value(healthy.json))
    if reply and answer and answer.kind in ("emptied", "prepared"):  # It holds the server's data.
        try:
            value = redact_value(protocol_of(healthy.request).value_of(reply.body))
            reply.body = healthy.edited_to(value).body
        except ValueError:
            reply.body = redact_text(reply.body)
    return reply if reply and len(reply.body) <= MAX_REPLY_LENGTH else None


def _batching_of(healthy: Recorded) -> Batching | None:
    request = healthy.request
    if not healthy.is_batched:
        return None
    is_streamed = "application/jsonl" in map(request.headers.get, ("trpc-accept", "accept"))
    return "streamed" if is_streamed else "plain"
