"""Elements. All locating happens in the page."""

from typing import assert_never

from z1py.contract.dom import Click, DomOperation, Fill, Query
from z1py.contract.input import Perform, PerformClick, PerformFill
from z1py.contract.operation import Result
from z1py.hub.effects import EffectWatch
from z1py.hub.invocation import Invocation, document_of


async def handle(call: Invocation, operation: DomOperation) -> Result:
    match operation:
        case Query():
            return await (await call.document()).ask(operation)
        case Click():
            return await _perform(call, PerformClick(**operation.model_dump()))
        case Fill():
            fields, submit = operation.entries(), operation.submit
            return await _perform(
                call, PerformFill(fields=fields, submit=submit, nth=operation.nth)
            )
        case _:
            assert_never(operation)


async def _perform(call: Invocation, command: Perform) -> Result:
    watch = EffectWatch(call.context, await call.tab())
    turn = await document_of(watch.tab).ask(command)
    return await watch.effects(turn.did, turn.changes)
