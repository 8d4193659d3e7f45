"""Captures as HAR 1.2. They are redacted already; fields that begin with `_` are Z1's own."""

from collections.abc import Iterable
from datetime import UTC, datetime
from http.client import responses
from importlib.metadata import version
from string import punctuation
from typing import Any
from urllib.parse import parse_qsl, quote

from z1py.core.rules.matching import WEBSOCKET
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.message import Message

UNKNOWN_SIZE = -1
_RESOURCE_TYPES = {  # As Chrome's DevTools name them.
    "api": "fetch",
    "page": "document",
    "asset": "other",
    "websocket": "websocket",
    "events": "eventsource",
}


def har_log(captures: Iterable[Capture], epoch: float) -> dict[str, Any]:
    """`epoch` is the Unix time at which the captures' clock read 0."""
    return {
        "version": "1.2",
        "creator": {"name": "Z1", "version": version("z1py")},
        "entries": [_entry(capture, epoch + capture.started) for capture in captures],
    }


def _entry(capture: Capture, started: float) -> dict[str, Any]:
    total = round(capture.elapsed_ms, 3)
    wait = total if capture.replied is None else (capture.replied - capture.started) * 1000
    wait = min(round(wait, 3), total)
    own = {
        "comment": "still open" if capture.pending else capture.note,
        "_resourceType": _RESOURCE_TYPES[capture.kind],
        "_rule": capture.rule,
        "_component": capture.component,
        "_source": capture.source,
        "_webSocketMessages": _frames(capture, started) if capture.kind == "websocket" else None,
    }
    return {
        "startedDateTime": datetime.fromtimestamp(started, UTC).isoformat(timespec="milliseconds"),
        "time": total,
        "request": _request(capture),
        "response": _response(capture),
        "cache": {},
        "timings": {"send": 0, "wait": wait, "receive": round(total - wait, 3)},
    } | {name: value for name, value in own.items() if value}


def _request(capture: Capture) -> dict[str, Any]:
    is_socket = capture.method == WEBSOCKET
    origin = str(capture.origin).replace("http", "ws", 1) if is_socket else str(capture.origin)
    query = parse_qsl(capture.target.partition("?")[2], keep_blank_values=True)
    request = _message(capture.request) | {
        "method": "GET" if is_socket else capture.method,
        # As it was sent, since a replay matches on it. Browsers leave `[`, `|` and the like alone.
        "url": origin + quote(capture.target, punctuation, errors="surrogateescape"),
        "queryString": [{"name": name, "value": value} for name, value in query],
    }
    if text := capture.request.text():
        request["postData"] = {"mimeType": capture.request.header(b"content-type"), "text": text}
    return request


def _response(capture: Capture) -> dict[str, Any]:
    reply = capture.reply
    content = {"size": reply.size, "mimeType": reply.header(b"content-type") or "x-unknown"}
    if text := capture.reply.text() if capture.kind != "events" else _events(capture):
        content["text"] = text
    response = _message(reply) | {
        "status": capture.status or 0,  # As browsers write it where no reply came.
        "statusText": responses.get(capture.status or 0, ""),
        "content": content,
        "redirectURL": reply.header(b"location"),
    }
    return response | {"_error": capture.error} if capture.error else response


def _message(message: Message) -> dict[str, Any]:
    return {
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": [
            {"name": name.decode("latin-1"), "value": value.decode("latin-1")}
            for name, value in message.headers
        ],
        "headersSize": UNKNOWN_SIZE,
        "bodySize": message.size,
    }


def _frames(capture: Capture, started: float) -> list[dict[str, Any]]:
    return [
        {
            "type": "send" if frame.sent else "receive",
            "time": started + frame.at_ms / 1000,
            "opcode": 1,
            "data": frame.text,
        }
        for frame in capture.frames or ()
    ]


def _events(capture: Capture) -> str:
    return "".join(f"{frame.text}\n\n" for frame in capture.frames or ())
