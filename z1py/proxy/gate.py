"""The first questions about any request: whether it is for Z1, and which part of Z1."""

import posixpath
import re
from urllib.parse import unquote

from z1py.contract.access import RESERVED_PREFIX
from z1py.contract.origin import Origin

_RESERVED_NAME = RESERVED_PREFIX.strip("/")


def origin_form(target: str, own: Origin) -> str | None:
    """The path and query; None where a client takes Z1 for a way to some other server."""
    if target.startswith("/") or target == "*":
        return target
    path = target.removeprefix(str(own))
    return path if path.startswith("/") else None


def is_reserved(target: str) -> bool:
    """True for every spelling that a server might read as a path under RESERVED_PREFIX."""
    path = unquote(target.partition("?")[0]).lower()
    if _RESERVED_NAME not in path:
        return False
    path = path.replace("\\", "/")
    readings = (path, posixpath.normpath(path))
    return any(re.split("[/;#]", each.lstrip("/"))[0] == _RESERVED_NAME for each in readings)
