"""The browser that Z1 has launched, if any."""

from z1py.contract.origin import Origin
from z1py.hub.pulse import Pulse
from z1py.hub.tabs import Tabs
from z1py.workspace.settings import Settings


class LaunchedBrowser:
    def __init__(self, settings: Settings, own: Origin, tabs: Tabs, pulse: Pulse) -> None:
        pass

    async def close(self) -> None:
        pass
