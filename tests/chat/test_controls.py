"""Each control, judged by what the real CLI then does."""

import json
import sys

import pytest

from tests.harness.chat import TOKEN, ChatProcess, events_of
from tests.harness.mock_model import use
from tests.harness.waiting import until
from z1py.system import is_root

pytestmark = pytest.mark.slow

FLAGS = [
    *("--allow-tool", "Bash(env)", "--allow-tool", "mcp__z1"),
    *("--system-prompt", "You are a parrot.", "--append-system-prompt", "-- Speak in rhyme."),
]


@pytest.fixture(scope="module")
def chat(model, tmp_path_factory):
    with ChatProcess(tmp_path_factory.mktemp("chat"), model, *FLAGS) as chat:
        server = {"command": sys.executable, "args": ["-m", "z1py", "mcp"], "env": {"K": "hush"}}
        (chat.shop / ".mcp.json").write_text(json.dumps({"mcpServers": {"z1": server}}))
        yield chat


@pytest.fixture
def change(chat):
    yield lambda **changes: chat.api("PATCH", "sessions/active", changes)
    usual = {"model": None, "permission_mode": "default", "thinking_budget": None}
    chat.api("PATCH", "sessions/active", usual)


def test_both_system_prompts_reach_the_model(chat, model):
    chat.send("hello")
    system = json.dumps(model.requests[-1]["system"])
    assert "You are a parrot." in system and "-- Speak in rhyme." in system


def test_an_allowed_tool_runs_unasked_and_cannot_see_the_token(chat, model):
    reply = chat.send(model.on("environment", [use("Bash", command="env")]))
    assert "HOME=" in reply["text"] and TOKEN not in reply["text"]


def test_capabilities_list_models_modes_and_the_account(chat):
    capabilities = chat.api("GET", "sessions/active/capabilities")
    assert "haiku" in [model["value"] for model in capabilities["models"]]
    assert "plan" in capabilities["permission_modes"]
    assert "bypassPermissions" not in capabilities["permission_modes"]
    assert capabilities["account"]["apiKeySource"] == "ANTHROPIC_API_KEY"
    assert "made-up" not in json.dumps(capabilities)


def test_the_model_changes_and_an_unknown_one_is_refused(chat, model, change):
    chosen = change(model="haiku")["model"]
    assert "not found" in chat.refusal("PATCH", "sessions/active", {"model": "no-such"})
    chat.send("which")
    assert model.requests[-1]["model"] == chosen == chat.state()["model"] and "haiku" in chosen


def test_a_thinking_budget_applies_or_is_refused(chat, model, change):
    budget = {"thinking_budget": 2000}
    assert "decides for itself" in chat.refusal("PATCH", "sessions/active", budget)
    change(model="claude-sonnet-4-5", **budget)
    chat.send("ponder")
    assert model.requests[-1]["thinking"]["budget_tokens"] == 2000
    assert "1024" in chat.refusal("PATCH", "sessions/active", {"thinking_budget": -1})
    change(thinking_budget=0)
    chat.send("blurt")
    assert model.requests[-1].get("thinking", {"type": "disabled"})["type"] == "disabled"


def test_bypass_asks_nothing_once_enabled_at_start_except_that_root_is_refused(tmp_path, model):
    bypass = "PATCH", "sessions/active", {"permission_mode": "bypassPermissions"}
    with ChatProcess(tmp_path, model, "--allow-bypass") as chat:
        if is_root():  # Claude Code's own rule.
            assert "Run as an ordinary user" in chat.refusal(*bypass)
        else:
            chat.api(*bypass)
            reply = chat.send(model.on("rush", [use("Bash", command="touch rushed")]))
            assert not reply["approvals"] and (chat.shop / "rushed").exists()


def test_rewinding_undoes_the_edits_since_a_message(chat, model, change):
    change(permission_mode="acceptEdits")
    for name in ("kept", "undone"):
        chat.send(model.on(name, [use("Write", file_path=str(chat.shop / name), content="x")]))
    assert (chat.shop / "undone").exists()
    messages = chat.api("GET", "sessions/active/messages")["messages"]
    last = [message["id"] for message in messages if message["role"] == "user"][-1]
    chat.api("POST", "sessions/active/rewind", {"message_id": last})
    assert (chat.shop / "kept").exists() and not (chat.shop / "undone").exists()
    assert "not_found" in chat.refusal("POST", "sessions/active/rewind", {"message_id": "x"})


def test_rewinding_erases_other_changes_only_when_told_to_and_says_what_it_did(chat, model, change):
    def write(text):
        calls = (
            [use("Read", file_path=str(note))],
            [use("Write", file_path=str(note), content=text)],
        )
        chat.send(model.on(text, *calls))
        return {"message_id": [m["id"] for m in messages() if m["role"] == "user"][-1]}

    def messages():
        return chat.api("GET", "sessions/active/messages")["messages"]

    change(permission_mode="acceptEdits")
    note, rewind = chat.shop / "note", ("POST", "sessions/active/rewind")
    note.write_text("original")
    first = write("one")
    note.write_text("mine")
    assert "erase other changes to note" in chat.refusal(*rewind, first)
    second = write("two")
    assert "erase other changes to note" in chat.refusal(*rewind, first)
    assert chat.api(*rewind, second)["rewound"] == ["note"] and note.read_text() == "mine"
    chat.api(*rewind, first | {"overwrite": ["note"]})
    assert note.read_text() == "original"
    assert chat.api(*rewind, first)["rewound"] == []
    assert "Nothing was undone" in messages()[-1]["content"]["text"]


def test_mcp_servers_are_listed_toggled_and_reconnected(chat):
    def status(method="GET", path="", body=None):
        (server,) = chat.api(method, f"sessions/active/mcp{path}", body)["servers"]
        assert "hush" not in json.dumps(server)
        return server["status"]

    until(lambda: status() == "connected")
    assert status("PATCH", "/z1", {"enabled": False}) == "disabled"
    chat.send("without")
    assert "mcp__z1__z1_observe" not in chat.state()["tools"]
    assert status("PATCH", "/z1", {"enabled": True}) == "connected"
    assert status("POST", "/z1/reconnect") == "connected"
    chat.send("with")
    assert "mcp__z1__z1_observe" in chat.state()["tools"]
    assert "nobody" in chat.refusal("POST", "sessions/active/mcp/nobody/reconnect")


def test_the_event_stream_tells_of_statuses_and_messages(chat, model):
    with chat.open("GET", "/api/events") as response:
        events = events_of(response)
        assert next(events)["active"] == chat.state()["id"]
        (approval,) = chat.send(model.on("ask", [use("Bash", command="touch asked")]))["approvals"]
        chat.api("POST", f"sessions/active/approvals/{approval['id']}", {"approved": True})
        story = []
        while story[-1:] != ["idle"]:
            event = next(events)
            told = event["state"]["status"] if "state" in event else event["message"]["role"]
            story += [told] if story[-1:] != [told] else []
    assert story[:2] == ["user", "working"]
    assert story.index("waiting") < story.index("tool") and "assistant" in story[-3:]
