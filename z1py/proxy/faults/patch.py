import json
from typing import Any

from z1py.contract.faults import Patch
from z1py.proxy.compression import decompress, encoding_of
from z1py.proxy.exchange import Exchange
from z1py.proxy.messages import Reply

MAX_PATCHED_BYTES = 16 * 1024 * 1024
# Waiting for the end of these would hang the page.
_STREAMS = (b"text/event-stream", b"application/x-ndjson", b"multipart/mixed")


async def patch(exchange: Exchange, fault: Patch) -> None:
    """Change the real reply. What cannot be done is left undone, and noted."""
    exchange.ask_for_whole_reply(uncompressed=True)
    reply = await exchange.fetch()
    if reply.status == 101:
        exchange.capture.note = "not patched: a WebSocket has no reply to change"
        await exchange.send(reply)
        return
    if fault.merge is not None and (obstacle := await _merge_into(reply, fault.merge)):
        exchange.capture.note = f"the body was not patched: {obstacle}"
    if fault.status is not None:
        had_body = reply.allows_body
        reply.set_status(fault.status)
        if not (had_body and reply.allows_body):
            reply.set_body(b"")
    reply.set_headers(fault.headers)
    reply.forbid_caching()
    await exchange.send(reply)


async def _merge_into(reply: Reply, merge: Any) -> str | None:
    """Gives what stood in the way, if anything did; the body is then still whole."""
    if reply.media_type in _STREAMS or reply.media_type == b"text/html":
        return "it is not JSON"
    if not decompress(reply):
        return f"Z1 cannot read {encoding_of(reply)}"
    body, content = reply.take_body(), bytearray()
    async for chunk in body:
        content += chunk
        if len(content) > MAX_PATCHED_BYTES:
            reply.start, reply.rest = bytes(content), body
            return "it is over 16 MB"
    try:
        merged = _merged(json.loads(content), merge)
        text = json.dumps(merged, ensure_ascii=False, separators=(",", ":"))
    except (ValueError, RecursionError):
        reply.start = bytes(content)
        return "it is not JSON"
    reply.set_body(text.encode(errors="backslashreplace"))
    return None


def _merged(value: Any, merge: Any) -> Any:
    """RFC 7386."""
    if not isinstance(merge, dict):
        return merge
    result = dict(value) if isinstance(value, dict) else {}
    for key, change in merge.items():
        if change is None:
            result.pop(key, None)
        else:
            result[key] = _merged(result.get(key), change)
    return result
