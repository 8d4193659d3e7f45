"""OAuth with the server under test. The page learns whether it is signed in, and no more."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import anyio
import httpx2
from mcp.client.oauth import (
    AuthorizationFailedError,
    AuthorizationRequiredError,
    Discovery,
    FileOAuthStore,
    OAuthApp,
    OAuthError,
    OAuthSteps,
    PreRegistrationRequiredError,
    RegisteredClient,
    ServerSettings,
    StepContext,
    Tokens,
)

from z1py.contract.text import one_line
from z1py.contract.timing import EXIT_SECONDS
from z1py.workbench.board import Board
from z1py.workbench.discovery import discover_by_any_name
from z1py.workbench.problems import Failure, Problem, explain
from z1py.workspace.state import PRIVATE_FOLDER, explaining_state_errors, state_root

CALLBACK_PATH = "oauth/{issuer_hash}/callback"
STORE_FOLDER = "workbench-oauth-1"  # The number is the format's version.
SECRET_VARIABLE = "Z1_OAUTH_CLIENT_SECRET"
USER = "developer"
STALE_CLIENT_CODES = ("invalid_client", "unauthorized_client")
STALE_CLIENT = Problem(
    "The stored OAuth client is stale: the authorization server no longer knows it",
    "Sign in to register a new one.",
)
NOT_REVOKED = Problem(
    "The workbench has forgotten its tokens, but the authorization server has not revoked them",
    "They work until they expire, unless you revoke them there.",
)


class _Steps(OAuthSteps):
    reuses_client = False

    async def discover(self, ctx: StepContext, /) -> Discovery:
        return await discover_by_any_name(super().discover, ctx)

    async def get_client(
        self, ctx: StepContext, discovery: Discovery, scopes: Sequence[str], /
    ) -> RegisteredClient:
        """With a stale client, the user would be stranded on the other server's error page."""
        wanted = ctx if self.reuses_client else replace(ctx, reusable_client=None)
        return await super().get_client(wanted, discovery, scopes)

    async def revoke(self, ctx: StepContext, tokens: Tokens, /) -> bool:
        """The SDK revokes only the refresh token, and the access token may outlive that."""
        is_revoked = await super().revoke(ctx, tokens)
        if is_revoked and tokens.refresh_token:
            return await super().revoke(ctx, tokens.model_copy(update={"refresh_token": None}))
        return is_revoked


def _http_client() -> httpx2.AsyncClient:
    """An authorization server may be remote, and behind the user's proxy; loopback never is."""
    direct = ("all://localhost", "all://127.0.0.1", "all://[::1]")
    return httpx2.AsyncClient(mounts=dict.fromkeys(direct))


class SignIn:
    def __init__(self, server_url: str, board: Board, client: RegisteredClient | None) -> None:
        self._board = board
        self._is_preregistered = client is not None
        name = hashlib.sha256(server_url.encode()).hexdigest()[:16]
        folder = state_root() / STORE_FOLDER / name
        with explaining_state_errors(folder):
            folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
        self._steps = _Steps()
        self._app = OAuthApp(
            "Z1 workbench",
            store=FileOAuthStore(folder, encryption_key=None),
            server_settings={server_url: ServerSettings(client=client)},
            steps=self._steps,
            http_client_factory=_http_client,
        )
        self._starting = asyncio.Lock()
        self._warning: Problem | None = None
        self.auth = self._app.auth(server_url, user_id=USER)
        self._demand: AuthorizationRequiredError | None = None

    async def accepted(self) -> None:
        self._demand = None
        await self._announce(None)

    async def refused(self, error: OAuthError) -> Problem:
        if isinstance(error, AuthorizationRequiredError):
            self._demand = error
        problem = await self._explain(error)
        await self._announce(problem)
        return problem

    async def start(self, page_url: str) -> str:
        """Returns where to send the user."""
        demand = self._demand
        self._warning = None
        self._steps.reuses_client = demand is not None and demand.reason == "insufficient_scope"
        try:
            async with self._starting:
                request = await self.auth.start_authorization(
                    demand.challenge if demand else None,
                    session_id=USER,
                    redirect_uri=f"{page_url.removesuffix('/')}/{CALLBACK_PATH}",
                )
        except OAuthError as error:
            raise Failure(await self.refused(error)) from error
        return request.url

    async def finish(self, callback_url: str) -> bool:
        """Returns whether there are new tokens. A callback that nobody asked for does nothing."""
        try:
            await self._app.finish_authorization(callback_url, user_id=USER, session_id=USER)
        except OAuthError as error:
            if error.reason != "unknown_state":
                await self.refused(error)
            return False
        await self.accepted()
        return True

    async def sign_out(self) -> None:
        self._warning = NOT_REVOKED if await self._has_tokens() else None
        with anyio.move_on_after(EXIT_SECONDS), suppress(OAuthError):
            if await self.auth.delete_tokens():
                self._warning = None
        with suppress(OAuthError):  # The time may have run out before they were deleted.
            await self.auth.delete_tokens(revoke=False)
        await self.accepted()

    async def _explain(self, error: OAuthError) -> Problem:
        problem = await self._name_the_cause(error)
        said = error.description
        if isinstance(error, AuthorizationRequiredError) and error.challenge:
            described = error.challenge.params.get("error_description")
            if described and not said and await self._has_tokens():
                said = described
        if not said or said in problem.cause:
            return problem
        return replace(problem, cause=f'{problem.cause}. It says: "{one_line(said, 300)}"')

    async def _name_the_cause(self, error: OAuthError) -> Problem:
        codes = {error.error_code}
        with suppress(OAuthError):
            failure = (await self.auth.status()).failure
            if failure and not isinstance(error, AuthorizationFailedError):
                codes.add(failure.error_code)
        if codes.intersection(STALE_CLIENT_CODES):
            remedy = f"Check --client-id and {SECRET_VARIABLE}."
            refused = Problem("The authorization server refuses your client", remedy)
            return refused if self._is_preregistered else STALE_CLIENT
        if isinstance(error, PreRegistrationRequiredError):
            cause = f"{error.issuer} does not offer dynamic client registration"
            return Problem(
                cause, f"Register a client, and pass --issuer {error.issuer} --client-id."
            )
        if error.reason == "insufficient_scope":
            return Problem("The server asks for more scopes", "Sign in again to grant them.")
        if "invalid_grant" in codes and isinstance(error, AuthorizationRequiredError):
            return Problem("Your sign-in has expired", "Sign in again.")
        return explain(error)

    async def _has_tokens(self) -> bool:
        with suppress(OAuthError):
            return await self.auth.get_tokens() is not None
        return False

    async def _announce(self, problem: Problem | None) -> None:
        signed_in = await self._has_tokens()
        self._board.post(
            "auth", {"signedIn": signed_in, "problem": problem, "warning": self._warning}
        )
