from collections.abc import AsyncIterator

from z1py.contract.faults import Fail
from z1py.core.rules.book import Rule
from z1py.core.traffic.captures import Capture
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import BrokenReply


async def fail(exchange: Exchange, rule: Rule, fault: Fail) -> None:
    """A real network error: at once, or part of the way through the real reply."""
    error = f"network error made by rule {rule.id}"
    if fault.after_bytes is None and not fault.cleanly:
        await exchange.send_network_error(error)
        return
    exchange.ask_for_whole_reply(uncompressed=True)
    reply = await exchange.fetch()
    if not exchange.can_see_cut(reply):
        exchange.capture.note = "this reply cannot be cut part of the way, so it failed whole"
        await exchange.send_network_error(error)
        return
    reply.forbid_caching()
    # Without a length the body is chunked, and one that lacks its last chunk is always an error.
    reply.remove_headers((b"content-length",))
    reply.rest = _cut(
        reply.take_body(),
        fault.after_bytes or 0,
        exchange.capture,
        None if fault.cleanly else error,
    )
    await exchange.send(reply)


async def _cut(
    body: AsyncIterator[bytes], limit: int, capture: Capture, error: str | None
) -> AsyncIterator[bytes]:
    left = limit
    while left > 0:
        chunk = await anext(body, None)
        if chunk is None:
            capture.note = f"the body has only {limit - left:,} bytes, so it was cut at its end"
            break
        yield chunk[:left]
        left -= len(chunk)
    if error:
        raise BrokenReply(error)
