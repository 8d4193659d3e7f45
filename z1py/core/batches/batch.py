from collections.abc import Sequence
from typing import Any, Protocol

from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request


class Batch(Protocol):
    parts: list[Request]  # Each call, as if it had been sent alone.
    bare: Request  # The request with no call in it. A rule that matches this means all of it.
    is_streamed: bool  # Whether the client takes each answer as it comes.

    def with_only(self, indexes: Sequence[int]) -> tuple[str, bytes | None]:
        """The target and the body of a batch of those calls."""

    def answer(self, status: int, value: Any) -> Any:
        """A call's place in the reply, from data, an error, or what already has that form."""

    def status_in(self, answer: Any) -> int:
        """What the call would have got, had it been sent alone."""

    def status_of(self, statuses: Sequence[int]) -> int: ...

    def stream_head(self) -> bytes: ...

    def stream_line(self, index: int, answer: Any) -> bytes: ...


def encoded(value: Any) -> bytes:
    return compact_json(value).encode()


def message_in(value: Any, status: int) -> str:
    """The text of an error that is in no protocol's form."""
    given = value.get("message") or value.get("error") if isinstance(value, dict) else value
    return given.strip() if isinstance(given, str) and given.strip() else f"Error {status}"
