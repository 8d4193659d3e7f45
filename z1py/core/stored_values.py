"""An IndexedDB value, from Playwright's notation into devalue's, which the page revives.

devalue writes a list of all values, in which each member of a container is a place in that list.
"""

import json
from typing import Any

_CONSTANTS = {"undefined": -1, "NaN": -3, "Infinity": -4, "-Infinity": -5, "-0": -6}
_TYPED_ARRAYS = {
    "i8": "Int8",
    "ui8": "Uint8",
    "ui8c": "Uint8Clamped",
    "i16": "Int16",
    "ui16": "Uint16",
    "i32": "Int32",
    "ui32": "Uint32",
    "f32": "Float32",
    "f64": "Float64",
    "bi64": "BigInt64",
    "bui64": "BigUint64",
}


class UnknownValue(Exception):
    """It is damaged, or of a type that devalue lacks, such as an Error."""


def revivable(record: dict[str, Any], part: str) -> str:
    """`part` is `key` or `value`. Playwright adds `Encoded` to it for what is not plain JSON."""
    flat, encoded = _Flat(), f"{part}Encoded"
    try:
        root = flat.encoded(record[encoded]) if encoded in record else flat.plain(record.get(part))
    except (LookupError, TypeError, ValueError) as error:
        raise UnknownValue from error
    return json.dumps(root if root < 0 else flat.values)


class _Flat:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self._containers: dict[int, int] = {}  # Places, by the number that a `ref` gives.

    def plain(self, item: Any) -> int:
        place = self._add(item)
        if isinstance(item, dict):
            self.values[place] = {key: self.plain(each) for key, each in item.items()}
        elif isinstance(item, list):
            self.values[place] = [*map(self.plain, item)]
        return place

    def encoded(self, item: Any) -> int:
        match item:
            case [str(kind), *members]:
                return self._container(kind, members, len(self._containers) + 1)
            # Playwright has written containers in both ways.
            case {"a": list(members), "id": int(number)}:
                return self._container("a", members, number)
            case {"o": list(fields), "id": int(number)}:
                return self._container("o", [e[name] for e in fields for name in "kv"], number)
            case {"ref": int(number)}:
                return self._containers[number]
            case {"v": str(name)}:
                return self._add(None) if name == "null" else _CONSTANTS[name]
            case {"ta": {"k": str(kind), "b": str(content)}}:
                place = self._add([f"{_TYPED_ARRAYS[kind]}Array", len(self.values) + 1])
                self._add(["ArrayBuffer", content])
                return place
        return self._add(_leaf(item))

    def _container(self, kind: str, members: list[Any], number: int) -> int:
        place = self._containers[number] = self._add(None)
        if kind == "o":
            fields = zip(members[::2], map(self.encoded, members[1::2]), strict=True)
            self.values[place] = {name: at for name, at in fields if name != "__proto__"}
        else:
            tag = {"a": [], "m": ["Map"], "s": ["Set"]}[kind]
            self.values[place] = [*tag, *map(self.encoded, members)]
        return place

    def _add(self, value: Any) -> int:
        self.values.append(value)
        return len(self.values) - 1


def _leaf(item: Any) -> Any:
    match item:
        case {"d": moment}:
            return ["Date", moment or ""]
        case {"bi": str(digits)}:
            return ["BigInt", digits]
        case {"r": {"p": str(pattern), "f": str(flags)}}:
            return ["RegExp", pattern, flags]
        case {"ab": {"b": str(content)}}:
            return ["ArrayBuffer", content]
        case dict() | list():
            raise UnknownValue
    return item
