"""Serves the panel."""

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.panel import PanelRequest
from z1py.hub.context import Context
from z1py.hub.document import Document
from z1py.hub.tabs import Tab


class Panel:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def handle(self, tab: Tab, document: Document, request: PanelRequest) -> Model:
        raise Z1Error(Code.UNSUPPORTED, "Z1 has no panel")
