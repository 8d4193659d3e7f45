"""The interface's own tools, offered to Claude Code as an MCP server inside this process."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from ag_ui.core import DataSource, ImagePart, Tool, ToolMessage
from mcp import types
from mcp.server import Server, ServerRequestContext

from z1py.chat.content import text_of
from z1py.chat.translation import FRONTEND_SERVER
from z1py.contract.errors import Code, Z1Error

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class FrontendTools:
    def __init__(self, result_of: Callable[[str], Awaitable[ToolMessage | None]]) -> None:
        self._result_of = result_of
        self.offered: Sequence[Tool] = ()
        self.server: Server[Any] = Server(
            FRONTEND_SERVER, on_list_tools=self._list, on_call_tool=self._call
        )
        self.server.middleware.clear()  # The MCP SDK's telemetry.

    async def _list(self, _: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_declared(tool) for tool in self.offered])

    async def _call(
        self, _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        meta: dict[str, Any] = dict(call.meta or {})
        result = await self._result_of(meta["claudecode/toolUseId"])
        if result is None:
            silence = types.TextContent(text="The interface gave no answer.")
            return types.CallToolResult(content=[silence], is_error=True)
        content: list[types.ContentBlock] = [
            types.TextContent(text=result.error or text_of(result.content))
        ]
        for part in result.content:
            if isinstance(part, ImagePart) and isinstance(image := part.source, DataSource):
                content.append(types.ImageContent(data=image.value, mime_type=image.mime_type))
        return types.CallToolResult(content=content, is_error=bool(result.error))


def check_tools(tools: Sequence[Tool]) -> None:
    """Claude Code would rename or drop these without a word."""
    for tool in tools:
        if not _NAME.fullmatch(tool.name):
            remedy = "Use up to 64 letters, digits, _ and -."
            raise Z1Error(Code.INVALID_ARGUMENT, f"{tool.name[:80]!r} is not a tool name", remedy)
        schema = tool.parameters or {}
        if not isinstance(schema, dict) or schema.get("type", "object") != "object":
            cause = f"the parameters of {tool.name} do not describe an object"
            raise Z1Error(Code.INVALID_ARGUMENT, cause, 'Give a JSON Schema of "type": "object".')


def _declared(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema={"type": "object", **(tool.parameters or {})},
        _meta={"anthropic/alwaysLoad": True},  # Otherwise the model must search for it first.
    )
