"""Editing a JSON reply on its way to the browser."""

import json
from collections.abc import Callable
from typing import Any

from z1py.contract.text import compact_json
from z1py.proxy.compression import decompress, encoding_of
from z1py.proxy.messages import Reply

MAX_EDITED_BYTES = 16 * 1024 * 1024
# Waiting for the end of these would hang the page.
_STREAMS = (b"text/event-stream", b"application/x-ndjson", b"multipart/mixed")


async def edit_json(reply: Reply, edit: Callable[[Any], Any]) -> str | None:
    """Gives what stood in the way, if anything did; the body is then still whole."""
    if reply.media_type in _STREAMS or reply.media_type == b"text/html":
        return "it is not JSON"
    if not decompress(reply):
        return f"Z1 cannot read {encoding_of(reply)}"
    body, content = reply.take_body(), bytearray()
    async for chunk in body:
        content += chunk
        if len(content) > MAX_EDITED_BYTES:
            reply.start, reply.rest = bytes(content), body
            return "it is over 16 MB"
    try:
        text = compact_json(edit(json.loads(content)))
    except (ValueError, RecursionError):
        reply.start = bytes(content)
        return "it is not JSON"
    reply.set_body(text.encode(errors="backslashreplace"))
    return None
