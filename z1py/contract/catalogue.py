"""Every operation, and the way from a name and JSON arguments to one."""

from typing import Any, get_args

from z1py.contract.arguments import as_meant
from z1py.contract.components import ComponentOperation
from z1py.contract.dom import DomOperation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.exports import SignInTyped
from z1py.contract.model import nearest, validated
from z1py.contract.navigation import BrowserOperation
from z1py.contract.panel import PanelRequest
from z1py.contract.rules import NetworkOperation
from z1py.contract.runtime import RuntimeOperation
from z1py.contract.sources import SourceRequest
from z1py.contract.status import StatusOperation
from z1py.contract.sweep import SweepOperation
from z1py.contract.wire import LoadPart

AnyOperation = (
    StatusOperation
    | NetworkOperation
    | DomOperation
    | BrowserOperation
    | RuntimeOperation
    | ComponentOperation
    | SweepOperation
)
OPERATIONS: dict[str, type[AnyOperation]] = {kind.command: kind for kind in get_args(AnyOperation)}
TOOLS = {name: kind for name, kind in OPERATIONS.items() if kind.is_tool}

# What a page may ask of the hub. None of it is an operation.
PageRequest = LoadPart | PanelRequest | SourceRequest | SignInTyped
PAGE_REQUESTS: dict[str, type[PageRequest]] = {kind.command: kind for kind in get_args(PageRequest)}


def operation_named(name: str) -> type[AnyOperation]:
    """The `z1_` prefix may be left out."""
    name = name[:100].lower()
    if kind := OPERATIONS.get(name) or OPERATIONS.get(f"z1_{name}"):
        return kind
    meant = nearest(name.removeprefix("z1_"), (tool.removeprefix("z1_") for tool in TOOLS))
    remedy = f"Did you mean z1_{meant}?" if meant else f"The tools are {', '.join(TOOLS)}."
    raise Z1Error(Code.INVALID_ARGUMENT, f"there is no tool {name[:80]!r}", remedy)


def arguments_for(name: str, given: Any) -> Any:
    """In the one spelling that handlers, the audit trail and recordings know."""
    kind = operation_named(name)
    arguments = as_meant(kind, given, kind.command)
    if not isinstance(arguments, dict):
        return arguments
    # Models often send null for an argument that they mean to leave out.
    optional = {key for key, field in kind.model_fields.items() if not field.is_required()}
    return {k: v for k, v in arguments.items() if v is not None or k not in optional}


def parse_operation(name: str, arguments: Any) -> AnyOperation:
    kind = operation_named(name)
    return validated(kind, arguments_for(name, arguments), kind.command)
