"""What Claude Code is waiting to hear: approvals, and the results of frontend tools.

A question outlives the HTTP request that carried it out; a later request brings the answer.
"""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import uuid4

from ag_ui.core import ToolMessage
from claude_agent_sdk import (
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    ToolPermissionContext,
)

from z1py.chat.state import Answer, Approval
from z1py.chat.transcript import Transcript
from z1py.chat.translation import FRONTEND_PREFIX
from z1py.contract.errors import Code, Z1Error


class Questions:
    def __init__(self, transcript: Transcript, timeout: float, changed: Callable[[], None]) -> None:
        self._transcript = transcript
        self._timeout = timeout
        self._changed = changed
        self._approvals: dict[str, tuple[Approval, asyncio.Future[Answer]]] = {}
        self._calls: dict[str, asyncio.Future[None]] = {}

    @property
    def approvals(self) -> list[Approval]:
        return [approval for approval, answer in self._approvals.values() if not answer.done()]

    @property
    def tool_calls(self) -> list[str]:
        return [call for call, answered in self._calls.items() if not answered.done()]

    async def ask_approval(
        self, tool: str, arguments: dict[str, Any], context: ToolPermissionContext
    ) -> PermissionResult:
        if tool.startswith(FRONTEND_PREFIX):
            return PermissionResultAllow()  # Plan mode asks even about allowed tools.
        approval = Approval(
            id=str(uuid4()),
            tool=tool,
            input=arguments,
            tool_call_id=context.tool_use_id,
            why=context.decision_reason,
            expires_at=datetime.now(UTC) + timedelta(seconds=self._timeout),
        )
        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._approvals[approval.id] = approval, answered
        self._changed()
        try:
            answer = await asyncio.wait_for(answered, self._timeout)
        except TimeoutError:
            return PermissionResultDeny(message=f"Denied: no answer within {self._timeout:g} s.")
        finally:
            del self._approvals[approval.id]
            self._changed()
        if answer.approved:
            return PermissionResultAllow(updated_input=answer.input)
        reason = f": {answer.reason}" if answer.reason else "."
        return PermissionResultDeny(message=f"The user denied this{reason}")

    async def ask_result(self, call: str) -> ToolMessage | None:
        # An interface answers all of a message's calls at once; Claude Code asks one by one.
        if call not in self._transcript.results:
            self._calls[call] = asyncio.get_running_loop().create_future()
            self._changed()
            try:
                await asyncio.wait([self._calls[call]], timeout=self._timeout)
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
            self._calls[call].set_result(None)
            self._changed()

    def dismiss(self, reason: str) -> None:
        for approval in self.approvals:
            self.answer(approval.id, Answer(approved=False, reason=reason))
        for call in self.tool_calls:
            self.release(call)
