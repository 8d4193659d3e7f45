"""Small pages with the faults that people report: odd data, sessions, typing, streams, sockets."""

import threading
from contextlib import contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.harness.apps import APPS
from tests.harness.site import Reply, as_json, html

FOLDER = APPS / "hardships"
PLANTS = [
    {"id": 1, "name": "Fern", "note": "Likes shade", "keeper": {"name": "Gardener"}},
    {"id": 2, "name": "Fig", "note": "Likes sun", "keeper": {"name": "Gardener"}},
]
VERDICTS = {
    "/null-record": {"sparse": "crashed"},
    "/null-text": {"sparse": "garbled"},
    "/long-name": {"long": "overflows"},
    "/forbidden": {"forbidden": "stuck"},
    "/expired": {"unauthorized": "storm"},
    "/rate-limit": {"limited": "storm"},
    "/rejected": {"rejected": "garbled"},
    "/sent-again": {"offline": "duplicate"},
    "/autosave": {"typing": "lost_input"},
    "/early": {"early": "overwrites"},
    "/still-listed": {"healthy": "outdated"},
    "/not-listed": {"healthy": "outdated"},
    "/dead-button": {"healthy": "crashed"},
    "/cut-stream": {"cut": "stuck"},
    "/socket": {"disconnected": "silent"},
    "/lost-subscription": {"disconnected": "silent"},
    "/eager-socket": {"disconnected": "storm"},
    "/closed-stream": {"disconnected": "silent"},
    "/lazy-code": {"offline": "blank"},
    "/retry-button": {"recovered": "no_recovery"},
}


def _greenhouse(socket):
    with suppress(ConnectionClosed):
        socket.send('{"degrees": 21}')
        list(socket)


def _script(text):
    return Reply(text, headers={"Content-Type": "text/javascript"})


@contextmanager
def hardships():
    """The routes of a `Site`."""
    advice = "".join(
        f"data: {e}\n\n" for e in ("Water ", "ferns ", "twice ", "a ", "week", "[DONE]")
    )
    stream = {"Content-Type": "text/event-stream"}
    with serve(_greenhouse, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f'<script>LIVE = "ws://127.0.0.1:{server.socket.getsockname()[1]}/live"</script>'
        page = html(f'<h1>Plants</h1><main></main>{address}<script src="/pages.js"></script>')
        yield dict.fromkeys(["/", *VERDICTS], page) | {
            "/pages.js": _script((FOLDER / "pages.js").read_text(encoding="utf-8")),
            "/chart.js": _script('export default "Growth: 4 cm a month"'),
            "/openapi.json": Reply((FOLDER / "openapi.json").read_bytes()),
            "/api/plants": as_json(PLANTS),
            "/api/plants/1": as_json(PLANTS[0]),
            "/api/diary": as_json({"text": "Sowed the beans"}),
            "/api/degrees": Reply('data: {"degrees": 21}\n\n', headers=stream, stays_open=True),
            "/api/advice": Reply(advice, headers=stream),
        }
