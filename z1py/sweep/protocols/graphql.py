"""GraphQL, with a document or as a persisted operation."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse
from graphql.language import ast

from z1py.contract.findings import FixedReply
from z1py.core.batches.graphql import graphql_error
from z1py.core.rules.conditions import Request
from z1py.sweep.effects import READ_BY_PROTOCOL, Effect
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.records import Record, leaves, names_an_id, new_id, records_in
from z1py.sweep.words import has_a_changing_verb, operation_reads

_FIELDS = {"query", "operationName", "variables", "extensions"}


class GraphQL(Protocol):
    rank = 30
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return request.is_graphql

    def operations(self, request: Request) -> list[str]:
        return request.graphql_names

    def effect(self, request: Request, method: str) -> Effect | None:
        in_address, *posted = request.graphql_calls
        if request.headers.get("content-type", "").startswith("application/graphql") and not posted:
            posted = [{"query": (request.body or b"").decode(errors="replace")}]
        is_at_graphql = request.address.segments[-1:] == ("graphql",)
        reads = [graphql_reads(each, is_at_graphql=is_at_graphql) for each in (in_address, *posted)]
        if False in reads:
            return Effect("write", "it is a GraphQL mutation")
        is_whole = not isinstance(request.json, list) or len(posted) == len(request.json)
        if (posted and is_whole and all(reads[1:])) or (method != "POST" and reads[0]):
            return READ_BY_PROTOCOL
        if method == "POST" or not request.is_graphql:
            return None
        # A persisted operation has only its name to go by.
        changing = (each for each in request.graphql_names if not operation_reads(each))
        name = next(filter(has_a_changing_verb, changing), None)
        return Effect("write", f'its operation is "{name}"') if name else READ_BY_PROTOCOL

    def error(self, status: int, message: str, reply: Any) -> FixedReply:
        return FixedReply.of_json(200 if status >= 500 else status, graphql_error(status, message))

    def holds_data(self, reply: Any) -> bool:
        """Not so `PersistedQueryNotFound`, after which the client sends the whole query."""
        return not (isinstance(reply, dict) and reply.get("errors") and not reply.get("data"))

    def success(self, request: Request, reads: list[Read]) -> Any:
        """It has each field that the mutation selects."""
        return _success(request.graphql_calls[-1], list(records_in(each.value for each in reads)))

    def success_statuses(self, request: Request) -> tuple[int, int]:
        return 200, 200


def graphql_reads(call: Any, *, is_at_graphql: bool = False) -> bool | None:
    """None if it holds no document. With further fields it may be a record that has a `query`,
    unless its path says GraphQL."""
    document = call.get("query") if isinstance(call, dict) else None
    if not isinstance(document, str) or not (kinds := _operations_in(document)):
        return None
    if OperationType.MUTATION in kinds:
        return False
    return True if is_at_graphql or call.keys() <= _FIELDS else None


@lru_cache(maxsize=64)  # Every visit sends the same ones.
def _operations_in(document: str) -> frozenset[OperationType]:
    try:
        definitions = parse(document, no_location=True).definitions
    except (GraphQLError, RecursionError):
        return frozenset()
    return frozenset(e.operation for e in definitions if isinstance(e, OperationDefinitionNode))


def _success(call: Record, records: list[Record]) -> Record | None:
    """`records` are those that the page has read, which show the types of fields."""
    try:
        document = parse(str(call.get("query", "")), no_location=True)
    except GraphQLError:  # A persisted operation has no document.
        return None
    operations = [
        each for each in document.definitions if isinstance(each, ast.OperationDefinitionNode)
    ]
    named = [e for e in operations if e.name and e.name.value == call.get("operationName")]
    fragments = fragments_in(document)
    if not operations:
        return None
    filler = _Filler(fragments, records, dict(leaves(call.get("variables"))))
    fields = fields_in((named or operations)[0].selection_set, fragments)
    return {"data": {_key(f): filler.value(f, {}) if f.selection_set else True for f in fields}}


def fragments_in(document: ast.DocumentNode) -> dict[str, ast.FragmentDefinitionNode]:
    return {
        e.name.value: e for e in document.definitions if isinstance(e, ast.FragmentDefinitionNode)
    }


def fields_in(
    selected: ast.SelectionSetNode,
    fragments: dict[str, ast.FragmentDefinitionNode],
    within: tuple[str, ...] = (),
) -> Iterator[ast.FieldNode]:
    for each in selected.selections:
        if isinstance(each, ast.FieldNode):
            yield each
        elif isinstance(each, ast.InlineFragmentNode):
            yield from fields_in(each.selection_set, fragments, within)
        elif isinstance(each, ast.FragmentSpreadNode):
            name = each.name.value
            if name in fragments and name not in within:
                yield from fields_in(fragments[name].selection_set, fragments, (*within, name))


class _Filler:
    def __init__(
        self, fragments: dict[str, ast.FragmentDefinitionNode], records: list[Record], sent: Record
    ) -> None:
        self._fragments = fragments
        self._records = records
        self._sent = sent

    def value(self, field: ast.FieldNode, template: Record) -> Any:
        name = field.name.value
        if name.lower().endswith(("error", "errors")):
            return [] if name.endswith("s") else None
        if name in template and (field.selection_set or not names_an_id(name)):
            return template[name] if field.selection_set else self._sent.get(name, template[name])
        if field.selection_set:
            return self._object(name, list(fields_in(field.selection_set, self._fragments)))
        if name == "id":
            return self._sent.get(name, new_id(template.get(name, "")))
        return self._sent.get(name, template.get(name, name in ("ok", "success") or name))

    def _object(self, name: str, fields: list[ast.FieldNode]) -> Record:
        wanted = {each.name.value for each in fields} - {"__typename"}
        alike = [each for each in self._records if wanted & each.keys()]
        template = max(alike, key=lambda each: len(wanted & each.keys()), default={})
        template = {"__typename": name[:1].upper() + name[1:]} | template
        return {_key(each): self.value(each, template) for each in fields}


def _key(field: ast.FieldNode) -> str:
    return (field.alias or field.name).value


PROTOCOL = GraphQL()
