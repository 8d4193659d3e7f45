"""Sets one member of a JSON document, and leaves every other character as its author typed it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

BETWEEN_TOKENS = re.compile(r"[\s,:]*")
INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
NEWLINE = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class _Member:
    key: str
    start: int  # Of the value.
    end: int


def set_member(text: str, keys: Sequence[str], value: object) -> str:
    """`text` is a valid JSON object, as is each member that exists on the way to the last key."""
    return _set(text, text.index("{"), keys, value, depth=1)


def _set(text: str, brace: int, keys: Sequence[str], value: object, depth: int) -> str:
    members = _members(text, brace)
    # Of two members with one name, parsers keep the last.
    found = next((member for member in reversed(members) if member.key == keys[0]), None)
    if found and len(keys) > 1:
        return _set(text, found.start, keys[1:], value, depth + 1)

    for key in reversed(keys[1:]):
        value = {key: value}
    newline = seen[0] if (seen := NEWLINE.search(text)) else "\n"
    indent = seen[1] if (seen := INDENT.search(text.replace("\r", "\n"))) else "  "
    margin = newline + indent * depth
    written = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)
    if found:
        return text[: found.start] + written + text[found.end :]
    added = f"{margin}{json.dumps(keys[0])}: {written}"
    if members:
        return f"{text[: members[-1].end]},{added}{text[members[-1].end :]}"
    closing = newline + indent * (depth - 1)
    return text[: brace + 1] + added + closing + text[text.index("}", brace) :]


def _members(text: str, brace: int) -> list[_Member]:
    decoder = json.JSONDecoder()
    members = []
    position = _next_token(text, brace + 1)
    while text[position] != "}":
        key, key_end = decoder.raw_decode(text, position)
        start = _next_token(text, key_end)
        _, end = decoder.raw_decode(text, start)
        members.append(_Member(key, start, end))
        position = _next_token(text, end)
    return members


def _next_token(text: str, position: int) -> int:
    gap = BETWEEN_TOKENS.match(text, position)
    return gap.end() if gap else position
