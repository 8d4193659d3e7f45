import pytest
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from z1py.sweep.traffic.socket_filter import SocketFilter

SENT = [
    Frame(Opcode.TEXT, b"sub", fin=False),
    Frame(Opcode.PING, b"?"),
    Frame(Opcode.CONT, b"scribe"),
    Frame(Opcode.TEXT, b"subscribe", fin=False),
    Frame(Opcode.CONT, b" and wipe"),
    Frame(Opcode.BINARY, b"wipe" * 100),
]


@pytest.mark.parametrize("piece", [1, 7, 10_000])
def test_only_whole_allowed_messages_and_control_frames_pass(piece):
    wire = b"".join(frame.serialize(mask=True) for frame in SENT)
    passes, server = SocketFilter(b"subscribe".__eq__), Protocol(Side.SERVER)

    for at in range(0, len(wire), piece):
        server.receive_data(passes(wire[at : at + piece]))

    assert server.events_received() == [SENT[1], Frame(Opcode.TEXT, b"subscribe")]
