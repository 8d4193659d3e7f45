"""What the capture of a page's load says about where the tab is going."""

from urllib.parse import urljoin

from z1py.contract.origin import Origin
from z1py.core.pages.delivery import AGENT_HEADER
from z1py.core.traffic.captures import Capture


def brings_the_agent(load: Capture) -> bool:
    return bool(load.reply.header(AGENT_HEADER))


def is_download(load: Capture) -> bool:
    disposition = load.reply.header(b"content-disposition")
    return load.kind == "page" and disposition.lower().startswith("attachment")


def keeps_the_old_page(load: Capture) -> bool:
    return load.status in (204, 205) or is_download(load)


def is_code(load: Capture) -> bool:
    """What a lazily loaded route or component is made of."""
    is_passed_on = load.kind == "asset" and load.destination == "empty"  # By a service worker.
    return is_passed_on or load.destination in ("script", "style")


def redirect_of(load: Capture, own: Origin) -> str | None:
    location = load.reply.header(b"location")
    if not location or not 300 <= (load.status or 0) < 400:
        return None
    try:
        return urljoin(str(own), location)
    except ValueError:
        return location


def is_outside(url: str, own: Origin) -> bool:
    """A tenant's host on Z1's port is inside."""
    origin = Origin.of(url)
    return origin is None or not origin.same_server(own)
