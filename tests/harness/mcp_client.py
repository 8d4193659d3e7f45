"""The MCP SDK's client, started from the `.mcp.json` that Z1 wrote, for blocking tests."""

import json
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def result(self, tool, /, progress_callback=None, **arguments):
        call = partial(self.client.call_tool, tool, arguments, progress_callback=progress_callback)
        return self.portal.call(call)

    def text(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextmanager
def mcp_agent(project, name="claude-code", mode="auto"):
    """`mode="legacy"` shakes hands with `initialize`; the newest revision has no handshake."""
    entry = json.loads((project / ".mcp.json").read_text())["mcpServers"]["z1"]
    server = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=entry.get("env"), cwd="/"
    )
    client = Client(server, client_info=types.Implementation(name=name, version="1"), mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as connected:
        yield Agent(portal, connected)
