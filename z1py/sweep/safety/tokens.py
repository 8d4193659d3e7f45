"""Tells which token a renewal has replaced with which, and swaps them in any text."""

import base64
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, quote

from z1py.core.rules.conditions import Request
from z1py.sweep.endpoints import leaves
from z1py.sweep.lanes.cookie_tickets import cookies_in

_TOKEN = re.compile(r"[!-~]{8,}")
_BASE64 = re.compile(r"(?<=base64-)[\w-]{12,}=*|(?!base64-)[A-Za-z\d+/]{12,}=*", re.ASCII)
_DESCRIBES_A_TOKEN = re.compile(r"expir|ttl|type|scope|csrf|xsrf")
_ACCESS = re.compile(r"access|^(auth|id)?token$|jwt|bearer")

Fields = list[tuple[str, str]]


def bearer_of(request: Request) -> str:
    return request.headers.get("authorization", "").rpartition(" ")[2]


def successors(
    request: Request, headers: Fields, body: bytes, bearers: list[str]
) -> dict[str, str]:
    """`headers` and `body` are the reply's. `bearers` are the tokens of ordinary requests."""
    given = _tokens([*_fields_of(body), *(e for e in headers if "token" in e[0].lower())])
    found = {
        old: new
        for name, old in _spent_by(request, bearers)
        if (new := _next_refresh_token(name, old, given))
    }
    access = next((v for name, v in given if _ACCESS.search(name) and v not in found.values()), "")
    found |= dict.fromkeys(bearers, access)
    held = cookies_in(request.headers.get("cookie", ""))
    cookies = (value.partition(";")[0] for name, value in headers if name.lower() == "set-cookie")
    found |= {
        held[name]: new for name, new in cookies_in(";".join(cookies)).items() if name in held
    }
    return {
        old: new
        for old, new in found.items()
        if old != new and _TOKEN.fullmatch(old) and _TOKEN.fullmatch(new)
    }


def swapped(text: str, newest: Mapping[str, str]) -> str:
    """Also where a token is escaped for an address."""
    spellings = {quote(old, safe=""): quote(new, safe="") for old, new in newest.items()} | {
        **newest
    }
    present = sorted((each for each in spellings if each in text), key=len, reverse=True)
    if not present:
        return text
    pattern = rf"(?:{'|'.join(map(re.escape, present))})(?![\w-])"
    return re.sub(pattern, lambda found: spellings[found[0]], text)


def swapped_in_storage(text: str, newest: Mapping[str, str]) -> str:
    """Also inside base64, as libraries store a session."""

    def swap(run: re.Match[str]) -> str:
        plain = _decoded(run[0])
        if (new := swapped(plain, newest)) == plain:
            return run[0]
        is_for_addresses = text[: run.start()].endswith("base64-")
        encoded = base64.b64encode(new.encode(), b"-_" if is_for_addresses else None).decode()
        return encoded.rstrip("=") if is_for_addresses else encoded

    return _BASE64.sub(swap, swapped(text, newest))


def with_base64_read(text: str) -> str:
    return " ".join([text, *map(_decoded, _BASE64.findall(text))])


def _decoded(run: str) -> str:
    with suppress(ValueError):
        return base64.urlsafe_b64decode(run + "==").decode()
    return ""


def _spent_by(request: Request, bearers: list[str]) -> Fields:
    body = request.body or b""
    fields = _fields_of(body) + parse_qsl(request.address.query)
    fields += [(name, value) for name, value in request.headers.items() if "token" in name.lower()]
    tokens = [each for each in _tokens(fields) if each[1] not in bearers]
    named = [e for e in tokens if "refresh" in e[0]] or [e for e in tokens if "token" in e[0]]
    # With nothing else, the header or the whole body is the token.
    bare = [("", bearer_of(request)), ("", body.decode(errors="replace"))]
    alone = tokens if len(tokens) == 1 else [e for e in _tokens(bare) if e[1] not in bearers]
    return (named or alone)[:1]


def _next_refresh_token(name: str, old: str, given: Fields) -> str | None:
    """A server that keeps the refresh token sends only an access token, which is no successor."""
    by_name = [value for each, value in given if "refresh" in each]
    by_name += [v for each, v in given if each == name and len(v) == len(old)]
    by_shape = [v for each, v in given if len(v) == len(old) and "access" not in each]
    return by_name[0] if by_name else by_shape[0] if len(by_shape) == 1 else None


def _fields_of(body: bytes) -> Fields:
    text = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        return [(name, value) for name, value in leaves(json.loads(text)) if isinstance(value, str)]
    return parse_qsl(text)


def _tokens(fields: Iterable[tuple[str, str]]) -> Fields:
    """With their names in one spelling."""
    named = ((re.sub(r"^x-|[^a-z]", "", name.lower()), value) for name, value in fields)
    return [e for e in named if _TOKEN.fullmatch(e[1]) and not _DESCRIBES_A_TOKEN.search(e[0])]
