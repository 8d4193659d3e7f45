"""`dev_server.py PORT COMMAND...`: someone's own aiohttp server, with the workbench mounted."""

import sys
from pathlib import Path

from aiohttp import web

from z1py.workbench import create_app, page_link


async def framing_page(_):
    return web.Response(text='<iframe src="/dev/workbench/"></iframe>', content_type="text/html")


port, server = int(sys.argv[1]), sys.argv[2:]
workbench = create_app(server if server[1:] else server[0])
app = web.Application()
app.router.add_get("/", framing_page)
app.add_subapp("/dev/workbench", workbench)
Path("link").write_text(page_link(workbench, f"http://localhost:{port}/dev/workbench"))
web.run_app(app, host="127.0.0.1", port=port, print=None)
