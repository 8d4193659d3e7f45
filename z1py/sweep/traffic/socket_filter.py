"""Decides, message by message, what passes on a WebSocket in one direction."""

from collections.abc import Callable

from websockets.frames import Frame, Opcode

from z1py.proxy.frames import CLOSE, FrameReader


class SocketFilter:
    def __init__(self, may_pass: Callable[[bytes], bool], *, is_for_server: bool = True) -> None:
        self._may_pass = may_pass
        self._is_for_server = is_for_server
        self._messages = FrameReader()

    def __call__(self, data: bytes) -> bytes:
        return b"".join(
            Frame(Opcode(each.opcode), each.start).serialize(mask=self._is_for_server)
            for each in self._messages.feed(data)
            if each.opcode >= CLOSE or self._may_pass(bytes(each.start))
        )


def text_frame(text: bytes, *, is_for_server: bool) -> bytes:
    return Frame(Opcode.TEXT, text).serialize(mask=is_for_server)
