"""Turns an experiment's answer into a reply, in the form of the one that was recorded."""

from z1py.contract.findings import FixedReply
from z1py.contract.text import compact_json
from z1py.proxy.exchange import Exchange
from z1py.sweep.emptying import emptied, holds_list
from z1py.sweep.experiments import Answer, Experiment, Need
from z1py.sweep.traffic.recording import Recorded


async def give(answer: Answer, exchange: Exchange, healthy: Recorded) -> None:
    if fixed := fixed_reply(answer, healthy):
        await exchange.send(healthy.with_body(fixed.body.encode(), fixed.status))
    elif answer.kind == "emptied":
        body = compact_json(emptied(healthy.json)).encode(errors="backslashreplace")
        await exchange.send(healthy.with_body(body))
    elif answer.kind == "network error":
        await exchange.send_network_error("network error made by the sweep")
    else:
        await healthy.replay(exchange)


def fixed_reply(answer: Answer, healthy: Recorded) -> FixedReply | None:
    """For an answer that holds none of the server's data."""
    if answer.kind == "error":
        status, value = healthy.protocol.error(answer.status, answer.text, healthy.json)
        return FixedReply(status=status, body=compact_json(value))
    return FixedReply(status=answer.status, body=answer.text) if answer.kind == "text" else None


def obstacle_to(experiment: Experiment, healthy: Recorded) -> str | None:
    """Why its state cannot be forced on this request."""
    return next(filter(None, (_lack(need, healthy) for need in experiment.needs)), None)


def _lack(need: Need, healthy: Recorded) -> str | None:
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
        case "json" | "list" if healthy.status and healthy.json is None:
            return "the reply is not JSON"
        case "list" if not holds_list(healthy.json):
            return "the reply has no list"
    return None
