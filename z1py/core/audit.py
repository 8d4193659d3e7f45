"""The trail of every call that a client attempted, allowed or denied."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from z1py.contract.status import AuditEntry
from z1py.contract.text import compact_json, one_line, printable, shortened
from z1py.core.redaction import redact_text, redact_value
from z1py.core.ring import Ring

MAX_ARGUMENT_LENGTH = 2000
MAX_ARGUMENTS = 20


class AuditLog:
    def __init__(self, wall_clock: Callable[[], float], capacity: int) -> None:
        self._wall_clock = wall_clock
        self._entries: Ring[AuditEntry] = Ring(capacity)
        self._count = 0
        self.listeners: list[Callable[[AuditEntry], None]] = []

    def begin(self, client: str, tool: str, arguments: Any) -> AuditEntry:
        self._count += 1
        named = arguments if isinstance(arguments, dict) else {"": arguments}
        entry = AuditEntry(
            id=self._count,
            at=datetime.fromtimestamp(self._wall_clock(), UTC).isoformat(timespec="milliseconds"),
            client=one_line(client, 80),
            tool=one_line(tool, 80),
            arguments={
                one_line(name, 80): _capped(name, value)
                for name, value in list(named.items())[:MAX_ARGUMENTS]
            },
            tier=None,
        )
        self._entries.append(entry)
        self._announce(entry)
        return entry

    def end(
        self, entry: AuditEntry, outcome: Literal["ok", "denied", "failed", "cancelled"], text: str
    ) -> None:
        started = datetime.fromisoformat(entry.at).timestamp()
        entry.duration_ms = round((self._wall_clock() - started) * 1000)
        entry.outcome = outcome
        entry.summary = redact_text(one_line(text[:300].partition("\n")[0]))
        self._announce(entry)

    @property
    def dropped(self) -> int:
        return self._entries.dropped

    def __iter__(self) -> Iterator[AuditEntry]:
        return iter(self._entries)

    def _announce(self, entry: AuditEntry) -> None:
        for listener in self.listeners:
            listener(entry)


def _capped(name: str, value: Any) -> Any:
    text = compact_json(value)
    if len(text) > MAX_ARGUMENT_LENGTH or printable(text) != text:
        value = printable(shortened(value if isinstance(value, str) else text, MAX_ARGUMENT_LENGTH))
    return redact_value(value, name)
