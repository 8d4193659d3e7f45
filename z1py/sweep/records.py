"""Records and their ids, in paths and in JSON values."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

# A number, an email address, a date, a long word with digits in several places, or a token.
LOOKS_LIKE_AN_ID = re.compile(
    r"\d+|.+@.+\..+|[\d-]{8,}|(?=.{8})[^.]*\d[^\d.]+\d[^.]*|[^.]*\d{4}[^.]*"
    r"|eyJ[\w-]+(\.[\w-]*){2,4}|[\da-fA-F]{24,}|\[redacted\]"
)
_NAMES_AN_ID = re.compile(r"(?i:(.*[_-])?(id|uu?id|slug|key|username|handle|login))|.*[a-z]I[dD]")
_API_ROOT = re.compile(r"api|rest|v\d+(\.\d+|(alpha|beta)\d*)?", re.IGNORECASE)

# The id of a record that a made-up reply has created.
WORDS_OF_A_MODEL = ("Zinnias ", "grow ", "well ", "in ", "the ", "sun.")
NEW_NUMBER = 987_654
NEW_UUID = "98765400-0000-4000-8000-000000000000"
MAX_RECORDS = 300
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)

Record = dict[str, Any]


def is_api_root(segment: str) -> bool:
    return bool(_API_ROOT.fullmatch(segment))


def names_an_id(field_name: str) -> bool:
    return bool(_NAMES_AN_ID.fullmatch(field_name))


def ids_in(value: object) -> set[str]:
    return {str(each) for key, each in leaves(value) if names_an_id(key)}


def topics_of(segments: Iterable[str]) -> set[str]:
    """What a path is about: `/api/v1/plants/7` and `/api/plant` are both about "plant"."""
    words = (e for e in segments if not (_API_ROOT.fullmatch(e) or LOOKS_LIKE_AN_ID.fullmatch(e)))
    return {word.partition(".")[0].lower().removesuffix("s") for word in words}


def leaves(value: object) -> Iterator[tuple[str, str | float]]:
    """Each text and number in a JSON value, with the name of the field that holds it."""
    unread: list[tuple[str, object]] = [("", value)]
    while unread:
        name, item = unread.pop()
        if isinstance(item, dict):
            unread += reversed(item.items())
        elif isinstance(item, list):
            unread += ((name, each) for each in reversed(item))
        elif isinstance(item, str | int | float) and not isinstance(item, bool):
            yield name, item


def is_new_id(segment: str) -> bool:
    return segment in (str(NEW_NUMBER), NEW_UUID)


def new_id(like: object) -> object:
    if not isinstance(like, str):
        return NEW_NUMBER
    return NEW_UUID if _UUID.fullmatch(like) else str(NEW_NUMBER)


def records_in(values: Iterable[Any]) -> Iterator[Record]:
    """Each object, and of a list only the first few."""
    unread = list(values)
    while unread:
        value = unread.pop(0)
        if isinstance(value, dict):
            yield value
            unread += value.values()
        elif isinstance(value, list):
            unread += value[:3]
