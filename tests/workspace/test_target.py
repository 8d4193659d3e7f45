import pytest

from z1py.contract.errors import Z1Error
from z1py.workspace.target import parse_relay_origin, parse_target


@pytest.mark.parametrize(
    "text",
    [
        "3001",
        ":3001",
        " 3001/ ",
        "localhost:3001",
        "LOCALHOST:3001",
        "HTTP://localhost:3001/",
        "http://localhost:3001/users?page=2#top",
        "localhost:3001/login?next=http://localhost/x",
        "0.0.0.0:3001",
        "http://[::]:3001",
    ],
)
def test_spellings_of_one_target_agree(text):
    assert str(parse_target(text)) == "http://localhost:3001"


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("127.0.0.1:3001", "http://127.0.0.1:3001"),
        ("[::1]:3001", "http://[::1]:3001"),
        ("https://app.localhost:3001", "https://app.localhost:3001"),
        ("http://localhost", "http://localhost"),
    ],
)
def test_a_target_keeps_its_scheme_and_loopback_host(text, origin):
    assert str(parse_target(text)) == origin


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("example.com:3001", "loopback"),
        ("192.0.2.1:3001", "loopback"),
        ("localhost.example.com:3001", "loopback"),
        ("localhost:3001@example.com", "user name"),
        ("localhost", "no port"),
        ("0", "1 to 65535"),
        ("70000", "1 to 65535"),
        ("localhost:abc", "1 to 65535"),
        ("ws://localhost:3001", "http or https"),
        ("[::1:3001", "not an address"),
        ("npm run dev", "host name"),
        ("", "host name"),
    ],
)
def test_a_bad_target_is_refused_with_the_reason(text, reason):
    with pytest.raises(Z1Error, match=reason):
        parse_target(text)


def test_a_relay_origin_may_be_on_another_host():
    assert str(parse_relay_origin(" https://API.example.com/v1/ ")) == "https://api.example.com"
    assert str(parse_relay_origin("localhost:8080")) == "http://localhost:8080"


@pytest.mark.parametrize("text", ["api.example.com", "*", "https://*.example.com", "file:///x"])
def test_a_relay_origin_must_be_exact(text):
    with pytest.raises(Z1Error, match="one origin with its scheme"):
        parse_relay_origin(text)
