"""Everything that a page may ask of the hub."""

from typing import assert_never

from z1py.contract.catalogue import PAGE_REQUESTS, PageRequest
from z1py.contract.errors import Code, Z1Error
from z1py.contract.exports import SignInTyped
from z1py.contract.model import Model, validated
from z1py.contract.operation import Done
from z1py.contract.panel import PanelRequest
from z1py.contract.sources import SourceRequest
from z1py.contract.wire import Ask, LoadPart, PartSource
from z1py.hub.context import Context
from z1py.hub.panel.service import Panel
from z1py.hub.sources import Sources
from z1py.page.bundles import part_source
from z1py.page.document import Document
from z1py.page.tabs import Tab


class PageServices:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._panel = Panel(context)
        self._sources = Sources(context)

    async def respond(self, tab: Tab, document: Document, ask: Ask) -> None:
        response = {"type": "response", "id": ask.id}
        try:
            value = await self._serve(tab, document, _parse(ask))
        except Z1Error as error:
            await document.send(response | {"failure": {"code": error.code, "cause": error.cause}})
        else:
            await document.send(response | {"value": value.model_dump(mode="json")})

    async def _serve(self, tab: Tab, document: Document, request: PageRequest) -> Model:
        if isinstance(request, LoadPart):
            return PartSource(code=part_source(request.name))
        if isinstance(request, PanelRequest):
            return await self._panel.handle(tab, document, request)
        if isinstance(request, SignInTyped):
            self._context.sign_in = request
            return Done()
        if isinstance(request, SourceRequest):
            return await self._sources.handle(request)
        assert_never(request)


def _parse(ask: Ask) -> PageRequest:
    if ask.name not in PAGE_REQUESTS:
        raise Z1Error(Code.DENIED, f"a page cannot ask for {ask.name!r}")
    return validated(PAGE_REQUESTS[ask.name], ask.arguments, ask.name)
