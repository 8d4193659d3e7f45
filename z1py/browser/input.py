"""Input that the page cannot tell from a person's: it is trusted, and moves CSS `:hover`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from z1py.browser.keys import Key, chord_keys, keys_typing


@dataclass(frozen=True)
class Move:
    x: float
    y: float


@dataclass(frozen=True)
class ButtonChange:
    button: str  # "left", "middle" or "right".
    count: int  # 2 for the second click of a double click.
    down: bool


@dataclass(frozen=True)
class KeyChange:
    key: Key
    down: bool


class TrustedInput(ABC):
    """Coordinates are CSS pixels in the top viewport. Calls return once the page has the events."""

    _AWAY: Move  # As far from the page as the browser lets the pointer go.
    _is_over_the_page = False

    async def move(self, x: float, y: float) -> None:
        self._is_over_the_page = True
        await self._point([Move(x, y)])

    async def leave(self) -> None:
        """The pointer stays where it is when a page loads, and hovers over what comes under it."""
        if self._is_over_the_page:
            await self._point([self._AWAY])
            self._is_over_the_page = False

    async def down(self, button: str = "left", count: int = 1) -> None:
        await self._point([ButtonChange(button, count, down=True)])

    async def up(self, button: str = "left", count: int = 1) -> None:
        await self._point([ButtonChange(button, count, down=False)])

    async def click(self, x: float, y: float, button: str = "left", count: int = 1) -> None:
        """A `count` of 2 is a whole double click."""
        clicks = range(1, count + 1)
        changes = [ButtonChange(button, nth, down) for nth in clicks for down in (True, False)]
        self._is_over_the_page = True
        await self._point([Move(x, y), *changes])

    async def press(self, chord: str) -> None:
        keys = chord_keys(chord)
        downs = [KeyChange(key, down=True) for key in keys]
        await self._strike([*downs, *(KeyChange(key, down=False) for key in reversed(keys))])

    async def type(self, text: str) -> None:
        keys = keys_typing(text)
        await self._strike([KeyChange(key, down) for key in keys for down in (True, False)])

    @abstractmethod
    async def _point(self, steps: Sequence[Move | ButtonChange]) -> None: ...

    @abstractmethod
    async def _strike(self, steps: Sequence[KeyChange]) -> None: ...
