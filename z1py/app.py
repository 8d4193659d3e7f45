"""Wires the proxy process. The proxy and the hub meet only in the objects that are made here."""

import asyncio
import math
import os
import secrets
import socket
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.timing import EXIT_SECONDS, LOAD_SECONDS, POLL_SECONDS
from z1py.core.rules.book import RuleBook
from z1py.core.secrets.redaction import redact_text
from z1py.core.traffic.captures import CaptureLog
from z1py.hub.context import Context
from z1py.hub.debug_log import start_debug_log
from z1py.hub.gateway import Gateway
from z1py.proxy.interception.server_calls import Servers
from z1py.system import on_stop_signal, run_loop
from z1py.workspace.agents.mcp_config import register_server
from z1py.workspace.dev_server.address_search import AddressSearch
from z1py.workspace.dev_server.preload import Preload
from z1py.workspace.dev_server.process import DevServer, is_listening
from z1py.workspace.own_port import listen_on_loopback
from z1py.workspace.session import Claim, Session, claim_project
from z1py.workspace.settings import Options, Settings
from z1py.workspace.state import page_credential, state_folder

if TYPE_CHECKING:
    from z1py.sweep.sweeper import Sweeper

LAST_LINES = 15
OTHER_AGENTS = "Claude Code finds it there; `z1 setup` connects other agents."
FIRST_STEPS = """\
Open Z1's address, not the dev server's. Then ask your agent:
  "Use Z1 to find the loading and error states that my app gets wrong.\""""

Say = Callable[[str], None]
T = TypeVar("T")


def run(options: Options, say: Say, warn: Say) -> None:
    """Serves until a signal or `z1 stop`. `options` hold a target, a command to spawn, or both."""
    with claim_project(options.project) as claim:
        start_debug_log(options.project)
        run_loop(App(options, listen_on_loopback(options.port), say, warn).run(claim))


class App:
    def __init__(self, options: Options, sockets: list[socket.socket], say: Say, warn: Say) -> None:
        self._options = options
        self._sockets = sockets
        self._say = say
        self._warn = warn
        self._own = Origin("http", "localhost", sockets[0].getsockname()[1])
        self._stopping = asyncio.Event()
        self._child: DevServer | None = None
        self._preload = Preload(options.project) if options.preload else None
        if options.spawn:
            log = state_folder(options.project) / "dev-server.log"
            given = isinstance(options, Settings) and options.target
            target = given or AddressSearch(self._own.port)
            self._child = DevServer(
                options.spawn, options.project, target, log, warn, self._preload
            )

    async def run(self, claim: Claim) -> None:
        on_stop_signal(self._stopping.set)
        if self._preload:
            self._preload.install()
        async with AsyncExitStack() as on_exit:
            if self._child:
                on_exit.push_async_callback(self._child.stop)
                await self._child.start()
            if isinstance(self._options, Settings):
                await self._serve(self._options, claim)
            elif target := await self._until_stopped(self._find_target(claim)):
                await self._serve(self._options.aimed_at(target, "the dev server"), claim)

    async def _until_stopped(self, work: Coroutine[Any, Any, T]) -> T | None:
        working, stopping = asyncio.create_task(work), asyncio.create_task(self._stopping.wait())
        done, pending = await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        return working.result() if working in done else None

    async def _find_target(self, claim: Claim) -> Origin:
        assert self._child is not None
        claim.publish_starting(str(self._own))
        reminder = asyncio.get_running_loop().call_later(
            LOAD_SECONDS,
            self._warn,
            "still waiting for the dev server to print its address. "
            "If it never does, give its port as TARGET and the command with --spawn.",
        )
        try:
            target = await self._await_start(self._child)
        finally:
            reminder.cancel()
        if target is None:
            raise self._failed_start(self._child)
        return target

    async def _serve(self, settings: Settings, claim: Claim) -> None:
        rules = RuleBook(time.monotonic)
        captures = CaptureLog(time.monotonic, settings.request_buffer, keeps_bodies=settings.bodies)
        token, credential = secrets.token_urlsafe(32), page_credential(settings.project)
        servers = Servers(self._preload, self._own) if self._preload else None
        on_exit = AsyncExitStack()

        @cache
        def sweeper() -> "Sweeper":
            """Made by the first sweep, whose imports would slow every start."""
            from z1py.hub.lane_hub import PrivateHub
            from z1py.sweep.safety.broker import TokenBroker
            from z1py.sweep.sweeper import Sweeper

            context.brokers.append(broker := TokenBroker(context.tabs, rules.announce))
            made = Sweeper(
                settings,
                self._own,
                context.tickets,
                broker,
                partial(PrivateHub, settings, self._own),
                servers,
            )
            on_exit.push_async_callback(made.close)
            on_exit.push_async_callback(context.sweep_jobs.close)
            return made

        context = Context(
            settings, self._own, captures, self._child, rules, self._stopping, sweeper
        )
        gateway = Gateway(context, token, credential, self._explain_down, servers)
        async with on_exit:
            await gateway.proxy.start(self._sockets, allow_other_users=settings.allow_other_users)
            on_exit.push_async_callback(gateway.close)
            self._announce(settings, claim, token)
            await self._until_stopped(self._watch_dev_server(settings, captures))

    def _announce(self, settings: Settings, claim: Claim, token: str) -> None:
        """The address comes last, so that whoever reads it finds everything in place."""
        claim.publish(
            Session(
                project=settings.project,
                url=str(self._own),
                token=token,
                pid=os.getpid(),
                allow_clients=settings.allow_clients,
            )
        )
        lines = [f"Z1 is at {self._own}, in front of port {settings.target.port}"]
        if settings.mcp_json:
            try:
                if written := register_server(settings.project):
                    lines += [written, OTHER_AGENTS]
            except Z1Error as error:
                self._warn(str(error))
            lines.append(FIRST_STEPS)
        self._say("\n".join(lines))

    async def _watch_dev_server(self, settings: Settings, captures: CaptureLog) -> None:
        """Ends only by raising, when the dev server has failed to start."""
        target, child = settings.target, self._child
        if child is None and not await is_listening(target):
            self._warn(f"nothing listens on {target.authority} yet. Start it, or use --spawn CMD.")
        # It may come up, answer and crash between two looks at its port.
        if child and not await self._await_start(child) and not captures.has_reply_from(target):
            raise self._failed_start(child)
        if settings.open:
            import webbrowser

            await asyncio.to_thread(webbrowser.open, str(self._own))
        if child and child.exit_code is None:
            await child.wait()
            self._warn(f"{self._explain_down()}\nZ1 goes on, and serves it again once it is back.")
        await asyncio.Future()

    async def _await_start(self, child: DevServer) -> Origin | None:
        """None if the command ended first."""
        deadline = math.inf
        while time.monotonic() < deadline:
            if address := await child.address():
                return address
            if child.exit_code is not None and deadline == math.inf:
                # A command may end well, and leave the server running behind it.
                deadline = time.monotonic() + (EXIT_SECONDS if await child.wait() == 0 else 0)
            await asyncio.sleep(POLL_SECONDS)
        return None

    def _failed_start(self, child: DevServer) -> Z1Error:
        if output := child.tail(LAST_LINES):
            self._warn("the command's last output:\n" + "\n".join(f"  {line}" for line in output))
        options, missed, check = self._options, "an address", ""
        if isinstance(options, Settings):
            missed, check = options.target.authority, ", and check that TARGET is its port"
        return Z1Error(
            Code.DEV_SERVER_DOWN,
            f"{options.spawn!r} exited with code {child.exit_code} before it served {missed}",
            f"Run it by itself to see why{check}.",
        )

    def _explain_down(self) -> str | None:
        child = self._child
        if child is None:
            return None
        if child.exit_code is not None:
            state = f"The dev server exited with code {child.exit_code}."
        elif child.moved_to:
            state = f"The dev server says that it is at {child.moved_to}. Make that Z1's target."
        else:
            state = "The dev server is starting."
        return redact_text("\n".join([state, *child.tail(LAST_LINES)]))
