"""Tells a page, an asset, a socket and a call apart."""

import re

from z1py.contract.requests import Kind
from z1py.core.rules.matching import WEBSOCKET

_PAGE_DESTINATIONS = ("document", "iframe", "frame")
_ASSET = re.compile(
    r"[^?]*\.([cm]?[jt]sx?|vue|svelte|s?css|wasm|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf)(\?|$)"
    r"|[^?]*(/manifest\.json|\.webmanifest)$"
    r"|/(@(vite|fs|id|react-refresh)\b|node_modules/)|[^?]*\?(.*&)?import(&|$)"
)
_TOOLING_FILE = re.compile(r"\.(map|hot-update\.json)$|^/__nextjs|/com\.chrome\.devtools\.json$")


def kind_of(method: str, target: str, destination: str | None) -> Kind:
    """`destination` is the request's Sec-Fetch-Dest."""
    if method == WEBSOCKET:
        return "websocket"
    if destination in _PAGE_DESTINATIONS:
        return "page"
    if destination not in (None, "empty"):
        return "asset"
    # A service worker fetches the page's modules as if they were data. One that the page says
    # it has fetched itself becomes a call then.
    is_file = method in ("GET", "HEAD") and _ASSET.match(target)
    return "asset" if is_file or _TOOLING_FILE.search(target.partition("?")[0]) else "api"
