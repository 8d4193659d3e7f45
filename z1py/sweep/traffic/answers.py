"""Turns an experiment's answer into a reply, in the form of the one that was recorded."""

import asyncio
from collections.abc import AsyncIterator

from z1py.contract.findings import FixedReply
from z1py.contract.timing import NEXT_STEP_SECONDS
from z1py.core.rules.conditions import Request
from z1py.proxy.exchange import Exchange
from z1py.proxy.faults.expire import forward_signed_out
from z1py.proxy.messages import BrokenReply
from z1py.sweep.emptying import emptied, emptied_headers, holds_list
from z1py.sweep.experiments import Answer, Experiment, Need, Trait
from z1py.sweep.judging.arrival import is_for_signing_in
from z1py.sweep.protocols import html
from z1py.sweep.traffic.recording import Recorded


class BrokenOff(BrokenReply):
    """On purpose, so it says nothing of the server."""


async def give(experiment: Experiment, exchange: Exchange, healthy: Recorded) -> None:
    request, answer = await exchange.read(0), experiment.answer
    assert answer
    is_markup = healthy.protocol is html.PROTOCOL or is_for_signing_in(exchange.target)
    if Trait.SESSION_ENDED in experiment.traits and is_markup and _may_ask_again(healthy, request):
        await forward_signed_out(exchange)  # Such a server redirects, or sets a header of htmx's.
    elif fixed := fixed_reply(experiment, healthy := healthy.for_call(request)):
        reply = healthy.replaced_by(fixed)
        if answer.kind == "prepared" and healthy.prepared[experiment.state][0].breaks_off:
            reply.remove_headers((b"content-length",))
            reply.rest = _breaking_off()
        await exchange.send(reply)
    elif answer.kind == "network error":
        await exchange.send_network_error("network error made by the sweep")
    else:
        await healthy.replay(exchange)


async def stream_until(dropped: asyncio.Event, exchange: Exchange, healthy: Recorded) -> None:
    async def rest() -> AsyncIterator[bytes]:
        await dropped.wait()
        if "event-stream" in healthy.header(b"content-type"):
            yield b"retry: 1\n\n"  # An EventSource waits by the browser's clock, not the page's.
        async for nothing in _breaking_off():
            yield nothing

    reply = healthy.reply()
    reply.rest = rest()
    await exchange.send(reply)


def fixed_reply(experiment: Experiment, healthy: Recorded) -> FixedReply | None:
    """None for the real reply, and for no reply."""
    real = {name.decode("latin-1").lower(): e.decode("latin-1") for name, e in healthy.headers}
    kind = {"content-type": real["content-type"]} if "json" in real.get("content-type", "") else {}
    match answer := experiment.answer:
        case Answer(kind="error"):
            reply = healthy.protocol.error(answer.status, answer.text, healthy.json)
            kind = dict(answer.headers)
            kind |= {"access-control-expose-headers": ", ".join(kind)} if kind else {}
        case Answer(kind="text"):
            reply = FixedReply(status=answer.status, body=answer.text)
        case Answer(kind="emptied"):
            reply = healthy.edited_to(emptied(healthy.json))
            kind |= emptied_headers(real)
        case Answer(kind="prepared"):
            reply = healthy.prepared[experiment.state][0].reply
        case _:
            return None
    return reply.model_copy(update={"headers": reply.headers | kind})


def _may_ask_again(healthy: Recorded, request: Request) -> bool:
    """A read that the server has had, or the page that its refusal has led to."""
    is_known = healthy.request.address == request.address and not healthy.is_write
    path = "/" + "/".join(request.address.segments)
    is_on_loopback = request.address.origin.is_loopback and request.side == "browser"
    return (
        request.address.method == "GET" and is_on_loopback and (is_known or is_for_signing_in(path))
    )


async def _breaking_off() -> AsyncIterator[bytes]:
    await asyncio.sleep(NEXT_STEP_SECONDS)  # A browser drops what the page has not read yet.
    raise BrokenOff("the stream was cut by the sweep")
    yield b""  # type: ignore[unreachable,unused-ignore]


def obstacle_to(experiment: Experiment, healthy: Recorded, *, is_reply_used: bool) -> str | None:
    """Why its state cannot be forced on this request."""
    if experiment.answer and experiment.answer.kind == "prepared":
        return (
            None
            if healthy.prepared.get(experiment.state)
            else "nothing shows that the server can answer so"
        )
    if Trait.SESSION_ENDED in experiment.traits and healthy.protocol is html.PROTOCOL:
        has_a_session = "cookie" in healthy.request.headers and not healthy.is_write
        return None if has_a_session else "it is not known how this server ends a session"
    reply = None if healthy.is_made_up and not is_reply_used else healthy.json
    if experiment.answer and (reason := healthy.protocol.cannot_give(experiment.answer, reply)):
        return reason
    return next(
        filter(
            None, (_lack(need, healthy, is_reply_used=is_reply_used) for need in experiment.needs)
        ),
        None,
    )


def _lack(need: Need, healthy: Recorded, *, is_reply_used: bool) -> str | None:
    is_an_action = healthy.is_write and healthy.step > 0
    match need:
        case "read" if is_an_action:
            return "a write has no list to empty"
        case "write" if not is_an_action:
            return "it is no write of a step"
        case "own connection" if healthy.shares_a_batch:
            return "it shares its connection with the other calls of a batch"
        case "list" if healthy.status is None:
            return "needs the real reply: pass allow_writes"
        case "json" | "list" if healthy.json is None:
            return (
                "the reply is not JSON" if healthy.status else "its reply is not known to be JSON"
            )
        case "json" if healthy.is_made_up and not is_reply_used:
            return "the page uses nothing of the reply, so the server may send none"
        case "list" if not (holds_list(healthy.json) and healthy.protocol.holds_data(healthy.json)):
            return "the reply has no list"
    return None
