import pytest

from z1py.contract.browser_state import BrowserState, StoredEntry
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.lanes.renewals import (
    renewed_cookies,
    renewed_entries,
    renewed_script_cookies,
    stored_successors,
)
from z1py.sweep.traffic.recording import Recorded

HELD = {"refresh": "old", "theme": "dark"}


@pytest.mark.parametrize(
    ("given", "returned"),
    [
        (["refresh=new; Path=/", "access=a"], ["refresh=new; Path=/", "access=a"]),
        (["refresh=old; Max-Age=60", "visitor=7"], []),
        (["refresh=; Path=/"], []),
        (["refresh=gone; Max-Age=0"], []),
        (["refresh=gone; Expires=Thu, 01 Jan 1970 00:00:00 GMT"], []),
        (["refresh=new", "theme=x; Max-Age=-1"], ["refresh=new"]),
        (["refresh=; Max-Age=0", "refresh.0=a"], ["refresh=; Max-Age=0", "refresh.0=a"]),
    ],
)
def test_only_a_reply_that_replaces_a_cookie_reaches_the_user_and_none_deletes(given, returned):
    assert renewed_cookies(given, HELD) == returned


def stored(**values):
    return [StoredEntry(area="local", key=key, value=value) for key, value in values.items()]


def exchange(sent, reply):
    request = Request(Address.of("POST", Origin("http", "localhost", 1), "/"), {}, sent.encode())
    return Recorded(request, None, True, False, None, body=bytearray(reply.encode()))


def test_what_came_for_a_spent_token_is_returned_and_nothing_else():
    before = stored(refresh="r/old+token==", access="first-access", draft="an earlier draft")
    after = stored(refresh="r/new+token==", access="second-access", draft="", cache="long-headline")
    requests = [
        exchange("token=r%2Fold%2Btoken%3D%3D", r'["r\/new+token==", "second-access"]'),
        exchange("", '["long-headline"]'),
    ]

    assert renewed_entries(before, after, requests) == after[:2]


def test_a_session_that_a_script_keeps_in_chunks_is_returned_whole_after_a_good_write():
    refresh = exchange("", "{}")
    before, after = "s.0=a; s.1=b; s.2=c; seen=1; gone=1", "s.0=a; s.1=d; seen=1; new=1"
    assert renewed_script_cookies(before, after, [refresh]) == {}

    refresh.status, refresh.is_complete = 200, True

    assert renewed_script_cookies(before, after, [refresh]) == {"s.0": "a", "s.1": "d", "s.2": ""}


@pytest.mark.parametrize(
    ("kept", "found"), [("token-0002", {"token-0001": "token-0002"}), ("token-0001", {})]
)
def test_a_token_with_no_telling_name_follows_the_one_that_the_page_gave_up_for_it(kept, found):
    before = BrowserState(url="/", entries=stored(s="token-0001"))
    after = BrowserState(url="/", entries=stored(s=kept, access="token-0002"))

    assert stored_successors(before, after, exchange("token-0001", '{"t": "token-0002"}')) == found


def test_a_sign_out_is_not_returned():
    refused = exchange("r-old-token", '{"error": "token_expired"}')

    assert renewed_entries(stored(refresh="r-old-token"), stored(refresh=""), [refused]) == []
