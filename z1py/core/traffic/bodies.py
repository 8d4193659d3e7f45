"""Turns the start of a body into redacted text, or a summary where it is not text."""

import json
import re
from email.message import Message

from z1py.contract.text import compact_json
from z1py.core.secrets.redaction import redact_text, redact_value
from z1py.core.traffic.content_coding import Undecodable, decode_start

MAX_BODY_BYTES = 64 * 1024
_TEXT_TYPES = ("text/", "json", "xml", "javascript", "graphql", "urlencoded", "form-data", "yaml")
_STAND_IN = re.compile(r"… \[cut; [\d,]+ bytes were sent\]$|^\[[\d,]+ bytes of .*\]$")


def describe_body(start: bytes, size: int, content_type: str, encoding: str) -> str:
    """`start` is at most MAX_BODY_BYTES of a body of `size` bytes, as it was sent."""
    summary = f"[{size:,} bytes of {content_type.partition(';')[0] or 'unknown type'}]"
    if content_type and not any(kind in content_type.lower() for kind in _TEXT_TYPES):
        return summary
    try:
        content = decode_start(start, encoding, MAX_BODY_BYTES + 1)
        text = content[:MAX_BODY_BYTES].decode(_charset_of(content_type), "replace")
    except (Undecodable, LookupError):
        return f"{summary[:-1]}, not decoded]"
    if "\0" in text:
        return summary
    if len(start) < size or len(content) > MAX_BODY_BYTES:
        return f"{redact_text(text)}… [cut; {size:,} bytes were sent]"
    return redact_message(text)


def is_stand_in(described: str) -> bool:
    """Whether `describe_body` gave a summary or a start, and not the body."""
    return bool(_STAND_IN.search(described[-200:]))


def is_faithful(described: str, content_type: str) -> bool:
    """Whether it is the whole body when it is written as UTF-8."""
    is_utf8 = described.isascii() or _charset_of(content_type) in ("utf-8", "utf8")
    return is_utf8 and "\ufffd" not in described and not is_stand_in(described)


def _charset_of(content_type: str) -> str:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_charset("utf-8")


def redact_message(text: str) -> str:
    """Whole JSON is redacted by its structure, and keeps its spelling unless it held a secret."""
    try:
        value = json.loads(text)
        redacted = redact_value(value)
    except (ValueError, RecursionError):
        return redact_text(text)
    if redacted == value:
        return text
    return compact_json(redacted)
