"""Each session's canvas, and the saved ones, which lie in its folder's state."""

import hashlib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from aiohttp import web
from pydantic_core import from_json, to_json

from z1py.chat.bodies import json_reply, read_model
from z1py.chat.session import Session
from z1py.chat.sessions import Sessions
from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import Model
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.state import PRIVATE_FILE, explaining_state_errors, state_folder

VERSION = 1
MAX_NAME = 100


class Widget(Model):
    id: str
    kind: str
    props: dict[str, Any]


class Canvas(Model):
    widgets: list[Widget]


class Name(Model):
    name: str


class Canvases:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._shown: WeakKeyDictionary[Session, Canvas] = WeakKeyDictionary()

    def routes(self) -> list[web.RouteDef]:
        one = "/api/sessions/{session}"
        return [
            web.get(f"{one}/canvas", self._get),
            web.put(f"{one}/canvas", self._put),
            web.get(f"{one}/canvases", self._list),
            web.post(f"{one}/canvases/save", self._save),
            web.post(f"{one}/canvases/load", self._load),
            web.post(f"{one}/canvases/delete", self._delete),
        ]

    def _session(self, request: web.Request) -> Session:
        return self._sessions.get(request.match_info["session"])

    def _canvas(self, request: web.Request) -> Canvas:
        return self._shown.get(self._session(request), Canvas(widgets=[]))

    def _folder(self, request: web.Request) -> Path:
        return state_folder(self._session(request).folder) / "canvases"

    async def _named(self, request: web.Request) -> tuple[str, Path]:
        """A name is any text, so it never becomes part of a path."""
        name = unicodedata.normalize("NFC", (await read_model(request, Name)).name.strip())
        if not 0 < len(name) <= MAX_NAME:
            cause = f"the name has {len(name)} characters"
            raise Z1Error(Code.INVALID_ARGUMENT, cause, f"Give 1 to {MAX_NAME}.")
        digest = hashlib.sha256(name.encode()).hexdigest()[:32]
        return name, self._folder(request) / f"{digest}.json"

    async def _get(self, request: web.Request) -> web.Response:
        return json_reply(self._canvas(request))

    async def _put(self, request: web.Request) -> web.Response:
        self._shown[self._session(request)] = await read_model(request, Canvas)
        return json_reply({})

    async def _list(self, request: web.Request) -> web.Response:
        names = []
        for path in self._folder(request).glob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                names.append(str(from_json(path.read_bytes())["name"]))
        return json_reply({"names": sorted(names, key=str.casefold)})

    async def _save(self, request: web.Request) -> web.Response:
        name, path = await self._named(request)
        stored = {"version": VERSION, "name": name, "widgets": self._canvas(request).widgets}
        with explaining_state_errors(path):
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, to_json(stored), PRIVATE_FILE)
        return await self._list(request)

    async def _load(self, request: web.Request) -> web.Response:
        self._shown[self._session(request)] = _read(*await self._named(request))
        return await self._get(request)

    async def _delete(self, request: web.Request) -> web.Response:
        name, path = await self._named(request)
        _require(name, path)
        with explaining_state_errors(path):
            path.unlink()
        return await self._list(request)


def _require(name: str, path: Path) -> None:
    if not path.exists():
        raise Z1Error(Code.NOT_FOUND, f"no canvas is saved as {name!r}", "Choose a listed one.")


def _read(name: str, path: Path) -> Canvas:
    _require(name, path)
    try:
        stored = from_json(path.read_bytes())
        if stored["version"] > VERSION:
            raise Z1Error(Code.INVALID_FILE, f"a newer Z1 saved {name!r}", "Upgrade Z1.")
        return Canvas(widgets=stored["widgets"])
    except (OSError, ValueError, LookupError, TypeError):
        raise Z1Error(Code.INVALID_FILE, f"{path} is damaged", "Delete that canvas.") from None
