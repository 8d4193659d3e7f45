"""Where a navigation may go: the app's own origin, which also rules out `javascript:`."""

import re
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from z1py.contract.access import RESERVED_PREFIX
from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.text import one_line
from z1py.core.secrets.redaction import REDACTED

_IGNORED_BY_BROWSERS = re.compile(r"[\t\r\n]|^[\x00-\x20]+|[\x00-\x20]+$")
_BARE_AUTHORITY = re.compile(r"([\w.-]*localhost|[\d.]{7,}|\[::1?\]):\d+([/?#]|$)", re.IGNORECASE)
_ABSOLUTE = re.compile(r"(?P<origin>(?:[a-z][a-z\d+.-]*:|(?=//))(?://[^/?#]*)?)(?P<rest>.*)", re.I)
_ANY_ADDRESS = re.compile(r"(?<=//)(0\.0\.0\.0|\[::\])(?=:)")  # What dev servers print.


def destination(url: str, own: Origin, app: Origin, shown: str = "") -> str:
    """The URL without its origin, unless that changes the tenant of the tab, whose URL is `shown`.
    The dev server's own address means the same page.

    The page resolves it, because only the page knows its address with nothing redacted, and
    keeping its spelling of loopback keeps its cookies and storage.
    """
    cleaned = _IGNORED_BY_BROWSERS.sub("", url)
    if not cleaned:
        raise Z1Error(Code.INVALID_ARGUMENT, "the url is empty", "Give a path, such as /.")
    refuse_redacted(cleaned)
    # In a path, browsers read a backslash as a slash: `/\host` is another site.
    path, query = re.split(r"(?=[?#]|$)", cleaned, maxsplit=1)
    reference = path.replace("\\", "/") + query
    if _BARE_AUTHORITY.match(reference):
        reference = f"//{reference}"
    current, other_host = Origin.of(shown) or own, ""
    if absolute := _ABSOLUTE.match(reference):
        named = _origin(absolute["origin"])
        if named is None or not (named.same_server(own) or named.same_server(app)):
            cause = f"{one_line(url, 120)!r} is not a page of the app"
            raise Z1Error(Code.DENIED, cause, f"Give a path, or a URL on {own}.")
        if (wanted := behind_z1(named, current)) != current:
            other_host = str(wanted)
        reference = "/" + absolute["rest"].removeprefix("/")
        if reference.startswith("//"):
            reference = f"/.{reference}"  # The same path, which cannot be read as a host.
    if urljoin(f"{own}/", reference).startswith(f"{own}{RESERVED_PREFIX}"):
        raise Z1Error(Code.DENIED, f"{RESERVED_PREFIX} is Z1's own", "Give a path of the app.")
    return other_host + reference


def refuse_redacted(url: str) -> None:
    """Z1 has shown it, but the app would answer it with another page."""
    if REDACTED in url:
        cause = f"{one_line(url, 120)} held a secret, which Z1 does not keep"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Pass the whole address as `url`.")


def behind_z1(named: Origin, own: Origin) -> Origin:
    """Z1's origin for one of the app's. A subdomain of localhost means something to the app, such
    as a tenant; any other host is a spelling of loopback."""
    if named.host.endswith(".localhost"):
        return replace(own, host=named.host)
    return replace(own, host="localhost") if own.host.endswith(".localhost") else own


def detour(url: str, own: Origin, app: Origin) -> str | None:
    """The same page behind Z1, if the URL names the dev server's own port."""
    named = _origin(url)
    if named is None or not named.same_server(app):
        return None
    return urlsplit(url)._replace(scheme="http", netloc=behind_z1(named, own).authority).geturl()


def _origin(written: str) -> Origin | None:
    with_scheme = f"http:{written}" if written.startswith("//") else written
    return Origin.of(_ANY_ADDRESS.sub("localhost", with_scheme))
