"""JSON requests in, and JSON or event streams out."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel
from pydantic_core import from_json, to_json

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model, validated

MAX_BODY_MB = 64  # An AG-UI request repeats the whole conversation, screenshots included.
MAX_BODY_BYTES = MAX_BODY_MB * 1024 * 1024

M = TypeVar("M", bound=Model)


async def read_json(request: web.Request) -> Any:
    # A host application's own limit would otherwise apply when this one is mounted.
    try:
        return parse_json(await request.clone(client_max_size=MAX_BODY_BYTES).read())
    except web.HTTPRequestEntityTooLarge:
        cause = f"the request is over {MAX_BODY_MB} MB"
        raise Z1Error(Code.LIMIT, cause, "Send less, or start a new session.") from None


def parse_json(body: bytes) -> Any:
    try:
        return from_json(body.removeprefix(b"\xef\xbb\xbf").strip() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        cause = f"the request is not JSON: {error}"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, "Send a JSON object in UTF-8.") from None


async def read_model(request: web.Request, model: type[M]) -> M:
    return validated(model, await read_json(request), "the request")


def json_reply(value: Any, status: int = 200) -> web.Response:
    body = to_json(value, by_alias=True)
    return web.Response(body=body, status=status, content_type="application/json")


async def event_stream(
    request: web.Request, events: AsyncGenerator[BaseModel]
) -> web.StreamResponse:
    """Takes the first event before it answers, so that a refusal is an HTTP error."""
    event: BaseModel | None = await anext(events)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    async with aclosing(events):
        with suppress(ConnectionError):
            await response.prepare(request)
            while event is not None:
                await response.write(b"data: %s\n\n" % to_json(event, by_alias=True))
                event = await anext(events, None)
    return response
