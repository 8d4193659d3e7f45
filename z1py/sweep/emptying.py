"""A reply as it would be if the server had no records."""

import re
from typing import Any

from z1py.core.batches.trpc import is_superjson

# Exported tests use these too, so JavaScript must read them alike.
COUNT = re.compile(r"(^c|_c|C)ount$")
TOTAL = re.compile(r"^total(_?(items|results|elements|records|hits|pages))?$", re.IGNORECASE)
HAS_MORE = re.compile(r"^has_?(more|next)", re.IGNORECASE)
NEXT = re.compile(r"^(next(_?(page|cursor|url|link|page_?token))?|end_?cursor)$", re.IGNORECASE)


def holds_list(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(holds_list, [value["json"]] if is_superjson(value) else value.values()))
    return isinstance(value, list)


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
        return value and not HAS_MORE.search(name)
    if isinstance(value, int) and (COUNT.search(name) or TOTAL.search(name)):
        return 0
    return None if NEXT.search(name) else value
