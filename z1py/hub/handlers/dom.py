"""Elements. All locating happens in the page."""

from z1py.contract.dom import DomOperation
from z1py.contract.effects import Action
from z1py.contract.operation import Result
from z1py.hub.effects import act
from z1py.hub.invocation import Invocation


async def handle(call: Invocation, operation: DomOperation) -> Result:
    if isinstance(operation, Action):
        return await act(call, operation)
    return await (await call.document()).ask(operation)
