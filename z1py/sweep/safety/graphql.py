"""Whether a GraphQL request only reads."""

from functools import lru_cache
from typing import Any

from graphql import GraphQLError, OperationDefinitionNode, OperationType, parse

_FIELDS = {"query", "operationName", "variables", "extensions"}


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
