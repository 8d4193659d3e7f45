"""Mouse and keyboard over CDP."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence

from z1py.browser.connection import Json
from z1py.browser.input import ButtonChange, KeyChange, Move, TrustedInput
from z1py.browser.keys import MODIFIERS

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_MODIFIER_BITS = {name: 1 << place for place, name in enumerate(MODIFIERS)}
# On macOS these shortcuts belong to the system, which CDP's keys never reach.
_MAC_COMMANDS = {
    "Meta": {
        "a": "selectAll",
        "c": "copy",
        "v": "paste",
        "x": "cut",
        "z": "undo",
        "Z": "redo",
        "y": "redo",
        "Backspace": "deleteToBeginningOfLine",
        "ArrowLeft": "moveToBeginningOfLine",
        "ArrowRight": "moveToEndOfLine",
        "ArrowUp": "moveToBeginningOfDocument",
        "ArrowDown": "moveToEndOfDocument",
    },
    "Alt": {
        "ArrowLeft": "moveWordLeft",
        "ArrowRight": "moveWordRight",
        "Backspace": "deleteWordBackward",
        "Delete": "deleteWordForward",
    },
}


class ChromiumInput(TrustedInput):
    """Sends a gesture's events together: alone, a move would wait for the next frame."""

    _AWAY = Move(-1, -1)

    def __init__(self, call: Callable[[str, Json], Awaitable[Json]]) -> None:
        self._call = call
        self._at = Move(0, 0)
        self._buttons: list[str] = []
        self._modifiers = 0

    async def _point(self, steps: Sequence[Move | ButtonChange]) -> None:
        events = [self._mouse_event(step) for step in steps]
        await asyncio.gather(*(self._call("Input.dispatchMouseEvent", each) for each in events))

    async def _strike(self, steps: Sequence[KeyChange]) -> None:
        events = [self._key_event(step) for step in steps]
        await asyncio.gather(*(self._call("Input.dispatchKeyEvent", each) for each in events))

    def _mouse_event(self, step: Move | ButtonChange) -> Json:
        if isinstance(step, Move):
            self._at = step
            event: Json = {"type": "mouseMoved", "button": next(iter(self._buttons), "none")}
        else:
            others = [button for button in self._buttons if button != step.button]
            self._buttons = [*others, step.button] if step.down else others
            kind = "mousePressed" if step.down else "mouseReleased"
            event = {"type": kind, "button": step.button, "clickCount": step.count}
        buttons = sum(_BUTTON_BITS[button] for button in self._buttons)
        place = {"x": self._at.x, "y": self._at.y}
        return event | place | {"buttons": buttons, "force": 0.5 if buttons else 0}

    def _key_event(self, step: KeyChange) -> Json:
        key = step.key
        bit = _MODIFIER_BITS.get(key.name, 0)
        self._modifiers = self._modifiers | bit if step.down else self._modifiers & ~bit
        event: Json = {
            "type": "keyUp",
            "key": key.name,
            "code": key.code,
            "windowsVirtualKeyCode": key.number,
            "modifiers": self._modifiers,
        }
        if step.down:
            event |= {"type": "keyDown" if key.text else "rawKeyDown", "text": key.text}
            if sys.platform == "darwin":
                event["commands"] = mac_commands(key.name, self._modifiers)
        return event


def mac_commands(key: str, modifier_bits: int) -> list[str]:
    held = {name for name, bit in _MODIFIER_BITS.items() if modifier_bits & bit}
    command = _MAC_COMMANDS.get("+".join(held - {"Shift"}), {}).get(key)
    if command and command.startswith("move") and "Shift" in held:
        command += "AndModifySelection"
    return [command] if command else []
