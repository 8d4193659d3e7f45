"""The fields that the project's own source declares as nullable, for an API with no schema.

It reads TypeScript's and Zod's types of records, and Prisma's and Drizzle's tables.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from z1py.sweep.records import Record, names_an_id
from z1py.sweep.words import listed, words_in
from z1py.workspace.source_files import text_of, walk

FEWEST_SHARED_FIELDS = 3
_SHARE_OF_COLUMNS = 0.7  # The server may add a count or a formatted date.
_MOST_NESTING = 4
_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".vue", ".svelte", ".prisma")
_COMMENT = re.compile(r"(?s)(?<!\S)(/\*.*?(\*/|\Z)|//[^\n]*)")
_BLOCK = re.compile(r"\{([^{}]*)\}")
_BRACKETED = re.compile(r"\([^()]*\)|<[^<>]*>|\[[^][]*\]")
_CONTINUED_LINE = re.compile(r"\n[ \t]*(?=[|.])")
_MEMBER = re.compile(r"\s*(?:readonly )?[\"']?(\w+)[\"']?(\??):\s*(.+)")
_OF_A_TYPE = re.compile(r"(string|number|boolean|z\.\w+)\b")
_NULLABLE = re.compile(r"(^|\|)\s*null\s*(\||$)|\.null(able|ish)\b")
_OPTIONAL = re.compile(r"\.(optional|nullish)\b|\bundefined\b")
_DRIZZLES_COLUMN = re.compile(
    r"(\w\.)?(text|(var)?char|(big|small)?int(eger)?|real|numeric|decimal|boolean|timestamp|date"
    r"|jsonb?)\b"
)
_ALWAYS_SET = re.compile(r"\.(notNull|primaryKey|generated|\$?default)|@default|@updatedAt")
_MODEL = re.compile(r"(?m)^model \w+\s*\{([^{}]*)\}")
_COLUMN = re.compile(r"(?m)^[ \t]*(\w+)[ \t]+(\S+)(.*)")
# Generated types call these nullable, though the database fills them in.
_FILLED_IN = listed("created updated inserted modified")


@dataclass(frozen=True)
class _Kind:
    fields: frozenset[str]
    nullable: frozenset[str]
    required: frozenset[str] | None  # None for a table, of which a reply has any columns.

    def fits(self, record: Record) -> bool:
        shared = self.fields.intersection(record)
        if len(shared) < FEWEST_SHARED_FIELDS:
            return False
        if self.required is None:
            return len(shared) >= len(record) * _SHARE_OF_COLUMNS
        return self.required <= shared


class DeclaredNulls:
    def __init__(self, project: Path) -> None:
        self._kinds: dict[str, set[_Kind]] = defaultdict(set)  # By each of their fields.
        for kind in (each for each in _kinds_in(project) if any(map(names_an_id, each.fields))):
            for name in kind.fields:
                self._kinds[name].add(kind)

    def has(self, record: Record, name: str) -> bool:
        """All declarations that fit the record must agree."""
        fitting = [each for each in self._kinds.get(name, ()) if each.fits(record)]
        is_filled_in = not _FILLED_IN.isdisjoint(words_in(name))
        return bool(fitting) and not is_filled_in and all(name in e.nullable for e in fitting)


def _kinds_in(project: Path) -> Iterator[_Kind]:
    for path in (each for each in walk(project) if each.suffix in _SUFFIXES):
        text = text_of(path)
        if path.suffix == ".prisma":
            yield from map(_of_a_model, _MODEL.findall(_COMMENT.sub("", text)))
        elif re.search(r": (string|number|z\.)|\.primaryKey\(", text):
            yield from _of_a_script(text)


def _of_a_model(body: str) -> _Kind:
    columns = _COLUMN.findall(body)
    nullable = (n for n, kind, rest in columns if kind[-1] == "?" and not _ALWAYS_SET.search(rest))
    return _Kind(frozenset(name for name, *_ in columns), frozenset(nullable), None)


def _of_a_script(text: str) -> Iterator[_Kind]:
    """From the innermost braces outwards. Their members tell a type from an object or a body."""
    text = _COMMENT.sub("", text)
    for _ in range(_MOST_NESTING):
        yield from filter(None, map(_of_a_block, _BLOCK.findall(text)))
        text = _BLOCK.sub("object", text)


def _of_a_block(body: str) -> _Kind | None:
    if body.count(":") < FEWEST_SHARED_FIELDS:
        return None
    for _ in range(_MOST_NESTING):
        body = _BRACKETED.sub("", body)
    parts = re.split(r"[;,\n]", _CONTINUED_LINE.sub("", body))
    members = [found for each in parts if (found := _MEMBER.fullmatch(each.rstrip()))]
    fields = frozenset(each[1] for each in members)
    if any(".primaryKey" in each[3] for each in members):
        columns = (each for each in members if _DRIZZLES_COLUMN.match(each[3]))
        return _Kind(fields, frozenset(e[1] for e in columns if not _ALWAYS_SET.search(e[3])), None)
    if not any(_OF_A_TYPE.match(each[3]) for each in members):
        return None
    nullable = frozenset(each[1] for each in members if _NULLABLE.search(each[3]))
    return _Kind(
        fields, nullable, frozenset(e[1] for e in members if not (e[2] or _OPTIONAL.search(e[3])))
    )
