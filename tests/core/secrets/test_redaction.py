import gzip
import json

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from z1py.core.secrets.redaction import redact_headers, redact_text, redact_url, redact_value
from z1py.core.traffic.bodies import MAX_BODY_BYTES, describe_body

SECRET = "s3cr3tValue99"
JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJzM2NyM3QifQ.s3cr3tValue99"


@pytest.mark.parametrize(
    "text",
    [
        f"/callback?state=1&code={SECRET}",
        f"/a?access_token={SECRET}&page=2",
        f"/a#id_token={SECRET}",
        f"/a?api%5Fkey={SECRET}",
        f"/a?X-Amz-Signature={SECRET}",
        f"/a?user%5Bpassword%5D={SECRET}",
        f"/login?next=%2Fhome%3Ftoken%3D{SECRET}",
        f"/verify/{JWT}/done",
        f"postgres://admin:{SECRET}@localhost/db",
        f"sent Bearer {SECRET} to the API",
        f"Authorization: Basic {SECRET}",
        f"Cookie: theme=dark; remember={SECRET}",
        f'{{"newPassword": "with \\"quotes\\" {SECRET}", "cut off',
        f'{{"body": "{{\\"client_secret\\":\\"{SECRET}\\"}}"}}',
        f"{{ apiKey: '{SECRET}' }}",
        f"DB_PASSWORD={SECRET}",
        f'name="password"\r\n\r\n{SECRET}\r\n--boundary',
        f"key sk-{SECRET}abcdefgh failed",
    ],
)
def test_a_secret_in_text_is_removed(text):
    redacted = redact_url(text) if text.startswith("/") else redact_text(text)

    assert SECRET not in redacted
    assert "[redacted]" in redacted
    assert redact_text(redacted) == redacted


@pytest.mark.parametrize(
    "text",
    [
        "/api/users?page=2&sort=name&author=Ada&code=US&key=theme",
        "Unexpected token '<' in JSON",
        '{"token_type":"Bearer","max_tokens":100,"showPassword":true,"passenger":"Ada"}',
        "a bearer token is required",
        "src/auth.js:12",
        "at login (src/token.ts:12:5)",
        "http://localhost:4000/@vite/client",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact_text(text) == text


HEX, UUID = "9f86d081884c7d659a2feaa0c55ad015", "3f2b8c9d-1e3a-4b7c-9d21-5a6b7c8d9e0f"


@pytest.mark.parametrize(
    ("place", "token"),
    [
        ("/reset-password/{}", HEX),
        ("/reset-password/{}?lang=en", UUID),
        ("/reset/Mg/{}/", f"c3kq1a-{HEX}"),
        ("/api/invitations/{}/accept", "xKqzRwbTyLmPvNcEdHsG"),
        ("http://localhost:4000/#/s/{}", "_Qp7vXw-Lk2ZrTn9YbHc4EfJm8UaDs1GiOo5NyKt3RW"),
        ("/downloads/{}/report.pdf", HEX * 2),
        ("/login?next=%2Fmagic%2F{}%2Fdone", HEX),
        ('{{"link":"https:\\/\\/shop.example.test\\/verify\\/{}"}}', HEX),
        ("GET localhost:4000/d/{}: 500.", HEX),
    ],
)
def test_a_token_in_a_path_is_removed(place, token):
    for redact in (redact_url, redact_text):
        assert redact(place.format(token)) == place.format("[redacted]")


@pytest.mark.parametrize(
    "path",
    [
        *(f"{folder}/{UUID}" for folder in ("/order", "/api/tokens", "/invite/7/guest")),
        *(f"/commits/{each}" for each in (HEX, HEX + HEX[:8])),
        *("/post/507f1f77bcf86cd799439011", "/user/01ARZ3NDEKTSV4RRFFQ69G5FAV", f"/n/{'7' * 40}"),
        "/blog/reset-password/10-ways-to-fix-2fa-in-2026-and-2027",
        "/acme.v1.TokenService/ListRefreshTokensOfAllUsersInGroupV2",
        *("/trpc/user.getAllByOrgIdAndIsOnCallNow", "/reset/resetPasswordByOTP"),
        *("/verify/2024-01-15T10:00:00.000Z", "/api/invitations/507f1f77bcf86cd799439011"),
        f"/_serverFn/{HEX}",
        f"/photo/{HEX}.jpg",
        f"at /home/ada/{HEX}/src/App.tsx:12:5",
        f"data:image/png;base64,iVBO/{HEX}/A==",
    ],
)
def test_the_id_of_a_record_or_a_file_stays_in_its_path(path):
    assert redact_url(path) == path


def test_a_value_keeps_its_shape_and_loses_its_secrets():
    state = {
        "auth": {"user": "Ada", "accessToken": SECRET, "loggedIn": True},
        "credentials": {"login": SECRET, "pin": 1234, "remember": True},
        "password": "",
        "session": SECRET,
        "notes": [f"use {JWT}"],
    }

    assert redact_value(state) == {
        "auth": {"user": "Ada", "accessToken": "[redacted]", "loggedIn": True},
        "credentials": {"login": "[redacted]", "pin": "[redacted]", "remember": True},
        "password": "",
        "session": "[redacted]",
        "notes": ["use [redacted]"],
    }


@pytest.mark.parametrize(
    "prefix",
    ["sk-", "sk_live_", "rk_test_", "ghp_", "ghs_", "github_pat_", "xoxb-", "AKIA", "Bearer "],
)
def test_a_key_is_known_by_its_shape_in_text_and_in_an_address(prefix):
    key = "A1" * 10

    assert key not in redact_text(f"it sent {prefix}{key} today")
    assert key not in str(redact_headers([(b"Referer", f"/{prefix}{key}".encode())]))


def test_a_nested_address_keeps_the_parameter_after_its_secret():
    url = "/login?next=%2Fhome%3Ftoken%3D{}%26page%3D2"

    assert redact_url(url.format(SECRET)) == url.format("[redacted]")


def test_headers_lose_their_secrets_and_nothing_else():
    secret = SECRET.encode()
    names = [b"Authorization", b"Cookie", b"Set-Cookie", b"X-API-Key", b"X-CSRF-Token"]
    harmless = [(b"Accept", b"*/*"), (b"Access-Control-Allow-Credentials", b"true")]
    carrying = [
        (b"Referer", b"http://localhost/?token=" + secret),
        (b"Location", b"/next?code=" + secret),
        (b"X-User", JWT.encode()),
    ]

    redacted = redact_headers([*harmless, *carrying, *((name, secret) for name in names)])

    assert redacted[:2] == harmless
    assert redacted[2] == (b"Referer", b"http://localhost/?token=[redacted]")
    assert not any(secret in value for _, value in redacted)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(before=st.text(max_size=20), password=st.text(max_size=20), cut=st.integers(0, 5))
def test_a_password_in_json_goes_even_if_the_json_is_cut_short(before, password, cut):
    text = json.dumps({"note": before, "password": password + SECRET})

    assert SECRET[:8] not in redact_text(text[: len(text) - cut])


@pytest.mark.parametrize(
    ("encoding", "encode"), [("", bytes), ("gzip", gzip.compress), ("br", brotli.compress)]
)
def test_a_body_is_decoded_and_redacted(encoding, encode):
    sent = encode(json.dumps({"name": "Zoë", "token": SECRET}).encode())

    text = describe_body(sent, len(sent), "application/json", encoding)

    assert text == '{"name":"Zoë","token":"[redacted]"}'


def test_a_body_that_unpacks_to_a_huge_one_is_cut():
    sent = gzip.compress(b"a " * 10_000_000)

    text = describe_body(sent, len(sent), "text/plain", "gzip")

    assert len(text) < MAX_BODY_BYTES + 100
    assert "cut" in text[-50:]


def test_a_binary_body_is_summarised():
    assert describe_body(b"\x89PNG", 2048, "image/png", "") == "[2,048 bytes of image/png]"
    assert describe_body(b"\0\1\2", 3, "", "") == "[3 bytes of unknown type]"
