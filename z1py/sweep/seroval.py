"""The tree of typed nodes in which TanStack Start sends its data.

What JSON has no form for, such as a date, is carried along unread.
"""

import json
from itertools import count
from typing import Any

from z1py.sweep.flat_json import UNREAD

_NUMBER, _TEXT, _CONSTANT, _BIG_NUMBER, _REFERENCE, _DATE = range(6)
_LIST, _OBJECT, _BARE_OBJECT = 9, 10, 11
_CONSTANTS = {0: None, 2: True, 3: False}


def value_of(tree: Any) -> Any:
    """Raises ValueError for what it could not write back, such as a Map or a promise."""
    known: dict[int, Any] = {}

    def read(node: dict[str, Any]) -> Any:
        kind = node["t"]
        if kind == _REFERENCE:
            return known[node["i"]]
        if kind == _LIST:
            value: Any = list(map(read, node["a"]))
        elif kind in (_OBJECT, _BARE_OBJECT):
            members = zip(node["p"]["k"], node["p"]["v"], strict=True)
            value = {_unescaped(name): read(each) for name, each in members}
        else:
            value = _plain(node)
        known[node.get("i", -1)] = value
        return value

    try:
        return read(tree)
    except (LookupError, TypeError) as error:
        raise ValueError("it is no tree of seroval's") from error


def tree_of(value: Any) -> dict[str, Any]:
    ids = count()

    def node_of(each: Any) -> dict[str, Any]:
        match each:
            case None | bool():
                return {"t": _CONSTANT, "s": next(n for n, e in _CONSTANTS.items() if e is each)}
            case str():
                return {"t": _TEXT, "s": _escaped(each)}
            case list():
                return {"t": _LIST, "i": next(ids), "a": list(map(node_of, each)), "o": 0}
            case dict() if UNREAD in each:
                node: dict[str, Any] = json.loads(each[UNREAD])
                return node | ({"i": next(ids)} if node["t"] == _DATE else {})
            case dict():
                own = next(ids)
                members = {"k": list(map(_escaped, each)), "v": list(map(node_of, each.values()))}
                return {"t": _OBJECT, "i": own, "p": members, "o": 0}
        return {"t": _NUMBER, "s": each}

    return node_of(value)


def _plain(node: dict[str, Any]) -> Any:
    kind = node["t"]
    if kind not in (_NUMBER, _TEXT, _CONSTANT, _BIG_NUMBER, _DATE):
        raise ValueError(f"it holds a node of type {kind}")
    if kind == _CONSTANT and node["s"] in _CONSTANTS:
        return _CONSTANTS[node["s"]]
    if kind in (_NUMBER, _TEXT):
        return _unescaped(node["s"]) if kind == _TEXT else node["s"]
    return {UNREAD: json.dumps({"t": kind, "s": node["s"]})}


def _escaped(text: str) -> str:
    """seroval reads back only its own escapes, and takes any other character as it is."""
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _unescaped(text: str) -> str:
    as_json = "\\\\".join(each.replace("\\x3C", "<") for each in text.split("\\\\"))
    unescaped: str = json.loads(f'"{as_json}"', strict=False)
    return unescaped
