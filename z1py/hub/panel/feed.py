"""What a panel is told: its own tab's news, when it asks, in pieces of bounded size.

Nothing is queued. News is the difference between the live state and what was last sent, so a
page that stops asking costs nothing, and a busy proxy pays only for counting a change.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from z1py.contract.access import Tier
from z1py.contract.panel import News, RequestRow, Summary, SweepNews, Topic
from z1py.contract.rules import Clear, Inject, Release
from z1py.contract.runtime import ConsoleEntry
from z1py.contract.status import AuditEntry
from z1py.contract.text import shortened
from z1py.contract.timing import NEXT_STEP_SECONDS
from z1py.core.records import request_record, rule_record
from z1py.core.traffic.captures import Capture
from z1py.hub.context import Context
from z1py.page.pulse import Pulse
from z1py.page.tabs import Tab
from z1py.workspace.dev_server.process import is_listening

if TYPE_CHECKING:
    from z1py.hub.panel.sweep import PanelSweep

MAX_ROWS = 500
MAX_ROWS_PER_MESSAGE = 100
MAX_LINE_LENGTH = 2000
RECHECK_SECONDS = 1.0  # For what nothing announces, such as a rule's expiry or a growing body.
APP_CHECK_SECONDS = 2.0

# Every tab sees the rules, so these calls' arguments are no secret.
_ABOUT_RULES = (Inject.command, Clear.command, Release.command)
# These may run in one tab and speak of the others.
_ABOUT_ALL_TABS = ("z1_status", "z1_browser", "z1_console", "z1_observe", "z1_screenshots")

Row = TypeVar("Row", Capture, ConsoleEntry, AuditEntry)


class Changes:
    """Counts the changes that some panel may want to show."""

    def __init__(self, context: Context) -> None:
        self.count = 0
        self.app_is_down = False
        self._app = context.settings.target
        self._app_checked_at = time.monotonic()
        self._pulse = Pulse()
        context.captures.listeners.append(self._note_capture)
        context.console.listeners.append(self.note)
        context.rules.listeners.append(self.note)
        context.audit.listeners.append(self.note)

    def note(self, _changed: object = None) -> None:
        self.count += 1
        self._pulse.beat()

    async def after(self, count: int) -> None:
        if time.monotonic() - self._app_checked_at >= APP_CHECK_SECONDS:
            self._app_checked_at = time.monotonic()
            if (is_down := not await is_listening(self._app)) != self.app_is_down:
                self.app_is_down = is_down
                self.note()
        await self._pulse.until(lambda: self.count != count, RECHECK_SECONDS)

    def _note_capture(self, capture: Capture) -> None:
        if capture.tab or capture.rule:
            self.note()


class Feed:
    """The news of one connection."""

    def __init__(
        self, context: Context, changes: Changes, tab: Tab, sweeps: Mapping[str, "PanelSweep"]
    ) -> None:
        self._context = context
        self._changes = changes
        self._tab = tab
        self._sweeps = sweeps
        self._sweep: SweepNews | None = None
        self._turn = 0
        self._looked_at = 0.0
        self._summary: Summary | None = None
        self._rules: object = None
        self._kept: dict[Topic, list[int]] = {}
        self._sent: dict[Topic, dict[int, object]] = defaultdict(dict)

    async def next(self, topic: Topic) -> News:
        self._turn = turn = self._turn + 1
        self._changes.note()  # Ends the wait of the ask before this one.
        while True:
            await asyncio.sleep(max(0, self._looked_at + NEXT_STEP_SECONDS - time.monotonic()))
            if self._turn != turn:
                return News()
            self._looked_at = time.monotonic()
            news = self._look(topic)
            if news != News():
                return news
            await self._changes.after(self._changes.count)

    def _look(self, topic: Topic) -> News:
        context, tab, news = self._context, self._tab, News()
        rules = context.rules.active()
        sweep = self._sweeps[tab.id].news if tab.id in self._sweeps else None
        summary = Summary(
            wanted=not tab.launched,
            rules=len(rules),
            held=sum(each.stalled == "held" for rule in rules for each in rule.waiting),
            paused=context.pause.is_on(),
            sweeping=context.sweeps_running > 0,
            picked=tab.picked,
            may_add_rules=context.settings.allow.covers(Tier.WRITE),
            keeps_console=context.settings.console,
            app_is_down=self._changes.app_is_down,
        )
        if summary != self._summary:
            news.summary = self._summary = summary
        rule_states = [(rule.id, rule.hits, len(rule.waiting), rule.suspended) for rule in rules]
        if topic != "summary" and rule_states != self._rules:
            self._rules = rule_states
            news.rules = [rule_record(rule) for rule in rules]
        if topic == "requests":
            captures = self._changed(news, topic, captures_of(context, tab), _state_of)
            news.requests = [_request_row(context, capture) for capture in captures]
        elif topic == "console":
            lines = [entry for entry in context.console.since(0) if entry.tab == tab.id]
            lines = self._changed(news, topic, lines, lambda entry: entry.count)
            news.console = [_console_row(entry) for entry in lines]
        elif topic == "activity":
            calls = self._changed(news, topic, list(context.audit), lambda e: (e.outcome, e.tab))
            news.activity = [_activity_row(entry, tab) for entry in calls]
        elif topic == "sweep" and sweep is not self._sweep:
            news.sweep = self._sweep = sweep
        return news

    def _changed(
        self, news: News, topic: Topic, rows: Sequence[Row], state_of: Callable[[Row], object]
    ) -> list[Row]:
        """The newest rows that the page lacks. Notes in `news` which rows there are."""
        rows = rows[-MAX_ROWS:]
        kept = [row.id for row in rows]
        if kept != self._kept.get(topic):
            news.kept = self._kept[topic] = kept
        sent = self._sent[topic]
        for gone in sent.keys() - kept:
            del sent[gone]
        changed = [row for row in rows if sent.get(row.id) != state_of(row)][-MAX_ROWS_PER_MESSAGE:]
        sent.update((row.id, state_of(row)) for row in changed)
        return changed


def captures_of(context: Context, tab: Tab) -> list[Capture]:
    """Only what the tab has reported as its own: an unclaimed request may be another tab's."""
    return [capture for capture in context.captures.all() if capture.tab == tab.id]


def _state_of(capture: Capture) -> object:
    progress = (capture.status, capture.ended, capture.reply.size, capture.reply.frames)
    origin = (capture.component, capture.source, capture.no_source)
    return (*progress, capture.rule, capture.stalled, capture.operations, *origin)


def _request_row(context: Context, capture: Capture) -> RequestRow:
    replied = capture.replied
    return RequestRow(
        id=capture.id,
        request=request_record(capture, context.settings.target),
        waited_ms=None if replied is None else round((replied - capture.started) * 1000),
        operations=[*capture.operations],
    )


def _console_row(entry: ConsoleEntry) -> ConsoleEntry:
    return entry.model_copy(update={"text": shortened(entry.text, MAX_LINE_LENGTH)})


def _activity_row(entry: AuditEntry, tab: Tab) -> AuditEntry:
    has_run = entry.tier is not None
    if entry.tab == tab.id and not (has_run and entry.tool in _ABOUT_ALL_TABS):
        return entry
    arguments = entry.arguments if entry.tool in _ABOUT_RULES else {}
    return entry.model_copy(update={"arguments": arguments, "summary": ""})
