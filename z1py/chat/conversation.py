"""A session's life: it starts Claude Code when needed, runs turns, and tells its listeners.

A turn lasts from a prompt until Claude Code is idle again. No turn depends on a listener, so a
page may leave and come back at any moment.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ag_ui import core as ui
from claude_agent_sdk import McpServerConfig

from z1py.chat.activities import Activities, discard_notice, notice
from z1py.chat.claude import Claude, Prompt
from z1py.chat.content import as_blocks, text_of
from z1py.chat.events import ChatEvent, Feed, MessageEvent, StatusEvent
from z1py.chat.file_history import FileHistory
from z1py.chat.options import Options
from z1py.chat.questions import Questions
from z1py.chat.reports import Reports
from z1py.chat.state import Failure, State, Statistics, Status
from z1py.chat.transcript import Transcript
from z1py.chat.translation import Frame, Translator, result_event
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import one_line


class Conversation:
    def __init__(
        self, session_id: str, folder: Path, options: Options, announce: Callable[[ChatEvent], None]
    ) -> None:
        self.options = options
        self.state = State(
            id=session_id,
            folder=str(folder),
            model=options.model,
            permission_mode=options.permission_mode,
        )
        self.transcript = Transcript()
        self.questions = Questions(self.transcript, folder, options.approval_timeout, self.update)
        self.feed: Feed[ui.Event | State] = Feed()
        self.checkpoints: dict[str, str] = {}
        self.files = FileHistory(folder)
        self.servers: Mapping[str, McpServerConfig] = {}
        self._announce = announce
        self._translator = Translator()
        self._activities = Activities()
        self._reports = Reports()
        self._prompts: deque[Prompt] = deque()
        self._context = ""
        self._claude: Claude | None = None
        self._starting: asyncio.Task[Claude] | None = None
        self._turn: asyncio.Task[None] | None = None
        self._closing: set[asyncio.Task[None]] = set()
        self._has_ended = False

    def say(self, message: ui.UserMessage, tools: Sequence[ui.Tool], context: str = "") -> None:
        """During a turn, the message waits for its end and dismisses what the turn has asked."""
        self._refuse_if_ended()
        blocks, text = as_blocks(message.content), text_of(message.content)
        if not blocks:
            raise Z1Error(Code.INVALID_ARGUMENT, "the message is empty", "Write something.")
        if context != self._context and not text.startswith("/"):
            self._context = context
            told = f"<system-reminder>\nFrom the interface:\n{context}\n</system-reminder>"
            blocks.insert(0, {"type": "text", "text": told})
        self._prompts.append(Prompt(blocks, tools))
        self.checkpoints[message.id] = self._prompts[-1].uuid
        self.add(message)
        self.questions.dismiss("they sent a new message instead, which follows")
        self._begin_turn(title=self.state.title or one_line(text, 60), turns=self.state.turns + 1)

    def add(self, message: ui.Message) -> None:
        self._announce(MessageEvent(session=self.state.id, message=self.transcript.add(message)))

    def publish(self, events: Iterable[ui.Event]) -> None:
        for event in events:
            if isinstance(event, ui.ToolCallResultEvent):
                earlier = self.transcript.results.get(event.tool_call_id)
                if earlier and earlier.id != event.message_id:
                    continue  # The interface gave this result itself.
            message = self.transcript.apply(event)
            self.feed.send(event)
            if message:
                self._announce(MessageEvent(session=self.state.id, message=message))

    def update(self, **changes: Any) -> None:
        derived = {
            "status": self._status(),
            "approvals": self.questions.approvals,
            "pending_tool_calls": self.questions.tool_calls,
            "tool_call_deadlines": self.questions.deadlines,
        }
        state = self.state.model_copy(update=changes | derived)
        if state != self.state:
            self.state = state
            self.feed.send(state)
            self._announce(StatusEvent(session=state.id, state=state))

    async def claude(self) -> Claude:
        """The running CLI. After a crash, a new one that takes up the same conversation."""
        self._refuse_if_ended()
        if not self._starting and self._claude and await self._claude.is_alive():
            return self._claude
        if self._starting is None:
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def interrupt(self) -> None:
        """Returns once the turn has ended. A CLI that will not stop is replaced."""
        if (turn := self._turn) is None:
            return
        self._prompts.clear()
        self.update(last_turn=self.state.last_turn.model_copy(update={"stopped": True}))
        if (claude := self._claude) and not self._starting:
            try:
                for task in self._activities.running_subagents:
                    await claude.control("stop_task", task_id=task)
                await claude.control("interrupt")
                await asyncio.wait_for(claude.until_idle(), self.options.control_timeout)
            except (Z1Error, TimeoutError):
                cause = "Claude Code did not stop when asked, so it was ended"
                claude.give_up(Z1Error(Code.TIMEOUT, cause, "Send a message to start it again."))
        await asyncio.wait([turn])

    async def close(self) -> None:
        self._has_ended = True
        self._prompts.clear()
        if self._claude:
            self._claude.give_up(_ended_error())
        await asyncio.gather(*filter(None, [self._starting, self._turn]), return_exceptions=True)
        await asyncio.sleep(0)  # Lets `_lose` run.
        await asyncio.gather(*self._closing)
        self.update()

    def _status(self) -> Status:
        if self._turn is None:
            return "ended" if self._has_ended else "idle"
        # A run cannot end while a message is open, so a question waits for the stream.
        is_asking = self.questions.approvals or self.questions.tool_calls
        if is_asking and not self._translator.is_streaming:
            return "waiting"
        return "working" if self._claude and not self._starting else "starting"

    def _refuse_if_ended(self) -> None:
        if self._has_ended:
            raise _ended_error()

    def _begin_turn(self, **changes: Any) -> None:
        if self._turn is None:
            self._turn = asyncio.create_task(self._work())
        self.update(last_turn=Statistics(), error=None, **changes)

    async def _work(self) -> None:
        failure = None
        try:
            claude = await self.claude()
            self.update()
            try:
                await asyncio.wait_for(self._send_prompts(claude), self.options.turn_timeout)
            except TimeoutError:
                cause = f"the turn took over {self.options.turn_timeout:g} s"
                claude.give_up(Z1Error(Code.TIMEOUT, cause, "Send a message to go on."))
                raise claude.ended.result() from None
        except Z1Error as error:
            failure = Failure.of(error)
        finally:
            self._prompts.clear()
            self.publish(self._translator.close())
            self.questions.dismiss("the turn has ended")
            for call in self.transcript.unanswered_calls:
                self.publish([result_event(call, "The turn ended before this call did.", True)])
            if self.state.last_turn.stopped:
                self.publish([notice("Stopped.")])
            self._turn = None
            self.update(error=failure or self.state.error)

    async def _send_prompts(self, claude: Claude) -> None:
        await claude.until_idle()
        while self._prompts:
            prompt = self._prompts[0]
            await claude.offer(prompt.tools)
            await self.files.add_checkpoint(prompt.uuid)
            if prompt in self._prompts:  # Unless the turn was stopped meanwhile.
                await claude.send(self._prompts.popleft())
                await claude.until_idle()
                if prompt.is_command:  # Claude Code would name a new model only in the next turn.
                    self.update(model=await claude.model() or self.state.model)

    async def _start(self) -> Claude:
        try:
            await asyncio.gather(*self._closing)
            resume = self._reports.conversation_id
            try:
                return await self._launch(resume)
            except Z1Error as error:
                if "No conversation found" not in error.cause:
                    raise
            self.publish(
                [notice("Claude Code saved nothing of this conversation, and starts anew.")]
            )
            self._context = ""
            return await self._launch(None)
        finally:
            self._starting = None

    async def _launch(self, resume: str | None) -> Claude:
        self._refuse_if_ended()
        self._reports = Reports(resume)
        claude = self._claude = Claude(
            self.options, self.state, resume, self.questions, self.files, self._hear
        )
        claude.ended.add_done_callback(lambda _: self._lose(claude))
        try:
            await claude.start()
            if self.servers:
                await claude.set_servers(self.servers)
        except Z1Error as error:
            claude.give_up(error)
            raise
        return claude

    def _lose(self, claude: Claude) -> None:
        closing = asyncio.create_task(claude.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)
        self.publish(self._activities.end_tasks())

    def _hear(self, frame: Frame) -> None:
        assert self._claude is not None
        was_streaming = self._translator.is_streaming
        self.publish(self._translator.translate(frame))
        self._discard(self._translator.abandoned(frame))
        if frame["type"] == "stream_event" and self._translator.is_streaming == was_streaming:
            return
        if self._starting:
            return  # A start that fails says why on stderr.
        if self._claude.is_running and self._turn is None:
            self._begin_turn()  # A background task has finished, and Claude goes on by itself.
        self.publish(self._activities.translate(frame))
        changes = self._reports.changes(frame, self.state)
        self.update(**changes)
        if (failure := changes.get("error")) and failure.code == Code.DENIED:
            self._claude.give_up(failure.as_error())  # The next one sees a new sign-in.

    def _discard(self, abandoned: list[str]) -> None:
        """The model no longer knows that it said this, so the user must not rely on it."""
        shown = [key for key in abandoned if key in self.transcript]
        if not shown or self.state.last_turn.stopped:  # A stopped reply stays, and is marked.
            return
        for key in shown:
            self.transcript.discard(key)
        self.feed.send(ui.MessagesSnapshotEvent(messages=self.transcript.messages))
        self.publish([discard_notice(shown)])


def _ended_error() -> Z1Error:
    return Z1Error(Code.NOT_FOUND, "the session has ended", "Create another.")
