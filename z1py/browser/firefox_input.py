"""Mouse, keyboard and focus over WebDriver BiDi."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from z1py.browser.connection import Connection
from z1py.browser.input import ButtonChange, KeyChange, Move, TrustedInput

_BUTTONS = {"left": 0, "middle": 1, "right": 2}

# Firefox focuses one window at a time, and has no emulation of focus. This keeps from a page that
# the focus went to another agent's window and came back, which would close its menus.
HIDE_WINDOW_SWITCHES = """() => {
  const hasFocus = document.hasFocus.bind(document);
  if (window === top) Document.prototype.hasFocus = function () { return this === document; };
  let away = false, kept = null;
  const isWindow = ({ target }) => target === window || target === document;
  const hideWhen = (type, isSwitch) => addEventListener(type, (event) => {
    if (event.isTrusted && isSwitch(event)) event.stopImmediatePropagation();
  }, true);
  for (const type of ["blur", "focusout"]) hideWhen(type, (event) => {
    kept = null;
    if (hasFocus() || !(isWindow(event) || event.target === document.activeElement)) return false;
    away = true;
    return true;
  });
  hideWhen("focus", (event) => {
    if (!away || !isWindow(event)) return event.target === kept;
    kept = document.activeElement;
    away = event.target !== window;
    return true;
  });
  hideWhen("focusin", (event) => event.target === kept);
}"""


class WindowFocus:
    """Takes turns with the one focus that Firefox has."""

    def __init__(self, connection: Connection) -> None:
        self.holder: str | None = None
        self._connection = connection
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def given_to(self, context: str) -> AsyncIterator[None]:
        async with self._turn:
            if self.holder != context:
                await self._connection.call("browsingContext.activate", {"context": context})
                self.holder = context
            yield


class FirefoxInput(TrustedInput):
    _AWAY = Move(0, 0)

    def __init__(self, connection: Connection, context: str, focus: WindowFocus) -> None:
        self._connection = connection
        self._context = context
        self._focus = focus

    async def _point(self, steps: Sequence[Move | ButtonChange]) -> None:
        """Firefox counts clicks by itself."""
        actions = [
            {"type": "pointerMove", "x": step.x, "y": step.y}
            if isinstance(step, Move)
            else {
                "type": "pointerDown" if step.down else "pointerUp",
                "button": _BUTTONS[step.button],
            }
            for step in steps
        ]
        await self._perform("pointer", actions)

    async def _strike(self, steps: Sequence[KeyChange]) -> None:
        actions = [
            {"type": "keyDown" if step.down else "keyUp", "value": step.key.webdriver}
            for step in steps
        ]
        await self._perform("key", actions)

    async def _perform(self, device: str, actions: Sequence[object]) -> None:
        source = {"type": device, "id": device, "actions": actions}
        async with self._focus.given_to(self._context):
            params = {"context": self._context, "actions": [source]}
            await self._connection.call("input.performActions", params)
