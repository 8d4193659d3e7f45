"""Removes secrets from whatever Z1 keeps or shows. Every function takes linear time."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import Any
from urllib.parse import quote

from z1py.core.secrets.markup import secrets_in_markup
from z1py.core.secrets.names import NAMING_KEYS, VALUE_KEYS, undecorated
from z1py.core.secrets.names import is_secret as is_secret
from z1py.core.secrets.names import names_secret_text as names_secret_text
from z1py.core.secrets.paths import LONG_SEGMENT, secrets_in_paths
from z1py.core.secrets.text import Span, secrets_in_text

REDACTED = "[redacted]"

_URL_HEADERS = (b"referer", b"location", b"content-location", b"refresh", b"link")
_NAMING_SPELLINGS = (*NAMING_KEYS, *map(str.title, NAMING_KEYS))
_VALUE_SPELLINGS = {*VALUE_KEYS, *map(str.title, VALUE_KEYS)}

_SECRET_SHAPE = re.compile(
    r"(?<![\w-])(?:eyJ[\w-]{5,}+\.[\w-]{2,}+(?:\.[\w-]*+){1,3}"  # JWT
    r"|(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abp]-|AKIA)[\w-]{16,}+)"
    r"|(?<=\b[Bb]earer )(?!tokens?\b)[\w.~+/=-]{4,}+"
    r"|(?<=://)[^\s/:@]{1,128}+:[^\s/@]{1,256}+(?=@)"
    r"|(?<=PRIVATE KEY-----)(?:\s|\\[rn]){0,4}[\w+/][\w+/=\s\\]{15,}+"
)
# Every shape holds one of these, and looking for them is much quicker.
_SHAPE_HINT = re.compile(r"eyJ|sk-|k_|gh[pousr]_|github_pat_|xox|AKIA|earer |@|KEY-")
_TOKEN_START = re.compile(rb"eyJ|earer ")
_BESIDE_A_NAME = re.compile(r"[ :=<,%]")  # Most texts in an app's data have none of these.
# No group here is possessive: before 3.11.5, Python lets such a group take too much.
_NESTED_PARAMETER = re.compile(  # In a URL that is itself a parameter's value.
    r"(%3F|%26|%23)([\w.-]{1,64}+)%3D(?:[\w.~+-]++|%(?!26|23))+", re.IGNORECASE
)
_ENCODED_MEMBER = re.compile(  # In JSON that is a parameter's value.
    r"(%22([\w.-]{1,64}+)%22(?:%3A|:)(?:%20|\+)?%22)(?:[^%&\s]++|%5C%..|%(?!22))+", re.IGNORECASE
)


def redact_text(text: str) -> str:
    """Free text, URLs, form bodies, markup, and JSON that is cut short or nested in a string."""
    text = _without_shapes(text)
    if LONG_SEGMENT.search(text):
        text = without_spans(text, secrets_in_paths(text))
    if not _BESIDE_A_NAME.search(text):
        return text
    if "%" in text:
        text = _ENCODED_MEMBER.sub(_redact_encoded, _NESTED_PARAMETER.sub(_redact_nested, text))
    return without_spans(
        text, [*secrets_in_text(text), *(secrets_in_markup(text) if "<" in text else ())]
    )


def without_spans(text: str, spans: Iterable[Span]) -> str:
    kept: list[str] = []
    copied = 0
    for start, end in sorted(span for span in spans if span[1] > span[0]):
        if start > copied or not kept:
            kept += text[copied:start], REDACTED
        copied = max(copied, end)
    return "".join(kept) + text[copied:]


def _without_shapes(text: str) -> str:
    return _SECRET_SHAPE.sub(REDACTED, text) if _SHAPE_HINT.search(text) else text


def _redact_nested(found: re.Match[str]) -> str:
    return f"{found[1]}{found[2]}%3D{REDACTED}" if names_secret_text(found[2]) else found[0]


def _redact_encoded(found: re.Match[str]) -> str:
    return found[1] + REDACTED if names_secret_text(found[2]) else found[0]


def redact_url(url: str) -> str:
    needs_a_look = "=" in url or "@" in url or "eyJ" in url or LONG_SEGMENT.search(url)
    return redact_text(url) if needs_a_look else url


def redact_segments(segments: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a path, decoded. One that holds a secret is replaced whole."""
    shown = redact_url("".join(f"/{quote(each, ':', errors='replace')}" for each in segments))
    pairs = zip_longest(segments, shown.split("/")[1 : len(segments) + 1], fillvalue=REDACTED)
    return tuple(REDACTED if REDACTED in masked else own for own, masked in pairs)


def redact_value(value: Any, name: str = "", *, inside_secret: bool = False) -> Any:
    """A JSON value. Its shape, flags and empty texts stay, because they explain a bug."""
    if value is None or isinstance(value, bool):
        return value
    inside_secret = inside_secret or is_secret(name)
    if isinstance(value, dict):
        return {
            redact_text(key): redact_value(item, _name_of(key, value), inside_secret=inside_secret)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return _redact_list(value, name, inside_secret=inside_secret)
    if isinstance(value, str) and value:
        return REDACTED if inside_secret or names_secret_text(name) else redact_text(value)
    return REDACTED if inside_secret and isinstance(value, int | float) else value


def _name_of(key: str, record: dict[str, Any]) -> str:
    """In `{"name": "password", "value": …}`, the value's name is `password`."""
    if key in _VALUE_SPELLINGS:
        for label in map(record.get, _NAMING_SPELLINGS):
            if isinstance(label, str) and names_secret_text(name := undecorated(label)):
                return name
    return key


def _redact_list(items: list[Any], name: str, *, inside_secret: bool) -> list[Any]:
    """A Map, and `Object.entries`, are lists of pairs. Node's `rawHeaders` is a flat one."""

    def redacted(item: Any, label: Any = "") -> Any:
        return redact_value(
            item, label if isinstance(label, str) else "", inside_secret=inside_secret
        )

    if name.lower() == "rawheaders":
        return [redacted(item, items[at - 1] if at % 2 else "") for at, item in enumerate(items)]
    return [
        [redacted(item[0]), redacted(item[1], item[0])]
        if isinstance(item, list) and len(item) == 2
        else redacted(item)
        for item in items
    ]


@lru_cache(maxsize=1024)
def _is_secret_header(name: bytes) -> bool:
    return names_secret_text(name.decode("latin-1")) or name.lower().endswith(b"-key")


@lru_cache(maxsize=128)
def _telling_places(names: tuple[bytes, ...]) -> list[int]:
    """Where the headers are whose name alone calls for a look."""
    return [
        place
        for place, name in enumerate(names)
        if _is_secret_header(name) or name.lower() in _URL_HEADERS
    ]


def redact_headers(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """Runs twice for every request, so it stays in bytes and skips what is plainly harmless."""
    redacted = list(headers)
    if not redacted:
        return redacted
    names, values = zip(*redacted, strict=True)
    has_token = _TOKEN_START.search(b"\n".join(values))
    for place in range(len(names)) if has_token else _telling_places(names):
        redacted[place] = names[place], _redact_header(names[place], values[place])
    return redacted


def _redact_header(name: bytes, value: bytes) -> bytes:
    if _is_secret_header(name):
        return REDACTED.encode()
    if name.lower() in _URL_HEADERS or _TOKEN_START.search(value):
        return redact_url(_without_shapes(value.decode("latin-1"))).encode("latin-1")
    return value
