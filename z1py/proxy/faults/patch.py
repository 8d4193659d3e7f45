from functools import partial
from typing import Any

from z1py.contract.faults import Patch
from z1py.proxy.exchange import Exchange
from z1py.proxy.json_body import edit_json


async def patch(exchange: Exchange, fault: Patch) -> None:
    """Change the real reply. What cannot be done is left undone, and noted."""
    exchange.ask_for_whole_reply(uncompressed=True)
    reply = await exchange.fetch()
    if reply.status == 101:
        exchange.capture.note = "not patched: a WebSocket has no reply to change"
        await exchange.send(reply)
        return
    merge = partial(_merged, merge=fault.merge)
    if fault.merge is not None and (obstacle := await edit_json(reply, merge)):
        exchange.capture.note = f"the body was not patched: {obstacle}"
    if fault.status is not None:
        had_body = reply.allows_body
        reply.set_status(fault.status)
        if not (had_body and reply.allows_body):
            reply.set_body(b"")
    reply.set_headers(fault.headers)
    reply.forbid_caching()
    await exchange.send(reply)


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
