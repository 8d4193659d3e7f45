import asyncio
from contextlib import suppress

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidMessage, InvalidStatus

from tests.proxy.wire import head, megabytes_until_blocked, reply, until
from z1py.contract.faults import Drop, Fail, Hold, Patch, Respond, Throttle


@pytest.fixture
async def handshakes(stopped_app):
    """Runs an echo server as the app, and gives the handshakes that it saw."""
    seen = []

    async def echo(socket):
        seen.append(socket.request.headers)
        with suppress(ConnectionClosed):
            async for message in socket:
                if message == "close":
                    await socket.close(4001, "as asked")
                elif message == "die":
                    socket.transport.abort()
                else:
                    await socket.send(message)

    def protocol(connection, offered):
        return offered[-1] if offered else None

    listening = stopped_app.sockets.pop("127.0.0.1")
    async with serve(echo, sock=listening, max_size=None, select_subprotocol=protocol):
        yield seen


def open_socket(z1, host="localhost", **options):
    return connect(f"ws://{host}:{z1.port}/live", max_size=None, proxy=None, **options)


async def test_messages_and_the_subprotocol_pass_both_ways(z1, handshakes):
    async with open_socket(z1, subprotocols=["other", "vite-hmr"]) as socket:
        assert socket.subprotocol == "vite-hmr"
        for message in ("é" * 100, "", b"\0\1", "x" * 5_000_000):
            await socket.send(message)
            assert await socket.recv() == message
        await (await socket.ping())


async def test_a_socket_is_captured_with_its_messages_and_its_close(z1, handshakes):
    heard = []
    z1.captures.dev_server_listeners.append(heard.append)
    async with open_socket(z1) as socket:
        for message in (["frag", "mented"], b"abc", '{"password":"hunter2"}', "x" * 600_000):
            await socket.send(message)
            await socket.recv()
        assert (z1.last.method, z1.last.status, z1.last.pending) == ("WS", 101, True)
        await socket.close(4000, "done")
    capture = await z1.ended()
    assert (capture.error, capture.note) == (None, "closed by the page with 4000 done")
    assert (capture.request.frames, capture.reply.frames) == (4, 4)
    frames = [(frame.sent, frame.text) for frame in capture.frames]
    assert frames[:3] == [(True, "fragmented"), (False, "fragmented"), (True, "[3 bytes]")]
    assert "hunter2" not in str(frames)
    assert heard == ["fragmented", '{"password":"hunter2"}']


@pytest.mark.parametrize(
    ("message", "code", "reason", "error"),
    [
        ("close", 4001, "as asked", None),
        ("die", 1006, "", "the server hung up without a close frame"),
    ],
)
async def test_the_servers_way_of_closing_reaches_the_page(
    z1, handshakes, message, code, reason, error
):
    async with open_socket(z1) as socket:
        await socket.send(message)
        await socket.wait_closed()
    assert (socket.close_code, socket.close_reason) == (code, reason)
    assert (await z1.ended()).error == error


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
async def test_z1s_own_origin_becomes_the_dev_servers(z1, stopped_app, handshakes, host):
    async with open_socket(z1, host, origin=f"http://{host}:{z1.port}"):
        await until(lambda: handshakes)
    assert handshakes[0]["Origin"] == str(stopped_app.origin)
    assert handshakes[0]["Host"] == stopped_app.origin.authority


@pytest.mark.parametrize("origin", ["http://example.test", "http://localhost:1", "null", None])
async def test_any_other_origin_is_left_for_the_dev_server_to_judge(z1, handshakes, origin):
    async with open_socket(z1, origin=origin):
        await until(lambda: handshakes)
    assert handshakes[0].get("Origin") == origin


async def test_a_socket_is_refused_while_the_server_is_down(z1):
    with pytest.raises(InvalidStatus, match="502"):
        await open_socket(z1)


async def test_the_servers_refusal_is_passed_on(z1, app):
    app.answer = reply(b"no", status="401 Unauthorized")
    with pytest.raises(InvalidStatus, match="401"):
        await open_socket(z1)


async def test_a_server_that_stops_reading_slows_the_page(z1, app):
    async def accept(peer, request):
        peer.write(head("HTTP/1.1 101 Go", "Connection: Upgrade", "Upgrade: websocket") + b"\x81\0")

    def frame(data):
        return b"\x82\x7f" + len(data).to_bytes(8) + data

    app.answer = accept
    peer = await z1.send("GET /", "Connection: Upgrade", "Upgrade: websocket")
    await peer.reader.readuntil(b"\r\n\r\n\x81\0")
    sent = await megabytes_until_blocked(peer, frame)
    await app.peers[0].reader.readexactly(sent * (2**20 + 10))


@pytest.mark.parametrize(
    ("fault", "error", "text"),
    [
        (Drop(), InvalidStatus, "503"),
        (Respond(status=401), InvalidStatus, "401"),
        (Fail(), InvalidMessage, "valid HTTP"),
    ],
)
async def test_a_rule_can_refuse_a_socket(z1, handshakes, fault, error, text):
    z1.rule("WS /live", fault)
    with pytest.raises(error, match=text):
        await open_socket(z1)
    assert handshakes == []


async def test_a_held_socket_opens_on_release(z1, handshakes):
    z1.rule("/live", Drop())  # Only the method WS matches an upgrade.
    rule = z1.rule("WS /live", Hold())
    opening = asyncio.ensure_future(open_socket(z1))
    (capture,) = await until(lambda: rule.waiting)
    assert handshakes == []
    rule.release(capture)
    await (await opening).close()


@pytest.mark.parametrize("fault", [Throttle(kbps=800), Patch(status=500), Fail(after_bytes=9000)])
async def test_a_socket_works_under_a_rule_that_lets_it_open(z1, handshakes, fault):
    z1.rule("WS /live", fault)
    async with open_socket(z1) as socket:
        await socket.send("x" * 5000)
        assert await socket.recv() == "x" * 5000


async def test_a_socket_can_be_cut_part_of_the_way(z1, handshakes):
    z1.rule("WS /live", Fail(after_bytes=10))
    async with open_socket(z1) as socket:
        await socket.send("x" * 100)
        with pytest.raises(ConnectionClosed):
            await socket.recv()
    assert socket.close_code == 1006
