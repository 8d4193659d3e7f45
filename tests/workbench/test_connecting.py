"""Headers, the older transport, and a sign-in that outlasts its authorization server."""

import pytest
from aiohttp import ClientSession

from tests.harness.waiting import free_port
from tests.harness.workbench import SHOP, http_server
from z1py.contract.errors import Z1Error
from z1py.workbench.address import headers_of


def is_connected(connection):
    return connection["status"] == "connected"


@pytest.mark.parametrize(("flags", "path"), [([], "mcp"), (["--sse"], "sse")])
async def test_each_transport_connects_and_carries_the_headers(page_for, tmp_path, flags, path):
    port = free_port()
    with http_server([*SHOP, str(port), *flags], port, tmp_path):
        page = await page_for(f"127.0.0.1:{port}/{path}", headers=headers_of(["X-Tenant:  acme "]))
        await page.sees("connection", is_connected)

        answer = await page.ask(do="tool", name="echo_request")

    assert answer["reply"]["result"]["content"][0]["text"].endswith(" acme")


def test_what_is_no_header_is_refused_without_being_quoted():
    with pytest.raises(Z1Error, match="number 2 is not a header") as refusal:
        headers_of(["A: b", "Bearer s3cret"])

    assert "s3cret" not in str(refusal.value)


async def test_a_current_server_gets_the_log_level_with_each_call(page_for):
    page = await page_for(SHOP)
    await page.ask(do="set_log_level", level="error")

    answer = await page.ask(do="tool", name="echo_request")

    assert "logLevel': 'error'" in answer["reply"]["result"]["content"][0]["text"]


async def test_a_sign_in_that_cannot_start_leaves_the_earlier_one(page_for, tmp_path):
    port = free_port()
    with http_server([*SHOP, str(port), "--auth"], port, tmp_path):
        page = await page_for(f"127.0.0.1:{port}")
        await page.sees("auth", lambda auth: auth["problem"])
        async with ClientSession() as browser:
            url = (await page.ask(do="sign_in"))["reply"]["url"]
            (await browser.get(url)).raise_for_status()
        await page.sees("connection", is_connected)

    assert "problem" in await page.ask(do="sign_in")
    assert (await page.sees("auth", lambda auth: auth["problem"]))["signedIn"]


async def test_a_server_that_claims_to_be_another_resource_gets_no_sign_in(page_for, tmp_path):
    port = free_port()
    elsewhere = {"RESOURCE": f"http://127.0.0.1:{port}/other"}
    with http_server([*SHOP, str(port), "--auth"], port, tmp_path, elsewhere):
        page = await page_for(str(port))
        await page.sees("auth", lambda auth: auth["problem"])

        problem = (await page.ask(do="sign_in"))["problem"]

    assert problem["cause"].endswith("is for a different resource")
    assert "`resource`" in problem["remedy"]
