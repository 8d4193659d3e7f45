"""A page's socket. A page reports, answers and asks; it cannot command anything."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, assert_never

from aiohttp import web

from z1py.contract.errors import Code, Z1Error
from z1py.contract.reports import (
    AgentFailed,
    Event,
    HotUpdated,
    LinesDropped,
    Logged,
    Place,
    RequestAttributed,
    RequestEnded,
    RequestStarted,
)
from z1py.contract.timing import START_SECONDS
from z1py.contract.wire import Answer, Ask, FromPage, Hello, PageFailure, Report
from z1py.core.access import same_secret
from z1py.core.traffic.joining import PageRequests
from z1py.hub.context import Context
from z1py.hub.page_requests import PageServices
from z1py.hub.sockets import TooBig, messages, refuse
from z1py.page.bundles import agent_settings
from z1py.page.document import Document
from z1py.page.tabs import Tab

log = logging.getLogger(__name__)

MAX_OPEN_ASKS = 256
MAX_VALUES = 1_000_000  # Twice what the largest answer of z1_eval can hold.


async def serve_page(
    context: Context, services: PageServices, socket: web.WebSocketResponse, credential: str
) -> None:
    link: PageLink | None = None

    def is_awaited_answer(received: FromPage) -> bool:
        return isinstance(received.message, Answer) and link is not None and link.owes_an_answer()

    incoming = messages(
        socket, FromPage, context.settings.rate_limit, MAX_VALUES, is_awaited_answer
    )
    try:
        first = await asyncio.wait_for(anext(incoming, None), START_SECONDS)
        hello = first.message if isinstance(first, FromPage) else None
        if not isinstance(hello, Hello) or not same_secret(hello.credential, credential):
            await refuse(socket, "the page credential is missing or wrong")
            return
        await context.tabs.follow(hello.tab_key, hello.place.url)
        link = PageLink(context, services, socket, hello)
        await link.welcome()
        async for received in incoming:
            await link.take(received if isinstance(received, TooBig) else received.message)
    except TimeoutError:
        await refuse(socket, "no hello")
    except Z1Error as error:
        await refuse(socket, error.cause)
    finally:
        if link:
            link.close()


class PageLink:
    def __init__(
        self, context: Context, services: PageServices, socket: web.WebSocketResponse, hello: Hello
    ) -> None:
        self._context = context
        self._services = services
        self._socket = socket
        self._asks: set[asyncio.Task[None]] = set()
        self._tab: Tab = context.tabs.with_key(hello.tab_key)
        requests = PageRequests(
            context.captures, self._tab.id, hello.place.url, context.own, context.settings.target
        )
        self._document = Document(hello.document, socket, requests)
        context.tabs.enter(self._tab, self._document, frame=hello.frame)
        context.pause.note_arrival(self._tab)
        context.captures.listeners.append(requests.offer)
        self._interest: dict[str, list[str]] = {}
        context.rules.listeners.append(self._tell_interest)
        self._note([hello.place])

    async def welcome(self) -> None:
        """A page that outlived the last proxy learns this one's settings here."""
        self._interest = self._context.interest()
        settings = agent_settings(self._context.settings) | {"interest": self._interest}
        await self._document.send({"type": "welcome", "tab": self._tab.id, "settings": settings})

    def _tell_interest(self) -> None:
        if (interest := self._context.interest()) != self._interest:
            self._interest = interest
            self._run(self._document.send({"type": "interest", "interest": interest}))

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._asks.add(task)
        task.add_done_callback(self._asks.discard)

    def owes_an_answer(self) -> bool:
        return self._document.owes_an_answer()

    async def take(self, message: Hello | Report | Answer | Ask | TooBig) -> None:
        match message:
            case Report():
                self._note(message.events)
            case Answer():
                self._note(message.events)
                self._document.take(message)
            case Ask() if len(self._asks) < MAX_OPEN_ASKS:
                self._run(self._services.respond(self._tab, self._document, message))
            case TooBig(type="answer"):
                failure = PageFailure(
                    code=Code.LIMIT, cause=f"the page's answer is {message.excess}"
                )
                self._document.take(
                    Answer(type="answer", id=message.id, events=[], failure=failure)
                )
            case TooBig(type="ask"):
                refusal = {"code": Code.LIMIT, "cause": f"the request is {message.excess}"}
                await self._document.send(
                    {"type": "response", "id": message.id, "failure": refusal}
                )
            case _:
                await refuse(self._socket, "an unexpected message, or too many open requests")

    def close(self) -> None:
        for task in self._asks:
            task.cancel()
        self._context.captures.listeners.remove(self._document.requests.offer)
        self._context.rules.listeners.remove(self._tell_interest)
        self._context.tabs.leave(self._tab, self._document)
        self._context.pulse.beat()

    def _note(self, events: list[Event]) -> None:
        context, requests = self._context, self._document.requests
        for event in events:
            match event:
                case Place():
                    if self._tab.document is self._document:
                        context.tabs.move(self._tab, event)
                case RequestStarted():
                    requests.started(event)
                case RequestEnded():
                    requests.ended(event)
                case RequestAttributed():
                    requests.attributed(event)
                case Logged():
                    if event.uncaught or event.is_caught or context.settings.console:
                        context.console.add(event, self._tab.id)
                case LinesDropped():
                    context.console.count_dropped(event.count)
                case HotUpdated():
                    context.builds.note_hot_update(self._tab.id, event)
                case AgentFailed():
                    log.debug("the page agent failed in tab %s: %s", self._tab.id, event.text)
                case _:
                    assert_never(event)
        context.pulse.beat()
