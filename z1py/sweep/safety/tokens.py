"""Tells which token a renewal has replaced with which, and swaps them in any text."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, quote

from z1py.core.rules.conditions import Request
from z1py.sweep.lanes.cookie_tickets import cookies_in

_TOKEN = re.compile(r"[!-~]{8,}")
_BASE64 = re.compile(r"(?<=base64-)[\w-]{12,}=*|(?!base64-)[A-Za-z\d+/]{12,}=*", re.ASCII)
# Matched against the end of a field's whole path, such as `tokens.refresh.token`.
_REFRESH = re.compile(r"refresh(token|jwt)?(value)?$")
_ACCESS = re.compile(r"(access(token|jwt)?|^(data)?(auth|id)?token|jwt|bearer)(value)?$")

Fields = list[tuple[str, str]]


def bearer_of(request: Request) -> str:
    return request.headers.get("authorization", "").rpartition(" ")[2]


def successors(
    request: Request, headers: Fields, body: bytes, bearers: list[str]
) -> dict[str, str]:
    """`headers` and `body` are the reply's. `bearers` are the tokens of ordinary requests."""
    given = _tokens([*_fields_of(body), *(e for e in headers if "token" in e[0].lower())])
    # Only names count. A server that keeps the refresh token sends other things of its shape.
    refresh = next((value for name, value in given if _REFRESH.search(name)), "")
    access = next((v for name, v in given if _ACCESS.search(name) and v != refresh), "")
    held = cookies_in(request.headers.get("cookie", ""))
    cookies = (value.partition(";")[0] for name, value in headers if name.lower() == "set-cookie")
    found = {held[name]: new for name, new in cookies_in(";".join(cookies)).items() if name in held}
    spent = _spent_by(request, bearers, has_renewed_a_cookie=bool(found))
    found = dict.fromkeys(bearers, access) | {spent: refresh} | found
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


def _spent_by(request: Request, bearers: list[str], *, has_renewed_a_cookie: bool) -> str:
    body = request.body or b""
    fields = _fields_of(body) + parse_qsl(request.address.query)
    fields += [(name, value) for name, value in request.headers.items() if "token" in name.lower()]
    tokens = [each for each in _tokens(fields) if each[1] not in bearers]
    named = [value for name, value in tokens if _REFRESH.search(name)]
    named += [value for name, value in tokens if name == "token"]
    # With nothing else, the whole body is the token, or the header unless a cookie is.
    bare = [] if tokens or has_renewed_a_cookie else [bearer_of(request)]
    bare += [] if fields else [body.decode(errors="replace")]
    return next((each for each in named + bare if each and each not in bearers), "")


def _fields_of(body: bytes) -> Fields:
    """Each text, under its whole path."""
    text = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        return list(_texts_in(json.loads(text), ""))
    return parse_qsl(text)


def _texts_in(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts_in(each, f"{path}.{name}")


def _tokens(fields: Iterable[tuple[str, str]]) -> Fields:
    """With their names in one spelling."""
    named = ((re.sub(r"^x-|[^a-z]", "", name.lower()), value) for name, value in fields)
    return [(name, value) for name, value in named if _TOKEN.fullmatch(value)]
