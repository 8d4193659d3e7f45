"""Each session's canvas, and the saved ones, which lie in its folder's state."""

import hashlib
import unicodedata
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from aiohttp import web
from pydantic_core import from_json, to_json

from z1py.chat.bodies import json_reply, read_model
from z1py.chat.events import Feed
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
    """Each tab holds a copy. `revision` counts the changes, so that a stale copy is known."""

    revision: int = 0
    widgets: list[Widget] = []
    # The widgets that the user has edited since a save or a load, and whether Claude has looked.
    unsaved: dict[str, Literal["read", "unread"]] = {}
    applied: dict[str, str] = {}  # The latest changes and their results, so none is made twice.


class Choice(Model):
    name: str
    revision: int | None = None  # Of the canvas that the user saw when choosing.


class SharedCanvas:
    def __init__(self) -> None:
        self.current = Canvas()
        self.feed: Feed[Canvas] = Feed()

    def change(self, **changes: Any) -> None:
        self.current = self.current.model_copy(
            update=changes | {"revision": self.current.revision + 1}
        )
        self.feed.send(self.current)

    def require_seen(self, choice: Choice) -> None:
        if choice.revision not in (None, self.current.revision):
            cause = "the canvas has changed meanwhile"
            raise Z1Error(Code.INVALID_ARGUMENT, cause, "Look at it, and try again.")


class Canvases:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._shared: WeakKeyDictionary[Session, SharedCanvas] = WeakKeyDictionary()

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

    async def follow(self, session: object) -> AsyncGenerator[Canvas]:
        """The session's canvas, now and after each change."""
        canvas = self._canvas_of(str(session))
        with canvas.feed.listen() as feed:
            yield canvas.current
            async for changed in feed:
                yield changed

    def _canvas_of(self, session: str) -> SharedCanvas:
        return self._shared.setdefault(self._sessions.get(session), SharedCanvas())

    def _canvas(self, request: web.Request) -> SharedCanvas:
        return self._canvas_of(request.match_info["session"])

    def _folder(self, request: web.Request) -> Path:
        return state_folder(self._sessions.get(request.match_info["session"]).folder) / "canvases"

    async def _chosen(self, request: web.Request) -> tuple[str, Path]:
        """A name is any text, so it never becomes part of a path."""
        choice = await read_model(request, Choice)
        self._canvas(request).require_seen(choice)
        name = unicodedata.normalize("NFC", choice.name.strip())
        if not 0 < len(name) <= MAX_NAME:
            cause = f"the name has {len(name)} characters"
            raise Z1Error(Code.INVALID_ARGUMENT, cause, f"Give 1 to {MAX_NAME}.")
        digest = hashlib.sha256(name.encode()).hexdigest()[:32]
        return name, self._folder(request) / f"{digest}.json"

    async def _get(self, request: web.Request) -> web.Response:
        return json_reply(self._canvas(request).current)

    async def _put(self, request: web.Request) -> web.Response:
        """Takes only a change to the current revision. The reply shows a tab what it has missed."""
        changed, canvas = await read_model(request, Canvas), self._canvas(request)
        if changed.revision == canvas.current.revision:
            canvas.change(**dict(changed))
        return await self._get(request)

    async def _list(self, request: web.Request) -> web.Response:
        names = []
        for path in self._folder(request).glob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                names.append(str(from_json(path.read_bytes())["name"]))
        return json_reply({"names": sorted(names, key=str.casefold)})

    async def _save(self, request: web.Request) -> web.Response:
        name, path = await self._chosen(request)
        canvas = self._canvas(request)
        stored = {"version": VERSION, "name": name, "widgets": canvas.current.widgets}
        with explaining_state_errors(path):
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, to_json(stored), PRIVATE_FILE)
        canvas.change(unsaved={})
        return await self._list(request)

    async def _load(self, request: web.Request) -> web.Response:
        widgets = _read(*await self._chosen(request))
        self._canvas(request).change(widgets=widgets, unsaved={})
        return await self._get(request)

    async def _delete(self, request: web.Request) -> web.Response:
        name, path = await self._chosen(request)
        _require(name, path)
        with explaining_state_errors(path):
            path.unlink()
        return await self._list(request)


def _require(name: str, path: Path) -> None:
    if not path.exists():
        raise Z1Error(Code.NOT_FOUND, f"no canvas is saved as {name!r}", "Choose a listed one.")


def _read(name: str, path: Path) -> list[Widget]:
    _require(name, path)
    try:
        stored = from_json(path.read_bytes())
        if stored["version"] > VERSION:
            raise Z1Error(Code.INVALID_FILE, f"a newer Z1 saved {name!r}", "Upgrade Z1.")
        return Canvas(widgets=stored["widgets"]).widgets
    except (OSError, ValueError, LookupError, TypeError):
        raise Z1Error(Code.INVALID_FILE, f"{path} is damaged", "Delete that canvas.") from None
