"""Answers API calls from a recording. A call that it does not hold is not sent."""

import os
import re
from pathlib import Path

from z1py.contract.origin import Origin
from z1py.contract.text import compact_json
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.replay import Position, Replay
from z1py.proxy.messages import Headers, Reply

NOT_RECORDED = 501
# What the dev server makes itself: its tools, and the data of its frameworks' routers.
_OF_THE_DEV_SERVER = re.compile(
    r"/(_(?!api/|trpc/)|@)|.*[?&]_rsc=|/page-data/"
    r"|[^?]*(/(__data|_payload|q-data)\.json|\.(data|rsc|webmanifest))($|\?)"
)
_PUBLIC_FOLDERS = ("public", "static")


class Replaying:
    def __init__(self, replay: Replay, dev_server: Origin, project: Path) -> None:
        self._replay = replay
        self._dev_server = dev_server
        self._project = project
        self._position = Position()

    def note_load(self, *, starts_anew: bool) -> None:
        """Otherwise the writes so far stay done, as they would on a server."""
        self._position = Position(0 if starts_anew else self._position.turn)

    def covers(self, capture: Capture) -> bool:
        if capture.kind != "api":
            return False
        may_be_front_end = capture.method == "GET" and capture.origin.same_server(self._dev_server)
        return not (
            may_be_front_end
            and (_OF_THE_DEV_SERVER.match(capture.target) or self._is_a_file(capture.address))
        )

    def _is_a_file(self, address: Address) -> bool:
        """Its name cannot tell: `/v1/users.json` is a call."""
        path, below_a_base = "/".join(address.segments), "/".join(address.segments[1:])
        places = [f"{folder}/{path}" for folder in (*_PUBLIC_FOLDERS, "src", ".")]
        places += [f"{folder}/{below_a_base}" for folder in _PUBLIC_FOLDERS]
        # Unlike Path's, this one does not raise for a name that is too long.
        return any(map(os.path.isfile, (self._project / each for each in places)))

    def reply_to(self, request: Request, capture: Capture) -> Reply:
        cors = _cors(request)
        if request.address.method == "OPTIONS":
            return Reply.made(204, cors)
        if kept := self._replay.reply_to(request, self._position):
            own = [
                (n.encode("latin-1", "replace"), v.encode("latin-1", "replace"))
                for n, v in kept.headers
            ]
            sound = [pair for pair in own if not re.search(rb"[\r\n]", b"".join(pair))]
            return Reply.made(
                kept.status, [*sound, *cors, (b"Cache-Control", b"no-store")], kept.body
            )
        is_cut = self._replay.lacks_the_body_for(request)
        lack = "is without its whole reply" if is_cut else "is not"
        capture.note = f"it {lack} in {self._replay.name}, and was not sent"
        body = compact_json({"error": f"Z1: {capture.method} {capture.target}: {capture.note}"})
        headers = [(b"Content-Type", b"application/json"), *cors]
        return Reply.made(NOT_RECORDED, headers, body.encode())


def _cors(request: Request) -> Headers:
    """The recording's own were for another page's origin."""
    asked = {
        b"Origin": "origin",
        b"Methods": "access-control-request-method",
        b"Headers": "access-control-request-headers",
    }
    origin = Origin.of(request.headers.get("origin", ""))
    if origin is None or not origin.is_loopback:
        return []
    allowed = [
        (b"Access-Control-Allow-" + name, request.headers[header].encode("latin-1", "replace"))
        for name, header in asked.items()
        if header in request.headers
    ]
    return [
        *allowed,
        (b"Access-Control-Allow-Credentials", b"true"),
        (b"Access-Control-Expose-Headers", b"*"),
    ]
