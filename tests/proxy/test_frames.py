import pytest
from websockets.frames import Frame, Opcode

from z1py.proxy.frames import FrameReader

FRAMES = [
    Frame(Opcode.TEXT, b"frag", fin=False),
    Frame(Opcode.PING, b"between"),
    Frame(Opcode.CONT, b"mented"),
    Frame(Opcode.TEXT, b""),
    Frame(Opcode.TEXT, b"0123456789" * 20),
    Frame(Opcode.BINARY, b"x" * 70_000),
]


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("step", [1, 3, 100_000])
def test_messages_are_the_same_however_the_bytes_are_split(masked, step):
    data = b"".join(frame.serialize(mask=masked) for frame in FRAMES)
    reader = FrameReader(kept_bytes=12)
    read = [m for at in range(0, len(data), step) for m in reader.feed(data[at : at + step])]
    assert [(message.opcode, message.start, message.size) for message in read] == [
        (Opcode.PING, b"between", 7),
        (Opcode.TEXT, b"fragmented", 10),
        (Opcode.TEXT, b"", 0),
        (Opcode.TEXT, b"012345678901", 200),
        (Opcode.BINARY, b"", 70_000),
    ]
