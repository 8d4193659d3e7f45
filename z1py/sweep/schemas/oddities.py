"""Unusual replies that the server can really send, made from a real one."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any

from z1py.sweep.records import MAX_RECORDS, Record, names_an_id, records_in
from z1py.sweep.schemas.declared import FEWEST_SHARED_FIELDS, DeclaredNulls
from z1py.sweep.schemas.shapes import Shape
from z1py.sweep.words import listed, words_in

USUAL_LENGTH = 120  # Where no schema says. Hardly a server allows less.
MAX_LENGTH = 500
_WRITTEN_BY_USERS = listed(
    "name title description text body note comment bio about label message summary subject content"
)
_OF_A_FIXED_FORM = listed("user type status role file class host icon color event html key code")
_PROSE = "Zinnias grow well in the sun and need little water "
_LOOKS_MADE = re.compile(r"[<{/@]|^\S*[_\d]\S*$")  # Markup, an address, or a name for programs.


@dataclass(frozen=True)
class Field:
    path: str  # Such as `orders.customer.phone`, whatever lists lie on the way.
    record: Record
    name: str
    owner: Shape

    @property
    def value(self) -> Any:
        return self.record[self.name]


class NullsSeen:
    """The fields that real replies have had as null, by the names of their record's fields."""

    def __init__(self) -> None:
        self.known: dict[frozenset[str], set[str]] = defaultdict(set)

    def learn(self, reply: Any) -> None:
        for field in islice(fields_in(reply, None), MAX_RECORDS * 20):
            if field.value is None and len(field.record) >= FEWEST_SHARED_FIELDS:
                self.known[frozenset(field.record)].add(field.name)

    def has(self, record: Record, name: str) -> bool:
        """A list often has only some fields of what a record's own reply has."""
        return any(name in nulls and kind <= record.keys() for kind, nulls in self.known.items())


def fields_in(value: Any, shape: Shape | None, above: str = "") -> Iterator[Field]:
    shape = shape or Shape(None, {})
    if isinstance(value, list):
        item = shape.item
        for each in value[:MAX_RECORDS]:
            yield from fields_in(each, item, above)
    elif isinstance(value, dict):
        for name in list(value):
            yield Field(above + name, value, name, shape)
            if isinstance(value.get(name), dict | list):
                yield from fields_in(value[name], shape.field(name), f"{above}{name}.")


def null_paths(reply: Any) -> list[str]:
    return list(dict.fromkeys(each.path for each in fields_in(reply, None) if each.value is None))


def optional_paths(
    reply: Any, shape: Shape | None, *others: NullsSeen | DeclaredNulls
) -> list[str]:
    """Not those that the page has just coped without, in this very reply."""
    known = null_paths(reply)
    return list(
        dict.fromkeys(
            e.path
            for e in fields_in(reply, shape)
            if e.path not in known and not names_an_id(e.name)
            if e.owner.field(e.name).is_nullable
            or e.owner.may_lack(e.name)
            or any(each.has(e.record, e.name) for each in others)
        )
    )


def without(reply: Any, shape: Shape | None, paths: Collection[str]) -> Any:
    reply = deepcopy(reply)
    for each in (e for e in fields_in(reply, shape) if e.path in paths):
        if each.owner.may_lack(each.name) and not each.owner.field(each.name).is_nullable:
            del each.record[each.name]
        else:
            each.record[each.name] = None
    return reply


def written_paths(reply: Any, shape: Shape | None, is_shown: Callable[[str], bool]) -> list[str]:
    def is_written(field: Field) -> bool:
        words, own = words_in(field.name), field.owner.field(field.name)
        is_named = (
            bool(words) and words[-1] in _WRITTEN_BY_USERS and _OF_A_FIXED_FORM.isdisjoint(words)
        )
        if not (is_named and isinstance(field.value, str) and own.is_free_text):
            return False
        is_a_record = any(map(names_an_id, field.record)) or bool(own.node)
        return is_a_record and not _LOOKS_MADE.search(field.value) and is_shown(field.value)

    return list(dict.fromkeys(each.path for each in fields_in(reply, shape) if is_written(each)))


def lengthened(reply: Any, shape: Shape | None, paths: Collection[str]) -> Any:
    reply = deepcopy(reply)
    for each in (
        e for e in fields_in(reply, shape) if e.path in paths and isinstance(e.value, str)
    ):
        length = min(each.owner.field(each.name).max_length or USUAL_LENGTH, MAX_LENGTH)
        text = f"{each.value} {_PROSE * (MAX_LENGTH // len(_PROSE) + 1)}"[:length].rstrip()
        each.record[each.name] = max(each.value, text, key=len)
    return reply


def rejection(shape: Shape, sent: Any) -> Any:
    """It blames the first field that was sent."""
    name = next(iter(next(records_in([sent]), {})), "name")
    named = dict.fromkeys(("field", "loc", "path", "param", "property", "name", "attr"), name)
    return shape.example(
        named | {"type": "invalid", "code": "invalid", "": "This is not accepted."}
    )
