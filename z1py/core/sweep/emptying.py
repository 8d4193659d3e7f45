"""What a reply would be if the server had no records."""

import re
from typing import Any

_COUNT = re.compile(r"(^c|_c|C)ount$|(?i:^total(_?(items|results|elements|records|hits|pages))?$)")
_HAS_MORE = re.compile(r"^has_?(more|next)", re.IGNORECASE)
_NEXT = re.compile(r"^(next(_?(page|cursor|url|link|page_?token))?|end_?cursor)$", re.IGNORECASE)


class NothingToEmpty(Exception):
    pass


def emptied(value: Any) -> Any:
    if not _holds_list(value):
        raise NothingToEmpty("the reply has no list")
    return _emptied("", value)


def _holds_list(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_list, value.values()))
    return isinstance(value, list)


def _emptied(name: str, value: Any) -> Any:
    """Paging fields agree with the lists, or the app would be judged on an impossible reply."""
    if isinstance(value, list):
        return []
    if isinstance(value, dict):
        return {key: _emptied(key, item) for key, item in value.items()}
    if isinstance(value, bool):
        return value and not _HAS_MORE.search(name)
    if isinstance(value, int) and _COUNT.search(name):
        return 0
    return None if _NEXT.search(name) else value
