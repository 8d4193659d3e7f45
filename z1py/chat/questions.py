"""What Claude Code is waiting to hear: approvals, and the results of frontend tools.

A question outlives the HTTP request that carried it out; a later request brings the answer.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from ag_ui.core import ToolMessage
from claude_agent_sdk import (
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    ToolPermissionContext,
)

from z1py.chat.state import Answer, Approval, ExistingFile
from z1py.chat.transcript import Transcript
from z1py.chat.translation import FRONTEND_PREFIX
from z1py.contract.errors import Code, Z1Error

MAX_SHOWN_BYTES = 500_000


class Questions:
    def __init__(
        self, transcript: Transcript, folder: Path, timeout: float, changed: Callable[[], None]
    ) -> None:
        self._transcript = transcript
        self._folder = folder
        self._timeout = timeout
        self._changed = changed
        self._approvals: dict[str, tuple[Approval, asyncio.Future[Answer]]] = {}
        self._calls: dict[str, tuple[datetime, asyncio.Future[None]]] = {}

    @property
    def approvals(self) -> list[Approval]:
        return [approval for approval, answer in self._approvals.values() if not answer.done()]

    @property
    def tool_calls(self) -> list[str]:
        return list(self.deadlines)

    @property
    def deadlines(self) -> dict[str, datetime]:
        return {call: due for call, (due, answered) in self._calls.items() if not answered.done()}

    async def ask_approval(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        if tool.startswith(FRONTEND_PREFIX):
            return PermissionResultAllow()  # Plan mode asks even about allowed tools.
        why = context.decision_reason
        while True:
            shown = self._overwritten(tool, arguments)
            approval = Approval(
                id=str(uuid4()),
                tool=tool,
                input=arguments,
                tool_call_id=context.tool_use_id,
                why=why,
                expires_at=self._deadline(),
                overwrites=shown,
            )
            try:
                answer = await self._answer_to(approval)
            except TimeoutError:
                message = f"Denied: no answer within {self._timeout:g} s."
                return PermissionResultDeny(message=message)
            if not answer.approved:
                reason = f": {answer.reason}" if answer.reason else "."
                return PermissionResultDeny(message=f"The user denied this{reason}")
            arguments = arguments if answer.input is None else answer.input
            # A yes covers the loss that was shown. The file, or the path, may have changed since.
            if self._overwritten(tool, arguments) in (None, shown):
                return PermissionResultAllow(updated_input=arguments)
            why = "You are asked again, because this would erase something that you were not shown."

    async def ask_result(self, call: str) -> ToolMessage | None:
        # An interface answers all of a message's calls at once; Claude Code asks one by one.
        if call not in self._transcript.results:
            answered: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._calls[call] = self._deadline(), answered
            self._changed()
            try:
                await asyncio.wait([answered], timeout=self._timeout)
            finally:
                del self._calls[call]
                self._changed()
        return self._transcript.results.get(call)

    def answer(self, approval_id: str, answer: Answer) -> None:
        if approval_id not in {approval.id for approval in self.approvals}:
            cause = "that approval is not waiting: it timed out, was stopped or has been answered"
            raise Z1Error(Code.NOT_FOUND, cause, "This answer had no effect.")
        approval, answered = self._approvals[approval_id]
        call = approval.tool_call_id
        if answer.approved and answer.input is not None and call in self._transcript.calls:
            self._transcript.change_arguments(call, answer.input)
        answered.set_result(answer)
        self._changed()

    def expects(self, result: ToolMessage) -> bool:
        call = self._transcript.calls.get(result.tool_call_id)
        is_frontend = call is not None and "frontend" in (call.metadata or {})
        return is_frontend and result.tool_call_id not in self._transcript.results

    def release(self, call: str) -> None:
        """Lets the call go on, with whatever result the transcript has for it."""
        if call in self.tool_calls:
            _, answered = self._calls[call]
            answered.set_result(None)
            self._changed()

    def dismiss(self, reason: str) -> None:
        for approval in self.approvals:
            self.answer(approval.id, Answer(approved=False, reason=reason))
        for call in self.tool_calls:
            self.release(call)

    async def _answer_to(self, approval: Approval) -> Answer:
        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._approvals[approval.id] = approval, answered
        self._changed()
        try:
            return await asyncio.wait_for(answered, self._timeout)
        finally:
            del self._approvals[approval.id]
            self._changed()

    def _deadline(self) -> datetime:
        return datetime.now(UTC) + timedelta(seconds=self._timeout)

    def _overwritten(self, tool: str, arguments: dict[str, Any]) -> ExistingFile | None:
        if tool != "Write":
            return None
        existing = None
        with suppress(OSError, RuntimeError, ValueError):  # What is known by then stands.
            file = self._folder / Path(str(arguments.get("file_path"))).expanduser()
            if file.is_file():
                existing = ExistingFile(size=file.stat().st_size, text=None)
                if existing.size <= MAX_SHOWN_BYTES:
                    existing.text = file.read_bytes().decode()
        return existing
