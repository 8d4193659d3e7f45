"""The bridge as one object: its sessions, its events and its web application."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Self

from aiohttp import web

from z1py.chat.api import Api
from z1py.chat.canvases import Canvases
from z1py.chat.copilotkit import CopilotKit
from z1py.chat.events import ChatEvent, Listener
from z1py.chat.options import Options
from z1py.chat.page import add_chat_page
from z1py.chat.page_socket import PageSocket, Stream
from z1py.chat.session import Session
from z1py.chat.sessions import Sessions
from z1py.companion.door import Door
from z1py.contract.errors import Code, Z1Error
from z1py.workspace.target import parse_relay_origin


class Chat:
    """Claude Code sessions in `folders`. Leaving `async with` ends them, and their processes."""

    def __init__(
        self,
        *folders: str | Path,
        options: Options | None = None,
        agent_id: str = "default",
        description: str = "Claude Code",
        token: str | None = None,
        allowed_origins: Iterable[str] = (),
    ) -> None:
        if not re.fullmatch(r"\w[\w.-]*", agent_id, re.ASCII):
            remedy = "Use letters, digits, _, . and -."
            raise Z1Error(Code.INVALID_ARGUMENT, f"{agent_id!r} is not an agent id", remedy)
        if token and not re.fullmatch(r"[!-~]+", token):
            remedy = "Use ASCII letters, digits and punctuation."
            raise Z1Error(Code.INVALID_ARGUMENT, "the token cannot go in a header", remedy)
        self._sessions = Sessions(folders, options or Options())
        self._copilotkit = CopilotKit(self._sessions, agent_id, description)
        self._door = Door(token, [_origin(origin) for origin in allowed_origins])

    @property
    def token(self) -> str:
        return self._door.token

    @property
    def sessions(self) -> list[Session]:
        return self._sessions.all

    @property
    def active(self) -> Session | None:
        return self._sessions.active

    def create(self, folder: str | Path | None = None, options: Options | None = None) -> Session:
        """It becomes the active one. Claude Code starts when it is first needed."""
        return self._sessions.create(folder, options)

    def session(self, session_id: str) -> Session:
        return self._sessions.get(session_id)

    def activate(self, session_id: str) -> Session:
        return self._sessions.activate(session_id)

    async def end(self, session_id: str) -> None:
        """If it was the active one, the next becomes active."""
        await self._sessions.end(session_id)

    def events(self) -> AbstractContextManager[Listener[ChatEvent]]:
        """Use it as `with chat.events() as events`, then `async for`. It ends with the chat."""
        return self._sessions.events()

    def application(self) -> web.Application:
        """The page, `/copilotkit` and `/api`. Its shutdown closes the chat."""
        app = web.Application()
        self._door.guard(app)
        add_chat_page(app, self._door)
        canvases = Canvases(self._sessions)
        for part in (self._copilotkit, Api(self._sessions), canvases):
            app.add_routes(part.routes())
        app.on_shutdown.append(lambda _: self.close())
        streams: dict[str, Stream] = {
            "events": lambda _: self._sessions.follow(),
            "canvas": canvases.follow,
            "run": partial(self._copilotkit.run, is_connect=False),
            "connect": partial(self._copilotkit.run, is_connect=True),
        }
        PageSocket(self._door, streams).add_to(app)
        return app

    def link(self, url: str) -> str:
        """Given the application's address, the link that pairs one browser with it."""
        return self._door.link(url.removesuffix("/") + "/")

    async def close(self) -> None:
        await self._sessions.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _origin(text: str) -> str:
    try:
        return str(parse_relay_origin(text))
    except Z1Error as error:
        remedy = "Give one exact origin, such as http://localhost:5173."
        raise Z1Error(error.code, error.cause, remedy) from None
