"""What is kept of a request or of its reply, redacted."""

import marshal
from collections.abc import Iterable
from dataclasses import dataclass

from z1py.core.secrets.redaction import redact_headers
from z1py.core.traffic.bodies import MAX_BODY_BYTES, describe_body, is_faithful

_WITHOUT_REFERENCES = 2  # A version of marshal's format that looks for no repeated objects.

RawHeaders = Iterable[tuple[bytes, bytes]]


@dataclass(slots=True)
class Message:
    """One direction of an exchange."""

    sample: bytearray | None  # The start of the body while it passes, if bodies are kept.
    size: int = 0
    body: str | None = None
    frames: int = 0
    _headers: bytes = marshal.dumps([])  # Packed, since each header would be three objects.

    @property
    def headers(self) -> list[tuple[bytes, bytes]]:
        return marshal.loads(self._headers)  # type: ignore[no-any-return]

    def keep_headers(self, headers: RawHeaders) -> None:
        self._headers = marshal.dumps(redact_headers(headers), _WITHOUT_REFERENCES)

    def add(self, chunk: bytes) -> None:
        """Count a piece of the body, as it was sent (so still compressed)."""
        self.size += len(chunk)
        if self.sample is not None and len(self.sample) < MAX_BODY_BYTES:
            self.sample += chunk[: MAX_BODY_BYTES - len(self.sample)]

    def header(self, name: bytes) -> str:
        found = (value for key, value in self.headers if key.lower() == name)
        return next(found, b"").decode("latin-1")

    def text(self) -> str | None:
        """The body so far, redacted; None if it is empty or not kept."""
        if not self.sample:
            return self.body
        content_type, encoding = self.header(b"content-type"), self.header(b"content-encoding")
        return describe_body(bytes(self.sample), self.size, content_type, encoding)

    def is_kept_whole(self) -> bool:
        """Whether `text` can stand for the body, but for its secrets."""
        stated = self.header(b"content-length")
        if stated.isdecimal() and self.size != int(stated):
            return False  # It has not all passed yet.
        text = self.text()
        return not self.size if text is None else is_faithful(text, self.header(b"content-type"))

    def seal(self) -> None:
        self.body = self.text()
        self.sample = None
