"""Editing a JSON reply on its way to the browser."""

import json
from collections.abc import Callable
from typing import Any

from z1py.contract.text import compact_json
from z1py.core.traffic.content_coding import Decoder, Undecodable
from z1py.proxy.compression import decoded, encoding_of
from z1py.proxy.messages import Reply

MAX_EDITED_BYTES = 16 * 1024 * 1024
# Waiting for the end of these would hang the page.
_STREAMS = (b"text/event-stream", b"application/x-ndjson", b"multipart/mixed")


async def edit_json(reply: Reply, edit: Callable[[Any], Any]) -> str | None:
    """Gives what stood in the way, if anything did; the reply is then as the server sent it."""
    if reply.media_type in _STREAMS or reply.media_type == b"text/html":
        return "it is not JSON"
    try:
        content = await _read(reply)
    except Undecodable as obstacle:
        return str(obstacle)
    if content is None:
        return "it is over 16 MB"
    try:
        text = compact_json(edit(json.loads(content)))
    except (ValueError, RecursionError):
        return "it is not JSON"
    reply.remove_headers((b"content-encoding",))
    reply.set_body(text.encode())
    return None


async def read_body(reply: Reply) -> bytearray | None:
    """None where it cannot be read."""
    try:
        return await _read(reply)
    except Undecodable:
        return None


async def _read(reply: Reply) -> bytearray | None:
    """The decoded body, or None if it is too long. Either way the reply can still be sent."""
    decoder = Decoder(encoding_of(reply))
    body, sent, content = reply.take_body(), bytearray(), bytearray()
    try:
        async for chunk in body:
            sent += chunk
            async for piece in decoded(decoder, chunk):
                content += piece
                if len(content) > MAX_EDITED_BYTES:
                    return None
            if len(sent) > MAX_EDITED_BYTES:
                return None
        return content
    finally:
        reply.start, reply.rest = bytes(sent), body
