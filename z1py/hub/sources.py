"""Reads the app's scripts and source maps for the page, from the dev server and nowhere else."""

import asyncio
import re
from dataclasses import replace
from urllib.parse import quote, unquote, urljoin, urlsplit

import aiohttp
from yarl import URL

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.contract.sources import NameFile, ProjectFile, ReadSource, ScriptSource, SourceRequest
from z1py.contract.timing import LOAD_SECONDS
from z1py.core.builds.maps import evaluated_module, split_off_map, with_project_files
from z1py.hub.context import Context
from z1py.workspace import loopback

MAX_BYTES = 30_000_000
STATIC_FOLDERS = ("", "public", "static")

_SERVER_COMPONENT = re.compile(r"about://React/[^/]+/(file://[^?]+)")
_NO_SCRIPT = "Its frames get no source line."


class Sources:
    def __init__(self, context: Context) -> None:
        self._project = context.settings.project
        self._target = context.settings.target
        self._builds = context.builds
        self._context = context

    async def handle(self, request: SourceRequest) -> Model:
        if isinstance(request, NameFile):
            return ProjectFile(file=self._builds.project_file(request.path))
        try:
            return await self._read(request)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise _not_found("the script's address or its source map is malformed") from None

    async def _read(self, request: ReadSource) -> ScriptSource:
        address = request.address
        path = urlsplit(address).path
        source_map: str | None
        if module := self._builds.hot_module(address):
            code, source_map = module
        elif server_file := _SERVER_COMPONENT.match(address):
            code = ""  # React stands in for it with blanks.
            source_map = await self._get(f"/__nextjs_source-map?filename={quote(server_file[1])}")
        elif address.startswith("webpack"):
            code, source_map = await self._with_map(await self._evaluated(request), "/")
            if source_map is None:
                raise _not_found("webpack's devtool gives no source map")
        else:
            return await self._read_script(await self._get(address), path)
        return await self._named(code, source_map, path)

    async def _read_script(self, script: str, path: str) -> ScriptSource:
        """Each load of a sweep asks for the same ones, and a bundle's map is slow to read."""
        known = self._context.sources_of_a_sweep
        if known is None:
            return await self._named(*await self._with_map(script, path), path)
        if (key := (path, hash(script))) not in known:
            known[key] = await self._named(*await self._with_map(script, path), path)
        return known[key]

    async def _named(self, code: str, source_map: str | None, path: str) -> ScriptSource:
        if source_map is None:
            return ScriptSource(code=code, map=None, file=self._file_served_at(path, code))
        name = self._builds.project_file
        renamed = await asyncio.to_thread(with_project_files, source_map, path, name)
        return ScriptSource(code=code, map=renamed, file=path)

    async def _with_map(self, script: str, path: str) -> tuple[str, str | None]:
        code, url = split_off_map(script)
        if url is None:
            return code, None
        if url.startswith("data:"):
            from urllib.request import urlopen

            with urlopen(url) as data:
                return code, data.read().decode()
        return code, await self._get(urljoin(path, url))

    async def _evaluated(self, request: ReadSource) -> str:
        for bundle in request.bundles:
            if code := evaluated_module(await self._get(bundle), request.address):
                return code
        raise _not_found("no loaded script holds that module")

    def _file_served_at(self, path: str, code: str) -> str:
        """The project's file if it is served as it is; otherwise the URL's path is all there is."""
        for folder in STATIC_FOLDERS:
            file = (self._project / folder / (unquote(path).lstrip("/") or "index.html")).resolve()
            is_ours = file.is_relative_to(self._project) and file.is_file()
            if is_ours and file.read_bytes() == code.encode():
                return file.relative_to(self._project).as_posix()
        return path

    async def _get(self, path: str) -> str:
        if not path.startswith("/") or path.startswith(("//", "/__devproxy")):
            raise _not_found("the script is not on the dev server")
        if (page := self._context.recorded_page(path)) is not None:
            return page  # For its inline scripts. A server may write while it renders.
        for host in loopback.addresses(self._target):
            url = URL(f"{replace(self._target, host=host)}{path}", encoded=True)
            try:
                return await self._download(url)
            except aiohttp.ClientConnectorError:
                continue
            except (aiohttp.ClientError, TimeoutError):
                break
        raise Z1Error(Code.DEV_SERVER_DOWN, "the dev server did not send the script", _NO_SCRIPT)

    async def _download(self, url: URL) -> str:
        headers = {"Host": self._target.authority, "Accept-Encoding": "identity"}
        timeout = aiohttp.ClientTimeout(LOAD_SECONDS)
        # Dev servers sign their own certificates.
        async with (
            aiohttp.ClientSession(headers=headers, timeout=timeout) as session,
            session.get(url, allow_redirects=False, ssl=False) as reply,
        ):
            if reply.status != 200:
                raise _not_found(f"the dev server answered {reply.status}")
            body = bytearray()
            async for chunk in reply.content.iter_any():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise _not_found(f"the script is over {MAX_BYTES:,} bytes")
            return body.decode(errors="replace")


def _not_found(cause: str) -> Z1Error:
    return Z1Error(Code.NOT_FOUND, cause, _NO_SCRIPT)
