"""Finds the tokens in a URL's path, and tells them from the ids of records."""

import re
from collections.abc import Iterator

from z1py.core.secrets.text import Span

SHORTEST_TOKEN = 16  # Where the path says that it holds one.
_SHORTEST_UNNAMED_TOKEN = 32  # Longer than a nanoid or a Firebase id.
_SHORTEST_RANDOM_PART = 6

_SLASH = r"(?:\\?/|%2[Ff])"  # Also as JSON and a `next=` parameter spell it.
_IN_A_PATH = r"[\w.~:@%/\\+#!-]"
# A quick first look, which passes over the names of modules.
LONG_SEGMENT = re.compile(rf"(?:/|%2[Ff])[\w.~:-]{{{SHORTEST_TOKEN},}}+(?<!\.[jt]s)(?<!\.[jt]sx)")
_PATH = re.compile(rf"(?<!{_IN_A_PATH})(?={_IN_A_PATH}*?{LONG_SEGMENT.pattern}){_IN_A_PATH}++")
_SEGMENT = re.compile(rf"{_SLASH}([\w.~:-]*[\w-])", re.ASCII)
# Base64 has slashes too, but neither a host nor, nearly always, one at its start.
_START = re.compile(rf"(?:#!?)?{_SLASH}|[\w-]*+[.:%]")
_OF_CODE = re.compile(r"/node_modules/|\.([cm]?[jt]sx?|vue|svelte|css|map)[\d:.]*$")
_OF_A_FRAMEWORK = re.compile(r"_(next|nuxt|serverFn)")  # Their hashes name builds and functions.
_FILE = re.compile(r".*\.[a-z][a-z\d]{1,4}")
_NAMES_A_TOKEN = re.compile(
    r"passw(or)?d|token|secret|magic|reset|recover|verif|activat|invit|unsubscribe"
    r"|confirm(ation|.?email|.?account)",
    re.IGNORECASE,
)
_COLLECTION = re.compile(r".*[^su]s")
# A UUID, an ObjectId, a ULID or a cuid.
_RECORD_ID = re.compile(
    r"(?i:[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})|[\da-f]{24}|0[\dA-Z]{25}|c[\da-z]{24}"
)
_HEX = re.compile(r"\d*+[a-f][\da-f]*+", re.IGNORECASE)
_LENGTHS_OF_HEX_IDS = (32, 40)  # A UUID without its hyphens, and a commit.
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_WORD = re.compile(r"(?i:(?=.*[aeiouy])(?!.*[^aeiouy]{4}))[A-Za-z][a-z]+")


def secrets_in_paths(text: str) -> Iterator[Span]:
    for path in _PATH.finditer(text):
        if "+" in path[0] or not _START.match(path[0]) or _OF_CODE.search(path[0]):
            continue
        before, is_named = "", False
        for segment in _SEGMENT.finditer(text, *path.span()):
            if _is_token(segment[1], before, is_named=is_named):
                yield segment.span(1)
            before = segment[1]
            if _OF_A_FRAMEWORK.fullmatch(before):
                break
            is_host = text.endswith(":/", 0, segment.start())
            is_named = is_named or (not is_host and bool(_NAMES_A_TOKEN.search(before)))


def _is_token(segment: str, before: str, *, is_named: bool) -> bool:
    """`is_named` says that an earlier segment tells of a token, as `reset-password` does.

    A UUID or the like is a token only right after such a word in the singular, as in `/invite/…`.
    After any other plural, as in `/commits/…`, 32 or 40 hex digits are an id.
    """
    if len(segment) < SHORTEST_TOKEN or _FILE.fullmatch(segment):
        return False
    is_in_collection = bool(_COLLECTION.fullmatch(before))
    if _RECORD_ID.fullmatch(segment):
        return not is_in_collection and bool(_NAMES_A_TOKEN.search(before))
    if _HEX.fullmatch(segment) and not is_named and is_in_collection:
        return len(segment) > _SHORTEST_UNNAMED_TOKEN and len(segment) not in _LENGTHS_OF_HEX_IDS
    if is_named:
        return _looks_random(segment, fewest_oddities=3)
    return len(segment) >= _SHORTEST_UNNAMED_TOKEN and _looks_random(segment, fewest_oddities=5)


def _looks_random(segment: str, fewest_oddities: int) -> bool:
    """Not so a slug, a date or a name in camel case: their parts are short, or made of words."""
    parts = [each for each in re.split(r"[_.~:-]", segment) if len(each) >= _SHORTEST_RANDOM_PART]
    if any(len(each) >= SHORTEST_TOKEN and _HEX.fullmatch(each) for each in parts):
        return True
    pieces = (piece for part in parts for piece in _PIECE.findall(part))
    return sum(not _WORD.fullmatch(each) for each in pieces) >= fewest_oddities
