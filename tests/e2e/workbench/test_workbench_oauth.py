import json
import stat
from urllib.request import Request, urlopen

import pytest
from mcp.client.oauth import issuer_hash
from playwright.sync_api import expect

from tests.harness.waiting import free_port
from tests.harness.workbench import SHOP, http_server, opened, running_workbench

SIGN_IN = ["register", "authorize", "exchange"]


class Authority:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self._seen = 0

    def control(self, query=""):
        with urlopen(f"http://127.0.0.1:{self.port}/control?{query}") as reply:
            return json.load(reply)

    def news(self):
        """What has been asked of it since the last time."""
        events = self.control()["events"]
        fresh, self._seen = events[self._seen :], len(events)
        return fresh

    def workbench(self):
        state = {"Z1_STATE_DIR": str(self.folder / "state")}
        # A bare port means localhost, and the server calls itself 127.0.0.1.
        return running_workbench(self.port, cwd=self.folder, env=state)


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    authority = Authority(tmp_path_factory.mktemp("oauth"))
    with http_server([*SHOP, str(authority.port), "--auth"], authority.port, authority.folder):
        yield authority


@pytest.fixture(scope="module")
def shared_bench(chromium, authority):
    with authority.workbench() as link, opened(chromium, link) as bench:
        expect(bench.trouble).to_contain_text("The server asks you to sign in")
        sign_in(bench)
        assert authority.news() == SIGN_IN
        yield bench


@pytest.fixture
def bench(shared_bench, authority):
    """Signed in, and left so."""
    authority.news()
    return shared_bench


def sign_in(bench):
    with bench.page.expect_navigation():
        bench.press("Sign in")
    bench.call("double", {"n": "2"})
    expect(bench.trouble).to_have_count(0)


def test_tokens_are_in_a_private_file_and_never_reach_the_page(bench, authority):
    frames = []
    bench.page.on("websocket", lambda ws: ws.on("framereceived", lambda data: frames.append(data)))
    bench.page.reload()
    bench.call("double", {"n": "2"})
    stored = bench.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    [file] = (path for path in (authority.folder / "state").rglob("*") if path.is_file())

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    access, refresh = authority.control()["tokens"]
    for token in (access, refresh):
        assert token.encode() in file.read_bytes()
        assert frames and token not in "".join([stored, *frames])


def test_the_next_run_connects_without_asking(bench, authority, chromium):
    with authority.workbench() as link, opened(chromium, link) as later:
        later.call("double", {"n": "2"})
    assert authority.news() == []


def test_an_expired_token_is_refreshed_silently(bench, authority):
    authority.control("forget=access")
    bench.call("double", {"n": "3"})
    assert authority.news() == ["refresh"]


def test_signing_out_revokes_and_the_next_sign_in_registers_afresh(bench, authority):
    bench.choose("add_tool")
    bench.fill({"name": "typed before"})
    bench.press("Sign out")
    expect(bench.status).to_have_text("Not signed in")
    assert authority.news() == ["revoke", "revoke"]
    assert authority.control()["tokens"] == []
    sign_in(bench)
    assert authority.news() == SIGN_IN
    bench.choose("add_tool")
    assert bench.arguments() == {"name": "typed before"}


@pytest.mark.parametrize(
    ("forgotten", "said"),
    [
        ("forget=access&forget=clients", "The stored OAuth client is stale"),
        ("forget=access&forget=refresh", "Your sign-in has expired"),
    ],
)
def test_what_the_authority_has_forgotten_is_named(bench, authority, forgotten, said):
    authority.control(forgotten)
    expect(bench.trouble).to_contain_text(said)
    sign_in(bench)
    assert authority.news() == SIGN_IN


def test_a_refusal_is_shown_and_signing_in_can_be_tried_again(bench, authority):
    bench.press("Sign out")
    authority.control("deny")
    bench.press("Sign in")
    expect(bench.trouble).to_contain_text("access_denied")
    authority.control()
    sign_in(bench)


def test_a_revocation_that_fails_is_told(bench, authority):
    authority.control("no_revoking")
    bench.press("Sign out")
    expect(bench.trouble).to_contain_text("has not revoked them")
    authority.control("forget=access&forget=refresh")
    sign_in(bench)


def test_a_double_click_signs_in_once(bench, authority):
    bench.press("Sign out")
    button = bench.page.get_by_role("button", name="Sign in")
    button.wait_for()
    authority.news()
    with bench.page.expect_navigation():
        button.dblclick()
    bench.call("double", {"n": "2"})
    assert authority.news() == SIGN_IN


def test_a_client_that_was_registered_beforehand_signs_in(authority, chromium, tmp_path):
    issuer, port = f"http://127.0.0.1:{authority.port}", free_port()
    wanted = {
        "redirect_uris": [f"http://localhost:{port}/oauth/{issuer_hash(issuer)}/callback"],
        "grant_types": ["authorization_code", "refresh_token"],
    }
    as_json = {"Content-Type": "application/json"}
    with urlopen(Request(f"{issuer}/register", json.dumps(wanted).encode(), as_json)) as reply:
        client = json.load(reply)
    authority.news()
    flags = ["--port", port, "--issuer", issuer, "--client-id", client["client_id"]]
    env = {"Z1_STATE_DIR": str(tmp_path), "Z1_OAUTH_CLIENT_SECRET": client["client_secret"]}

    with (
        running_workbench(issuer, *flags, cwd=tmp_path, env=env) as link,
        opened(chromium, link) as bench,
    ):
        sign_in(bench)

    assert authority.news() == ["authorize", "exchange"]
