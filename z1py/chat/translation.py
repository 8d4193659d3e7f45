"""Claude Code's output, as AG-UI events. No I/O."""

import json
from dataclasses import dataclass
from typing import Any

from ag_ui import core as ui

from z1py.chat.content import Block, as_content

Frame = dict[str, Any]  # One line of the CLI's stream-json output.

FRONTEND_SERVER = "z1ui"
FRONTEND_PREFIX = f"mcp__{FRONTEND_SERVER}__"
_DELTA_FIELDS = {"text": "text", "thinking": "thinking", "tool_use": "partial_json"}


@dataclass
class _OpenBlock:
    kind: str
    id: str
    has_content: bool = False


class Translator:
    """Every message and call that it starts, it also ends, at the latest in `close`."""

    def __init__(self) -> None:
        self.is_streaming = False
        self._streamed: set[str] = set()
        self._blocks: dict[int, _OpenBlock] = {}
        self._message_ids: dict[int, str] = {}  # Of the latest stream's blocks, ended or not.

    def translate(self, frame: Frame) -> list[ui.Event]:
        match frame:
            case _ if _is_own_stream(frame):
                return self._stream(frame)
            # A streamed message also arrives whole, and a failure also arrives as the result.
            case {"type": "assistant", "message": {"id": message_id}}:
                is_repeat = message_id in self._streamed or frame.get("error")
                return [] if is_repeat else _whole(frame)
            case {"type": "user", "message": {"content": [*blocks]}}:
                return [
                    result_event(block["tool_use_id"], block.get("content"), block.get("is_error"))
                    for block in blocks
                    if block["type"] == "tool_result"
                ]
        return []

    def abandoned(self, frame: Frame) -> list[str]:
        """The messages that Claude Code drops, if this frame ends a stream that broke off."""
        match frame:
            case {"abandoned_blocks": {"from_block_index": first}} if _is_own_stream(frame):
                return [key for index, key in self._message_ids.items() if index >= first]
        return []

    def close(self) -> list[ui.Event]:
        """Ends what a cut stream left open."""
        blocks, self._blocks, self.is_streaming = self._blocks, {}, False
        return [event for block in blocks.values() for event in _end(block)]

    def _stream(self, frame: Frame) -> list[ui.Event]:
        match frame["event"]:
            case {"type": "message_start", "message": {"id": message_id}}:
                leftovers = self.close()
                self._streamed.add(message_id)
                self.is_streaming, self._message_ids = True, {}
                return leftovers
            case {"type": "content_block_start", "index": index, "content_block": block}:
                if block["type"] in _DELTA_FIELDS:
                    key, is_call = block.get("id", frame["uuid"]), block["type"] == "tool_use"
                    self._blocks[index] = _OpenBlock(block["type"], key)
                    self._message_ids[index] = f"call-{key}" if is_call else key
                    return [_call_start(block)] if is_call else []
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                if opened := self._blocks.get(index):
                    return _content(opened, delta.get(_DELTA_FIELDS[opened.kind], ""))
            case {"type": "content_block_stop", "index": index} if index in self._blocks:
                return _end(self._blocks.pop(index))
            case {"type": "message_stop"}:
                return self.close()
        return []


def result_event(call_id: str, content: str | list[Block] | None, failed: bool) -> ui.Event:
    return ui.ToolCallResultEvent(
        message_id=f"result-{call_id}",
        tool_call_id=call_id,
        content=as_content(content),
        metadata={"is_error": True} if failed else None,
    )


def _is_own_stream(frame: Frame) -> bool:
    return frame.get("type") == "stream_event" and not frame.get("parent_tool_use_id")


def _whole(frame: Frame) -> list[ui.Event]:
    """A slash command's output, or a subagent's calls. A subagent's words come as its summary."""
    parent = frame.get("parent_tool_use_id")
    events: list[ui.Event] = []
    for index, block in enumerate(frame["message"]["content"]):
        opened = _OpenBlock(block["type"], block.get("id", f"{frame['uuid']}-{index}"))
        if opened.kind == "tool_use":
            events += [_call_start(block, parent), *_content(opened, json.dumps(block["input"]))]
            events += _end(opened)
        elif opened.kind in _DELTA_FIELDS and not parent:
            events += _content(opened, block[opened.kind])
            events += _end(opened)
    return events


def _call_start(block: Block, parent: str | None = None) -> ui.Event:
    metadata = {"parent_tool_call_id": parent} if parent else {}
    frontend = {"frontend": True} if block["name"].startswith(FRONTEND_PREFIX) else {}
    return ui.ToolCallStartEvent(
        tool_call_id=block["id"],
        tool_call_name=block["name"].removeprefix(FRONTEND_PREFIX),
        parent_message_id=f"call-{block['id']}",
        metadata={**metadata, **frontend} or None,
    )


def _content(block: _OpenBlock, delta: str) -> list[ui.Event]:
    """A message starts with its first words: a model may keep all its thinking to itself."""
    if not delta:
        return []
    is_first, block.has_content = not block.has_content, True
    if block.kind == "tool_use":
        return [ui.ToolCallArgsEvent(tool_call_id=block.id, delta=delta)]
    events: list[ui.Event] = []
    if block.kind == "text":
        if is_first:
            events.append(ui.TextMessageStartEvent(message_id=block.id, role="assistant"))
        return [*events, ui.TextMessageContentEvent(message_id=block.id, delta=delta)]
    if is_first:
        events.append(ui.ReasoningStartEvent(message_id=block.id))
        events.append(ui.ReasoningMessageStartEvent(message_id=block.id))
    return [*events, ui.ReasoningMessageContentEvent(message_id=block.id, delta=delta)]


def _end(block: _OpenBlock) -> list[ui.Event]:
    if block.kind == "tool_use":
        arguments = [] if block.has_content else _content(block, "{}")
        return [*arguments, ui.ToolCallEndEvent(tool_call_id=block.id)]
    if not block.has_content:
        return []
    if block.kind == "text":
        return [ui.TextMessageEndEvent(message_id=block.id)]
    return [
        ui.ReasoningMessageEndEvent(message_id=block.id),
        ui.ReasoningEndEvent(message_id=block.id),
    ]
