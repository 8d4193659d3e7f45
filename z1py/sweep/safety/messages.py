"""Tells a socket's handshake and subscriptions from its events."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from z1py.sweep.protocols.graphql import graphql_reads
from z1py.sweep.words import CHANGING, has_a_changing_verb, listed, words_in

# Matched against the words of a name. Joining a room is not among them: it may be announced.
_PASSING = re.compile(
    r"(pusher |client )?((un)?sub(scribe)?( .*)?|subscription( st(art|op))?"
    r"|(un)?(listen|watch)|ping|pong"
    r"|heartbeat|keep ?alive|(dis)?connect|connection (init|terminate|params)|auth(enticate)?"
    r"|(log ?in|sign ?in) (by|with) token|access token|phx (join|leave)|modify query set|stomp)"
)
_STORED = CHANGING | listed("newsletter plan email cancel create add")
_NAMING_FIELDS = ("type", "event", "command", "action", "op", "method", "msg", "cmd")
_NUMBERS_A_CALL = frozenset(("id", "ref", "requestId", "request_id", "invocationId"))
_ENGINE_IO = re.compile(r"[1-6](probe)?|4[01].*", re.DOTALL)
_SOCKET_IO_EVENT = re.compile(r"42(?:/[^,]*,)?(\d*)(\[.*)", re.DOTALL)
_ENDS_A_GRAPHQL_OPERATION = ("complete", "stop")
_FIREBASE_READS = ("q", "n", "g", "s", "auth", "gauth", "appcheck")
_MQTT_READS = (1, 8, 10, 12, 14)  # Connect, subscribe, unsubscribe, ping and disconnect.
_SEPARATOR = "\x1e"  # Between the messages of SignalR, and of socket.io's long polls.


@dataclass(frozen=True)
class Message:
    name: str | None  # Such as an event's.
    is_read: bool
    expects_reply: bool = False


def messages_in(sent: bytes, protocols: str = "") -> list[Message]:
    """`protocols` is the socket's Sec-WebSocket-Protocol."""
    if "mqtt" in protocols:
        return [Message(None, sent[:1] != b"" and sent[0] >> 4 in _MQTT_READS)]
    parts = sent.decode(errors="replace").removesuffix(_SEPARATOR).split(_SEPARATOR)
    return [message for part in parts for message in _from_text(part, protocols)]


def _from_text(text: str, protocols: str) -> list[Message]:
    if text.strip() in ("", "0") or _ENGINE_IO.fullmatch(text):
        return [Message(None, True)]
    event = _SOCKET_IO_EVENT.fullmatch(text)
    with suppress(ValueError, RecursionError):
        value = json.loads(event[2] if event else text)
        match value:
            case [str(name), *_] if event:
                return [replace(_named(name), expects_reply=bool(event[1]))]
            case [_, _, str(), str(name), dict()]:  # Phoenix.
                return [_named(name)]
            case [str(), *_] if all(isinstance(each, str) for each in value):  # SockJS.
                return [message for each in value for message in _from_text(each, protocols)]
            case [dict(), *_]:
                return [_from_object(each, protocols) for each in value]
        return [_from_object(value, protocols)]
    # A command of STOMP's, or a bare word. Any other text may be what a user has typed.
    command = text.partition("\n")[0] if text.endswith("\0") else text
    return [_named(command) if command.isalpha() else Message(None, False)]


def _from_object(value: Any, protocols: str) -> Message:
    match value:
        case {"type": "subscribe" | "start" as name, "payload": {"query": str()} as call}:
            return Message(call.get("operationName") or name, graphql_reads(call) is True)
        case {"type": "subscribe" | "start", "payload": {"operationName": str(name)}}:
            return Message(name, not has_a_changing_verb(name))  # A persisted operation.
        case {"method": "query", "params": {"path": str(name)}}:  # tRPC.
            return Message(name, True)
        case {"type": str(name)} if name in _ENDS_A_GRAPHQL_OPERATION and "graphql" in protocols:
            return Message(name, True)
        case {"t": "d", "d": {"a": str(name)}}:
            return Message(name, name in _FIREBASE_READS)
        case {"protocol": str(), "version": int()} | {"type": 6} if len(value) <= 2:  # SignalR.
            return Message(None, True)
        case {"type": 1, "target": str(name)}:
            return _named(name)
        case dict():
            named = [_named(value[e]) for e in _NAMING_FIELDS if isinstance(value.get(e), str)]
            message = min(named, key=lambda each: each.is_read, default=Message(None, False))
            return replace(message, expects_reply=not _NUMBERS_A_CALL.isdisjoint(value))
    return Message(None, False)


def _named(name: str) -> Message:
    words = words_in(name)
    # Unlike a subscription to a feed, one to a newsletter or a plan is stored.
    is_stored = "subscribe" in words and not _STORED.isdisjoint(words[1:])
    return Message(name[:60], bool(_PASSING.fullmatch(" ".join(words))) and not is_stored)
