"""A reply as it would be if the server had no records."""

import re
from typing import Any

from z1py.core.batches.trpc import is_superjson

_COUNT = re.compile(r"(^c|_c|C)ount$")
_TOTAL = re.compile(r"^total(_?(items|results|elements|records|hits|pages))?$", re.IGNORECASE)
_HAS_MORE = re.compile(r"^has_?(more|next)", re.IGNORECASE)
_NEXT = re.compile(r"^(next(_?(page|cursor|url|link|page_?token))?|end_?cursor)$", re.IGNORECASE)
_COUNT_HEADER = re.compile(r"-(count|total(-?(items|results|elements|records|pages))?)$")
_NEXT_HEADER = re.compile(r"^link$|-(next(-(page|cursor))?|cursor)$")


def holds_list(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(holds_list, [value["json"]] if is_superjson(value) else value.values()))
    return isinstance(value, list)


def longest_list_in(value: Any) -> int:
    if isinstance(value, dict):
        return max(map(longest_list_in, value.values()), default=0)
    return len(value) if isinstance(value, list) else 0


def _types_left(meta: Any) -> dict[str, Any]:
    """superjson fails on the type of a member that is gone."""
    types = meta.get("values") if isinstance(meta, dict) else None
    if isinstance(types, dict):
        types = {k: v for k, v in types.items() if not any(map(str.isdecimal, k.split(".")))}
    elif isinstance(types, list):
        types = types[:1]
    return {"meta": {"values": types, "v": meta.get("v", 0)}} if types else {}


def emptied(value: Any, name: str = "") -> Any:
    """Paging fields agree with the lists, or the app would be judged on an impossible reply."""
    if isinstance(value, list):
        return []
    if is_superjson(value):
        return {"json": emptied(value["json"], name)} | _types_left(value.get("meta"))
    if isinstance(value, dict):
        return {key: emptied(item, key) for key, item in value.items()}
    if isinstance(value, bool):
        return value and not _HAS_MORE.search(name)
    if isinstance(value, int) and (_COUNT.search(name) or _TOTAL.search(name)):
        return 0
    return None if _NEXT.search(name) else value


def emptied_headers(headers: dict[str, str]) -> dict[str, str]:
    """Those that count the records or lead to more of them. Their names are in lower case."""
    counts = {name: "0" for name in headers if _COUNT_HEADER.search(name)}
    changed = counts | {name: "" for name in headers if _NEXT_HEADER.search(name)}
    if span := headers.get("content-range"):
        changed["content-range"] = re.sub(r"\d+-\d+", "*", re.sub(r"/\d+", "/0", span))
    return changed
