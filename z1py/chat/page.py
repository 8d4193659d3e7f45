"""The built-in page, and the frame in which it shows the model's HTML."""

import asyncio

from aiohttp import web

from z1py.companion.door import Door
from z1py.companion.serving import STATIC, add_page

_LOCAL_ONLY = (
    "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: blob:; "
    "style-src 'self' 'unsafe-inline'"
)
_PAGE_POLICY = f"{_LOCAL_ONLY}; script-src 'self'; connect-src 'self'; frame-src 'self'"
# A srcdoc frame would inherit the page's ban on inline scripts, so this one has its own address.
_FRAME_POLICY = (
    f"{_LOCAL_ONLY}; script-src 'unsafe-inline'; sandbox allow-scripts; frame-ancestors 'self'"
)


def add_chat_page(app: web.Application, door: Door) -> None:
    async def frame(_: web.Request) -> web.Response:
        # Inline, because the door refuses the sandbox's own requests: their Origin is null.
        script = await asyncio.to_thread((STATIC / "chat" / "frame.js").read_text)
        return web.Response(
            text=f"<!doctype html><script>{script}</script>",
            content_type="text/html",
            headers={"Content-Security-Policy": _FRAME_POLICY},
        )

    add_page(app, door, "chat", _PAGE_POLICY)
    door.leave_open(app.router.add_get("/frame", frame).resource)
