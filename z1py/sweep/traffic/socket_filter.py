"""Decides, message by message, what a page may send on a WebSocket."""

from collections.abc import Callable

from websockets.frames import Frame, Opcode

from z1py.proxy.frames import CLOSE, FrameReader


class SocketFilter:
    def __init__(self, may_send: Callable[[bytes], bool]) -> None:
        self._may_send = may_send
        self._messages = FrameReader()

    def __call__(self, data: bytes) -> bytes:
        return b"".join(
            Frame(Opcode(each.opcode), each.start).serialize(mask=True)
            for each in self._messages.feed(data)
            if each.opcode >= CLOSE or self._may_send(bytes(each.start))
        )
