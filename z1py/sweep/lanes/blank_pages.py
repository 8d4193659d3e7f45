"""The pages of Z1's own that put a state into a browser, and then go on to the app."""

import json
from collections.abc import Sequence
from functools import cache

from aiohttp import web

from z1py.contract.browser_state import BrowserState
from z1py.core.pages.injection import agent_tag
from z1py.page.bundles import STATIC


def resetting_page(start: BrowserState, headers: Sequence[tuple[str, str]]) -> web.Response:
    return _page(
        f"(Z1_START=>{{{lane_script('reset')}}})({_in_a_script(start.model_dump())})", headers
    )


def page_with_agent() -> web.Response:
    return _page("", (), agent_tag({}).decode())


def forwarding_page(url: str) -> web.Response:
    return _page(f"location.replace({_in_a_script(url)})", ())


@cache
def lane_script(name: str) -> str:
    return (STATIC / "lane" / f"{name}.js").read_text(encoding="utf-8")


def _in_a_script(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


def _page(script: str, headers: Sequence[tuple[str, str]], head: str = "") -> web.Response:
    return web.Response(
        text=f'<!doctype html><link rel="icon" href="data:,">{head}<script>{script}</script>',
        content_type="text/html",
        headers=[("Cache-Control", "no-store"), ("Referrer-Policy", "no-referrer"), *headers],
    )
