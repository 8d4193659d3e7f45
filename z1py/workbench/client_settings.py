"""What the workbench tells a server of itself: its revision, its roots and its log level."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mcp import Client, MCPError, types
from mcp.client import ClientRequestContext
from mcp.types.version import (
    LATEST_HANDSHAKE_VERSION,
    LATEST_MODERN_VERSION,
    MODERN_PROTOCOL_VERSIONS,
)
from pydantic import FileUrl, ValidationError

from z1py.contract.text import counted
from z1py.workbench.board import Board, Json
from z1py.workbench.problems import Failure, Problem

# For each revision, the SDK's mode that offers it first. A server may settle on an older one.
MODES = {LATEST_MODERN_VERSION: "auto", LATEST_HANDSHAKE_VERSION: "legacy"}


class ClientSettings:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._level: types.LoggingLevel | None = None  # Until the user chooses one.
        self._roots: list[FileUrl] = []
        self._revision = LATEST_MODERN_VERSION
        self._announce()

    @property
    def mode(self) -> str:
        return MODES[self._revision]

    def set_revision(self, revision: str) -> None:
        """It holds from the next connection on."""
        if revision not in MODES:
            raise Failure(Problem(f"{revision} is not on offer", f"Use {' or '.join(MODES)}."))
        self._revision = revision
        self._announce()

    async def list_roots(self, context: ClientRequestContext) -> types.ListRootsResult:
        given = counted(len(self._roots), "root")
        self._board.write("workbench", f"The server asked for roots, and got {given}.")
        return types.ListRootsResult(roots=[types.Root(uri=uri) for uri in self._roots])

    async def set_roots(self, client: Client, typed: Iterable[str]) -> None:
        self._roots = [_root(line.strip()) for line in typed if line.strip()]
        self._announce()
        if not _is_modern(client):  # There a server asks anew in each call.
            await client.session.send_notification(types.RootsListChangedNotification())

    async def set_log_level(self, client: Client, level: types.LoggingLevel) -> None:
        self._level = level
        self._announce()
        await self.tell_log_level(client)

    async def tell_log_level(self, client: Client) -> None:
        if self._level and not _is_modern(client) and client.server_capabilities.logging:
            request = types.SetLevelRequest(params=types.SetLevelRequestParams(level=self._level))
            await client.session.send_request(request, types.EmptyResult)

    def meta_for(self, client: Client) -> Json:
        """From revision 2026-07-28 on, each request names its own level."""
        return {types.LOG_LEVEL_META_KEY: self._level} if self._level and _is_modern(client) else {}

    def _announce(self) -> None:
        self._board.post(
            "client",
            {
                "logLevel": self._level or "debug",
                "roots": [str(uri) for uri in self._roots],
                "revision": self._revision,
                "revisions": list(MODES),
            },
        )


def with_revision_offer(problem: Problem, error: Exception, client: Client) -> Problem:
    """The error has no code of its own, so it is known by the Python SDK's words."""
    if not (isinstance(error, MCPError) and "no back-channel" in error.message):
        return problem
    if not _is_modern(client):
        return replace(problem, remedy="Run the server without stateless_http and json_response.")
    remedy = (
        f"In MCP {client.protocol_version}, a server cannot send requests. "
        "Use the older revision, and then press Replay."
    )
    return replace(problem, remedy=remedy, revision=LATEST_HANDSHAKE_VERSION)


def _is_modern(client: Client) -> bool:
    return client.protocol_version in MODERN_PROTOCOL_VERSIONS


def _root(typed: str) -> FileUrl:
    try:
        return FileUrl(typed if "://" in typed else Path(typed).expanduser().absolute().as_uri())
    except (ValidationError, RuntimeError):
        raise Failure(Problem(f"{typed} is no root", "Give a folder or a file: URL.")) from None
