"""Addresses that answer, but not as an MCP server should."""

import asyncio

import pytest
from aiohttp import web


@pytest.fixture
def problem_with(aiohttp_server, page_for):
    async def first_problem(handler, scheme="http"):
        app = web.Application()
        app.router.add_route("*", "/mcp", handler)
        server = await aiohttp_server(app)
        page = await page_for(f"{scheme}://127.0.0.1:{server.port}/mcp")
        problem = (await page.sees("connection", lambda now: now["problem"]))["problem"]
        await page.client.close()
        return f"{problem['cause']}. {problem['remedy']}"

    return first_problem


@pytest.mark.parametrize(
    ("status", "kind", "said"),
    [
        (200, "text/html", "is not an MCP endpoint: it answers 200 text/html. Check the path"),
        (404, "text/plain", "is not an MCP endpoint: it answers 404"),
        (500, "text/html", "The server answers 500. Look at its terminal"),
        (403, "text/plain", "The server answers 403"),
        (200, "application/json", "not valid MCP"),
    ],
)
async def test_a_wrong_answer_is_named(problem_with, status, kind, said):
    async def answer(_):
        return web.Response(status=status, content_type=kind, text="Hello")

    assert said in await problem_with(answer)


async def test_a_dropped_connection_is_named(problem_with):
    async def drop(request):
        request.transport.close()
        return web.Response()

    assert "The server dropped the connection" in await problem_with(drop)


async def test_https_to_a_plain_server_is_named(problem_with):
    async def answer(_):
        return web.Response()

    assert "No secure connection" in await problem_with(answer, "https")


async def test_a_server_that_hangs_is_named_and_does_not_hold_up_the_exit(
    problem_with, monkeypatch
):
    async def hang(_):
        await asyncio.Event().wait()

    monkeypatch.setattr("z1py.workbench.connection.SLOW_SECONDS", 0.2)
    assert "has not answered" in await problem_with(hang)


async def test_a_redirect_to_another_origin_is_named_and_not_followed(problem_with, site):
    elsewhere = f"http://localhost:{site.port}/mcp"

    async def redirect(_):
        raise web.HTTPTemporaryRedirect(elsewhere)

    assert elsewhere in await problem_with(redirect)
    assert not site.seen
