"""Reads WebSocket messages from one direction of a tunnel."""

from collections.abc import Iterator
from dataclasses import dataclass, field

TEXT, BINARY, CLOSE = 1, 2, 8
_CONTINUATION = 0
_LONGEST_HEAD = 14
_EXTENDED_LENGTH_BYTES = {126: 2, 127: 8}


@dataclass(slots=True)
class SocketMessage:
    opcode: int
    start: bytearray = field(default_factory=bytearray)
    size: int = 0


@dataclass(slots=True)
class _Frame:
    message: SocketMessage
    is_last: bool
    mask: bytes
    length: int
    read: int = 0


class FrameReader:
    def __init__(self, kept_bytes: int | None = None) -> None:
        """With `kept_bytes`, it keeps only the start of a text, and nothing of a binary message."""
        self._kept_bytes = kept_bytes
        self._unfinished_head = b""
        self._frame: _Frame | None = None
        self._message = SocketMessage(BINARY)

    def feed(self, chunk: bytes) -> Iterator[SocketMessage]:
        """The messages that this chunk completes, control frames included."""
        data = memoryview(self._unfinished_head + chunk)
        self._unfinished_head = b""
        while data:
            if self._frame is None:
                data = data[self._read_head(bytes(data[:_LONGEST_HEAD])) :]
            if (frame := self._frame) is None:
                self._unfinished_head = bytes(data)
                return
            payload = data[: frame.length - frame.read]
            data = data[len(payload) :]
            self._read_payload(frame, payload)
            if frame.read == frame.length:
                self._frame = None
                if frame.is_last:
                    yield frame.message

    def _read_head(self, head: bytes) -> int:
        """Begins a frame and gives the size of its head; 0 while that is unfinished."""
        if len(head) < 2:
            return 0
        opcode, length = head[0] & 0x0F, head[1] & 0x7F
        mask_at = 2 + _EXTENDED_LENGTH_BYTES.get(length, 0)
        size = mask_at + (4 if head[1] & 0x80 else 0)
        if len(head) < size:
            return 0
        if length in _EXTENDED_LENGTH_BYTES:
            length = int.from_bytes(head[2:mask_at])
        message = self._message if opcode == _CONTINUATION else SocketMessage(opcode)
        if opcode < CLOSE:  # A control frame may come between the fragments of a message.
            self._message = message
        self._frame = _Frame(message, bool(head[0] & 0x80), head[mask_at:size], length)
        return size

    def _read_payload(self, frame: _Frame, payload: memoryview) -> None:
        message = frame.message
        room = self._kept_bytes
        if room is not None:
            room = 0 if message.opcode == BINARY else room - len(message.start)
        kept = bytes(payload[:room])
        if frame.mask:
            turn = frame.read % 4
            mask = ((frame.mask[turn:] + frame.mask[:turn]) * (len(kept) // 4 + 1))[: len(kept)]
            kept = (int.from_bytes(kept) ^ int.from_bytes(mask)).to_bytes(len(kept))
        message.start += kept
        message.size += len(payload)
        frame.read += len(payload)
