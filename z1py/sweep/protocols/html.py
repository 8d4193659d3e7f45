"""Calls that a server answers with markup, at least when it fails: htmx, Turbo and Inertia."""

from functools import lru_cache
from html.parser import HTMLParser
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read

_HEADERS = ("hx-request", "turbo-frame", "x-turbo-request-id", "x-inertia")


class Html(Protocol):
    rank = 12

    def speaks(self, request: Request, reply: Any) -> bool:
        return any(name in request.headers for name in _HEADERS)

    def replaces_the_page(self, request: Request) -> bool:
        return "x-turbo-request-id" in request.headers and "turbo-frame" not in request.headers

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        page = f"<!doctype html><title>{status}</title><h1>{message}</h1>"
        return FixedReply(status=status, body=page, headers={"content-type": "text/html"})

    def success(self, request: Request, reads: list[Read]) -> Any:
        """Its markup cannot be guessed. After a 204, htmx swaps nothing and runs its handlers."""
        return FixedReply(status=204, body="") if "hx-request" in request.headers else None

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 204, 204


class _Texts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_data(self, data: str) -> None:
        if self.cdata_elem is None and data.strip():
            self.found.append(" ".join(data.split()))


@lru_cache(maxsize=32)
def texts_in(markup: str) -> list[str]:
    """Less those of its scripts and styles."""
    parser = _Texts()
    parser.feed(markup)
    parser.close()
    return parser.found


PROTOCOL = Html()
