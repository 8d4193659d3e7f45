"""Addresses as people type them and as dev servers print them."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import DEFAULT_PORTS, Origin

TARGET_REMEDY = "Give the dev server's port or address, such as 3001 or localhost:3001."
RELAY_REMEDY = "Give one origin with its scheme, such as https://api.example.com."
EVERY_INTERFACE = ("0.0.0.0", "::")
SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]*://")
BARE_PORT = re.compile(r":?([0-9]+)(/.*)?")
HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")


def parse_target(text: str) -> Origin:
    origin = _parse(text, TARGET_REMEDY)
    if not origin.is_loopback:
        raise Z1Error(
            Code.INVALID_ARGUMENT,
            f"{text.strip()!r} is not on this machine, and Z1 proxies loopback addresses only",
            TARGET_REMEDY,
        )
    if not SCHEME.match(text) and urlsplit(_as_url(text)).port is None:
        raise _refusal(text, "has no port", TARGET_REMEDY)
    return origin


def parse_relay_origin(text: str) -> Origin:
    origin = _parse(text, RELAY_REMEDY)
    if not SCHEME.match(text) and not origin.is_loopback:
        raise _refusal(text, "could mean http or https", RELAY_REMEDY)
    return origin


def _as_url(text: str) -> str:
    text = text.strip()
    if bare := BARE_PORT.fullmatch(text):
        return f"http://localhost:{bare[1]}"
    return text if SCHEME.match(text) else f"http://{text}"


def _parse(text: str, remedy: str) -> Origin:
    try:
        parts = urlsplit(_as_url(text))
    except ValueError:
        raise _refusal(text, "is not an address", remedy) from None
    if parts.scheme not in DEFAULT_PORTS:
        raise _refusal(text, "is not an http or https address", remedy)
    if parts.username is not None:
        # Not quoted, because it may hold a password.
        raise Z1Error(Code.INVALID_ARGUMENT, "the address holds a user name", remedy)
    if not HOST.fullmatch(parts.hostname or ""):
        raise _refusal(text, "has no valid host name", remedy)
    origin = Origin.of(parts.geturl())
    if origin is None or parts.port == 0:
        raise _refusal(text, "needs a port from 1 to 65535", remedy)
    return replace(origin, host="localhost") if origin.host in EVERY_INTERFACE else origin


def _refusal(text: str, problem: str, remedy: str) -> Z1Error:
    return Z1Error(Code.INVALID_ARGUMENT, f"{text.strip()!r} {problem}", remedy)
