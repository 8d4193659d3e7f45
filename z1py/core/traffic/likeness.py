"""How closely a request matches one that was recorded."""

import json
import re
from collections.abc import Hashable
from urllib.parse import unquote

from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import query_pairs
from z1py.core.secrets.redaction import REDACTED, is_secret

_A_TIME = re.compile(r"\d{10,13}|0\.\d{8,}")  # Or a random number, against caches.


def likenesses(request: Request) -> list[Hashable]:
    """Closest first. A port on this machine may be another one on the next run."""
    address = request.address
    host = None if address.origin.is_loopback else address.origin.host
    pairs = query_pairs(address.query)
    query = frozenset(
        (
            name,
            ""
            if is_secret(name) or _A_TIME.fullmatch(value) or REDACTED in unquote(value)
            else value,
        )
        for name, value in pairs
    )
    place = address.method, host, address.segments
    body = json.dumps(request.json, sort_keys=True) if request.json else request.body or b""
    if request.is_graphql:
        calls = [(each.get("variables") or {}) for each in request.graphql_calls]
        named = *request.graphql_names, json.dumps(calls, sort_keys=True)
        return [(place, query, body), *([(place, named)] if request.graphql_names else [])]
    # Whatever a write says, it gets the answer that one of its kind has had.
    return [(place, pairs, body), (place, query, body), (place, query)]
