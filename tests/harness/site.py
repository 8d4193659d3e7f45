"""A small real HTTP server whose routes a test writes."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stays_open: bool = False  # Until the client hangs up.


@dataclass
class Seen:
    method: str
    path: str
    headers: object
    body: bytes


def html(body="", head="", **headers):
    page = f'<!doctype html><html><head><meta charset="utf-8"><link rel="icon" href="data:,">{head}'
    return Reply(f"{page}</head><body>{body}</body></html>", 200, _typed("text/html", headers))


def as_json(value, status=200, **headers):
    return Reply(json.dumps(value), status, _typed("application/json", headers))


def _typed(content_type, headers):
    return {"Content-Type": content_type} | {k.replace("_", "-"): v for k, v in headers.items()}


class Site:
    """`routes` maps a path to a Reply, or to a function from Seen to Reply."""

    def __init__(self, port=0, tls=None):
        self.routes = {"/": html("<h1>Home</h1>", "<title>Home</title>")}
        self.seen = []
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _handler_for(self))
        if tls:
            self._server.socket = tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self._server.server_port
        self.url = f"http://localhost:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def requests_to(self, path):
        return [seen for seen in self.seen if seen.path.partition("?")[0] == path]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _handler_for(site):
    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            with suppress(OSError):  # Tests abort requests on purpose.
                super().handle()

        def serve(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            seen = Seen(self.command, self.path, self.headers, body)
            site.seen.append(seen)
            route = site.routes.get(self.path.partition("?")[0], Reply("no such route", 404))
            reply = route(seen) if callable(route) else route
            content = reply.body.encode() if isinstance(reply.body, str) else reply.body
            self.send_response(reply.status)
            length = {} if reply.stays_open else {"Content-Length": len(content)}
            for name, value in (reply.headers | length).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
            if reply.stays_open:
                self.rfile.read()

        def __getattr__(self, name):
            if name.startswith("do_"):
                return self.serve
            raise AttributeError(name)

        def log_message(self, *_):
            pass

    return Handler
