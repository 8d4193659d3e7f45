"""Classes a request by itself: by its method, its protocol and its name."""

import re
from urllib.parse import parse_qs

from z1py.core.rules.conditions import Request
from z1py.sweep.effects import PLAIN_READ, READ_BY_NAME, READ_BY_PROTOCOL, SIGN_OUT, Effect
from z1py.sweep.protocols import operations_of, protocols
from z1py.sweep.safety.gets import doubt_about_shape, says_that_it_reads
from z1py.sweep.safety.messages import messages_in
from z1py.sweep.safety.sessions import ends_the_session
from z1py.sweep.words import operation_reads

_SAFE_METHODS = ("OPTIONS", "QUERY", "PROPFIND", "REPORT", "SEARCH")
_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
_OVERRIDE_IN_A_BODY = re.compile(r"""\b_method["']?\s*[=:]?\s*["']?(\w+)""")
# A console may post any statement to `/query`.
_STATEMENT = re.compile(r"\b(mutation|insert|update|delete|drop|alter|create|truncate)\s", re.I)
_FILE = re.compile(r"(.*\.)?([cm]?[jt]sx?|s?css|png|jpe?g|gif|svg|webp|avif|ico|woff2?|[to]tf)")
_CALLBACKS = frozenset(("callback", "jsonp", "jsoncallback"))
_VERSIONS = frozenset(("v", "ver", "version", "t", "ts", "_", "hash", "lang", "locale"))


def effect_of(request: Request, *, is_on_load: bool) -> Effect:
    method = _method_meant(request)
    if method != "GET" and "".join(request.address.segments[:1]).startswith("__nextjs"):
        return Effect("write")  # Next's own overlay has sent it, and not the app.
    if ends_the_session(request):
        return SIGN_OUT
    if method in _SAFE_METHODS:
        return READ_BY_PROTOCOL
    if method not in ("GET", "HEAD", "POST"):
        return Effect("write", f"it is a {method}")
    if effect := next(filter(None, (each.effect(request, method) for each in protocols())), None):
        return effect
    return _of_a_post(request) if method == "POST" else _of_a_get(request, is_on_load)


def is_a_file(request: Request) -> bool:
    """Of what a tag loads. Any other address may be a call in disguise."""
    address, headers = request.address, request.headers
    if headers.get("sec-fetch-dest") == "script" and headers.get("sec-fetch-mode") == "cors":
        return True  # A module.
    name = "".join(address.segments[-1:])
    if "".join(address.segments[-2:-1]).isdecimal() and headers.get("sec-fetch-dest") == "empty":
        return False  # Rails answers `/items/7/delete.js` with a script.
    # Maps are loaded from `/api/js?callback=`.
    if name != "js" and not _CALLBACKS.isdisjoint(parse_qs(address.query)):
        return False
    return bool(_FILE.fullmatch(name)) or address.segments[:1] in (("@vite",), ("_next",))


def is_a_long_poll(request: Request) -> bool:
    """Of socket.io, which carries its messages that way until it has a socket."""
    return "EIO=" in request.address.query


def _method_meant(request: Request) -> str:
    named = [request.headers.get(each, "") for each in _OVERRIDES]
    named += parse_qs(request.address.query).get("_method", [])
    named += _OVERRIDE_IN_A_BODY.findall(_text_of(request))
    meant = [each.upper() for each in named if each.isalpha()]
    own = request.address.method
    # Servers take an override only from a POST, but some take one from any request.
    return next((e for e in meant if e != "GET"), "GET" if meant and own == "POST" else own)


def _of_a_post(request: Request) -> Effect:
    address = request.address
    if is_a_long_poll(request) and all(e.is_read for e in messages_in(request.body or b"-")):
        return Effect("read", "it is the handshake of a socket")
    if address.segments[-2:] == ("Listen", "channel"):
        return Effect("read", "it is a subscription of Firestore")
    if names := operations_of(request):
        calls = len(request.json) if isinstance(request.json, list) and not request.action else 1
        reads = len(names) == calls and all(map(operation_reads, names))
    else:
        is_a_console = "query" in "".join(address.segments[-1:]).lower()
        reads = says_that_it_reads(address.segments) and not (
            request.is_graphql or (is_a_console and _STATEMENT.search(_text_of(request)))
        )
        reads &= not doubt_about_shape((), address.query, is_on_load=True)
    return READ_BY_NAME if reads else Effect("write", "nothing says that this POST only reads")


def _of_a_get(request: Request, is_on_load: bool) -> Effect:
    address = request.address
    if doubt := doubt_about_shape(address.segments, address.query, is_on_load=is_on_load):
        return Effect("write", doubt)
    # A script can only be asked for with GET, so there the method says nothing.
    is_a_call = request.headers.get("sec-fetch-dest") == "script" and _has_arguments(request)
    if is_a_call and not says_that_it_reads(address.segments):
        return Effect("write", "a script's address can carry a write")
    return PLAIN_READ


def _has_arguments(request: Request) -> bool:
    names = parse_qs(request.address.query).keys()
    # A library's host serves it from the root, with options.
    return bool(names - _VERSIONS) and bool(request.address.segments or names & _CALLBACKS)


def _text_of(request: Request) -> str:
    return (request.body or b"").decode(errors="replace")
