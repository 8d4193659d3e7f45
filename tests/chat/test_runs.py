"""The streams, as the real @ag-ui/client reads them from the real CLI. Tests share one thread."""

import base64
import io
import json
import random

import pytest
from PIL import Image

from tests.harness.chat_client import Interface
from tests.harness.mock_model import Cut, Refusal, attempts, say, think, use
from tests.harness.waiting import until

pytestmark = pytest.mark.slow

PAINT = {"name": "paint", "description": "Paint it.", "parameters": {"type": "object"}}
WIPE = {"name": "wipe", "description": "Wipe it."}


@pytest.fixture
def ui(node, chat):
    ui = Interface(node, chat, "thread")
    ui.run(method="connect")
    yield ui
    chat.api("POST", "sessions/thread/interrupt")


def touch(model, name):
    return model.on(f"touch {name}", [use("Bash", command=f"touch {name}")])


def results(run, *contents):
    calls = run.end["outcome"]["pendingToolCallIds"]
    pairs = zip(calls, contents, strict=True)
    return [{"role": "tool", "toolCallId": call, "content": content} for call, content in pairs]


def test_text_and_reasoning_stream_once_with_state_and_statistics(ui, chat, model, gate):
    ui.start(model.on("greet", [think("Hm", "m."), say("Hel", gate, "lo ✓")]))
    ui.await_event("TEXT_MESSAGE_CONTENT")  # Before the model has finished.
    gate.set()
    run = ui.finish()
    said = [(message["role"], message["content"]) for message in run.messages[-3:]]
    assert said == [("user", "greet"), ("reasoning", "Hmm."), ("assistant", "Hello ✓")]
    assert [event["delta"] for event in run.of("TEXT_MESSAGE_CONTENT")] == ["Hel", "lo ✓"]
    assert run.end["result"]["output_tokens"] == run.end["usage"][0]["outputTokens"] == 50
    state = run.state
    assert (state["status"], state["folder"]) == ("idle", str(chat.shop))
    assert (state["model"], state["permission_mode"]) == (model.requests[-1]["model"], "default")
    assert state["cost_usd"] >= run.end["result"]["cost_usd"] > 0
    assert "Bash" in state["tools"] and "compact" in state["slash_commands"]
    assert state["skills"] and "Explore" in state["subagents"]


def test_an_approved_call_runs_and_its_result_returns(ui, chat, model):
    asked = ui.run(touch(model, "yes"))
    assert len(asked.of("TOOL_CALL_ARGS")) == 2
    assert asked.interrupt["reason"] == "tool_approval"
    assert asked.interrupt["metadata"]["input"] == {"command": "touch yes"}
    assert not (chat.shop / "yes").exists()
    run = ui.answer(asked, approved=True)
    assert (chat.shop / "yes").exists()
    assert run.of("TOOL_CALL_RESULT")[0]["toolCallId"] == asked.interrupt["toolCallId"]
    assert not run.of("MESSAGES_SNAPSHOT")


def test_changed_input_is_what_runs_and_what_the_conversation_shows(ui, chat, model):
    changed = {"command": "touch other"}
    run = ui.answer(ui.run(touch(model, "first")), approved=True, input=changed)
    assert (chat.shop / "other").exists() and not (chat.shop / "first").exists()
    assert json.loads(run.messages[-3]["toolCalls"][0]["function"]["arguments"]) == changed


def test_a_denial_tells_the_model_why(ui, chat, model):
    run = ui.answer(ui.run(touch(model, "no")), approved=False, reason="not today")
    assert run.text == "Result: The user denied this: not today"
    assert run.of("TOOL_CALL_RESULT")[0]["metadata"] == {"is_error": True}
    assert not (chat.shop / "no").exists()


@pytest.mark.parametrize("payload", [{"approved": "false"}, {"approve": True}, None, True])
def test_an_unclear_answer_is_refused_and_the_approval_still_waits(ui, chat, model, payload):
    asked = ui.run(touch(model, "unclear"))
    resume = [{"interruptId": asked.interrupt["id"], "status": "resolved", "payload": payload}]
    body = {"threadId": "thread", "runId": "r", "messages": [], "resume": resume}
    assert "the resume payload" in chat.refusal("POST", "/copilotkit", body)
    run = ui.run(resume=[{"interruptId": asked.interrupt["id"], "status": "cancelled"}])
    assert run.text == "Result: The user denied this."


def test_a_reload_brings_back_the_conversation_and_the_approval(ui, chat, model):
    asked = ui.run(touch(model, "later"))
    again = ui.reloaded()
    restored = again.run(method="connect")
    assert restored.interrupt == asked.interrupt
    assert restored.messages[-2:] == asked.messages[-2:]
    again.answer(restored, approved=True)
    assert (chat.shop / "later").exists()


def test_a_reload_in_mid_sentence_misses_and_repeats_nothing(ui, model, gate):
    ui.start(model.on("count", [say("one ", gate, "two")])).await_event("TEXT_MESSAGE_CONTENT")
    again = ui.reloaded().start(method="connect").await_event("TEXT_MESSAGE_CONTENT")
    gate.set()
    assert again.finish().text == ui.finish().text == "one two"


def test_an_approval_waits_for_the_rest_of_the_models_message(ui, chat, model, gate):
    ui.start(model.on("both", [use("Bash", command="touch both"), say("and ", gate, "more")]))
    until(lambda: ui.await_event("TEXT_MESSAGE_CONTENT") and chat.state("thread")["approvals"])
    gate.set()
    run = ui.finish()
    assert run.interrupt and run.text == "and more"


def test_a_new_message_denies_the_waiting_approval(ui, chat, model):
    ui.run(touch(model, "dropped"))
    assert ui.reloaded().run("never mind").text == "You said: never mind"
    assert not (chat.shop / "dropped").exists()


def test_stop_cancels_the_run_and_the_next_works(ui, chat, model, gate):
    ui.start(model.on("ramble", [say("Once ", gate, "upon")])).await_event("TEXT_MESSAGE_CONTENT")
    with chat.open("POST", "/copilotkit/agent/default/stop/thread") as reply:
        assert json.load(reply) == {"stopped": True}
    run = ui.finish()
    assert (run.end["outcome"], run.text) == ({"type": "cancelled"}, "Once ")
    assert ui.run("again").text == "You said: again"


def test_an_answer_after_a_stop_runs_nothing_and_says_so(ui, chat, model):
    asked = ui.run(touch(model, "stopped"))
    assert chat.api("POST", "sessions/thread/interrupt")["approvals"] == []
    run = ui.answer(asked, approved=True)
    assert "This answer had no effect" in run.messages[-1]["content"]["text"]
    assert not (chat.shop / "stopped").exists()


def test_frontend_tools_are_offered_and_all_their_results_return(ui, model):
    calls = [use("mcp__z1ui__paint", colour="red"), use("mcp__z1ui__wipe")]
    asked = ui.run(model.on("decorate", calls), tools=[PAINT, WIPE])
    assert [event["toolCallName"] for event in asked.of("TOOL_CALL_START")] == ["paint", "wipe"]
    assert "Paint it." in json.dumps(model.requests[-1])
    run = ui.run(messages=results(asked, "painted", "wiped"))
    assert run.text == "Result: painted | wiped"
    assert not run.of("TOOL_CALL_RESULT")
    assert {"paint", "wipe"} & set(ui.run("fewer", tools=[WIPE]).state["tools"]) == {"wipe"}


def test_a_frontend_call_beside_an_approval_is_settled_first(ui, chat, model):
    calls = [use("Bash", command="touch mixed"), use("mcp__z1ui__wipe")]
    first = ui.run(model.on("mix", calls), tools=[WIPE])
    run = ui.answer(ui.run(messages=results(first, "wiped")), approved=True)
    assert run.text.endswith("| wiped") and (chat.shop / "mixed").exists()


def test_the_interfaces_context_reaches_the_model_once(ui, model):
    context = [{"description": "Open invoice", "value": "4711"}]
    ui.run("first", context=context)
    ui.run("second", context=context)
    assert json.dumps(model.requests[-1]["messages"]).count("Open invoice: 4711") == 1


def test_a_run_lasts_through_a_background_subagent_and_its_approval(ui, chat, model):
    errand = touch(model, "errand")
    task = use("Agent", description="Errand", prompt=errand, subagent_type="general-purpose")
    run = ui.answer(ui.run(model.on("delegate", [task], [say("Sent.")])), approved=True)
    (activity,) = [m["content"] for m in run.messages if m.get("activityType") == "task"]
    assert (activity["title"], activity["status"]) == ("Errand", "completed")
    assert run.state["status"] == "idle" and (chat.shop / "errand").exists()


def test_stop_also_ends_a_background_subagent(ui, chat, model, gate):
    errand = model.on("dawdle", [say(gate)])
    task = use("Agent", description="Dawdle", prompt=errand, subagent_type="general-purpose")
    ui.start(model.on("hand off", [task], [say("Sent.")])).await_event("TEXT_MESSAGE_END")
    assert chat.api("POST", "sessions/thread/interrupt")["error"] is None
    tasks = [m["content"] for m in ui.finish().messages if m.get("activityType") == "task"]
    assert tasks[-1]["status"] == "stopped"


def test_a_slash_command_answers_as_text(ui):
    assert "cost" in ui.run("/usage").text


def test_an_api_error_ends_the_run_and_the_next_works(ui, model):
    run = ui.run(model.on("break", Refusal(400, "the moon is full")))
    assert (run.end["type"], run.end["code"]) == ("RUN_ERROR", "agent_failed")
    assert "400 the moon is full" in run.end["message"]
    run = ui.run("mended")
    assert (run.text, run.state["error"]) == ("You said: mended", None)


def test_a_broken_stream_loses_its_discarded_half_and_says_why(ui, chat, model):
    broken = [think("Adding."), say("The total is 41, so delete", Cut("overloaded_error"))]
    run = ui.run(model.on("sum", attempts(broken, [say("The total is 42.")])))
    thought, discarded, retried, answer = (message["content"] for message in run.messages[-4:])
    assert (thought, answer) == ("Adding.", "The total is 42.")
    assert "broke off" in discarded["text"] and "(Overloaded)" in retried["text"]
    assert "so delete" not in str(chat.api("GET", "sessions/thread/messages"))


def test_a_call_that_was_cut_in_half_is_not_left_for_the_interface(ui, model):
    *call, (start, _) = use("mcp__z1ui__wipe", all=True)
    replies = attempts([think("Hm."), (*call, (start, Cut()))], [use("mcp__z1ui__paint")])
    asked = ui.run(model.on("halve", replies), tools=[PAINT, WIPE])
    assert ui.run(messages=results(asked, "painted")).text == "Result: painted"


def test_a_crash_ends_the_run_and_the_next_remembers_the_conversation(ui, chat, model, gate):
    before = ui.run("the word is plum").state["cost_usd"]
    ui.start(model.on("crash", [say("Half", gate)])).await_event("TEXT_MESSAGE_CONTENT")
    (cli,) = chat.clis
    cli.kill()
    assert "Claude Code was ended by signal 9" in ui.finish().end["message"]
    run = ui.run("back")
    assert run.text == "You said: back"
    assert "the word is plum" in json.dumps(model.requests[-1]["messages"])
    assert 0 < run.state["cost_usd"] - before < 0.011


def test_a_large_picture_travels_both_ways(ui, chat, model):
    noise = Image.frombytes("RGB", (600, 600), random.Random(1).randbytes(600 * 600 * 3))
    noise.save(png := io.BytesIO(), "PNG")
    (chat.shop / "noise.png").write_bytes(png.getvalue())
    run = ui.run(model.on("look", [use("Read", file_path=str(chat.shop / "noise.png"))]))
    assert run.of("TOOL_CALL_RESULT")[0]["content"][0]["type"] == "image"
    data = base64.b64encode(png.getvalue()).decode()
    image = {"type": "image", "source": {"type": "data", "value": data, "mimeType": "image/png"}}
    ui.run([image, {"type": "text", "text": "this one"}])
    last = [m for m in model.requests[-1]["messages"] if m["role"] == "user"][-1]
    assert "image" in [block["type"] for block in last["content"]]


def test_half_an_emoji_does_not_break_the_stream(ui, model):
    assert ui.run(model.on("cut", [say("a\ud83d", "b")])).text in ("a?b", "a\ufffdb")
