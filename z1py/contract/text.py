"""Keeps text from a page or a server short, and harmless in a terminal or a prompt."""

import json
import re
from collections.abc import Sequence
from typing import Any

# Control characters but tab and newline, the marks that reorder text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


def well_formed(value: Any) -> Any:
    """A JSON value with U+FFFD for each lone surrogate, which JavaScript allows and UTF-8 lacks."""
    if isinstance(value, str):
        return value if value.isascii() else _HALF_A_PAIR.sub("\ufffd", value)
    if isinstance(value, dict):
        return {well_formed(key): well_formed(item) for key, item in value.items()}
    return [*map(well_formed, value)] if isinstance(value, list) else value


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def xml_text(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def one_line(text: str, limit: int = 200) -> str:
    """So that a page's text cannot pose as a line of Z1's own."""
    return shortened(printable(text[: limit + 1]).replace("\n", "\\n"), limit)


def compact_json(value: Any) -> str:
    """A lone surrogate stays an escape, so that the text can be written anywhere."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def within(items: Sequence[str], budget: int) -> list[str]:
    """The first items that fit into `budget` characters, then how many did not."""
    kept: list[str] = []
    for item in items:
        budget -= len(item) + 2
        if budget < 0 and kept:
            return [*kept, f"… {len(items) - len(kept)} more"]
        kept.append(item)
    return kept
