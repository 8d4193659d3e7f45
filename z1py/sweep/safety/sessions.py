"""Tells the requests that end a session, and those that renew one."""

import re
from urllib.parse import parse_qsl

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import operations_of
from z1py.sweep.records import is_api_root
from z1py.sweep.words import words_in

_SIGN_OUT = (
    r"(log|sign)[-_ ]?(me[-_ ])?(out|off)|end[-_ ]?session|abmelden|ausloggen|d[eé]connexion"
    r"|se[-_ ]d[eé]connecter|cerrar[-_ ]sesi[oó]n|salir|sair|esci|uitloggen|wyloguj|выйти|выход"
    r"|退出(登录)?|登出|ログアウト|로그아웃"
)
_SIGNS_OUT = re.compile(rf"(.*[-_.])?({_SIGN_OUT}|revoke)([-_.]\w+)?", re.IGNORECASE)
_SAYS_SIGN_OUT = re.compile(rf"\b({_SIGN_OUT})\b", re.IGNORECASE)
_SESSION = re.compile(r"(.*[-_])?(sessions?|login|auth|tokens?)", re.IGNORECASE)
_NAMES_AN_ACTION = ("action", "act", "do", "op", "cmd", "task", "_method")
_CREDENTIAL = frozenset(
    ("auth", "authentication", "oauth", "token", "tokens", "session", "sessions", "jwt", "login")
)
_ABOUT_SIGNING_IN = _CREDENTIAL | {"access", "identity", "security", "user", "users", "account"}
_RENEWING = frozenset(("refresh", "renew", "reissue"))
_REFRESH_GRANT = re.compile(r"""grant_?type["']?\s*[=:]\s*["']?refresh_token""", re.IGNORECASE)


def ends_the_session(request: Request) -> bool:
    address = request.address
    if address.method == "DELETE" and any(map(_SESSION.fullmatch, address.segments[-1:])):
        return True
    return signs_out(address.segments, address.query) or any(
        map(_SIGNS_OUT.fullmatch, operations_of(request))
    )


def signs_out(segments: tuple[str, ...], query: str, label: str = "") -> bool:
    flags = (name for name, _ in parse_qsl(query, keep_blank_values=True))
    return (
        any(map(_SIGNS_OUT.fullmatch, (*segments[-1:], *actions_in(query))))
        or any(map(_SAYS_SIGN_OUT.fullmatch, flags))
        or bool(_SAYS_SIGN_OUT.search(label))
    )


def actions_in(query: str) -> list[str]:
    """As in `?action=delete`, and SvelteKit's `?/delete`."""
    pairs = parse_qsl(query, keep_blank_values=True)
    named = [value for name, value in pairs if name.lower() in _NAMES_AN_ACTION]
    return named + [name[1:] for name, _ in pairs if name.startswith("/")]


def renews_the_session(request: Request, *, is_unprompted: bool, is_refused: bool) -> bool:
    """`/auth/refresh` does, and `/feeds/7/refresh` does not. A bare `/refresh` does only where no
    click has asked for it, or where a request `is_refused`."""
    address = request.address
    if address.method not in ("GET", "POST", "PUT", "PATCH") or ends_the_session(request):
        return False
    if _REFRESH_GRANT.search(f"{address.query} {(request.body or b'').decode(errors='replace')}"):
        return True
    if isinstance(request.json, dict) and "id" in request.json and not request.is_graphql:
        return False  # It is about one of the user's keys.
    path = [each for each in address.segments if not is_api_root(each)]
    names = operations_of(request) or path[-2:]
    words = {word for name in names for word in words_in(name)}
    last = set(words_in(names[-1])) if names else set()
    if words & _RENEWING and last <= _ABOUT_SIGNING_IN | _RENEWING:
        others = words - _RENEWING
        if others & _CREDENTIAL:
            return True
        if not all(map(words_in, names)):  # It is about a record.
            return False
        if "refresh" in words and others <= _ABOUT_SIGNING_IN:
            return is_unprompted or is_refused
        return not others and is_refused
    # `POST /tokens` may just as well create a key.
    is_a_token = bool(words) and words <= _CREDENTIAL and bool(last & {"token", "tokens"})
    return is_a_token and is_refused and address.method != "GET"
