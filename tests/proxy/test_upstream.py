import socket
import struct

from tests.proxy.wire import head, reply
from z1py.contract.origin import Origin
from z1py.proxy.pool import Pool
from z1py.proxy.upstream import Call


async def test_a_reply_is_read_even_if_the_write_before_it_failed():
    pool = Pool()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connection = await pool.connect(Origin("http", *listener.getsockname()))
        # Blocking calls, so that the reset is in before the loop can read the reply.
        with listener.accept()[0] as server:
            server.sendall(reply(b"too large", status="413 Content Too Large"))
            server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    call = Call(pool, connection, None)
    answer = await call.ask(head("POST / HTTP/1.1", "Content-Length: 4000000") + b"x" * 4_000_000)
    call.close()
    assert (answer.status, answer.start) == (413, b"too large")
