"""A page's address as its router reads it: the path, and with a hash router what follows `#`."""

import re
from urllib.parse import urlsplit

from z1py.core.rules.matching import path_segments

_MATRIX_PARAMETERS = re.compile(r";[\w.-]+=[^/]*")  # Angular's router has them in a query's place.


def split_route(url: str) -> list[str]:
    """The path, and then the fragment if there is one. Neither has its query."""
    parts = urlsplit(url)
    paths = [parts.path, *([parts.fragment.partition("?")[0]] if parts.fragment else [])]
    return [_MATRIX_PARAMETERS.sub("", each) for each in paths]


def route_segments(url: str) -> list[str]:
    """With a `#` between those of the path and those of the fragment."""
    path, *fragment = split_route(url)
    return [*path_segments(path), *(("#", *path_segments(*fragment)) if any(fragment) else ())]


def route_of(url: str) -> tuple[str, ...]:
    """The same for `/orders`, `/#/orders`, `/index.html#!/orders` and `/orders#top`."""
    path, *fragment = split_route(url)
    routed = "".join(fragment).removeprefix("!")
    segments = path_segments(path + (routed if routed.startswith("/") else ""))
    return tuple(each for each in segments if each != "index.html")
