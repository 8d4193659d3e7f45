"""`/api`: sessions, their controls, the file listing and the event stream."""

import asyncio

from aiohttp import web
from claude_agent_sdk import PermissionMode
from pydantic import StrictBool, StrictInt

from z1py.chat.bodies import event_stream, json_reply, read_model
from z1py.chat.events import Chooser
from z1py.chat.session import Session
from z1py.chat.sessions import Sessions
from z1py.chat.state import Answer
from z1py.contract.model import Model


class NewSession(Model):
    folder: str | None = None


class Changes(Model):
    model: str | None = None
    permission_mode: PermissionMode = "default"
    thinking_budget: StrictInt | None = None


class NewMessage(Model):
    text: str


class Rewind(Model):
    message_id: str
    overwrite: list[str] = []


class Toggle(Model):
    enabled: StrictBool


class Api:
    """The docstring of each handler is its row in docs/commands.md."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions

    def routes(self) -> list[web.RouteDef]:
        one = "/api/sessions/{session}"
        return [
            web.get("/api/sessions", self._list),
            web.post("/api/sessions", self._create),
            web.get(one, self._state),
            web.patch(one, self._change),
            web.delete(one, self._end),
            web.post(f"{one}/activate", self._activate),
            web.post(f"{one}/interrupt", self._interrupt),
            web.get(f"{one}/rewind", self._plan_rewind),
            web.post(f"{one}/rewind", self._rewind),
            web.get(f"{one}/messages", self._messages),
            web.post(f"{one}/messages", self._send),
            web.post(f"{one}/approvals/{{approval}}", self._answer),
            web.get(f"{one}/capabilities", self._capabilities),
            web.get(f"{one}/mcp", self._mcp_status),
            web.patch(f"{one}/mcp/{{server}}", self._toggle),
            web.post(f"{one}/mcp/{{server}}/reconnect", self._reconnect),
            web.get("/api/files", self._files),
            web.get("/api/events", self._events),
        ]

    def _session(self, request: web.Request) -> Session:
        return self._sessions.get(request.match_info["session"])

    async def _list(self, _: web.Request) -> web.Response:
        """Lists the sessions."""
        return json_reply(self._sessions.listing.model_dump(exclude={"type", "chosen_by"}))

    async def _create(self, request: web.Request) -> web.Response:
        """Creates a session in `{"folder"}`."""
        wanted = await read_model(request, NewSession)
        return json_reply(self._sessions.create(wanted.folder, by=_chooser(request)).state, 201)

    async def _state(self, request: web.Request) -> web.Response:
        """Gives its state."""
        return json_reply(self._session(request).state)

    async def _change(self, request: web.Request) -> web.Response:
        """Sets `model`, `permission_mode` or `thinking_budget`."""
        session, changes = self._session(request), await read_model(request, Changes)
        if "permission_mode" in changes.model_fields_set:
            await session.set_permission_mode(changes.permission_mode)
        if "model" in changes.model_fields_set:
            await session.set_model(changes.model)
        if "thinking_budget" in changes.model_fields_set:
            await session.set_thinking_budget(changes.thinking_budget)
        return json_reply(session.state)

    async def _end(self, request: web.Request) -> web.Response:
        """Ends it, and the next becomes active."""
        await self._sessions.end(request.match_info["session"])
        return await self._list(request)

    async def _activate(self, request: web.Request) -> web.Response:
        """Makes it active."""
        session = self._sessions.activate(request.match_info["session"], by=_chooser(request))
        return json_reply(session.state)

    async def _interrupt(self, request: web.Request) -> web.Response:
        """Stops its turn."""
        session = self._session(request)
        await session.interrupt()
        return json_reply(session.state)

    async def _plan_rewind(self, request: web.Request) -> web.Response:
        """Lists the `files` and the `changed_by_others` of a rewind to `?message_id=`."""
        message_id = request.query.get("message_id", "")
        return json_reply(await self._session(request).plan_rewind(message_id))

    async def _rewind(self, request: web.Request) -> web.Response:
        """Undoes the edits since `{"message_id"}`, and lists the files in `rewound`.

        If others have changed one, it refuses unless `overwrite` lists that file.
        """
        session, wanted = self._session(request), await read_model(request, Rewind)
        rewound = await session.rewind_files(wanted.message_id, overwrite=wanted.overwrite)
        return json_reply(session.state.model_dump() | {"rewound": rewound})

    async def _messages(self, request: web.Request) -> web.Response:
        """Lists its messages."""
        return json_reply({"messages": self._session(request).messages})

    async def _send(self, request: web.Request) -> web.Response:
        """Sends `{"text"}`, and waits for the reply or an approval."""
        message = await read_model(request, NewMessage)
        return json_reply(await self._session(request).send(message.text))

    async def _answer(self, request: web.Request) -> web.Response:
        """Answers an approval with `{"approved", "input"?, "reason"?}`."""
        answer = await read_model(request, Answer)
        reply = await self._session(request).answer(
            request.match_info["approval"], **answer.model_dump()
        )
        return json_reply(reply)

    async def _capabilities(self, request: web.Request) -> web.Response:
        """Lists the models, commands, subagents, modes and the account."""
        return json_reply(await self._session(request).capabilities())

    async def _mcp_status(self, request: web.Request) -> web.Response:
        """Gives the status of its MCP servers."""
        return json_reply({"servers": await self._session(request).mcp_status()})

    async def _toggle(self, request: web.Request) -> web.Response:
        """Sets `{"enabled"}` for an MCP server."""
        name, toggle = request.match_info["server"], await read_model(request, Toggle)
        servers = await self._session(request).toggle_mcp_server(name, toggle.enabled)
        return json_reply({"servers": servers})

    async def _reconnect(self, request: web.Request) -> web.Response:
        """Reconnects an MCP server."""
        servers = await self._session(request).reconnect_mcp_server(request.match_info["server"])
        return json_reply({"servers": servers})

    async def _files(self, request: web.Request) -> web.Response:
        """Lists the directory `?folder=&path=`, inside the named folders only."""
        active = self._sessions.active
        folder = request.query.get("folder") or (active.folder if active else None)
        inside = request.query.get("path", "")
        return json_reply(await asyncio.to_thread(self._sessions.folders.listing, folder, inside))

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """Streams server-sent `sessions`, `status` and `message` events."""
        return await event_stream(request, self._sessions.follow())


def _chooser(request: web.Request) -> Chooser:
    return "page" if request.query.get("by") == "page" else "program"
