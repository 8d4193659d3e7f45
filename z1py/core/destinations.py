"""Where a navigation may go: the app's own origin, which also rules out `javascript:`."""

import re
from urllib.parse import urljoin, urlsplit, urlunsplit

from z1py.contract.access import RESERVED_PREFIX
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.text import one_line

_BARE_AUTHORITY = re.compile(r"([\w.-]*localhost|127\.0\.0\.1|\[::1\]):\d+([/?#]|$)", re.IGNORECASE)
_IGNORED_BY_BROWSERS = re.compile(r"[\t\r\n]|^[\x00-\x20]+|[\x00-\x20]+$")


def destination(url: str, current: str, own: Origin, app: Origin) -> str:
    """The absolute URL through Z1. The dev server's own address means the same page."""
    cleaned = _IGNORED_BY_BROWSERS.sub("", url)
    # In a path, browsers read a backslash as a slash: `/\host` is another site.
    path, query = re.split(r"(?=[?#]|$)", cleaned, maxsplit=1)
    cleaned = path.replace("\\", "/") + query
    here = Origin.of(current)
    base = current if here and here.same_server(own) else f"{own}/"
    try:
        absolute = f"http://{cleaned}" if _BARE_AUTHORITY.match(cleaned) else urljoin(base, cleaned)
    except ValueError:
        absolute = ""
    origin = Origin.of(absolute)
    if origin is None or not (origin.same_server(own) or origin.same_server(app)):
        cause = f"{one_line(url, 120)!r} is not a page of the app"
        raise Z1Error(Code.DENIED, cause, f"Give a path, or a URL on {own}.")
    parts = urlsplit(absolute)
    if parts.path.startswith(RESERVED_PREFIX):
        raise Z1Error(Code.DENIED, f"{RESERVED_PREFIX} is Z1's own", "Give a path of the app.")
    # Keeping the tab's spelling of loopback keeps its cookies and storage.
    return urlunsplit(
        ("http", urlsplit(base).netloc, parts.path or "/", parts.query, parts.fragment)
    )
