"""A sweep that the panel has started."""

import asyncio
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from secrets import token_hex

from z1py.browser.pictures import for_agent
from z1py.contract.access import Tier
from z1py.contract.errors import Code, Z1Error
from z1py.contract.operation import Image
from z1py.contract.panel import ShownSweep, SweepNews
from z1py.contract.sweep import Sweep, Swept
from z1py.hub.context import Context
from z1py.hub.handlers.sweep import endpoint_named, sweep_from, with_settings
from z1py.page.tabs import Tab
from z1py.sweep.caller import Listener


@dataclass(frozen=True)
class _Outcome:
    shown: ShownSweep
    pictures: dict[str, Image]


class PanelSweep:
    """Its pictures stay in memory: a page must neither replace nor read an agent's screenshots."""

    def __init__(
        self, context: Context, tab: Tab, asked: Sweep, previous: "PanelSweep | None"
    ) -> None:
        """The results of `previous` stay until this sweep has whole ones."""
        if not context.settings.allow.covers(Tier.WRITE):
            raise Z1Error(Code.DENIED, "Z1 was started with --allow read, which permits no sweep")
        self.news = SweepNews(
            running=True, share_done=0, step="starting", match=asked.match, scope=asked.scope
        )
        self._context = context
        self._tab = tab
        self._pictures: dict[str, Image] = {}
        self._outcomes: list[_Outcome] = previous._outcomes if previous else []
        self._so_far: Callable[[str], Swept] | None = None
        self._asked = with_settings(context, asked)
        endpoint_named(context, asked.match)  # A bad one is refused at once.
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(self._note_end)

    def cancel(self) -> None:
        self._task.cancel()

    def picture(self, name: str) -> Image:
        for outcome in self._outcomes:
            if name in outcome.pictures:
                return outcome.pictures[name]
        raise Z1Error(Code.NOT_FOUND, "this tab's sweep has no such picture")

    async def _run(self) -> None:
        context, audit = self._context, self._context.audit
        entry = audit.begin(
            "panel", Sweep.command, self._asked.model_dump(include={"match", "scope"}), by_page=True
        )
        entry.tab, entry.tier = self._tab.id, Tier.WRITE
        listener = Listener(self._note_progress, self._keep, partial(setattr, self, "_so_far"))
        try:
            swept = await sweep_from(context, self._tab, self._asked, listener)
        except asyncio.CancelledError:
            self._keep_results_so_far("The sweep was stopped before its end.")
            audit.end(entry, "cancelled", "")
            raise
        except Z1Error as error:
            self._keep_results_so_far("The sweep failed before its end.")
            self.news = self.news.model_copy(update={"failure": error.cause})
            audit.end(entry, "failed", error.cause)
        else:
            self._outcomes = [self._outcome(swept, has_ended_early=False)]
            audit.end(entry, "ok", swept.render())

    def _keep_results_so_far(self, reason: str) -> None:
        if self._so_far and (swept := self._so_far(reason)).results:
            whole = [each for each in self._outcomes if not each.shown.has_ended_early]
            self._outcomes = [self._outcome(swept, has_ended_early=True), *whole]

    def _outcome(self, swept: Swept, *, has_ended_early: bool) -> _Outcome:
        shown = ShownSweep(match=self._asked.match, swept=swept, has_ended_early=has_ended_early)
        return _Outcome(shown, self._pictures)

    async def _note_progress(self, done: float, total: float, step: str) -> None:
        progress = {"share_done": done / total, "step": step.partition("\n")[0]}
        self.news = self.news.model_copy(update=progress)

    def _note_end(self, _: asyncio.Task[None]) -> None:
        self._so_far = None  # It holds on to all that the sweep has recorded.
        shown = [each.shown for each in self._outcomes]
        self.news = self.news.model_copy(update={"running": False, "shown": shown})

    async def _keep(self, result_id: str, url: str, encoded: str) -> str:
        name = f"{result_id}-{token_hex(4)}"  # Two sweeps may have a result of one id.
        self._pictures[name], _ = await asyncio.to_thread(for_agent, b64decode(encoded))
        return name
