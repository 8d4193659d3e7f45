"""Turns an experiment's answer into a reply, in the form of the one that was recorded."""

from z1py.contract.findings import FixedReply
from z1py.proxy.exchange import Exchange
from z1py.sweep.emptying import emptied, emptied_headers, holds_list
from z1py.sweep.experiments import Answer, Experiment, Need
from z1py.sweep.traffic.recording import Recorded


async def give(answer: Answer, exchange: Exchange, healthy: Recorded) -> None:
    healthy = healthy.for_call(await exchange.read(0))
    if fixed := fixed_reply(answer, healthy):
        await exchange.send(healthy.replaced_by(fixed))
    elif answer.kind == "network error":
        await exchange.send_network_error("network error made by the sweep")
    else:
        await healthy.replay(exchange)


def fixed_reply(answer: Answer, healthy: Recorded) -> FixedReply | None:
    """None for the real reply, and for no reply."""
    real = {name.decode("latin-1").lower(): e.decode("latin-1") for name, e in healthy.headers}
    kind = {"content-type": real["content-type"]} if "json" in real.get("content-type", "") else {}
    match answer.kind:
        case "error":
            return healthy.protocol.error(answer.status, answer.text, healthy.json)
        case "text":
            reply = FixedReply(status=answer.status, body=answer.text)
        case "emptied":
            reply = FixedReply.of_json(200, emptied(healthy.json))
            kind |= emptied_headers(real)
        case _:
            return None
    return reply.model_copy(update={"headers": reply.headers | kind})


def obstacle_to(experiment: Experiment, healthy: Recorded, *, is_reply_used: bool) -> str | None:
    """Why its state cannot be forced on this request."""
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
