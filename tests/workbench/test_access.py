"""Who may use the workbench, and what for."""

import asyncio

import pytest
from aiohttp import WSMsgType, WSServerHandshakeError

from tests.harness.raw_hub import HANDSHAKE
from tests.harness.waiting import free_port
from z1py.workbench.page_socket import WRONG_TOKEN


@pytest.fixture
async def page(page_for):
    return await page_for(str(free_port()))


@pytest.mark.parametrize(
    "stranger",
    [{"Host": "rebound.example"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}],
)
async def test_every_route_refuses_a_foreign_host_or_origin(page, stranger):
    headers = stranger | {"Authorization": f"Bearer {page.token}"}
    routes = {(route.method, route.resource.canonical) for route in page.client.app.router.routes()}

    assert {("GET", "/"), ("GET", "/socket"), ("POST", "/pair")} < routes
    for method, path in routes:
        reply = await page.client.request(method, path, headers=headers, allow_redirects=False)
        assert reply.status == 403, path
        assert "Access-Control-Allow-Origin" not in reply.headers


async def test_a_views_origin_cannot_open_the_socket(page):
    with pytest.raises(WSServerHandshakeError, match="403"):
        await page.client.ws_connect(
            "/socket", origin=f"http://view-1.localhost:{page.client.port}"
        )


@pytest.mark.parametrize("first", ["", "null", "é", '{"id": 1, "command": {"do": "restart"}}'])
async def test_a_socket_without_the_token_is_closed_and_told_nothing(page, first):
    socket = await page.client.ws_connect("/socket")
    await socket.send_str(first)
    message = await socket.receive()

    assert (message.type, message.data) == (WSMsgType.CLOSE, WRONG_TOKEN)


@pytest.mark.parametrize("path", ["/", "/assets/page.js", "/assets/index.html"])
async def test_the_pages_files_hold_no_token_and_cannot_be_framed(page, path):
    reply = await page.client.get(path)

    assert reply.status == 200
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]
    assert page.token not in await reply.text()


@pytest.mark.parametrize(
    "command",
    [
        {"do": "spawn", "command": ["node"]},
        {"do": "restart", "command": ["node"]},
        {"do": "tool", "name": "echo", "url": "http://localhost:1/mcp"},
    ],
)
async def test_a_page_cannot_name_a_program_or_an_address(page, command):
    assert "cannot send this" in (await page.ask(**command))["problem"]["cause"]
    assert (await page.ask(do="refresh"))["reply"] == {}


async def test_a_callback_that_nobody_asked_for_changes_nothing(page):
    await page.sees("connection", lambda connection: connection["status"] == "down")
    reply = await page.client.get("/oauth/0/callback?code=1&state=2", allow_redirects=False)
    await page.ask(do="refresh")

    assert (reply.status, reply.headers["Location"]) == (303, "../../")
    assert "auth" not in page.board


async def test_a_page_that_leaves_during_its_handshake_leaves_no_traceback(page, caplog):
    lines = ["GET /socket HTTP/1.1", "Host: localhost", *map(": ".join, HANDSHAKE.items()), "", ""]

    for _ in range(50):
        _, writer = await asyncio.open_connection("127.0.0.1", page.client.port)
        writer.write("\r\n".join(lines).encode())
        writer.close()

    assert (await page.client.get("/")).status == 200
    assert "Traceback" not in caplog.text
