"""Serves the panel, and with it any script in the page: each request is held to its own tab."""

import asyncio
from typing import TYPE_CHECKING, assert_never
from weakref import WeakKeyDictionary

from z1py.contract.access import Tier
from z1py.contract.dom import Click, Fill, Interact
from z1py.contract.errors import Code, Z1Error
from z1py.contract.input import AbandonActions
from z1py.contract.model import Model
from z1py.contract.operation import Done
from z1py.contract.panel import (
    AddRule,
    AwaitNews,
    CancelSweep,
    PanelAction,
    PanelRequest,
    PanelStart,
    PauseAgents,
    Picked,
    PickElement,
    ReadRequest,
    ReadRule,
    ReadSweepPicture,
    ReleaseHeld,
    RemoveRule,
    SaveLayout,
    ShownRequest,
    StartPanel,
    StartSweep,
    SweepRequest,
)
from z1py.contract.sweep import Sweep
from z1py.contract.text import one_line
from z1py.contract.timing import WRAP_UP_SECONDS
from z1py.core.records import request_detail
from z1py.core.secrets.redaction import redact_text
from z1py.hub.context import Context
from z1py.hub.panel import rules
from z1py.hub.panel.feed import Changes, Feed
from z1py.hub.panel.layout import StoredLayout
from z1py.page.document import Document
from z1py.page.tabs import Tab

if TYPE_CHECKING:
    from z1py.hub.panel.sweep import PanelSweep

_ACTIONS = (Click.command, Fill.command, Interact.command)


class Panel:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._layout = StoredLayout(context.settings.project)
        self._changes = Changes(context)
        self._feeds: WeakKeyDictionary[Document, Feed] = WeakKeyDictionary()
        self._sweeps: dict[str, PanelSweep] = {}  # The latest one, under its tab's id.

    async def handle(self, tab: Tab, document: Document, request: PanelRequest) -> Model:
        has_panel = self._context.settings.panel and document is tab.document
        if isinstance(request, StartPanel):
            return PanelStart(
                layout=self._layout.read() if has_panel and not tab.launched else None
            )
        if not has_panel:
            raise Z1Error(Code.DENIED, "there is no panel in a frame, or with --no-panel")
        match request:
            case AwaitNews():
                if document not in self._feeds:
                    self._feeds[document] = Feed(self._context, self._changes, tab, self._sweeps)
                return await self._feeds[document].next(request.topic)
            case ReadRequest():
                return self._detail(tab, request.id)
            case ReadRule():
                return rules.read(self._context, request)
            case SaveLayout():
                changed = request.layout.model_dump(
                    include={*request.changed} if request.changed else None
                )
                await self._layout.write(self._layout.read().model_copy(update=changed))
                return Done()
            case StartSweep() | CancelSweep() | ReadSweepPicture():
                return self._about_sweep(tab, request)
            case _:
                return await self._act_on_record(tab, request)

    def _about_sweep(self, tab: Tab, request: SweepRequest) -> Model:
        if isinstance(request, StartSweep):
            from z1py.hub.panel.sweep import PanelSweep

            if any(sweep.news.running for sweep in self._sweeps.values()):
                raise Z1Error(Code.LIMIT, "a sweep is already running")
            asked = Sweep(match=request.match, scope=request.scope)
            self._sweeps[tab.id] = PanelSweep(self._context, tab, asked, self._sweeps.get(tab.id))
            for closed in self._sweeps.keys() - {each.id for each in self._context.tabs.open()}:
                del self._sweeps[closed]
        elif tab.id not in self._sweeps:
            raise Z1Error(Code.NOT_FOUND, "this tab's panel has started no sweep")
        elif isinstance(request, CancelSweep):
            self._sweeps[tab.id].cancel()
        else:
            return self._sweeps[tab.id].picture(request.name)
        return Done()

    def _detail(self, tab: Tab, capture_id: int) -> ShownRequest:
        capture = self._context.captures.get(capture_id)
        if capture is None or capture.tab != tab.id:
            raise Z1Error(Code.NOT_FOUND, f"this tab has no request #{capture_id}")
        is_unseen = capture.witnessed and capture.method not in ("GET", "HEAD")
        lacks_body = is_unseen or not capture.request.is_kept_whole()
        return ShownRequest(**dict(request_detail(capture)), lacks_request_body=lacks_body)

    async def _act_on_record(self, tab: Tab, action: PanelAction) -> Model:
        audit = self._context.audit
        given = action.model_dump(exclude_defaults=True)
        entry = audit.begin("panel", action.command, given, by_page=True)
        entry.tab, entry.tier = tab.id, Tier.WRITE
        try:
            answer = await self._act(tab, action)
        except asyncio.CancelledError:
            audit.end(entry, "cancelled", "")
            raise
        except Z1Error as error:
            audit.end(entry, "denied" if error.code == Code.DENIED else "failed", error.cause)
            raise
        audit.end(entry, "ok", "")
        return answer

    async def _act(self, tab: Tab, action: PanelAction) -> Model:
        match action:
            case AddRule():
                return await rules.add(self._context, tab, action)
            case RemoveRule():
                rules.remove(self._context, action)
            case ReleaseHeld():
                rules.release(self._context, action)
            case PauseAgents(paused=True):
                try:
                    self._context.pause.begin(tab)
                finally:  # The pause is on even if it could not be stored.
                    await self._abandon_actions()
            case PauseAgents():
                self._context.pause.end()
            case PickElement():
                tab.picked = _in_words(action.picked) if action.picked else None
            case _:
                assert_never(action)
        return Done()

    async def _abandon_actions(self) -> None:
        """A page goes on with an action, such as a run of keys, after its call has ended."""
        context = self._context
        acted_in = {entry.tab for entry in context.audit if entry.tool in _ACTIONS}
        documents = [tab.document for tab in context.tabs.open() if tab.id in acted_in]
        asks = (each.ask(AbandonActions(), WRAP_UP_SECONDS) for each in documents if each)
        await asyncio.gather(*asks, return_exceptions=True)


def _in_words(picked: Picked) -> str:
    """Each part is capped, so that all of them fit into the one line of z1_status."""

    def capped(text: str | None, limit: int) -> str:
        return one_line(redact_text(text or ""), limit)

    owner = ", ".join(filter(None, (capped(picked.component, 50), capped(picked.source, 100))))
    where = f" ({owner})" if owner else ""
    return f"{capped(picked.element, 70)}{where}, selector {capped(picked.selector, 160)}"
