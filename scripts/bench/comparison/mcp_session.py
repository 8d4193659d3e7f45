"""An MCP server on stdio, called through the SDK's client as an agent would call it."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types

Call = tuple[str, dict[str, Any]]  # A tool and its arguments.


class McpSession:
    def __init__(self, portal: BlockingPortal, client: Client, process: psutil.Process) -> None:
        self.process = process
        self._portal = portal
        self._client = client

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        """The text of the reply."""
        result = self._portal.call(self._client.call_tool, tool, arguments)
        text = "\n".join(each.text for each in result.content if each.type == "text")
        if result.is_error:
            raise RuntimeError(f"{tool} failed: {text}")
        return text

    def tool_list_length(self) -> int:
        """As compact JSON."""
        tools = self._portal.call(self._client.list_tools).tools
        listed = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
        return len(json.dumps({"tools": listed}, separators=(",", ":"), ensure_ascii=False))


@contextmanager
def mcp_session(
    command: Sequence[object], folder: Path, env: Mapping[str, str]
) -> Iterator[McpSession]:
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=dict(env), cwd=folder)
    older = psutil.Process().children()
    with Path(os.devnull).open("w") as banners, start_blocking_portal() as portal:
        info = types.Implementation(name="z1-benchmark", version="1")
        client = Client(stdio_client(server, banners), client_info=info, mode="legacy")
        with portal.wrap_async_context_manager(client):
            (process,) = set(psutil.Process().children()) - set(older)
            yield McpSession(portal, client, process)
