"""Keeps one MCP client connected, through the restarts and crashes of a server in the making."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from typing import Literal

import anyio
from mcp import Client, MCPError, types
from mcp.client import IncomingMessage, advertise
from mcp.client.oauth import AuthorizationRequiredError, OAuthError
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from z1py.contract.text import compact_json
from z1py.workbench.board import Board, Json
from z1py.workbench.client_settings import ClientSettings, with_revision_offer
from z1py.workbench.lists import Lists, isolate_bad_tools, wire
from z1py.workbench.problems import Failure, Problem, is_disconnection, root_of
from z1py.workbench.questions import Questions
from z1py.workbench.sign_in import SignIn
from z1py.workbench.tool_calls import admit_tasks
from z1py.workbench.transports import Transport

FIRST_PAUSE_SECONDS = 0.25
SLOW_SECONDS = 5
POLL_SECONDS = 2
POLLS_PER_FULL_LOAD = 5
LIST_CHANGES = (
    types.ToolListChangedNotification,
    types.ResourceListChangedNotification,
    types.PromptListChangedNotification,
)

Status = Literal["connecting", "connected", "down", "signed_out"]


@dataclass(frozen=True)
class Session:
    client: Client
    lists: Lists


class Connection:
    def __init__(self, transport: Transport, board: Board, sign_in: SignIn | None) -> None:
        self.questions = Questions(board)
        self.settings = ClientSettings(board)
        self._transport = transport
        self._board = board
        self._sign_in = sign_in
        self._session: Session | None = None
        self._server: Json | None = None
        self._connections = self._restarts = 0
        self._problem: Problem | None = None
        self._crash: Problem | None = None
        self._attempt: anyio.CancelScope | None = None
        self._stopping = False
        self._stale = asyncio.Event()
        self._settled = asyncio.Event()
        self._announce("connecting")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_connected())
        try:
            yield
        finally:
            # Not `task.cancel()`, which would cut short the SDK's ending of the process.
            self._stopping = True
            self.restart()
            await task

    def restart(self) -> None:
        self._crash = self._session = None
        self._restarts += 1
        self._announce("connecting")
        if self._attempt:
            self._attempt.cancel()

    def refresh(self) -> None:
        """Loads the lists again or, while the server is down, tries it at once."""
        self._stale.set()

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Whatever goes wrong inside comes out as a `Failure`."""
        await self._settled.wait()
        if (session := self._session) is None:
            raise Failure(self._problem or Problem("The server is restarting", "Try again."))
        restarts = self._restarts
        try:
            yield session
        except Exception as error:
            if self._restarts > restarts:
                raise Failure(Problem("Your restart has ended this call")) from error
            if is_disconnection(error):
                self.refresh()
            if self._sign_in and isinstance(error, OAuthError):
                raise Failure(await self._sign_in.refused(error)) from error
            problem = self._transport.explain(error)
            raise Failure(with_revision_offer(problem, error, session.client)) from error

    async def _keep_connected(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while not self._stopping:
            with anyio.CancelScope() as self._attempt:
                connections, began = self._connections, anyio.current_time()
                try:
                    await self._connect()
                except Exception as raised:
                    error = root_of(raised)
                    was_connected = self._connections > connections
                    if was_connected and anyio.current_time() - began > SLOW_SECONDS:
                        pause = FIRST_PAUSE_SECONDS
                    if not was_connected and await self._transport.finds_another_way():
                        continue
                    await self._report(error, was_connected)
                    self._stale.clear()
                    needs_a_person = isinstance(error, AuthorizationRequiredError)
                    with anyio.move_on_after(None if needs_a_person else pause):
                        await self._stale.wait()
                    pause = min(2 * pause, self._transport.longest_pause)

    async def _report(self, error: BaseException, was_connected: bool) -> None:
        if self._sign_in and isinstance(error, OAuthError):
            self._announce("signed_out", await self._sign_in.refused(error))
            return
        explain = self._transport.explain if was_connected else self._transport.explain_handshake
        problem = explain(error)
        if was_connected:
            self._board.write("workbench", problem.cause)
            self._crash = problem if self._transport.kind == "stdio" else None
        self._announce("down", problem)

    async def _connect(self) -> None:
        client = Client(
            self._transport.open(),
            mode=self.settings.mode,
            client_info=types.Implementation(name="z1-workbench", version=version("z1py")),
            extensions=[advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})],
            middleware=[isolate_bad_tools, admit_tasks],
            message_handler=self._on_message,
            elicitation_callback=self.questions.elicit,
            sampling_callback=self.questions.sample,
            list_roots_callback=self.settings.list_roots,
            log_level="debug",
            validate_tool_results=False,  # A mismatch is shown beside the result.
            cache=None,
        )
        # No time limit: `npx` may be downloading the server, or a debugger holding it.
        slow = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._report_slow)
        try:
            async with client, anyio.create_task_group() as tasks:
                slow.cancel()
                tasks.start_soon(self._listen, client)
                lists = Lists(client, self._board, restarts_unseen=self._transport.kind == "http")
                await self._follow(Session(client, lists))
        finally:
            slow.cancel()
            self._session = None

    async def _follow(self, session: Session) -> None:
        client = session.client
        self._session = session
        self._connections += 1
        self._server = {
            **(wire(client.server_info) if client.server_info else {}),
            "protocol": client.protocol_version,
            "instructions": client.instructions,
        }
        self._stale.clear()
        if self._sign_in:
            await self._sign_in.accepted()
        self._announce("connected")
        await session.lists.load()
        with suppress(MCPError):
            await self.settings.tell_log_level(client)
        # An HTTP server can restart without a sign, so it is asked while a page is open.
        patience = POLL_SECONDS if self._transport.kind == "http" else None
        for poll in count(1):
            with anyio.move_on_after(patience):
                await self._stale.wait()
            if self._stale.is_set():
                self._stale.clear()
                await session.lists.load()
            elif self._board.is_watched and (
                poll % POLLS_PER_FULL_LOAD == 0 or await session.lists.load(["tools"])
            ):
                await session.lists.load()

    async def _listen(self, client: Client) -> None:
        """From revision 2026-07-28 on, a server tells of changes only when asked to."""
        with suppress(ListenNotSupportedError, MCPError):
            while True:
                try:
                    async with client.listen(
                        tools_list_changed=True,
                        prompts_list_changed=True,
                        resources_list_changed=True,
                    ) as changes:
                        async for _ in changes:
                            self.refresh()
                except SubscriptionLost:
                    self.refresh()
                await anyio.sleep(POLL_SECONDS)

    async def _on_message(self, message: IncomingMessage) -> None:
        if isinstance(message, LIST_CHANGES):
            self.refresh()
        elif isinstance(message, types.LoggingMessageNotification):
            data = message.params.data
            text = data if isinstance(data, str) else compact_json(data)
            self._board.write("log", f"{message.params.level}: {text}")

    def _report_slow(self) -> None:
        cause = f"The server has not answered in {SLOW_SECONDS} s"
        remedy = "The workbench keeps waiting."
        if self._transport.kind == "stdio":
            remedy += " If it serves HTTP, give its address instead of its command."
        self._announce("connecting", Problem(cause, remedy, self._transport.stderr()))

    def _announce(self, status: Status, problem: Problem | None = None) -> None:
        self._problem = problem
        if status == "connected" or problem:
            self._settled.set()
        else:
            self._settled.clear()
        self._board.post(
            "connection",
            {
                "target": self._transport.label,
                "transport": self._transport.kind,
                "status": status,
                "server": self._server,
                "connections": self._connections,
                "problem": problem,
                "crash": self._crash,
            },
        )
