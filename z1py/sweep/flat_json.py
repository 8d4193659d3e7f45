"""The tables in which routers send their data: devalue's, and turbo-stream's.

Each value has one place in a list, and lists and objects name their members by place. turbo-stream
does that for keys too. What JSON has no form for, such as a date, is carried along unread.
"""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

UNREAD = "$unread"


@dataclass(frozen=True)
class Dialect:
    null: int | None  # Its place, if it is not listed.
    lists_keys: bool
    whole_types: tuple[str, ...]  # Those that name no other place.

    def value_of(self, table: Any) -> Any:
        """Raises ValueError for what it could not write back, such as a Map or a promise."""

        @cache
        def at(place: int) -> Any:
            if place < 0:
                return None if place == self.null else {UNREAD: str(place)}
            match entry := table[place]:
                case [str(kind), *_] if kind in self.whole_types:
                    return {UNREAD: json.dumps(entry)}
                case [str(kind), *_]:
                    raise ValueError(f"it holds a {kind}")
                case list():
                    return list(map(at, entry))
                case dict():
                    return {name_of(key): at(each) for key, each in entry.items()}
            return entry

        def name_of(key: str) -> str:
            return str(table[int(key[1:])]) if self.lists_keys else key

        try:
            return at(0)
        except (LookupError, TypeError) as error:
            raise ValueError("it is no table") from error

    def table_of(self, value: Any) -> list[Any]:
        table: list[Any] = []

        def place_of(each: Any) -> int:
            unread = isinstance(each, dict) and each.get(UNREAD)
            entry = json.loads(unread) if unread else each
            if each is None and self.null is not None:
                return self.null
            if unread and isinstance(entry, int):
                return entry
            table.append(entry)
            place = len(table) - 1
            if isinstance(each, tuple):  # A type's name, and its members.
                table[place] = [each[0], *map(place_of, each[1:])]
            elif isinstance(each, list):
                table[place] = list(map(place_of, each))
            elif isinstance(each, dict) and not unread:
                table[place] = {key_for(name): place_of(item) for name, item in each.items()}
            return place

        def key_for(name: str) -> str:
            return f"_{place_of(name)}" if self.lists_keys else name

        place_of(value)
        return table


DEVALUE = Dialect(None, lists_keys=False, whole_types=("Date", "BigInt", "RegExp", "URL"))
TURBO_STREAM = Dialect(-5, lists_keys=True, whole_types=("D", "B", "R", "U", "Y"))
