"""A buffer that keeps the newest items and counts the ones that it let go."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Ring(Generic[T]):
    def __init__(self, capacity: int) -> None:
        self._items: deque[T] = deque(maxlen=capacity)
        self.dropped = 0

    def append(self, item: T) -> None:
        if len(self._items) == self._items.maxlen:
            self.dropped += 1
        self._items.append(item)

    def remove(self, unwanted: Callable[[T], bool]) -> int:
        """Remove the items that `unwanted` picks, and say how many went."""
        kept = [item for item in self._items if not unwanted(item)]
        removed = len(self._items) - len(kept)
        self._items = deque(kept, maxlen=self._items.maxlen)
        if not kept:
            self.dropped = 0
        return removed

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __reversed__(self) -> Iterator[T]:
        return reversed(self._items)

    def __len__(self) -> int:
        return len(self._items)
