"""The limit on messages a second: the hub enforces it, and Z1's own clients keep within it."""

from collections.abc import Callable

BURST_SECONDS = 5


class MessageRate:
    """A token bucket that holds BURST_SECONDS' worth of messages."""

    def __init__(self, per_second: float, clock: Callable[[], float]) -> None:
        self._per_second = per_second
        self._clock = clock
        self._tokens = per_second * BURST_SECONDS
        self._counted_at = clock()

    def take(self) -> float:
        """Count one message. Returns how many seconds too early it is; 0 if within the limit."""
        now = self._clock()
        earned = (now - self._counted_at) * self._per_second
        self._tokens = min(self._tokens + earned, self._per_second * BURST_SECONDS) - 1
        self._counted_at = now
        return max(0.0, -self._tokens / self._per_second)
