"""Finds the authorization server of an MCP server that may spell loopback another way."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from mcp.client.oauth import Discovery, OAuthError, StepContext
from yarl import URL

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
MISMATCHES = ("resource_mismatch", "issuer_mismatch")


async def discover_by_any_name(
    discover: Callable[[StepContext], Awaitable[Discovery]], ctx: StepContext
) -> Discovery:
    """The SDK still holds the server to its port and path, so no token is for another one."""
    try:
        return await discover(ctx)
    except OAuthError as error:
        if error.reason not in MISMATCHES:
            raise
        given = URL(ctx.server_url, encoded=True)
        for url in (str(given.with_host(name)) for name in LOOPBACK_NAMES if name != given.host):
            challenge = ctx.challenge and ctx.challenge.model_copy(update={"server_url": url})
            with suppress(OAuthError):
                return await discover(replace(ctx, server_url=url, challenge=challenge))
        raise
