"""Decides, message by message, what a page may send on a WebSocket."""

from collections.abc import Callable, Iterator

from websockets.frames import CTRL_OPCODES, Frame
from websockets.protocol import Protocol, Side


class WholeMessages:
    """Sorts the bytes that one end of a socket gets into messages, and control frames."""

    def __init__(self, reader: Side) -> None:
        self._reader = Protocol(reader, max_size=None)
        self._fragments: list[Frame] = []

    def feed(self, data: bytes) -> Iterator[list[Frame]]:
        self._reader.receive_data(data)
        self._reader.data_to_send()  # Its pongs: the real end sends those.
        for frame in self._reader.events_received():
            if not isinstance(frame, Frame):
                continue
            if frame.opcode in CTRL_OPCODES:
                yield [frame]
                continue
            self._fragments.append(frame)
            if frame.fin:
                message, self._fragments = self._fragments, []
                yield message


def content_of(message: list[Frame]) -> bytes:
    return b"".join(each.data for each in message)


class SocketFilter:
    def __init__(self, may_send: Callable[[bytes], bool]) -> None:
        self._may_send = may_send
        self._messages = WholeMessages(Side.SERVER)

    def __call__(self, data: bytes) -> bytes:
        return b"".join(
            frame.serialize(mask=True)
            for message in self._messages.feed(data)
            if message[0].opcode in CTRL_OPCODES or self._may_send(content_of(message))
            for frame in message
        )
