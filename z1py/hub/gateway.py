"""A context with the hub and the proxy that serve it. The developer has one, and each run too."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from z1py.hub.context import Context
from z1py.hub.server import Hub
from z1py.proxy.interception.server_calls import Servers
from z1py.proxy.lanes.socks import SocksListener
from z1py.proxy.server import Proxy


@dataclass
class Gateway:
    context: Context
    token: str
    page_credential: str
    explain_down: Callable[[], str | None]
    servers: Servers | None

    def __post_init__(self) -> None:
        context = self.context
        context.open_lane = self._open_lane
        self._hub = Hub(context, self.token, self.page_credential)
        self.proxy = Proxy(
            context.settings.target,
            context.rules,
            context.captures,
            self._serve_own,
            self.page_credential,
            context.settings.relay,
            self.explain_down,
            self._hub.delivery,
            self.servers,
            context.settings.project,
            context.settings.replay,
        )
        self.proxy.answering.brokers = context.brokers

    async def close(self) -> None:
        await self._hub.close()
        await self.proxy.stop()

    async def _serve_own(self, request: web.BaseRequest) -> web.StreamResponse:
        tickets = self.context.tickets
        return (
            tickets.answer(request) if tickets.expects(request) else await self._hub.handle(request)
        )

    @asynccontextmanager
    async def _open_lane(self) -> AsyncIterator[Context]:
        """Its browser finds this other gateway at Z1's address."""
        context, secret = self.context.for_run(), secrets.token_urlsafe
        lane = Gateway(context, secret(), secret(), self.explain_down, self.servers)
        async with AsyncExitStack() as on_exit:
            on_exit.push_async_callback(lane.close)
            socks = SocksListener(lane.proxy.stand_in_at(context.own), only_port=context.own.port)
            context.browser.socks_port = await socks.start()
            on_exit.callback(socks.close)
            yield context
