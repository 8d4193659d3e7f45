"""From a call to its reply: checks, the handler, the audit trail and the reply's size."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path
from traceback import extract_tb
from typing import Any, assert_never

from z1py.contract.access import Tier
from z1py.contract.browser import UseBrowser
from z1py.contract.catalogue import AnyOperation, arguments_for, parse_operation
from z1py.contract.components import ComponentOperation
from z1py.contract.dom import DomOperation
from z1py.contract.errors import Code, Z1Error
from z1py.contract.navigation import BrowserOperation
from z1py.contract.operation import Result
from z1py.contract.rules import NetworkOperation
from z1py.contract.runtime import RuntimeOperation
from z1py.contract.status import StatusOperation
from z1py.contract.sweep import SweepOperation
from z1py.contract.text import printable
from z1py.contract.wire import Call
from z1py.core.access import check_client, check_tier
from z1py.hub.context import Context
from z1py.hub.invocation import Client, Invocation, Progress
from z1py.hub.notices import news_for
from z1py.hub.pause import PAUSED, paused_error
from z1py.page.absence import with_cause

MAX_REPLY_LENGTH = 20_000


async def dispatch(
    context: Context, client: Client, call: Call, progress: Progress
) -> dict[str, Any]:
    """The `reply` or `failure` message for a call."""
    with suppress(Z1Error):  # Admitting the call raises it again, once the attempt is on record.
        call.arguments = arguments_for(call.tool, call.arguments)
    entry = context.audit.begin(call.mcp_client or "z1", call.tool, call.arguments)
    invocation = Invocation(context, client, entry, progress, call.tab, call.mcp_client is not None)
    kept = client.tab
    try:
        operation = _admit(invocation, call)
        result = await _run_unless_paused(invocation, operation)
        text = printable(result.render())
        reply = {
            "value": result.model_dump(mode="json"),
            "images": [image.model_dump() for image in result.images()],
        }
    except asyncio.CancelledError:
        context.audit.end(entry, "cancelled", "")
        raise
    except Exception as raised:
        tab = context.tabs.named(entry.tab or invocation.requested_tab or "") or kept
        error = await with_cause(context, tab, _as_z1_error(raised))
        never_ran = entry.tier is None or error.code in (Code.PAUSED, Code.INVALID_ARGUMENT)
        if never_ran and (meant := tab or context.tabs.default()):
            entry.tab = meant.id  # So that this tab's panel shows what was tried.
        context.audit.end(entry, "denied" if error.code == Code.DENIED else "failed", str(error))
        return {
            "type": "failure",
            "code": error.code,
            "cause": printable(error.cause),
            "remedy": error.remedy,
            "notices": invocation.notices + news_for(client, context),
        }
    context.audit.end(entry, "ok", text)
    return reply | {
        "type": "reply",
        "text": _cut(text, operation.how_to_narrow),
        "notices": invocation.notices + news_for(client, context),
    }


async def _run_unless_paused(call: Invocation, operation: AnyOperation) -> Result:
    pause, pauses_before_run = call.context.pause, call.client.pauses_before_run
    is_in_run = pauses_before_run is not None
    if is_in_run and pauses_before_run != pause.times_begun:
        # Its tab and its rules have gone, so even a step that only looks would mislead.
        raise paused_error(f"{PAUSED} during this run, which ended it")
    only_selects = isinstance(operation, UseBrowser) and operation.action == "select"
    if not is_in_run and (call.audit.tier == Tier.READ or only_selects):
        pause.end_if_abandoned()
        return await run(call, operation)
    async with pause.guarding():
        return await run(call, operation)


async def run(call: Invocation, operation: AnyOperation) -> Result:
    """Handlers are imported by their first call, so a proxy holds only those that it uses."""
    if isinstance(operation, NetworkOperation):
        from z1py.hub.handlers import network

        return await network.handle(call, operation)
    if isinstance(operation, DomOperation):
        from z1py.hub.handlers import dom

        return await dom.handle(call, operation)
    if isinstance(operation, RuntimeOperation):
        from z1py.hub.handlers import runtime

        return await runtime.handle(call, operation)
    if isinstance(operation, BrowserOperation):
        from z1py.hub.handlers import navigation

        return await navigation.handle(call, operation)
    if isinstance(operation, ComponentOperation):
        from z1py.hub.handlers import components

        return await components.handle(call, operation)
    if isinstance(operation, StatusOperation):
        from z1py.hub.handlers import status

        return await status.handle(call, operation)
    if isinstance(operation, SweepOperation):
        from z1py.hub.handlers import sweep

        return await sweep.handle(call, operation)
    assert_never(operation)


def _admit(invocation: Invocation, call: Call) -> AnyOperation:
    settings = invocation.context.settings
    if call.mcp_client is not None:
        check_client(call.mcp_client, settings.allow_clients)
    operation = parse_operation(call.tool, call.arguments)
    invocation.audit.tool = operation.command
    invocation.audit.tier = operation.needed_tier()
    check_tier(operation.command, invocation.audit.tier, settings.allow)
    return operation


def _as_z1_error(raised: Exception) -> Z1Error:
    if isinstance(raised, Z1Error):
        return raised
    logging.getLogger(__name__).error("A call failed", exc_info=raised)
    # The output of a run's own proxy ends with that run.
    frames = reversed(extract_tb(raised.__traceback__)[-3:])
    places = ", from ".join(f"{Path(each.filename).name}:{each.lineno}" for each in frames)
    cause = f"Z1 failed with {type(raised).__name__} at {places}"
    return Z1Error(Code.INTERNAL, cause, "This is a bug in Z1. Please report it.")


def _cut(text: str, how_to_narrow: str) -> str:
    if len(text) <= MAX_REPLY_LENGTH:
        return text
    ending = f"\n… cut from {len(text):,} characters. {how_to_narrow}."
    return text[: MAX_REPLY_LENGTH - len(ending)] + ending
