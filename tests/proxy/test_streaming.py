import asyncio

import h11
import pytest

from tests.proxy.wire import MEGABYTE, chunk, head, megabytes_until_blocked, reply, until

STREAM = head("HTTP/1.1 200 OK", "Content-Type: text/event-stream", "Transfer-Encoding: chunked")


async def open_stream(peer, request):
    peer.write(STREAM)


async def say_nothing(peer, request):
    pass


async def test_each_event_is_flushed_and_captured_as_it_comes(z1, app):
    app.answer = open_stream
    peer = await z1.send()
    await peer.read_head()
    for piece in (b": hi\n\ndata: 1\n\n", b"event: tick\r", b"\ndata: a\r\ndata:", b"b\r\n\r\n"):
        app.peers[0].write(chunk(piece))
        assert await peer.read_data() == piece
    assert (z1.last.kind, z1.last.pending, z1.last.reply.frames) == ("events", True, 2)
    assert [frame.text for frame in z1.last.frames] == ["1", "[tick] a\nb"]
    peer.writer.close()
    assert (await z1.ended()).error is None


async def test_hundreds_of_streams_stay_open_at_once(z1, app):
    app.answer = open_stream
    peers = [await z1.send() for _ in range(150)]
    for peer in peers:
        await peer.read_head()
    for upstream in app.peers:
        upstream.write(chunk(b"x"))
    assert [await peer.read_data() for peer in peers] == [b"x"] * 150


async def test_a_client_that_stops_reading_stalls_only_its_own_reply(z1, app):
    async def start_download(peer, request):
        peer.write(head("HTTP/1.1 200 OK", "Transfer-Encoding: chunked"))

    app.answer = start_download
    peer = await z1.send()
    seen = await peer.read_head()
    sent = await megabytes_until_blocked(app.peers[0], chunk)
    app.answer = reply()
    assert (await z1.ask()).body == b"ok"
    app.peers[0].write(chunk(b""))
    assert len((await peer.read_body(seen)).body) == sent * len(MEGABYTE)


async def test_a_server_that_stops_reading_slows_the_upload(z1, app):
    app.answer = say_nothing
    peer = await z1.send("PUT /", "Transfer-Encoding: chunked")
    await until(lambda: app.requests)
    sent = await megabytes_until_blocked(peer, chunk)
    peer.write(chunk(b""))
    assert len((await app.peers[0].read_body(app.requests[0])).body) == sent * len(MEGABYTE)


async def test_a_reply_can_stream_while_the_request_does(z1, app):
    async def echo(peer, request):
        peer.write(STREAM)
        while True:
            peer.write(chunk(await peer.read_data()))

    app.answer = echo
    peer = await z1.send("POST /", "Transfer-Encoding: chunked")
    await peer.read_head()
    for piece in (b"one", b"two"):
        peer.write(chunk(piece))
        assert await peer.read_data() == piece


async def test_the_server_decides_on_expect_100_continue(z1, app):
    async def invite(peer, request):
        peer.write(head("HTTP/1.1 100 Continue"))
        peer.write(reply((await peer.read_body(request)).body))

    app.answer = invite
    peer = await z1.send("PUT /", "Expect: 100-continue", "Content-Length: 4")
    assert (await peer.read_head()).status == 100
    peer.write(b"body")
    assert (await peer.read()).body == b"body"


async def test_a_refused_expectation_ends_the_connection(z1, app):
    async def refuse(peer, request):
        peer.write(reply(b"", status="417 No"))

    app.answer = refuse
    seen = await z1.ask("PUT /", "Expect: 100-continue", "Content-Length: 4")
    assert (seen.status, seen["connection"]) == (417, "close")
    assert (await z1.ended()).error is None


async def test_a_refusal_in_the_middle_of_an_upload_arrives(z1, app):
    async def refuse(peer, request):
        peer.write(reply(b"too large", status="413 Content Too Large"))
        peer.writer.close()

    app.answer = refuse
    for _ in range(10):
        peer = await z1.send("POST /", body=MEGABYTE * 20)
        await peer.writer.drain()  # As a browser does: it reads only after sending.
        assert (await peer.read()).body == b"too large"


async def test_a_server_that_answers_first_still_gets_the_whole_upload(z1, app):
    async def accept(peer, request):
        peer.write(reply(b"", status="202 Accepted"))
        await peer.read_body(request)

    app.answer = accept
    peer = await z1.send("POST /", "Content-Length: 4")
    assert (await peer.read()).status == 202
    peer.write(b"late")
    assert await until(lambda: app.requests[0].body) == b"late"


async def test_a_client_that_leaves_cancels_the_request(z1, app):
    app.answer = say_nothing
    peer = await z1.send()
    await until(lambda: app.requests)
    peer.writer.close()
    assert await app.peers[0].hangs_up()
    assert (await z1.ended()).error == "aborted"


@pytest.mark.parametrize("framing", ["Transfer-Encoding: chunked", "Content-Length: 99"])
async def test_a_server_that_dies_mid_body_cuts_the_reply(z1, app, framing):
    async def die(peer, request):
        peer.write(head("HTTP/1.1 200 OK", framing) + chunk(b"part"))
        peer.writer.close()

    app.answer = die
    with pytest.raises(h11.RemoteProtocolError, match="without sending complete message body"):
        await z1.ask()
    assert "before the end of its reply" in (await z1.ended()).error


async def test_stopping_does_not_wait_for_open_streams(z1, app):
    app.answer = open_stream
    idle, reading, stuck = await z1.connect(), await z1.send(), await z1.send("GET /stuck")
    await reading.read_head()
    await stuck.read_head()
    await megabytes_until_blocked(app.peers[1], lambda data: chunk(b":%b\n" % data))
    await asyncio.wait_for(z1.proxy.stop(), 20)  # aiohttp's own default is a minute.
    assert await idle.hangs_up()
    assert await app.peers[0].hangs_up()
    with pytest.raises(h11.RemoteProtocolError):
        await reading.read_data()
