"""Reads the app's scripts and source maps for the page."""

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.sources import SourceRequest
from z1py.hub.context import Context


class Sources:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def handle(self, request: SourceRequest) -> Model:
        raise Z1Error(Code.UNSUPPORTED, "Z1 reads no source maps")
