"""Finds the app's schemas: the one that is given, or else those in the usual places."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import aiohttp
import yaml
from graphql import GraphQLError, build_client_schema, build_schema, get_introspection_query

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.contract.text import one_line
from z1py.contract.timing import REMOTE_REPLY_SECONDS
from z1py.core.rules.conditions import Request
from z1py.sweep.records import is_api_root
from z1py.sweep.schemas.declared import DeclaredNulls
from z1py.sweep.schemas.graphql import GraphQLApi
from z1py.sweep.schemas.openapi import OpenApi
from z1py.sweep.schemas.shapes import Shape
from z1py.workspace import loopback

MAX_BYTES = 16 * 1024 * 1024
_FILES = ("openapi.json", "openapi.yaml", "openapi.yml", "swagger.json", "schema.graphql")
_PATHS = ("/openapi.json", "/swagger.json", "/v3/api-docs", "/api-json", "/apispec.json")
_BELOW_THE_API = ("/openapi.json", "/schema/")
_REMEDY = "Give an OpenAPI document, or a GraphQL schema or its introspection."

Api = OpenApi | GraphQLApi


class Schemas:
    def __init__(self, project: Path, given: str | None, *, may_ask: bool) -> None:
        """`may_ask` the app's servers for theirs."""
        self._project = project
        self._given = given
        self._may_ask = may_ask and not given
        self._own: list[Api] = []
        self._served: dict[str, asyncio.Task[Api | None]] = {}  # By address.
        self._declared: asyncio.Task[DeclaredNulls] | None = None

    async def read_the_projects(self) -> None:
        if self._given:
            self._own = [await self._read_given(self._given)]
            return
        for name in _FILES:
            with suppress(OSError, Z1Error):
                self._own += filter(None, [await asyncio.to_thread(_in_file, self._project / name)])

    async def shape_of(self, request: Request, status: int) -> Shape | None:
        found = await asyncio.gather(*map(asyncio.shield, self._asked_about(request)))
        kind = GraphQLApi if request.is_graphql else OpenApi
        apis = (each for each in (*found, *self._own) if isinstance(each, kind))
        return next(filter(None, (each.reply_shape(request, status) for each in apis)), None)  # type: ignore[attr-defined,unused-ignore]

    async def declared_nulls(self) -> DeclaredNulls:
        if self._declared is None:
            self._declared = asyncio.create_task(asyncio.to_thread(DeclaredNulls, self._project))
        return await asyncio.shield(self._declared)

    def close(self) -> None:
        for task in self._served.values():
            task.cancel()

    def _asked_about(self, request: Request) -> list[asyncio.Task[Api | None]]:
        origin, segments = request.address.origin, request.address.segments
        if not (self._may_ask and origin.is_loopback):
            return []
        roots = [segments[: at + 1] for at, each in enumerate(segments[:2]) if is_api_root(each)]
        paths = [*_PATHS, *(f"/{'/'.join(root)}{e}" for root in roots for e in _BELOW_THE_API)]
        query = get_introspection_query(descriptions=False) if request.is_graphql else None
        paths = ["/" + "/".join(segments)] if query else paths
        for path in (each for each in paths if f"{origin}{each}" not in self._served):
            self._served[f"{origin}{path}"] = asyncio.create_task(_served_at(origin, path, query))
        return [self._served[f"{origin}{each}"] for each in paths]

    async def _read_given(self, given: str) -> Api:
        shown = one_line(given)
        if "://" in given:
            if not ((origin := Origin.of(given)) and origin.is_loopback):
                cause = f"the schema {shown} is not on this machine"
                raise Z1Error(Code.DENIED, cause, "Download it, and give the file.")
            path = "/" + given.split("/", 3)[3] if given.count("/") > 2 else "/"
            query = get_introspection_query() if path.rstrip("/").endswith("graphql") else None
            api = await _served_at(origin, path, query)
        else:
            try:
                api = await asyncio.to_thread(_in_file, self._project / Path(given).expanduser())
            except OSError as error:
                raise Z1Error(
                    Code.INVALID_FILE, f"cannot read the schema {shown}: {error.strerror}"
                ) from None
        if api is None:
            raise Z1Error(Code.INVALID_FILE, f"{shown} gives no schema that Z1 can read", _REMEDY)
        return api


def _in_file(path: Path) -> Api | None:
    if path.stat().st_size > MAX_BYTES:
        raise Z1Error(
            Code.LIMIT, f"the schema {path} is over 16 MB", "Give one of the app's API alone."
        )
    return _parsed(path.read_bytes())


async def _served_at(origin: Origin, path: str, query: str | None) -> Api | None:
    """With no cookie, and it follows no redirect."""
    timeout, body = aiohttp.ClientTimeout(REMOTE_REPLY_SECONDS), query and {"query": query}
    headers = {"Host": origin.authority, "Accept": "application/json, */*;q=0.5"}
    for host in loopback.addresses(origin):
        url = f"{replace(origin, host=host)}{path}"
        with suppress(aiohttp.ClientError, TimeoutError):
            async with (
                aiohttp.ClientSession(headers=headers, timeout=timeout) as session,
                session.request(
                    "POST" if query else "GET", url, json=body, allow_redirects=False, ssl=False
                ) as reply,
            ):
                if reply.status != 200 or reply.content_type in ("text/html", "text/event-stream"):
                    return None
                return await asyncio.to_thread(_parsed, await reply.read())
    return None


def _parsed(content: bytes) -> Api | None:
    with suppress(ValueError, TypeError, LookupError, RecursionError, yaml.YAMLError):
        try:
            document = json.loads(content)
        except ValueError:
            document = yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        if isinstance(document, dict) and document.keys() & {"openapi", "swagger"}:
            return OpenApi(document)
        if isinstance(document, dict) and document.keys() & {"data", "__schema"}:
            return GraphQLApi(
                build_client_schema(document.get("data", document), assume_valid=True)
            )
    with suppress(ValueError, TypeError, RecursionError, GraphQLError):
        schema = build_schema(content.decode("utf-8-sig"), assume_valid=True)
        return GraphQLApi(schema) if schema.query_type else None
    return None
