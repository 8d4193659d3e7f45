"""Evaluation, the console and storage."""

from typing import assert_never

from z1py.contract.operation import Result
from z1py.contract.runtime import Console, ConsoleEntries, Eval, RuntimeOperation, Storage
from z1py.hub.context import Context
from z1py.hub.invocation import Invocation


async def handle(call: Invocation, operation: RuntimeOperation) -> Result:
    match operation:
        case Eval():
            return await (await call.document()).ask(operation, operation.timeout_ms / 1000)
        case Storage():
            return await (await call.document()).ask(operation)
        case Console():
            await call.hear_from_pages()
            return _console(call.context, operation)
        case _:
            assert_never(operation)


def _console(context: Context, wanted: Console) -> ConsoleEntries:
    log = context.console
    # A cursor from before the proxy restarted would hide everything.
    since = wanted.since if wanted.since and wanted.since <= log.cursor else 0
    found = [entry for entry in log.since(since) if wanted.level in (None, entry.level)]
    return ConsoleEntries(
        entries=found[-wanted.n :],
        cursor=log.cursor,
        earlier=max(0, len(found) - wanted.n),
        dropped=log.dropped,
        console_captured=context.settings.console,
    )
