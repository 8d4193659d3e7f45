"""What goes wrong around the CLI ends the run clearly, and leaves no process behind."""

import signal

import pytest

from tests.harness.chat import BUNDLED_CLI, ChatProcess, is_alive
from tests.harness.chat_client import Interface
from tests.harness.mock_model import Refusal, say, use
from tests.harness.waiting import until

pytestmark = pytest.mark.slow


def test_a_missing_or_broken_cli_is_named_and_the_next_run_works(tmp_path, model, node):
    cli = tmp_path / "claude"
    with ChatProcess(tmp_path, model, "--cli-path", "./claude") as chat:
        ui = Interface(node, chat)
        assert f"{cli}: No such file or directory. Check --cli-path" in ui.run("a").end["message"]
        cli.write_text("#!/bin/sh\necho out of cheese >&2; exit 3")
        cli.chmod(0o755)
        assert "exited with code 3: out of cheese" in ui.run("b").end["message"]
        cli.unlink()
        cli.symlink_to(BUNDLED_CLI)
        assert ui.run("c").text == "You said: c"


def test_a_refused_key_is_named_without_minutes_of_retries(chat, model, node):
    ui = Interface(node, chat)
    run = ui.run(model.on("locked", Refusal(401, "invalid x-api-key")))
    assert run.end["code"] == "denied" and "Set ANTHROPIC_API_KEY" in run.end["message"]
    assert "Retry 1" in run.of("ACTIVITY_SNAPSHOT")[0]["content"]["text"]
    notices = [event["content"]["text"] for event in run.of("ACTIVITY_SNAPSHOT")]
    assert any("(401 invalid x-api-key). Retry 1 " in text and "Set AN" in text for text in notices)
    assert ui.run("open").text == "You said: open"


def test_a_refusal_comes_with_a_remedy_that_fits_it(chat, model):
    for refusal, remedy in (
        (Refusal(400, "Your credit balance is too low"), "Add credit"),
        (Refusal(404, "model: gone", "not_found_error"), "Choose another model"),
        (Refusal(403, "Not in your region", "permission_error"), "your region. Check what"),
    ):
        body = {"text": model.on(refusal.message, refusal)}
        assert remedy in chat.refusal("POST", "sessions/active/messages", body)


def test_each_thread_has_its_own_conversation_and_process(chat, model, node, gate):
    chat.start_afresh()
    one, two = Interface(node, chat), Interface(node, chat)
    one.start(model.on("slowly", [say("tor", gate, "toise")])).await_event("TEXT_MESSAGE_CONTENT")
    chat.api("POST", "sessions", {"folder": "blog"})
    assert two.run("hare").state["folder"] == str(chat.blog)
    assert "slowly" not in str(model.requests[-1]["messages"])
    before = chat.clis
    chat.api("DELETE", f"sessions/{one.thread}")
    assert "the session has ended" in one.finish().end["message"]
    assert sorted(map(is_alive, before)) == [False, True]


def test_a_conversation_that_claude_code_has_lost_starts_anew(chat):
    chat.start_afresh()
    chat.send("remember")
    (cli,) = chat.clis
    cli.kill()
    until(lambda: not chat.descendants)
    for saved in chat.home.glob("claude/projects/*/*.jsonl"):
        saved.unlink()
    assert chat.send("anew")["text"] == "You said: anew"
    assert "starts anew" in str(chat.api("GET", "sessions/active/messages"))


def test_no_answer_in_time_denies(tmp_path, model, node):
    with ChatProcess(tmp_path, model, "--approval-timeout", "0.5") as chat:
        ui = Interface(node, chat)
        calls = [use("Bash", command="touch late")], [use("mcp__z1ui__wipe")]
        asked = ui.run(model.on("wait", *calls), tools=[{"name": "wipe", "description": ""}])
        chat.await_status("idle")
        run = ui.answer(asked, approved=True)
        results = [message["content"] for message in run.messages if message["role"] == "tool"]
        assert results == ["Denied: no answer within 0.5 s.", "The interface gave no answer."]
        assert not (chat.shop / "late").exists()


def test_a_silent_cli_and_an_endless_turn_time_out(tmp_path, model, gate):
    cli = tmp_path / "mute"
    cli.write_text("#!/bin/sh\nexec sleep 600")
    cli.chmod(0o755)
    with ChatProcess(tmp_path, model, "--cli-path", cli, "--control-timeout", "0.2") as chat:
        said = chat.refusal("POST", "sessions/active/messages", {"text": "hello"})
        assert "timeout: Claude Code did not start within 0.2 s" in said
        until(lambda: not chat.descendants)
    with ChatProcess(tmp_path, model, "--turn-timeout", "0.5") as chat:
        body = {"text": model.on("forever", [say(gate)])}
        assert "the turn took over 0.5 s" in chat.refusal("POST", "sessions/active/messages", body)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_bridge(tmp_path, model, node, number):
    with ChatProcess(tmp_path, model, "--allow-tool", "Bash") as chat:
        command = "touch started; tail -f /dev/null"
        Interface(node, chat).start(model.on("linger", [use("Bash", command=command)]))
        until((chat.shop / "started").exists)
        family = chat.descendants
        assert len(family) >= 3
        chat.process.send_signal(number)
        until(lambda: not any(map(is_alive, family)), what=lambda: family)
        chat.process.wait(60)
