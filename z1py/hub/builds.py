"""The dev server's builds: the current error, and edits that have reached a tab."""

from z1py.core.captures import CaptureLog
from z1py.hub.pulse import Pulse
from z1py.workspace.dev_server import DevServer
from z1py.workspace.settings import Settings


class Builds:
    def __init__(
        self, settings: Settings, captures: CaptureLog, dev_server: DevServer | None, pulse: Pulse
    ) -> None:
        self._updates: dict[str, list[str]] = {}

    def error(self) -> str | None:
        return None

    def note_hot_update(self, tab: str, files: list[str]) -> None:
        self._updates[tab] = files

    def take_hot_update(self, tab: str) -> list[str] | None:
        """The files of an edit that has just reached the tab. Each edit is given out once."""
        return self._updates.pop(tab, None)
