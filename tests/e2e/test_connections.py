"""What the sweep does to connections and sessions, an agent can do with rules."""

import threading

import pytest
from websockets.sync.server import serve

from tests.harness.site import Reply, as_json, html
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process

READ = """(window.got = "", fetch("/words").then(async (reply) => {
  for await (const piece of reply.body.pipeThrough(new TextDecoderStream())) got += piece;
}).then(() => got += " END", () => got += " ERROR"), 0)"""


@pytest.fixture
def page(z1, site):
    site.routes["/words"] = Reply("one two", headers={"Content-Type": "text/event-stream"})
    z1.call("navigate", url="/")
    return z1


def test_a_rule_drops_a_socket_that_is_open(tmp_path):
    def page_or_socket(connection, request):
        if request.path != "/live":
            reply = connection.respond(200, "<!doctype html><p>Live")
            del reply.headers["Content-Type"]
            reply.headers["Content-Type"] = "text/html"
            return reply
        return None

    with serve(list, "127.0.0.1", 0, process_request=page_or_socket) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with Z1Process(tmp_path, server.socket.getsockname()[1]) as z1:
            z1.call("navigate", url="/")
            z1.eval("(window.live = new WebSocket(`ws://${location.host}/live`), 0)")
            until(lambda: z1.eval("live.readyState") == 1)

            z1.call("inject", match="WS /live", action="fail")

            until(lambda: z1.eval("live.readyState") == 3)


def test_a_stream_stalls_half_way_until_it_is_released(page):
    page.call("inject", match="/words", action="hold", params={"after_bytes": 3})
    page.eval(READ)

    until(lambda: page.eval("got") == "one")
    page.call("release")
    until(lambda: page.eval("got") == "one two END")


def test_a_stream_ends_early_and_cleanly(page):
    page.call("inject", match="/words", action="fail", params={"after_bytes": 3, "cleanly": True})
    page.eval(READ)

    until(lambda: page.eval("got") == "one END")


def test_the_page_goes_offline_and_comes_back(page):
    page.eval("(window.heard = [], ononline = onoffline = (event) => heard.push(event.type), 0)")
    state = "[navigator.onLine, await fetch('/words').then(() => true, () => false), ...heard]"

    page.call("inject", match="/", action="offline")
    until(lambda: page.eval(state) == [False, False, "offline"])
    page.call("clear")
    until(lambda: page.eval(state) == [True, True, "offline", "online"])


def test_the_session_ends_in_the_servers_own_way_and_comes_back(z1, site):
    def me(seen):
        if "sid=s3cret" in seen.headers.get("cookie", ""):
            return as_json("Ada")
        return as_json("Who?", 401, Set_Cookie="sid=; Max-Age=0; Path=/")

    site.routes |= {"/": html("Hello", Set_Cookie="sid=s3cret; HttpOnly; Path=/"), "/me": me}
    z1.call("navigate", url="/")
    ask = "await (await fetch('/me')).json()"

    z1.call("inject", match="/", action="expire")
    ended = z1.eval(ask)
    z1.call("clear")

    assert (ended, z1.eval(ask)) == ("Who?", "Ada")
