"""The Python class. tests/chat/test_python.py runs this file, in an empty environment."""

import os
import sys
from contextlib import closing

import psutil
import pytest
from aiohttp import web
from claude_agent_sdk import HookMatcher

from tests.harness.mock_model import MockModel, use
from z1py.chat import Chat, MessageEvent, Options, StatusEvent
from z1py.contract.errors import Z1Error


@pytest.fixture
def model(monkeypatch):
    assert os.environ["ANTHROPIC_API_KEY"] == "made-up"
    with closing(MockModel()) as model:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        yield model


async def test_a_program_sends_approves_and_hears_events(model, tmp_path):
    hooked = []

    async def hook(call, _id, _context):
        hooked.append(call["tool_input"]["command"])
        return {}

    options = Options(hooks={"PostToolUse": [HookMatcher(matcher="Bash", hooks=[hook])]})
    chat = Chat(tmp_path, options=options)
    with chat.events() as events:
        async with chat:
            session = chat.create()
            (approval,) = (
                await session.send(model.on("go", [use("Bash", command="touch a")]))
            ).approvals
            reply = await session.answer(approval.id, True, input={"command": "echo b"})
            assert (reply.text, hooked) == ("Result: b", ["echo b"])
            with pytest.raises(Z1Error, match="not waiting"):
                await session.answer(approval.id, True)
        heard = [event async for event in events]
    messages = [event.message for event in heard if isinstance(event, MessageEvent)]
    assert [message.id for message in messages] == [message.id for message in session.messages]
    statuses = [event.state.status for event in heard if isinstance(event, StatusEvent)]
    assert list(dict.fromkeys(statuses)) == ["starting", "working", "waiting", "idle", "ended"]
    assert not psutil.Process().children()
    with pytest.raises(Z1Error, match="has ended"):
        await session.send("more")


async def test_mcp_servers_can_be_set_and_a_failure_is_reported(model, tmp_path):
    z1 = {"command": sys.executable, "args": ["-m", "z1py", "mcp"]}
    async with Chat(tmp_path) as chat:
        session = chat.create()
        with pytest.raises(Z1Error, match="broken did not connect"):
            await session.set_mcp_servers({"z1": z1, "broken": {"command": "/no/such/program"}})
        (server,) = await session.set_mcp_servers({"z1": z1})
        assert server.status == "connected" and "z1_observe" in server.tools
        assert await session.set_mcp_servers({}) == []


async def test_the_application_mounts_under_a_prefix(model, tmp_path, aiohttp_client):
    chat = Chat(tmp_path)
    host = web.Application()
    host.add_subapp("/claude", chat.application())
    client = await aiohttp_client(host)
    assert (await client.get("/claude/")).status == 200
    assert (await client.get("/claude/api/sessions")).status == 401
    earlier = {"id": "0", "role": "assistant", "content": "x" * 2_000_000}  # Over the host's limit.
    messages = [earlier, {"id": "1", "role": "user", "content": "hi"}]
    reply = await client.post(
        "/claude/copilotkit",
        json={"threadId": "t", "runId": "r", "messages": messages},
        headers={"Authorization": f"Bearer {chat.token}"},
    )
    assert "RUN_FINISHED" in await reply.text()
    assert chat.session("t").messages[-1].content == "You said: hi"
    await client.close()
    assert not psutil.Process().children()
