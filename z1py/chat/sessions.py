"""Every session, and the folders that they may run in."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from uuid import uuid4

from z1py.chat.conversation import Conversation
from z1py.chat.events import ChatEvent, Chooser, Feed, Listener, SessionsEvent
from z1py.chat.folders import Folders
from z1py.chat.options import Options
from z1py.chat.session import Session
from z1py.contract.errors import Code, Z1Error

MAX_SESSIONS = 20  # Each is a process of a few hundred megabytes.


class Sessions:
    def __init__(self, folders: Iterable[str | Path], options: Options) -> None:
        self.folders = Folders(folders)
        self.options = options
        self.active: Session | None = None
        self._sessions: dict[str, Session] = {}
        self._threads: dict[str, str] = {}  # An interface's own thread ids, to sessions' ids.
        self._feed: Feed[ChatEvent] = Feed()
        self._ending: set[asyncio.Task[None]] = set()

    @property
    def all(self) -> list[Session]:
        return list(self._sessions.values())

    @property
    def listing(self) -> SessionsEvent:
        return SessionsEvent(
            sessions=[session.state for session in self.all],
            active=self.active.id if self.active else None,
            folders=[str(folder) for folder in self.folders.named],
        )

    def events(self) -> AbstractContextManager[Listener[ChatEvent]]:
        return self._feed.listen()

    async def follow(self) -> AsyncGenerator[ChatEvent]:
        """The listing, and then all that happens."""
        with self.events() as feed:
            yield self.listing
            async for event in feed:
                yield event

    def create(
        self,
        folder: str | Path | None = None,
        options: Options | None = None,
        *,
        by: Chooser = "program",
    ) -> Session:
        if len(self._sessions) >= MAX_SESSIONS:
            raise Z1Error(Code.LIMIT, f"{MAX_SESSIONS} sessions are open", "End one first.")
        place = self.folders.find(folder or (self.active.folder if self.active else None))
        session = Session(
            Conversation(str(uuid4()), place, options or self.options, self._feed.send)
        )
        self._sessions[session.id] = session
        return self.activate(session.id, by=by)

    def find(self, key: str) -> Session | None:
        """By its id, its thread's id, or the word `active`."""
        return self.active if key == "active" else self._sessions.get(self._threads.get(key, key))

    def get(self, key: str) -> Session:
        if session := self.find(key):
            return session
        raise Z1Error(Code.NOT_FOUND, f"there is no session {key[:80]!r}", "Create one.")

    def for_thread(self, thread: str) -> Session:
        """A new thread takes the active session if that is unused, and otherwise gets its own."""
        if session := self.find(thread):
            return session
        session = self.active
        if session is None or session.state.turns or session.id in self._threads.values():
            session = self.create()
        self._threads[thread] = session.id
        return session

    def activate(self, key: str, *, by: Chooser = "program") -> Session:
        self.active = self.get(key)
        self._feed.send(self.listing.model_copy(update={"chosen_by": by}))
        return self.active

    async def end(self, key: str) -> None:
        session = self.get(key)
        place = self.all.index(session)
        del self._sessions[session.id]
        self._threads = {thread: to for thread, to in self._threads.items() if to != session.id}
        if self.active is session:
            self.active = self.all[place % len(self.all)] if self.all else None
        self._feed.send(self.listing)
        ending = asyncio.create_task(session._conversation.close())
        self._ending.add(ending)
        ending.add_done_callback(self._ending.discard)
        await asyncio.shield(ending)  # A caller that hangs up must not leave a process behind.

    async def close(self) -> None:
        await asyncio.gather(*self._ending, *(self.end(session.id) for session in self.all))
        self._feed.close()
