"""A GraphQL schema, as the shape of the reply to one query."""

from graphql import (
    GraphQLError,
    GraphQLSchema,
    get_named_type,
    get_nullable_type,
    is_list_type,
    is_non_null_type,
    is_object_type,
    parse,
)
from graphql.language import ast
from graphql.type import GraphQLObjectType, GraphQLOutputType

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols.graphql import fields_in, fragments_in
from z1py.sweep.schemas.shapes import Node, Shape


class GraphQLApi:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema

    def reply_shape(self, request: Request, status: int) -> Shape | None:
        try:
            document = parse(str(request.graphql_calls[-1]["query"]), no_location=True)
        except (GraphQLError, LookupError, RecursionError):
            return None
        operations = (e for e in document.definitions if isinstance(e, ast.OperationDefinitionNode))
        operation, root = next(operations, None), self._schema.query_type
        if not (operation and root and status == 200):
            return None
        data = _object(root, operation.selection_set, fragments_in(document), is_trusted=False)
        return Shape({"properties": {"data": data}}, {})


def _object(
    kind: GraphQLObjectType,
    selected: ast.SelectionSetNode,
    fragments: dict[str, ast.FragmentDefinitionNode],
    *,
    is_trusted: bool = True,
) -> Node:
    """A field is nullable unless its author has said otherwise, which some never do."""
    is_trusted &= any(is_non_null_type(e.type) for name, e in kind.fields.items() if name != "id")
    properties = {}
    for field in (e for e in fields_in(selected, fragments) if e.name.value in kind.fields):
        own = kind.fields[field.name.value].type
        nullable = {"nullable": is_trusted and not is_non_null_type(own)}
        properties[(field.alias or field.name).value] = _value(own, field, fragments) | nullable
    return {"properties": properties}


def _value(
    kind: GraphQLOutputType, field: ast.FieldNode, fragments: dict[str, ast.FragmentDefinitionNode]
) -> Node:
    named = get_named_type(kind)
    node: Node = {} if named.name == "String" else {"format": named.name}
    if is_object_type(named) and isinstance(named, GraphQLObjectType) and field.selection_set:
        node = _object(named, field.selection_set, fragments)
    return {"type": "array", "items": node} if is_list_type(get_nullable_type(kind)) else node  # type: ignore[call-overload,unused-ignore]
