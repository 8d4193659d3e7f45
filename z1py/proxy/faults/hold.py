from collections.abc import AsyncIterator

from z1py.contract.faults import Hold
from z1py.core.rules.book import Rule
from z1py.core.traffic.captures import Capture
from z1py.proxy.exchange import Exchange


async def hold(exchange: Exchange, rule: Rule, fault: Hold) -> None:
    """Wait for a release or for the rule's end: before the request, or within its reply."""
    if fault.after_bytes is None:
        await rule.wait(exchange.capture)
        exchange.capture.resume()
        await exchange.forward()
        return
    exchange.capture.resume()
    exchange.ask_for_whole_reply(uncompressed=True)
    reply = await exchange.fetch()
    reply.forbid_caching()
    reply.rest = _stalling(reply.take_body(), fault.after_bytes, rule, exchange.capture)
    await exchange.send(reply)


async def stall(rule: Rule, capture: Capture) -> None:
    capture.fall_under(rule.id, Hold.stalls_as)
    await rule.wait(capture)
    capture.resume()


async def _stalling(
    body: AsyncIterator[bytes], left: int, rule: Rule, capture: Capture
) -> AsyncIterator[bytes]:
    async for chunk in body:
        if 0 <= left < len(chunk):
            yield chunk[:left]
            await stall(rule, capture)
            yield chunk[left:]
        else:
            yield chunk
        left -= len(chunk)
