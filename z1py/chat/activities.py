"""Progress, summaries and notices, as AG-UI activities. No I/O."""

from typing import Any
from uuid import uuid4

from ag_ui.core import ActivitySnapshotEvent

from z1py.chat.api_failures import retry_text
from z1py.chat.translation import Frame

_STATUSES = {"killed": "stopped", "pending": "running", "paused": "running"}


class Activities:
    def __init__(self) -> None:
        self._tasks: dict[str, dict[str, Any]] = {}
        self._retry: Frame = {}
        self._retry_notice = ""
        self._api_words: str | None = None

    @property
    def running_subagents(self) -> list[str]:
        running = {key: task for key, task in self._tasks.items() if task["status"] == "running"}
        return [key for key, task in running.items() if task["kind"] != "local_bash"]

    def translate(self, frame: Frame) -> list[ActivitySnapshotEvent]:
        match frame:
            case {"subtype": "task_started", "task_id": task}:
                self._tasks[task] = {
                    "kind": frame.get("task_type"),
                    "tool_call_id": frame.get("tool_use_id"),
                    "title": frame["description"],
                }
                return self._task(task, status="running", text="")
            case {"subtype": "task_progress", "task_id": task}:
                return self._task(task, text=frame.get("summary") or frame["description"])
            case {"subtype": "task_notification", "task_id": task}:
                return self._task(task, status=frame["status"], text=frame["summary"])
            case {"subtype": "task_updated", "task_id": task, "patch": {"status": status}}:
                return self._task(task, status=_STATUSES.get(status, status))
            case {"type": "tool_progress", "tool_use_id": call, "elapsed_time_seconds": seconds}:
                call = frame.get("parent_tool_use_id") or call
                return [
                    _activity(f"progress-{call}", "progress", tool_call_id=call, seconds=seconds)
                ]
            case {"type": "tool_use_summary", "summary": summary}:
                return [_activity(frame["uuid"], "summary", text=summary)]
            case {"subtype": "api_retry"}:
                return self._retrying(frame)
            case {"type": "transcript_mirror", "entries": entries}:
                return [event for entry in entries for event in self._explain_retry(entry)]
            case {"subtype": "compact_boundary"}:
                return [notice("The conversation so far was summarised, to free context.")]
            case {"type": "conversation_reset"}:
                return [notice("Claude's memory of this conversation was cleared.")]
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "allowed_warning"}}:
                return [notice("The account is close to its usage limit.", "usage-limit")]
        return []

    def end_tasks(self) -> list[ActivitySnapshotEvent]:
        """For when the process that ran them has gone."""
        running = [key for key, task in self._tasks.items() if task["status"] == "running"]
        return [event for key in running for event in self._task(key, status="stopped")]

    def _retrying(self, retry: Frame) -> list[ActivitySnapshotEvent]:
        """One notice counts through the retries of one failure."""
        is_same = all(retry.get(key) == self._retry.get(key) for key in ("error", "error_status"))
        if not is_same or retry["attempt"] != self._retry.get("attempt", -1) + 1:
            self._retry_notice, self._api_words = str(uuid4()), None
        self._retry = retry
        return [notice(retry_text(retry, self._api_words), self._retry_notice)]

    def _explain_retry(self, entry: Frame) -> list[ActivitySnapshotEvent]:
        """The API's own words come a moment later, and only in Claude Code's transcript."""
        match entry:
            case {"subtype": "api_error", "retryAttempt": attempt, "error": {"formatted": words}}:
                if attempt == self._retry.get("attempt") and words != self._api_words:
                    self._api_words = words
                    return [notice(retry_text(self._retry, words), self._retry_notice)]
        return []

    def _task(self, task: str, **changes: Any) -> list[ActivitySnapshotEvent]:
        if task not in self._tasks:
            return []
        self._tasks[task] |= changes
        return [_activity(f"task-{task}", "task", **self._tasks[task])]


def notice(text: str, message_id: str | None = None) -> ActivitySnapshotEvent:
    return _activity(message_id or str(uuid4()), "notice", text=text)


def discard_notice(message_ids: list[str]) -> ActivitySnapshotEvent:
    text = "The API's stream broke off, so Claude Code discarded the unfinished part of its reply."
    return _activity(str(uuid4()), "notice", text=text, discarded=message_ids)


def _activity(message_id: str, activity_type: str, /, **content: Any) -> ActivitySnapshotEvent:
    return ActivitySnapshotEvent(
        message_id=message_id, activity_type=activity_type, content=content
    )
