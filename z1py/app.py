"""Wires the proxy process. The proxy and the hub meet only in the objects that are made here."""

import asyncio
import os
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.core.captures import CaptureLog
from z1py.core.redaction import redact_text
from z1py.core.rules import RuleBook
from z1py.hub.context import Context
from z1py.hub.server import Hub
from z1py.proxy.server import Proxy
from z1py.system import on_stop_signal, run_loop
from z1py.workspace.dev_server import DevServer, is_listening
from z1py.workspace.mcp_config import register_server
from z1py.workspace.own_port import listen_on_loopback
from z1py.workspace.session import Claim, Session, claim_project
from z1py.workspace.settings import Settings
from z1py.workspace.state import page_credential, state_folder

POLL_SECONDS = 0.1
DETACH_SECONDS = 5  # For a command that ends well and leaves the server running behind it.
LAST_LINES = 15

Say = Callable[[str], None]


def run(settings: Settings, say: Say, warn: Say) -> None:
    """Serves until a signal or `z1 stop`."""
    with claim_project(settings.project) as claim:
        run_loop(App(settings, listen_on_loopback(settings.port), say, warn).serve(claim))


class App:
    def __init__(
        self, settings: Settings, sockets: list[socket.socket], say: Say, warn: Say
    ) -> None:
        self._settings = settings
        self._sockets = sockets
        self._say = say
        self._warn = warn
        self._own = Origin("http", "localhost", sockets[0].getsockname()[1])
        self._child: DevServer | None = None
        if settings.spawn:
            log = state_folder(settings.project) / "dev-server.log"
            self._child = DevServer(settings.spawn, settings.project, settings.target, log, warn)

    async def serve(self, claim: Claim) -> None:
        settings = self._settings
        stopping = asyncio.Event()
        on_stop_signal(stopping.set)
        rules = RuleBook(time.monotonic)
        captures = CaptureLog(time.monotonic, settings.request_buffer, keeps_bodies=settings.bodies)
        token, credential = secrets.token_urlsafe(32), page_credential(settings.project)
        hub = Hub(
            Context(settings, self._own, rules, captures, self._child, stopping), token, credential
        )
        proxy = Proxy(
            settings.target,
            rules,
            captures,
            hub.handle,
            credential,
            settings.relay,
            self._explain_down,
        )
        async with AsyncExitStack() as on_exit:
            if self._child:
                on_exit.push_async_callback(self._child.stop)
                await self._child.start()
            await proxy.start(self._sockets)
            on_exit.push_async_callback(proxy.stop)
            on_exit.push_async_callback(hub.close)
            self._announce(claim, token)
            watching = asyncio.create_task(self._watch_dev_server())
            on_exit.callback(watching.cancel)
            watching.add_done_callback(lambda _: stopping.set())
            await stopping.wait()
            if watching.done():
                watching.result()

    def _announce(self, claim: Claim, token: str) -> None:
        """The address comes last, so that whoever reads it finds everything in place."""
        settings = self._settings
        claim.publish(
            Session(
                project=settings.project,
                url=str(self._own),
                token=token,
                pid=os.getpid(),
                allow_clients=settings.allow_clients,
            )
        )
        written = None
        try:
            written = register_server(settings.project) if settings.mcp_json else None
        except Z1Error as error:
            self._warn(str(error))
        self._say(f"Z1 is at {self._own}, in front of port {settings.target.port}")
        if written:
            self._say(written)

    async def _watch_dev_server(self) -> None:
        """Ends only by raising, when the dev server has failed to start."""
        target, child = self._settings.target, self._child
        if child is None and not await is_listening(target):
            self._warn(f"nothing listens on {target.authority} yet. Start it, or use --spawn CMD.")
        if child:
            await self._await_start(child)
        if self._settings.open:
            import webbrowser

            await asyncio.to_thread(webbrowser.open, str(self._own))
        if child and child.exit_code is None:
            await child.wait()
            self._warn(f"{self._explain_down()}\nZ1 goes on, and serves it again once it is back.")
        await asyncio.Future()

    async def _await_start(self, child: DevServer) -> None:
        while child.exit_code is None:
            if await is_listening(self._settings.target):
                return
            await asyncio.sleep(POLL_SECONDS)
        if await child.wait() == 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(DETACH_SECONDS):
                    while not await is_listening(self._settings.target):
                        await asyncio.sleep(POLL_SECONDS)
                    return
        if output := child.tail(LAST_LINES):
            self._warn("the command's last output:\n" + "\n".join(f"  {line}" for line in output))
        raise Z1Error(
            Code.DEV_SERVER_DOWN,
            f"{self._settings.spawn!r} exited with code {child.exit_code} "
            f"before it served {self._settings.target.authority}",
            "Run it by itself to see why, and check that TARGET is its port.",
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
