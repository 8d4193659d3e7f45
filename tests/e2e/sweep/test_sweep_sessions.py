"""A sweep renews a session whose tokens work only once, and the user stays signed in."""

import json
from contextlib import closing

import pytest

from tests.harness.chromium import open_tab
from tests.harness.mishaps import findings_by_page
from tests.harness.site import Site, as_json, html
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process

# `kept` is in a variable from the load on, whatever the storage holds later.
APP = """<p id=out>One moment</p><button onclick="more()">More</button><p id=other></p><script>
  const [read, store] = [%s];
  let kept = read();
  async function get(url, isAgain) {
    const reply = await fetch(url, {headers: {authorization: `Bearer ${kept.access}`}});
    if (reply.ok) return reply.json();
    if (reply.status !== 401 || isAgain) throw Error(reply.status);
    const body = JSON.stringify({refreshToken: kept.refreshToken});
    const renewed = await fetch("%s/auth/refresh", {method: "POST", body});
    if (!renewed.ok) throw Error("signed out");
    store(kept = await renewed.json());
    return get(url, true);
  }
  const show = (place) => (all) => place.textContent = all.join() || "None";
  const load = () => get("/api/todos").then(show(out), () => out.textContent = "No luck");
  const more = () => (other.textContent = "One moment",
    get("/api/more").then(show(other), () => {}));
  load();</script>"""
KEEPING = {
    "base64": """() => JSON.parse(atob(localStorage.s)),
      (v) => localStorage.s = btoa(JSON.stringify(v))""",
    "a cipher": """() => JSON.parse([...localStorage.auth].reverse().join("")),
      (v) => localStorage.auth = [...JSON.stringify(v)].reverse().join("")""",
}


class Tokens:
    """A second use of a refresh token ends the session, and a renewal ends the old access."""

    def __init__(self, site, auth=None):
        self.number, self.has_expired, self.has_ended = 1000, False, False
        site.routes |= {"/api/todos": self._guarded, "/api/more": self._guarded}
        (auth or site).routes["/auth/refresh"] = self._renew

    @property
    def current(self):
        return {"access": f"access-{self.number}", "refreshToken": f"refresh-{self.number}"}

    def _guarded(self, seen):
        is_valid = seen.headers["authorization"] == f"Bearer {self.current['access']}"
        return as_json(["Water"], 200 if is_valid and not self.has_expired else 401)

    def _renew(self, seen):
        self.has_ended |= json.loads(seen.body)["refreshToken"] != self.current["refreshToken"]
        self.number, self.has_expired = self.number + 1, False
        return as_json(
            self.current, 401 if self.has_ended else 200, Access_Control_Allow_Origin="*"
        )


def signed_in(browser, z1, site, tokens, keeping, auth_url=""):
    site.routes |= {"/blank": html("Blank"), "/": html(APP % (KEEPING[keeping], auth_url))}
    page = open_tab(browser, z1, "/blank")
    page.evaluate(f"(given) => [{KEEPING[keeping]}][1](given)", tokens.current)
    page.goto(z1.url)
    page.get_by_text("Water").wait_for()
    until(lambda: [tab for tab in z1.tabs() if tab["url"].endswith("/")])
    return page


def shown(page):
    until(lambda: page.inner_text("#out") != "One moment")
    return page.inner_text("#out")


@pytest.mark.parametrize("keeping", KEEPING)
def test_the_stored_token_is_the_newest_even_once_z1_has_gone(browser, site, tmp_path, keeping):
    tokens = Tokens(site)
    with Z1Process(tmp_path, site.port) as z1:
        page = signed_in(browser, z1, site, tokens, keeping)
        tokens.has_expired = True

        swept = z1.value("sweep", states=["error"])

    assert [(each["request"], each["kind"]) for each in swept["sent"]] == [
        ("POST /auth/refresh", "renewal")
    ]
    assert page.evaluate(f"[{KEEPING[keeping]}][0]()") == tokens.current
    assert not tokens.has_ended


@pytest.mark.parametrize("host", ["its own", "another"])
def test_a_tab_that_holds_the_spent_token_in_a_variable_still_renews(browser, z1, site, host):
    with closing(Site()) as other:
        auth = other if host == "another" else None
        tokens = Tokens(site, auth)
        page = signed_in(browser, z1, site, tokens, "base64", auth.url if auth else "")
        tokens.has_expired = True

        z1.call("sweep", states=["error"])
        page.evaluate("out.textContent = 'One moment'; load()")

        assert (shown(page), tokens.has_ended, tokens.number) == ("Water", False, 1002)


def test_a_token_that_expires_in_the_middle_is_renewed_and_hides_no_fault(browser, z1, site):
    tokens = Tokens(site)
    page = signed_in(browser, z1, site, tokens, "base64")
    guarded = site.routes["/api/todos"]

    def for_the_last_time(seen):
        site.routes["/api/todos"], reply, tokens.has_expired = guarded, guarded(seen), True
        return reply

    site.routes["/api/todos"] = for_the_last_time

    swept = z1.value("sweep", scope="page", states=["error"])

    assert [(each["endpoint"], each["verdict"]) for each in swept["results"]] == [
        ("GET /api/todos", "ok"),
        ("GET /api/more", "stuck"),
    ]
    assert (findings_by_page(swept), swept["unfinished"]) == ({"/": {"error": "stuck"}}, None)
    page.reload()
    assert (shown(page), tokens.has_ended) == ("Water", False)
