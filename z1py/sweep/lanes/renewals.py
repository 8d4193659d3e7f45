"""Tells which credentials the server has replaced during a visit."""

import re
import time
from collections.abc import Iterable, Mapping
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import unquote

from z1py.contract.browser_state import BrowserState, StoredEntry
from z1py.sweep.lanes.cookie_tickets import cookies_in
from z1py.sweep.safety.tokens import with_base64_read
from z1py.sweep.traffic.recording import Recorded

_WORD = re.compile(r"[\w.~+/-]+")
_SHORTEST_TOKEN = 8
_NAMES_A_SESSION = re.compile(r"auth(?!or\b)|token|session|jwt|refresh|credential", re.IGNORECASE)


def renewed_cookies(set_cookies: list[str], held: Mapping[str, str]) -> list[str]:
    """All that a reply sets, if it replaces one that the user holds. It deletes only old chunks."""
    kept = [each for each in set_cookies if not _deletes(each)]
    renewed = _renewed(held, cookies_in(";".join(each.partition(";")[0] for each in kept)))
    names = (each.partition("=")[0].strip() for each in set_cookies)
    pairs = zip(names, set_cookies, strict=True)
    return [each for name, each in pairs if renewed and (each in kept or _whole(name) in renewed)]


def renewed_script_cookies(before: str, after: str, requests: Iterable[Recorded]) -> dict[str, str]:
    """Libraries encode a token as they store it, so any that a good write has changed counts."""
    if not any((each.is_write or each.is_renewal) and each.is_sound for each in requests):
        return {}
    held, given = cookies_in(before), cookies_in(after)
    renewed = _renewed(held, {name: value for name, value in given.items() if value})
    return {name: given.get(name, "") for name in held | given if _whole(name) in renewed}


def _renewed(held: Mapping[str, str], given: Mapping[str, str]) -> set[str]:
    changed = {_whole(name) for name, value in given.items() if held.get(name) != value}
    return changed.intersection(map(_whole, held))


def _whole(name: str) -> str:
    """A long session is cut into `name.0`, `name.1` and so on."""
    return re.sub(r"\.\d+$", "", name)


def _deletes(set_cookie: str) -> bool:
    cookie, _, attributes = set_cookie.partition(";")
    given = cookies_in(attributes.lower())
    if not cookie.partition("=")[2].strip():
        return True
    if "max-age" in given:
        return bool(re.fullmatch(r"0+|-\d+", given["max-age"]))
    expiry = parsedate_tz(given.get("expires", ""))
    return expiry is not None and mktime_tz(expiry) < time.time()


def renewed_entries(
    before: list[StoredEntry], after: list[StoredEntry], requests: Iterable[Recorded]
) -> list[StoredEntry]:
    """What the page stored from a reply for which it gave up a stored token."""
    old = {entry.place: _tokens(entry.value) for entry in before}
    gone = set[str]().union(*old.values()).difference(*(_tokens(each.value) for each in after))
    issued: set[str] = set()
    for each in requests:
        sent = _tokens(_all_sent(each)) if gone else set()
        if gone & sent:
            reply = " ".join(
                [each.text.replace("\\/", "/"), *(str(v, "latin-1") for _, v in each.headers)]
            )
            issued |= _tokens(reply) - sent
    return [each for each in after if issued & _tokens(each.value) - old.get(each.place, set())]


def stored_successors(
    before: BrowserState, after: BrowserState, renewal: Recorded
) -> dict[str, str]:
    """What the page has put in the place of the token that it gave up, under any name."""
    old, new = (
        _tokens(
            " ".join([unquote(state.cookies).replace("=", " "), *(e.value for e in state.entries)])
        )
        for state in (before, after)
    )
    issued = (new - old) & _tokens(renewal.text.replace("\\/", "/"))
    found: dict[str, str] = {}
    for spent in (old - new) & _tokens(_all_sent(renewal)):
        alike = [each for each in issued if len(each) == len(spent)]
        found |= {spent: alike[0]} if len(alike) == 1 else {}
    return found


def session_entries(before: list[StoredEntry], after: list[StoredEntry]) -> list[StoredEntry]:
    """Those that are named for a sign-in and have changed. They may be encrypted."""
    old = {entry.place: entry.value for entry in before}
    changed = (
        each for each in after if each.value and old.get(each.place, each.value) != each.value
    )
    return [each for each in changed if _NAMES_A_SESSION.search(f"{each.store} {each.key}")]


def _all_sent(recorded: Recorded) -> str:
    request = recorded.request
    body = (request.body or b"").decode(errors="replace")
    return unquote(" ".join([request.address.query, body, *request.headers.values()]))


def _tokens(text: str) -> set[str]:
    words = _WORD.findall(with_base64_read(text))
    return {each for each in words if len(each) >= _SHORTEST_TOKEN}
