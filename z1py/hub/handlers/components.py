"""Components and state. They are read in the page, on demand."""

from z1py.contract.components import ComponentOperation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.operation import Result
from z1py.hub.invocation import Invocation


async def handle(call: Invocation, operation: ComponentOperation) -> Result:
    return await (await call.document()).ask(operation)


async def clear_actions(call: Invocation) -> int:
    raise Z1Error(Code.UNSUPPORTED, "Z1 keeps no action log", "Clear rules, requests or console.")
