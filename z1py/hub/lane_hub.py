"""The hub of one lane: the same as the proxy's own, but with no client and no panel."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import replace

from z1py.browser.driver import Browser, Page
from z1py.contract.effects import Effects
from z1py.contract.origin import Origin
from z1py.contract.sources import ScriptSource
from z1py.contract.steps import Step
from z1py.core.rules.book import RuleBook
from z1py.core.secrets.redaction import REDACTED
from z1py.core.traffic.captures import CaptureLog
from z1py.hub.context import Context
from z1py.hub.handlers import dom
from z1py.hub.invocation import Client, Invocation
from z1py.hub.server import Hub
from z1py.page.context import PageContext
from z1py.page.tabs import Tab
from z1py.workspace.settings import Settings

REQUEST_BUFFER = 5000  # A storm of retries must not push a visit's first requests out.


class PrivateHub(Hub):
    def __init__(self, settings: Settings, own: Origin) -> None:
        settings = replace(settings, panel=False, console=False, bodies=False, audit_buffer=1)
        self.rules = RuleBook(time.monotonic)
        self.captures = CaptureLog(time.monotonic, REQUEST_BUFFER, keeps_bodies=False)
        context = Context(settings, own, self.captures, None, self.rules, asyncio.Event())
        self.console, self.pulse = context.console, context.pulse
        self.pages: PageContext = context
        self.page_credential = secrets.token_urlsafe()
        super().__init__(context, secrets.token_urlsafe(), self.page_credential)
        self.delivery = replace(self.delivery, worker_code=b"")
        self.stalling: list[str] = []
        # Every host is behind the lane's proxy, but a service worker is in front of it.
        context.interest = lambda: {"stalling": self.stalling, "direct": [], "worker": [""]}

    def read_pages_with(self, read: Callable[[str], str | None]) -> None:
        self._context.recorded_page = read

    def share_sources(self, known: dict[tuple[str, int], ScriptSource]) -> None:
        self._context.sources_of_a_sweep = known

    async def adopt(self, page: Page, browser: Browser) -> Tab:
        return (await self._context.browser.adopt(page, browser)).tab

    async def take_step(self, tab: Tab, step: Step) -> tuple[Effects, Step]:
        """Also gives the step as the audit trail keeps it, with no password."""

        async def ignore_progress(done: float, total: float, doing: str) -> None:
            pass

        [(name, arguments)] = step.as_written().items()
        entry = self._context.audit.begin("sweep", step.operation.command, arguments)
        call = Invocation(self._context, Client(), entry, ignore_progress, tab.id)
        try:
            result = await dom.handle(call, step.operation)
        finally:
            self._context.audit.end(entry, "ok", "")
        effects = result if isinstance(result, Effects) else Effects(did=result.render())
        is_cut = isinstance(entry.arguments.get("fields"), str)
        masked = {"fields": dict.fromkeys(step.selectors, REDACTED)} if is_cut else {}
        return effects, Step.model_validate({name: entry.arguments | masked})
