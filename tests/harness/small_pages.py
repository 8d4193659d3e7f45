"""Parts for a test's own small app."""

import threading
from contextlib import contextmanager

from websockets.sync.server import serve

from tests.harness.site import Reply, html

_SCRIPT = """const part = () => document.body.appendChild(document.createElement("p"));
const get = (url, init) =>
  fetch(url, init).then((reply) => reply.ok ? reply.json() : Promise.reject(reply));
const show = (place) => (all) => place.textContent = all.join() || "None";
function careful(url, place = part()) {
  place.textContent = "One moment";
  get(url).then(show(place), () => place.textContent = "No luck");
}
function careless(url, place = part()) {
  place.textContent = "One moment";
  get(url).then(show(place), () => {});
}
"""


def script_reply(text):
    return Reply(text, headers={"Content-Type": "text/javascript"})


APP_SCRIPT = {"/app.js": script_reply(_SCRIPT)}


def scripted(script="", body="", after=None):
    """`careful` handles every state of a list, and `careless` is stuck when it fails."""
    own = f'<script src="{after}">' if after else f"<script>{script}"
    return html(f'{body}<script src="/app.js"></script>{own}</script>')


def links_to(*paths):
    return "<nav>" + " ".join(f'<a href="{each}">Page</a>' for each in paths) + "</nav>"


@contextmanager
def socket_server(*greetings):
    heard = []

    def talk(socket):
        for each in greetings:
            socket.send(each)
        heard.extend(socket)

    with serve(talk, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.socket.getsockname()[1], heard
