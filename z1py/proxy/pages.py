"""Which replies are pages, and what happens to those."""

from collections.abc import AsyncIterator

from aiohttp import web

from z1py.core.captures import Capture
from z1py.core.injection import Injector, frame_ancestors_only
from z1py.proxy.compression import decompress, encoding_of
from z1py.proxy.messages import VALIDATORS, Headers, Reply, without

_PAGE_DESTINATIONS = ("document", "iframe", "frame")
_POLICIES = (b"content-security-policy", b"content-security-policy-report-only")
_OF_THE_ORIGINAL_BYTES = VALIDATORS | {b"content-length", b"content-digest", b"repr-digest"}


def is_navigation(request: web.BaseRequest) -> bool:
    headers = request.headers
    destination = headers.get("sec-fetch-dest")
    if destination is None:
        return "text/html" in headers.get("accept", "")
    if destination == "empty":
        # A service worker that passes a navigation on keeps its mode, but not its destination.
        return headers.get("sec-fetch-mode") == "navigate"
    return destination in _PAGE_DESTINATIONS


def is_shown_as_page(request: web.BaseRequest, html: Reply) -> bool:
    return (
        (is_navigation(request) or "sec-fetch-dest" not in request.headers)
        and request.method != "HEAD"
        and html.allows_body
        and html.status not in (205, 206)
        and not html.is_redirect
        and not html.header(b"content-disposition").lower().startswith(b"attachment")
    )


def inject(page: Reply, capture: Capture) -> None:
    if b"utf-16" in page.header(b"content-type").lower():
        capture.note = "the page agent was not injected: the page is in UTF-16"
    elif not decompress(page):
        capture.note = f"the page agent was not injected: Z1 cannot read {encoding_of(page)}"
    else:
        page.replace_headers(_without_policies(without(page.headers, _OF_THE_ORIGINAL_BYTES)))
        page.rest = _injected(page.take_body())


def _without_policies(headers: Headers) -> Headers:
    return [
        (name, frame_ancestors_only(value) if name.lower() in _POLICIES else value)
        for name, value in headers
        if name.lower() not in _POLICIES or frame_ancestors_only(value)
    ]


async def _injected(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    injector = Injector()
    async for chunk in body:
        yield injector.feed(chunk)
    yield injector.finish()
