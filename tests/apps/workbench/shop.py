"""A server on the Python SDK: `shop.py` on stdio, `shop.py PORT [--auth|--sse]` over HTTP.

Its views are read from the working folder at each request, so a test can edit them.
"""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import anyio
from authority import protected
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.shared.exceptions import UrlElicitationRequiredError
from mcp.types import ElicitRequestURLParams
from pydantic import BaseModel, Field

port = int(sys.argv[1]) if sys.argv[1:] else None
server = protected("shop", port) if "--auth" in sys.argv else MCPServer("shop", log_level="ERROR")
ALLOWED = [os.environ.get("ALLOWED_ORIGIN", "http://localhost:1")]
WIDGET = {"openai/outputTemplate": "ui://shop/widget"}


class Address(BaseModel):
    street: str = Field(min_length=3)
    country: Literal["DE", "FR"] = "DE"


class Line(BaseModel):
    sku: str = Field(pattern="^[A-Z]+$")
    count: int = Field(ge=1)


class Card(BaseModel):
    kind: Literal["card"]
    number: str


class Voucher(BaseModel):
    kind: Literal["voucher"]
    code: int


class Folder(BaseModel):
    name: str
    children: list["Folder"] = []


@server.tool()
def order(
    address: Address,
    lines: list[Line],
    payment: Annotated[Card | Voucher, Field(discriminator="kind")],
    billing: Address | None = None,
    gift: bool = True,
) -> str:
    """Places an order, and says how it is paid."""
    return f"paid by {payment.kind}"


@server.tool()
def shapes(
    limit: int | None,
    size: int | str = 3,
    point: tuple[int, str] | None = None,
    prices: dict[str, float] | None = None,
    colours: set[Literal["red", "blue"]] | None = None,
    folder: Folder | None = None,
    anything: Any = None,
) -> str:
    """Takes an argument of each awkward shape."""
    return "taken"


@server.tool()
async def add_tool(name: str, ctx: Context) -> str:
    server.add_tool(lambda: "added", name=name)
    await ctx.notify_tools_changed()
    return "done"


@server.tool()
def echo_number(n: int | float) -> dict[str, int | float]:
    return {"n": n}


@server.tool()
def echo_request(ctx: Context) -> str:
    request = ctx.request_context.request
    return f"{ctx.request_context.meta} {request and request.headers.get('x-tenant')}"


class Guest(BaseModel):
    name: str


@server.tool()
async def greet(ctx: Context) -> str:
    answer = await ctx.elicit("Who is there?", Guest)
    return f"Hello, {answer.data.name}" if answer.action == "accept" else answer.action


@server.tool()
def need_page(url: str) -> str:
    page = ElicitRequestURLParams(message="Link your account", url=url, elicitation_id="link")
    raise UrlElicitationRequiredError([page])


@server.tool()
def refuse() -> str:
    raise ToolError("out of stock")


@server.tool(meta=WIDGET)
async def show_cart(item: str = "tea", gate: str = "") -> dict[str, Any]:
    """Shows the cart. With a gate, it waits until that file exists."""
    while gate and not Path(gate).exists():
        await anyio.sleep(0.02)
    return {"item": item, "note": None}


@server.tool(meta=WIDGET | {"ui": {"resourceUri": "ui://shop/app"}})
def show_both() -> dict[str, Any]:
    return {"item": "both"}


@server.tool(meta={"ui": {"resourceUri": "ui://shop/missing"}})
def show_missing() -> str:
    return "the tool itself works"


@server.tool(meta={"openai/widgetAccessible": True})
def double(n: int) -> dict[str, int]:
    return {"n": 2 * n}


@server.tool(meta={"ui": {"visibility": ["model"]}})
def model_only() -> str:
    return "secret"


@server.resource(
    "ui://shop/widget",
    mime_type="text/html+skybridge",
    meta={"openai/widgetCSP": {"connect_domains": ALLOWED}},
)
def widget() -> str:
    return Path("widget.html").read_text()


@server.resource(
    "ui://shop/app",
    mime_type="text/html;profile=mcp-app",
    meta={"ui": {"csp": {"connectDomains": ALLOWED}, "availableDisplayModes": ["inline", "pip"]}},
)
def app() -> str:
    return Path("app.html").read_text()


if extra := os.environ.get("EXTRA_TOOL"):
    server.add_tool(lambda: "extra", name=extra)
if port:
    server.run("sse" if "--sse" in sys.argv else "streamable-http", host="127.0.0.1", port=port)
else:
    server.run()
