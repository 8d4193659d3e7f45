"""The state of each link, exports, and stopping."""

import asyncio
import os
import time
from typing import assert_never

from z1py.contract.exports import Har, ReadHar, ReadRecording, ReadSignIn
from z1py.contract.operation import Result
from z1py.contract.status import (
    AuditTrail,
    CleanSlate,
    DevServerRecord,
    ProxyStatus,
    ReadAudit,
    Status,
    StatusOperation,
    Stop,
    Stopping,
)
from z1py.contract.storage_state import LoadStorageState, ReadStorageState
from z1py.core.scenarios.recording import record
from z1py.core.scenarios.sign_in import recording_of_sign_in
from z1py.core.secrets.redaction import redact_text
from z1py.core.traffic.har import har_log
from z1py.hub.context import Context
from z1py.hub.debug_log import debug_log_path
from z1py.hub.handlers import storage_state
from z1py.hub.handlers.clean_slate import hold_clean_slate
from z1py.hub.invocation import Invocation
from z1py.hub.notices import connection_warning
from z1py.page.dev_server_check import scheme_mistake
from z1py.workspace import open_files
from z1py.workspace.dev_server.preload import Preload
from z1py.workspace.dev_server.process import is_listening
from z1py.workspace.settings import Settings


async def handle(call: Invocation, operation: StatusOperation) -> Result:
    context = call.context
    match operation:
        case Status():
            return await _status(call, operation)
        case ReadAudit():
            return AuditTrail(entries=list(context.audit), dropped=context.audit.dropped)
        case ReadHar():
            await call.hear_from_pages()
            return Har(log=har_log(context.captures.all(), time.time() - time.monotonic()))
        case ReadRecording():
            epoch = time.time() - time.monotonic()
            return record(context.audit, context.captures, context.own, epoch, operation.last)
        case ReadSignIn():
            return recording_of_sign_in(context.sign_in)
        case ReadStorageState():
            return await storage_state.read(call)
        case LoadStorageState():
            return await storage_state.load(call, operation)
        case CleanSlate():
            return await hold_clean_slate(call)
        case Stop():
            asyncio.get_running_loop().call_soon(context.stopping.set)  # After this reply.
            return Stopping(pid=os.getpid())
        case _:
            assert_never(operation)


async def _status(call: Invocation, asked: Status) -> ProxyStatus:
    context = call.context
    await call.hear_from_pages()
    dev_server = await _dev_server(context)
    child = context.dev_server
    lines = asked.logs or (0 if dev_server.up else 10)
    warnings = list(filter(None, [connection_warning(context)]))
    if shortage := open_files.shortage():
        warnings.append(str(shortage))
    if asked.logs and not child:
        warnings.append("Z1 has the dev server's output only if it started it, with --spawn")
    kept = call.client.tab
    current = kept if kept and kept.document else context.tabs.default()
    return ProxyStatus(
        url=str(context.own),
        project=str(context.settings.project),
        dev_server=dev_server,
        flags=_flags(context.settings),
        rules=len(context.rules.active()),
        tabs=[tab.record(current=tab is current) for tab in context.tabs.open()],
        build_error=context.builds.error(),
        picked=current.picked if current else None,
        warnings=warnings,
        preload=_missing_preload(context) if dev_server.up else None,
        debug_log=str(debug_log_path(context.settings.project)),
        logs=[redact_text(line) for line in child.tail(lines)] if child and lines else [],
    )


def _missing_preload(context: Context) -> str | None:
    settings = context.settings
    preload = Preload(settings.project)
    is_missing = (
        settings.preload and not context.dev_server and not preload.key_of(settings.target.port)
    )
    return (
        preload.assignment if is_missing and (settings.project / "package.json").exists() else None
    )


async def _dev_server(context: Context) -> DevServerRecord:
    target, child = context.settings.target, context.dev_server
    up, remedy = await is_listening(target), None
    if up and (mistake := await scheme_mistake(target, context.captures)):
        up, state, remedy = False, mistake.cause, mistake.remedy
    elif up:
        state = "up"
    elif child is None:
        state = "down; start it, or run z1 proxy with --spawn"
    elif child.exit_code is not None:
        state = f"exited with code {child.exit_code}"
    elif child.moved_to:
        state = f"not there; it says that it is at {child.moved_to}, so make that the target"
    else:
        state = "starting"
    pid = child.pid if child else None
    return DevServerRecord(url=str(target), up=up, state=state, pid=pid, remedy=remedy)


def _flags(settings: Settings) -> list[str]:
    switches = {
        "--console": settings.console,
        "--bodies": settings.bodies,
        "--allow-https": settings.allow_https,
        "--allow-other-users": settings.allow_other_users,
        "--no-csp": not settings.csp,
        "--no-preload": not settings.preload,
        "--no-panel": not settings.panel,
    }
    return [
        f"--allow {settings.allow}",
        *(flag for flag, on in switches.items() if on),
        *(f"--relay {origin}" for origin in settings.relay),
    ]
