"""An AG-UI run: a view of a session, from an interface's request until the session needs it again.

A turn that asks for an approval or a frontend tool spans several runs.
"""

from collections.abc import AsyncGenerator
from contextlib import suppress

from ag_ui import core as ui

from z1py.chat.activities import notice
from z1py.chat.conversation import Conversation
from z1py.chat.frontend_tools import check_tools
from z1py.chat.state import Answer, Approval, State
from z1py.contract.errors import Z1Error
from z1py.contract.model import validated

# With the reason `tool_call`, CopilotKit would put the answer in place of the tool's result.
APPROVAL_REASON = "tool_approval"


def accept(conversation: Conversation, run: ui.RunAgentInput) -> list[ui.Event]:
    """Acts on what is new in the request. Returns what must be said of it."""
    check_tools(run.tools or ())
    answers = {entry.interrupt_id: _answer(entry) for entry in run.resume or ()}
    notices: list[ui.Event] = []
    for approval_id, answer in answers.items():
        try:
            conversation.questions.answer(approval_id, answer)
        except Z1Error as error:
            # Failing the run would leave the client with an interrupt that it can never clear.
            notices.append(notice(f"{error.cause.capitalize()}. {error.remedy}"))
    for message in run.messages:
        if isinstance(message, ui.ToolMessage) and conversation.questions.expects(message):
            conversation.add(message)
            conversation.questions.release(message.tool_call_id)
    for message in _new_prompts(conversation, run):
        conversation.say(message, run.tools or (), _context(run))
    conversation.publish(notices)
    return notices


async def follow(
    conversation: Conversation, run: ui.RunAgentInput, *, is_connect: bool
) -> AsyncGenerator[ui.Event]:
    """The run's events. What `accept` refuses is raised before the first."""
    notices = [] if is_connect else accept(conversation, run)
    state, transcript = conversation.state, conversation.transcript
    opening: list[ui.Event] = [started(run), _snapshot(state)]
    if is_connect or not transcript.is_known_to(run.messages):
        opening += [ui.MessagesSnapshotEvent(messages=transcript.messages), *transcript.unfinished]
    calls: list[str] = []
    was_idle = state.status == "idle"
    with conversation.feed.listen() as feed, suppress(StopAsyncIteration):
        for event in (*opening, *notices):
            yield event
        while state.is_busy:
            item = await anext(feed)
            if isinstance(item, State):
                state = item
            elif isinstance(item, ui.ToolCallStartEvent) and "frontend" in (item.metadata or {}):
                calls.append(item.tool_call_id)
            yield _snapshot(item) if isinstance(item, State) else item
        unanswered = [call for call in calls if call in transcript.unanswered_calls]
        yield finished(run) if was_idle else _ending(run, state, unanswered)


def started(run: ui.RunAgentInput) -> ui.Event:
    return ui.RunStartedEvent(thread_id=run.thread_id, run_id=run.run_id)


def finished(run: ui.RunAgentInput) -> ui.RunFinishedEvent:
    return ui.RunFinishedEvent(thread_id=run.thread_id, run_id=run.run_id)


def _ending(run: ui.RunAgentInput, state: State, unanswered: list[str]) -> ui.Event:
    if state.error and state.status != "waiting":
        return ui.RunErrorEvent(message=str(state.error.as_error()), code=state.error.code)
    event = finished(run)
    # CopilotKit runs every new frontend call at once, and cannot reply during an interrupt.
    if state.approvals and not unanswered:
        interrupts = [_interrupt(approval) for approval in state.approvals]
        event.outcome = ui.RunFinishedInterruptOutcome(interrupts=interrupts)
    elif state.status == "waiting":
        pending = list(dict.fromkeys(state.pending_tool_calls + unanswered))
        event.outcome = ui.RunFinishedSuccessOutcome(pending_tool_call_ids=pending)
    else:
        turn = state.last_turn
        stopped = ui.RunFinishedCancelledOutcome()
        event.outcome = stopped if turn.stopped else ui.RunFinishedSuccessOutcome()
        event.result = turn.model_dump()
        event.usage = [
            ui.TokenUsage(
                model=state.model, input_tokens=turn.input_tokens, output_tokens=turn.output_tokens
            )
        ]
    return event


def _interrupt(approval: Approval) -> ui.Interrupt:
    # The deadline is in the metadata: past `expiresAt`, CopilotKit can neither answer nor go on.
    return ui.Interrupt(
        id=approval.id,
        reason=APPROVAL_REASON,
        message=f"Allow {approval.tool}?",
        tool_call_id=approval.tool_call_id,
        response_schema=Answer.model_json_schema(),
        metadata=approval.model_dump(mode="json", exclude={"id", "tool_call_id"}),
    )


def _snapshot(state: State) -> ui.Event:
    return ui.StateSnapshotEvent(snapshot=state.model_dump(mode="json"))


def _answer(entry: ui.ResumeEntry) -> Answer:
    if entry.status == "cancelled":
        return Answer(approved=False)
    return validated(Answer, entry.payload, "the resume payload")


def _new_prompts(conversation: Conversation, run: ui.RunAgentInput) -> list[ui.UserMessage]:
    """Those after the agent's last words. Claude Code keeps the history itself."""
    prompts: dict[str, ui.UserMessage] = {}
    for message in run.messages:
        if isinstance(message, ui.AssistantMessage):
            prompts.clear()
        elif isinstance(message, ui.UserMessage) and message.id not in conversation.transcript:
            prompts[message.id] = message
    return list(prompts.values())


def _context(run: ui.RunAgentInput) -> str:
    instructions = [
        message.content
        for message in run.messages
        if isinstance(message, ui.SystemMessage | ui.DeveloperMessage)
    ]
    return "\n".join(instructions + [f"{c.description}: {c.value}" for c in run.context or ()])
