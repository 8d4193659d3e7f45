"""Frames in, events out, with no process."""

import json

import pytest
from ag_ui import core as ui
from hypothesis import given
from hypothesis import strategies as st

from z1py.chat.activities import Activities
from z1py.chat.content import as_blocks
from z1py.chat.reports import Reports
from z1py.chat.state import State
from z1py.chat.transcript import Transcript
from z1py.chat.translation import Translator
from z1py.contract.errors import Z1Error

BASH = {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "ls"}}
TEXT = {"type": "text", "text": "Hello"}
STATE = State(id="s", folder="/shop")


def streamed(*blocks):
    """Each block is its opening, the field of its deltas, and their texts."""
    events = [{"type": "message_start", "message": {"id": "m"}}]
    for index, (block, field, chunks) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        for chunk in chunks:
            events.append({"type": "content_block_delta", "index": index, "delta": {field: chunk}})
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_stop"})
    return [{"type": "stream_event", "uuid": f"u{n}", "event": e} for n, e in enumerate(events)]


def whole(*blocks, **fields):
    return {"type": "assistant", "uuid": "w", "message": {"id": "m", "content": blocks}, **fields}


def translated(*frames):
    translator = Translator()
    events = [event for frame in frames for event in translator.translate(frame)]
    return events + translator.close()


def messages(events):
    transcript = Transcript()
    for event in events:
        transcript.apply(event)
    assert not transcript.unfinished
    return transcript.messages


def result(**fields):
    return {"type": "result", "duration_ms": 5, "num_turns": 1, "is_error": False, **fields}


STORY = streamed(
    ({"type": "thinking"}, "thinking", ["Hm", "m"]),
    ({"type": "text"}, "text", ["Hel", "lo"]),
    (BASH, "partial_json", ['{"command"', ': "ls"}']),
)


def test_reasoning_text_and_arguments_pass_chunk_by_chunk():
    assert [(event.type.value, getattr(event, "delta", "")) for event in translated(*STORY)] == [
        ("REASONING_START", ""),
        ("REASONING_MESSAGE_START", ""),
        ("REASONING_MESSAGE_CONTENT", "Hm"),
        ("REASONING_MESSAGE_CONTENT", "m"),
        ("REASONING_MESSAGE_END", ""),
        ("REASONING_END", ""),
        ("TEXT_MESSAGE_START", ""),
        ("TEXT_MESSAGE_CONTENT", "Hel"),
        ("TEXT_MESSAGE_CONTENT", "lo"),
        ("TEXT_MESSAGE_END", ""),
        ("TOOL_CALL_START", ""),
        ("TOOL_CALL_ARGS", '{"command"'),
        ("TOOL_CALL_ARGS", ': "ls"}'),
        ("TOOL_CALL_END", ""),
    ]


def test_the_whole_copy_of_a_streamed_message_adds_nothing():
    assert translated(*STORY[:-2], whole(TEXT, BASH), *STORY[-2:]) == translated(*STORY)


@pytest.mark.parametrize("length", range(len(STORY)))
def test_a_stream_cut_anywhere_leaves_nothing_open(length):
    kinds = [event.type.value for event in translated(*STORY[:length])]
    started = [kind.removesuffix("_START") for kind in kinds if kind.endswith("_START")]
    ended = [kind.removesuffix("_END") for kind in kinds if kind.endswith("_END")]
    assert sorted(started) == sorted(ended)


@given(st.lists(st.text()))
def test_any_chunks_add_up_to_the_text_and_none_is_empty(chunks):
    events = translated(*streamed(({"type": "text"}, "text", chunks)))
    assert "".join(message.content for message in messages(events)) == "".join(chunks)
    assert all(getattr(event, "delta", None) != "" for event in events)


def test_a_frontend_call_has_its_own_name_and_an_object_for_arguments():
    call = BASH | {"name": "mcp__z1ui__wipe"}
    (message,) = messages(translated(*streamed((call, "partial_json", [""]))))
    assert message.tool_calls[0].function == ui.FunctionCall(name="wipe", arguments="{}")


def test_a_subagent_shows_its_calls_and_not_its_words():
    (message,) = messages(translated(whole(TEXT, BASH, parent_tool_use_id="t0")))
    (call,) = message.tool_calls
    assert call.metadata == {"parent_tool_call_id": "t0"}
    assert json.loads(call.function.arguments) == BASH["input"]


def test_a_result_is_a_string_unless_it_holds_a_picture():
    picture = {"type": "image", "source": {"data": "AAAA", "media_type": "image/png"}}
    blocks = [
        {"type": "tool_result", "tool_use_id": "a", "content": [TEXT, TEXT], "is_error": True},
        {"type": "tool_result", "tool_use_id": "b", "content": [TEXT, picture]},
    ]
    words, mixed = translated({"type": "user", "message": {"content": blocks}})
    assert (words.content, words.metadata) == ("Hello\nHello", {"is_error": True})
    assert mixed.content[1].source == ui.DataSource(value="AAAA", mime_type="image/png")


def test_unknown_frames_and_blocks_are_passed_over():
    assert translated({"type": "novel"}, *streamed(({"type": "novel"}, "text", ["x"]))) == []


def test_an_attachment_by_address_is_refused():
    with pytest.raises(Z1Error, match="cannot take this image"):
        as_blocks([ui.ImagePart(source=ui.UrlSource(value="http://localhost/a.png"))])


def test_a_tasks_progress_and_summary_replace_one_activity():
    activities = Activities()
    frames = [
        {"subtype": "task_started", "task_id": "k", "description": "Survey"},
        {"subtype": "task_progress", "task_id": "k", "description": "Reading"},
        {"subtype": "task_notification", "task_id": "k", "status": "completed", "summary": "Done"},
    ]
    events = [event for frame in frames for event in activities.translate(frame)]
    assert [event.content["text"] for event in events] == ["", "Reading", "Done"]
    (message,) = messages(events)
    assert (message.content["title"], message.content["status"]) == ("Survey", "completed")


@pytest.mark.parametrize(
    ("frame", "kind", "content"),
    [
        (
            {"type": "tool_progress", "tool_use_id": "t1", "elapsed_time_seconds": 30},
            "progress",
            {"tool_call_id": "t1", "seconds": 30},
        ),
        ({"type": "tool_use_summary", "uuid": "u", "summary": "Read"}, "summary", {"text": "Read"}),
        (
            {"subtype": "api_retry", "attempt": 1, "max_retries": 9, "error_status": 529},
            "notice",
            {"text": "The API call failed (529). Retry 1 of 9."},
        ),
    ],
)
def test_progress_summaries_and_retries_become_activities(frame, kind, content):
    (event,) = Activities().translate(frame)
    assert (event.activity_type, event.content) == (kind, content)


def test_a_running_total_of_cost_is_counted_once_and_survives_a_new_process():
    first, second, state = Reports(), Reports(), STATE
    for reports, total in ((first, 0.1), (first, 0.3), (second, 0.2)):
        state = state.model_copy(update=reports.changes(result(total_cost_usd=total), state))
    assert state.cost_usd == 0.5


def test_a_failed_result_is_one_error_and_no_message():
    assert translated(whole(TEXT, error="unknown")) == []
    failure = Reports().changes(result(is_error=True, result="API Error: 500"), STATE)["error"]
    assert (failure.code, failure.cause) == ("agent_failed", "API Error: 500")


def test_a_missing_key_is_named_with_a_remedy_that_works_outside_the_terminal():
    reports = Reports()
    reports.changes(whole(TEXT, error="authentication_failed"), STATE)
    ending = result(is_error=True, result="Not logged in · Please run /login")
    failure = reports.changes(ending, STATE)["error"]
    assert failure.code == "denied" and "Set ANTHROPIC_API_KEY" in failure.remedy
    assert failure.cause == "Claude Code has no working API key (Not logged in)"
