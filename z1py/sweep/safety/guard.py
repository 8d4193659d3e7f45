"""The one place that decides what leaves a sweep's lanes."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from z1py.contract.controls import Link
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import WEBSOCKET, Pattern
from z1py.sweep.effects import PLAIN_READ, READ_BY_NAME, SIGN_OUT, Effect
from z1py.sweep.endpoints import Endpoint
from z1py.sweep.protocols import protocol_of
from z1py.sweep.protocols.sails import WrappedRequest
from z1py.sweep.routes import route_of
from z1py.sweep.safety.gets import (
    Prompt,
    doubt_about_a_search,
    doubt_about_link,
    doubt_about_prompt,
)
from z1py.sweep.safety.ledger import Ledger
from z1py.sweep.safety.messages import Message
from z1py.sweep.safety.requests import effect_of
from z1py.sweep.safety.sessions import renews_the_session, signs_out
from z1py.sweep.words import operation_reads

LISTED = Effect("read", "you listed it as a read")
RENEWAL = Effect("renewal", "it renews the session")
SUBSCRIPTION = Effect("read", "it is a handshake or a subscription")
EVENT = Effect("write", "it is an event on a socket")


@dataclass
class Guard:
    reads: tuple[Endpoint, ...] = ()
    allowed: tuple[Endpoint, ...] = ()
    allows_every_write: bool = False
    excluded: tuple[Endpoint, ...] = ()
    writing_pages: dict[Pattern, str] = field(default_factory=dict)  # With the file of each.
    ledger: Ledger = field(default_factory=Ledger)
    _permits_used: set[Hashable] = field(default_factory=set)

    @property
    def may_write(self) -> bool:
        return self.allows_every_write or bool(self.allowed)

    def effect_of(
        self, request: Request, prompt: Prompt | None, *, follows_a_refusal: bool = False
    ) -> Effect:
        """`prompt` is None for what the page sends as it loads."""
        if isinstance(request, WrappedRequest):
            effect = self._effect_over_http(request.as_http, prompt)
        elif request.address.method == WEBSOCKET:  # A call that awaits its answer.
            effect = READ_BY_NAME if operation_reads(request.action or "") else EVENT
        elif renews_the_session(request, is_unprompted=not prompt, is_refused=follows_a_refusal):
            effect = RENEWAL
        else:
            effect = self._effect_over_http(request, prompt)
        return self._unless_listed(request, effect)

    def effect_of_link(self, link: Link, request: Request, *, is_a_route: bool) -> Effect:
        """`request` is what following it would send."""
        if signs_out(route_of(link.path), request.address.query, link.name):
            return self._unless_listed(request, SIGN_OUT)
        doubt = doubt_about_link(link, is_a_route=is_a_route) or self._doubt_about_page(request)
        return self._unless_listed(request, Effect("write", doubt)) if doubt else PLAIN_READ

    def effect_of_message(self, message: Message, socket: Request) -> tuple[Request, Effect]:
        """Also gives the message as a request, which a match such as `WS /chat#join` can name."""
        address = replace(socket.address, query="")
        request = Request(address, {}, action=message.name)
        return request, SUBSCRIPTION if message.is_read else self._unless_listed(request, EVENT)

    def excludes(self, request: Request) -> bool:
        return any(each.covers(request) for each in self.excluded)

    def names_as_allowed(self, request: Request) -> bool:
        return any(each.covers(request) for each in self.allowed)

    def permit_for(self, request: Request) -> Hashable:
        """The same for the writes of which only one may be sent. None if none may."""
        if self.excludes(request):
            return None
        if self.allows_every_write:
            return request.address, request.action, request.body
        return next((each for each in self.allowed if each.covers(request)), None)

    def takes_permit(self, request: Request) -> bool:
        permit = self.permit_for(request)
        is_new = permit is not None and permit not in self._permits_used
        self._permits_used.add(permit)
        return is_new

    def return_permit(self, request: Request) -> None:
        """The server has refused the write, so it has not happened."""
        self._permits_used.discard(self.permit_for(request))

    def _effect_over_http(self, request: Request, prompt: Prompt | None) -> Effect:
        effect, address = effect_of(request, is_on_load=prompt is None), request.address
        doubt = self._doubt_about_page(request) if effect == PLAIN_READ else None
        if prompt and effect == PLAIN_READ:
            doubt = doubt or doubt_about_prompt(address.segments, address.query, prompt)
        elif prompt and effect == READ_BY_NAME:
            is_a_refetch = bool(prompt.read_before)
            doubt = None if is_a_refetch else doubt_about_a_search(prompt)
        return Effect("write", doubt) if doubt else effect

    def _doubt_about_page(self, request: Request) -> str | None:
        """Also where a router asks only for the page's data."""
        is_a_document = request.headers.get("sec-fetch-dest", "document") == "document"
        page = protocol_of(request).page_of(request) or (request.address if is_a_document else None)
        if not page or request.side != "browser":
            return None
        writing = self.writing_pages.items()
        file = next((file for each, file in writing if each.matches_path(page.segments)), None)
        return file and f"{file} writes while it renders"

    def _unless_listed(self, request: Request, effect: Effect) -> Effect:
        is_listed = effect.is_write and any(each.covers(request) for each in self.reads)
        return LISTED if is_listed else effect
