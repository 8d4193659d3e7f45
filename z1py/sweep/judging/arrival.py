"""Whether the healthy visit saw the page that was asked for. If not, a clean result would lie."""

import re
from http import HTTPStatus

from z1py.contract.coverage import Hindrance
from z1py.contract.errors import Code, Z1Error
from z1py.contract.views import View
from z1py.page.following import Navigation
from z1py.sweep.evidence.views import has_content
from z1py.sweep.routes import route_of

SIGN_IN_REMEDY = (
    "Sign in in a tab of z1 proxy first. For CI, save that with z1 export setup FILE, "
    "and pass --setup."
)
GATEWAY_FAILURES = (502, 503, 504)
_MOST_TEXTS_AROUND_A_FORM = 25
_NAMED_FOR_SIGNING_IN = re.compile(
    r"(.*[-_])?(log.?[io]n|sign.?(in|on|up)|o?auth|authorize|sso|register)(\.\w+)?", re.IGNORECASE
)


def check_arrival(asked: str, view: View, status: int | None, *, was_refused: bool) -> None:
    """`was_refused` says that one of the page's requests got a 401 or 403."""
    has_moved = not _is_within(view.path, asked)
    if view.has_sign_in_form and _stands_in_the_way(asked, view):
        where = "" if route_of(view.path) == route_of(asked) else f" at {view.path}"
        error = not_reached(asked, f"it shows a sign-in form{where}", SIGN_IN_REMEDY)
        error.sign_in_page = view.path
        raise error
    if _is_named_for_signing_in(view.path) and not _is_named_for_signing_in(asked):
        raise not_reached(asked, f"it leads to {view.path}", SIGN_IN_REMEDY)
    if status and status >= 400:
        raise _answered(asked, status, f"the server answers {status}")
    if has_moved or (was_refused and route_of(view.path) != route_of(asked)):
        remedy = f"If that page is meant, pass it as `url`. {SIGN_IN_REMEDY}"
        hindrance: Hindrance | None = "sign-in" if was_refused and has_moved else None
        raise not_reached(asked, f"it leads to {view.path}", remedy, hindrance)
    if not has_content(view):
        remedy = "Open it with z1_navigate, and look for errors with z1_console and z1_status."
        raise not_reached(asked, "it shows nothing even when no request fails", remedy, broken=True)


class Unseen(Z1Error):
    url = reason = sign_in_page = ""
    hindrance: Hindrance | None = None
    status = 0
    is_broken = False  # It may be the page's own fault.


def not_reached(
    asked: str,
    reason: str,
    remedy: str,
    hindrance: Hindrance | None = None,
    *,
    broken: bool = False,
) -> Unseen:
    error = Unseen(Code.NOT_REACHED, f"the sweep did not see {asked}: {reason}", remedy)
    error.url, error.reason, error.is_broken = asked, reason, broken
    error.hindrance = "sign-in" if remedy == SIGN_IN_REMEDY else hindrance
    return error


def beside_the_session(unseen: Unseen, setup_page: str | None, *, is_linked: bool) -> Unseen:
    """A page for another role says nothing of the user's session.

    Nor does an area with its own sign-in, as Django's admin is.
    """
    if unseen.status == HTTPStatus.FORBIDDEN and (setup_page or not is_linked):
        remedy = "Sweep it in a run of its own, with the --setup of a user who may open it."
        return not_reached(unseen.url, unseen.reason, remedy)
    area, *below = route_of(unseen.sign_in_page) or [""]
    has_its_own = below and route_of(unseen.url)[:1] == (area,)
    if not (has_its_own and setup_page and route_of(setup_page)[:1] not in ((), (area,))):
        return unseen
    remedy = "Sweep it in a run of its own, with a --setup that signs in there."
    return not_reached(unseen.url, f"it has another sign-in, at {unseen.sign_in_page}", remedy)


def left_the_app(asked: str, navigation: Navigation) -> Z1Error:
    last = navigation.pages()[-1]
    if not navigation.is_of_the_app(last):
        place = navigation.address_of(last)
        return not_reached(asked, f"it leads out of the app, to {place}", SIGN_IN_REMEDY)
    if last.error and last.status:
        return dev_server_down(last.error)
    reason = f"the server answers {last.status or 'nothing'}, and no page of the app loads"
    return _answered(asked, last.status or 0, reason)


def is_a_loss(error: Z1Error) -> bool:
    return error.code in (Code.NO_BROWSER, Code.DEV_SERVER_DOWN)


def dev_server_down(cause: str) -> Z1Error:
    remedy = "Start the dev server, or see its output with z1_status and `logs`."
    return Z1Error(Code.DEV_SERVER_DOWN, cause, remedy)


def _answered(asked: str, status: int, reason: str) -> Unseen:
    remedy = SIGN_IN_REMEDY if status in (401, 403) else "Check the URL and the dev server."
    if status in GATEWAY_FAILURES:
        return not_reached(asked, reason, remedy, "server")
    error = not_reached(asked, reason, remedy, broken=status >= 500)
    error.status = status
    return error


def _stands_in_the_way(asked: str, view: View) -> bool:
    """A page may have a sign-in box beside its content, or be the sign-in page itself."""
    if route_of(view.path) != route_of(asked):
        return True
    is_all_there_is = sum(bool(mark.text) for mark in view.marks) <= _MOST_TEXTS_AROUND_A_FORM
    return is_all_there_is and not _is_named_for_signing_in(asked)


def is_for_signing_in(url: str) -> bool:
    """Or up. By its last segment, since what lies below `/auth` may sign a guest in."""
    last = "".join(route_of(url)[-1:])
    is_named = _NAMED_FOR_SIGNING_IN.fullmatch(last) or re.search("forgot|password.?reset", last)
    return bool(is_named) and "api" not in route_of(url)


def _is_named_for_signing_in(url: str) -> bool:
    return any(map(_NAMED_FOR_SIGNING_IN.fullmatch, route_of(url)))


def _is_within(landed: str, asked: str) -> bool:
    """An app may add a default tab, or a language: `/docs` is at `/en/docs/intro`."""
    later = iter(route_of(landed))
    return all(segment in later for segment in route_of(asked))
