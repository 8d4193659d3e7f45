import base64
import json

import pytest

from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.safety.tokens import successors, swapped, swapped_in_storage

OLD, NEW, ACCESS = "old/refresh+1", "new/refresh+2", "access-token-22"


def renewal(body=b"", **headers):
    return Request(Address.of("POST", Origin("http", "localhost", 1), "/refresh"), headers, body)


@pytest.mark.parametrize(
    ("sent", "reply", "found"),
    [
        (renewal(b'{"refreshToken":"old/refresh+1"}'), {"data": {"refresh_token": NEW}}, NEW),
        (
            renewal(b"grant_type=refresh_token&refresh_token=old%2Frefresh%2B1"),
            {"refresh": NEW},
            NEW,
        ),
        (renewal(OLD.encode()), {"refreshedAt": ACCESS, "refresh": {"token": NEW}}, NEW),
        (renewal(OLD.encode()), {"token": NEW, "user": {"id": NEW}}, None),
        (renewal(authorization=f"Bearer {OLD}"), {"access": ACCESS, "refresh": NEW}, NEW),
        (renewal(b'{"refresh":"old/refresh+1"}'), {"access": "same-length-1"}, None),
        (renewal(b'{"token":"old/refresh+1"}'), {"token": ACCESS}, None),
        (renewal(b'{"refresh":"old/refresh+1"}'), {"refresh": OLD, "access": ACCESS}, None),
    ],
)
def test_only_a_token_that_was_rotated_has_a_successor(sent, reply, found):
    assert successors(sent, [], json.dumps(reply).encode(), []).get(OLD) == found


def test_a_cookie_and_a_refused_access_token_have_successors():
    sent = renewal(b'{"access_token":"expired-access"}', cookie=f"refresh={OLD}; theme=dark-blue")
    headers, body = (
        [("Set-Cookie", f"refresh={NEW}; HttpOnly")],
        b'{"access_token":"fresh-access-1"}',
    )

    assert successors(sent, headers, body, ["expired-access"]) == {
        OLD: NEW,
        "expired-access": "fresh-access-1",
    }


def test_a_token_is_swapped_whole_in_each_spelling():
    text = "old/refresh+1 t=old%2Frefresh%2B1 old/refresh+10"

    assert swapped(text, {OLD: NEW}) == "new/refresh+2 t=new%2Frefresh%2B2 old/refresh+10"


@pytest.mark.parametrize(
    "stored",
    [
        lambda token: json.dumps({"token": token, "queue": ["unsent"]}),
        lambda token: base64.b64encode(token.encode()).decode(),
        lambda token: json.dumps({"v": base64.b64encode(f'["{token}"]'.encode()).decode()}),
        lambda token: (
            "base64-" + base64.urlsafe_b64encode(f'"{token}?>"'.encode()).decode().strip("=")
        ),
    ],
)
def test_a_stored_token_is_swapped_and_the_rest_of_its_entry_stays(stored):
    assert swapped_in_storage(stored(OLD), {OLD: NEW}) == stored(NEW)
