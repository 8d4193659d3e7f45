"""One request on its way through Z1: the steps that forwarding and every fault are made of."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace

from z1py.contract.access import MAX_MESSAGE_BYTES
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture
from z1py.proxy.messages import Reply


class Exchange(ABC):
    """It may have come to the proxy, have been asked about, or be one call of a batch."""

    capture: Capture
    target: str  # Path and query, unredacted.
    before_reply: Callable[[Reply], Awaitable[None]] | None = None  # Sees it as it came.
    fetch_by: Callable[["Exchange"], Awaitable[Reply]] | None = None  # Takes it to the server.
    is_navigation = False

    async def forward(self) -> None:
        await self.send(await (self.fetch_by(self) if self.fetch_by else self.fetch()))

    @abstractmethod
    async def read(self, body_limit: int) -> Request:
        """As rules see it. A longer body is left out."""

    @abstractmethod
    def fetch(self) -> Awaitable[Reply]:
        """The real reply, or BrokenReply."""

    @abstractmethod
    async def send(self, reply: Reply) -> None: ...

    @abstractmethod
    async def send_network_error(self, error: str) -> None: ...

    def ask_for_whole_reply(self, *, uncompressed: bool) -> None:  # noqa: B027 (most need nothing)
        """A 304 would leave the sender with its own copy, which Z1 cannot change."""

    def can_see_cut(self, reply: Reply) -> bool:
        return reply.allows_body and self.capture.method != "HEAD"


class WholeExchange(Exchange):
    """A request of its own, which may be a batch."""

    stand_in: Callable[[Request, Capture], Reply] | None = None  # Answers in the server's place.

    async def ask_stand_in(self, target: str, body: bytes | None = None) -> Reply:
        assert self.stand_in
        request = await self.read(MAX_MESSAGE_BYTES)
        address = Address.of(request.address.method, request.address.origin, target)
        return self.stand_in(
            replace(request, address=address, body=body or request.body), self.capture
        )

    @abstractmethod
    def fetch_instead(self, target: str, body: bytes | None) -> Awaitable[Reply]:
        """The real reply to some of the batch's calls, as one JSON list."""
