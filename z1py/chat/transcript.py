"""The conversation so far, kept for interfaces that join late or come back. No I/O."""

import json
from collections.abc import Iterable
from typing import Any

from ag_ui import core as ui


class Transcript:
    """A message is empty until it ends; `unfinished` holds the events that fill it."""

    def __init__(self) -> None:
        self._messages: dict[str, ui.Message] = {}
        self._open: dict[str, list[ui.Event]] = {}
        self.calls: dict[str, ui.ToolCall] = {}
        self.results: dict[str, ui.ToolMessage] = {}

    def __contains__(self, message_id: str) -> bool:
        return message_id in self._messages

    @property
    def messages(self) -> list[ui.Message]:
        return [message.model_copy(deep=True) for message in self._messages.values()]

    @property
    def unfinished(self) -> list[ui.Event]:
        return [event for events in self._open.values() for event in events]

    @property
    def unanswered_calls(self) -> list[str]:
        return [call for call in self.calls if call not in self.results]

    @property
    def last_reply(self) -> str:
        """What the agent has said since the user last spoke."""
        said: list[str] = []
        for message in reversed(self._messages.values()):
            if message.role == "user":
                break
            if isinstance(message, ui.AssistantMessage) and message.content:
                said.insert(0, message.content)
        return "\n\n".join(said)

    def add(self, message: ui.Message) -> ui.Message:
        self._messages[message.id] = message
        if isinstance(message, ui.ToolMessage):
            self.results[message.tool_call_id] = message
        return message

    def discard(self, message_id: str) -> None:
        if isinstance(message := self._messages.pop(message_id), ui.AssistantMessage):
            for call in message.tool_calls or ():
                del self.calls[call.id]

    def change_arguments(self, call_id: str, arguments: dict[str, Any]) -> None:
        self.calls[call_id].function.arguments = json.dumps(arguments)

    def is_known_to(self, messages: Iterable[ui.Message]) -> bool:
        """Whether an interface that holds `messages` has missed nothing."""
        theirs = {message.id: _essence(message) for message in messages}
        return not self._open and all(
            theirs.get(message.id) == _essence(message)
            for message in self._messages.values()
            if message.role not in ("activity", "reasoning")  # Interfaces do not send them back.
        )

    def apply(self, event: ui.Event) -> ui.Message | None:
        """Returns the message that the event completes, if any."""
        match event:
            case ui.TextMessageStartEvent(message_id=key):
                self.add(ui.AssistantMessage(id=key, content=""))
                self._open[key] = [event]
            case ui.ReasoningStartEvent(message_id=key):
                self.add(ui.ReasoningMessage(id=key, content=""))
                self._open[key] = [event]
            case ui.ToolCallStartEvent(tool_call_id=key):
                function = ui.FunctionCall(name=event.tool_call_name, arguments="")
                self.calls[key] = ui.ToolCall(id=key, function=function, metadata=event.metadata)
                self.add(ui.AssistantMessage(id=f"call-{key}", tool_calls=[self.calls[key]]))
                self._open[key] = [event]
            case (
                ui.TextMessageContentEvent(message_id=key)
                | ui.ReasoningMessageStartEvent(message_id=key)
                | ui.ReasoningMessageContentEvent(message_id=key)
                | ui.ToolCallArgsEvent(tool_call_id=key)
            ):
                self._open[key].append(event)
            case ui.TextMessageEndEvent(message_id=key) | ui.ReasoningEndEvent(message_id=key):
                return self.add(self._messages[key].model_copy(update={"content": self._take(key)}))
            case ui.ToolCallEndEvent(tool_call_id=key):
                self.calls[key].function.arguments = self._take(key)
                return self._messages[f"call-{key}"]
            case ui.ToolCallResultEvent(message_id=key, tool_call_id=call, content=content):
                return self.add(
                    ui.ToolMessage(
                        id=key, tool_call_id=call, content=content, metadata=event.metadata
                    )
                )
            case ui.ActivitySnapshotEvent(message_id=key, activity_type=kind, content=fields):
                return self.add(ui.ActivityMessage(id=key, activity_type=kind, content=fields))
        return None

    def _take(self, key: str) -> str:
        return "".join(getattr(event, "delta", "") for event in self._open.pop(key))


def _essence(message: ui.Message) -> tuple[object, ...]:
    if not isinstance(message, ui.AssistantMessage):
        return ()
    return message.content or "", *(call.function.arguments for call in message.tool_calls or ())
