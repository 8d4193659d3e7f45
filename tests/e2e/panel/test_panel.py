"""Using the panel."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.harness.chromium import open_tab
from tests.harness.panel import Panel, serious_problems
from tests.harness.site import Reply, as_json
from tests.harness.waiting import until

FETCH = "fetch('/api/users').then(async (r) => `${r.status} ${await r.text()}`, (e) => e.name)"
MARKUP = "<img src=x onerror=window.ran=1>"


@pytest.fixture
def page(browser, z1, site):
    site.routes["/api/users"] = as_json({"users": ["Ada"]})
    return open_tab(browser, z1)


@pytest.fixture
def panel(page):
    return Panel(page).open()


def add_rule(panel, fault, fields=None):
    panel.page.evaluate(FETCH)
    panel.button("Add a rule for GET /api/users").click()
    panel.button(fault).click()
    for label, value in (fields or {}).items():
        panel.field(label).fill(value)
    panel.button("Add rule").click()


@pytest.mark.parametrize(
    ("fault", "fields", "summary", "seen"),
    [
        ("delay", {"Delay": "20", "Jitter": "5"}, "delay 20±5 ms", '200 {"users": ["Ada"]}'),
        ("respond", {"Status": "418", "Body": "[]"}, "respond 418", "418 []"),
        ("fail", {}, "fail", "TypeError"),
        ("drop", {}, "drop", "503"),
        ("throttle", {"Speed": "900"}, "throttle 900 kbps", '200 {"users": ["Ada"]}'),
        ("patch", {"Merge": '{"users": []}'}, "patch", '200 {"users":[]}'),
    ],
)
def test_each_fault_can_be_added_from_a_row(z1, page, panel, fault, fields, summary, seen):
    add_rule(panel, fault, fields | {"Times": "2"})
    panel.shows("Added rule")

    assert page.evaluate(FETCH).startswith(seen)
    assert f"[browser] GET /api/users: {summary}," in z1.text("rules")
    assert "1 of 2 hits" in z1.text("rules")


def test_a_held_request_shows_while_collapsed_and_can_be_released(z1, page, panel):
    add_rule(panel, "hold")
    panel.shows("Added rule")
    page.evaluate(f"void (window.reply = {FETCH})")
    panel.button("Collapse").click()
    panel.shows("1 rule · 1 held")

    panel.open().button("Release").click()
    assert page.evaluate("reply").startswith("200")

    panel.open("Rules").root.get_by_role("button", name="Remove rule").click()
    panel.shows("No rules")
    assert z1.text("rules") == "no rules"
    trail = [e["tool"] for e in z1.value("audit")["entries"] if e["client"] == "panel"]
    assert trail[-3:] == ["panel_add_rule", "panel_release", "panel_remove_rule"]


def test_a_mistake_in_the_form_is_explained_and_nothing_typed_is_lost(panel):
    add_rule(panel, "patch", {"Merge": "{users"})

    panel.shows("Merge (JSON) does not parse")
    assert panel.field("Merge").input_value() == "{users"


def test_an_expired_rule_leaves_the_collapsed_panel(z1, panel):
    panel.button("Collapse").click()
    z1.call("inject", match="/api", action="drop")
    panel.shows("1 rule")

    z1.call("inject", match="/api", action="drop", ttl_ms=300)

    until(lambda: panel.launcher.inner_text().strip() == "Z1")


def test_the_filter_narrows_the_requests_and_a_row_opens_its_detail(page, panel):
    page.evaluate(f"Promise.all([{FETCH}, fetch('/api/missing')])")
    panel.has_rows(2)

    panel.field("Filter requests").fill("api -missing")
    panel.has_rows(1)
    panel.rows.click()

    panel.shows('"Ada"')


def test_a_copied_curl_command_sends_the_same_request(browser, site, page, panel, tmp_path):
    browser.grant_permissions(["clipboard-read", "clipboard-write"])
    body = (
        "@it's $(touch ran) `touch ran` \\n !! \x1b[201~\n'$(touch ran)\\'; touch ran 100%s\x85é\n"
    )
    header = "\\'; touch ran; '\té"
    page.evaluate(
        """([body, note]) => fetch("/api/users?a[0]=$(x)", {method: "PUT", body, headers: {note}})
             .then((reply) => reply.text())""",
        [body, header],
    )
    panel.rows.click()
    panel.shows("Request body")
    panel.button("Copy as curl").click()
    panel.shows("Copied")

    command = page.evaluate("navigator.clipboard.readText()")
    shells = list(filter(shutil.which, ("sh", "dash", "bash", "zsh", "fish")))
    for shell in shells:
        subprocess.run([shell, "-c", f"{command} --noproxy '*'"], cwd=tmp_path, check=True)

    sent = [(s.method, s.path, s.headers["note"], s.body) for s in site.requests_to("/api/users")]
    assert sent == [("PUT", "/api/users?a[0]=$(x)", header, body.encode())] * (1 + len(shells))
    assert "\x1b" not in command
    assert list(tmp_path.iterdir()) == []


def copy_last_request(browser, panel, code):
    browser.grant_permissions(["clipboard-read", "clipboard-write"])
    earlier = panel.rows.count()
    panel.page.evaluate(f"async () => {{ await (await {code}).text() }}")
    panel.has_rows(earlier + 1)
    panel.rows.last.click()
    panel.shows("Response headers")
    panel.button("Copy as curl").click()
    panel.shows("Copied")
    return panel.page.evaluate("navigator.clipboard.readText()") + " --noproxy '*'"


@pytest.mark.parametrize(
    "body",
    ["new Blob(['a'], {type: 'image/png'})", "'a'.repeat(70000)", "new Uint8Array([97, 255])"],
)
def test_curl_sends_no_body_but_the_real_one(browser, site, panel, tmp_path, body):
    command = copy_last_request(
        browser, panel, f"fetch('/api/users', {{method: 'PUT', body: {body}}})"
    )
    panel.shows("from the file request-body")
    [original] = site.requests_to("/api/users")

    assert subprocess.run(["sh", "-c", command], cwd=tmp_path).returncode
    (tmp_path / "request-body").write_bytes(original.body)
    subprocess.run(["sh", "-c", command], cwd=tmp_path, check=True)

    sent = [(each.headers["content-type"], each.body) for each in site.requests_to("/api/users")]
    assert sent == [(original.headers["content-type"], original.body)] * 2


def test_curl_prints_the_reply_that_the_browser_had_cached(browser, site, page, panel):
    site.routes["/api/users"] = lambda seen: (
        Reply(status=304) if seen.headers["if-none-match"] else as_json(["Ada"], ETag='"1"')
    )
    page.evaluate(FETCH)
    panel.has_rows(1)

    command = copy_last_request(browser, panel, "fetch('/api/users')")

    panel.shows("304")
    assert subprocess.check_output(["sh", "-c", command], text=True) == '["Ada"]'


def test_a_graphql_row_has_its_operation_and_offers_a_rule_for_that_alone(browser, site, start_z1):
    site.routes["/graphql"] = as_json({"data": {}})
    page = open_tab(browser, start_z1())
    panel = Panel(page).open()
    ask = """(name) => fetch("/graphql", {
      method: "POST",
      headers: {"Content-Type": "application/json"},
      body: JSON.stringify({query: `query ${name} { id }`}),
    }).then((reply) => reply.status)"""
    page.evaluate(ask, "Users")
    page.evaluate("fetch('/graphql?query=query Teams { id }').then((reply) => reply.text())")
    expect(panel.rows).to_contain_text(["POST Users /graphql", "GET Teams /graphql"])

    panel.button("Add a rule for POST /graphql Users").click()
    expect(panel.field("GraphQL operation")).to_be_visible()
    panel.button("Add rule").click()
    panel.shows("Added rule")

    assert page.evaluate(ask, "Orders") == 200
    page.evaluate(f"void ({ask})('Users')")
    panel.field("Filter requests").fill("users held")
    panel.has_rows(1)


def test_text_from_pages_servers_and_agents_stays_text(z1, site, page, panel):
    site.routes["/api/users"] = as_json(MARKUP)
    z1.eval(f"console.error('{MARKUP}'), {FETCH}")
    z1.call("inject", match=f"/{MARKUP}", action="drop")
    panel.rows.click()

    for tab in ("Network", "Console", "Rules", "Activity"):
        panel.open(tab).shows(MARKUP)
        assert panel.root.locator("img").count() == 0


def test_the_pause_switch_stops_agents_until_it_is_switched_back(z1, panel):
    switch = panel.open("Activity").root.get_by_role("switch")

    switch.click()
    panel.shows("cannot act")
    assert z1.error("eval", code="6 * 7").code == "paused"
    panel.shows('code: "6 * 7"')

    switch.click()
    until(lambda: not switch.is_checked())
    assert z1.eval("6 * 7") == 42


def test_of_500_rows_only_those_in_view_are_drawn_and_the_keyboard_reaches_the_rest(page, panel):
    page.evaluate("async () => { for (let n = 0; n < 500; n++) await fetch(`/api/users?n=${n}`) }")
    panel.shows("500 requests")
    panel.button("GET /api/users?n=499").focus()

    for _ in range(40):
        page.keyboard.press("ArrowUp")

    assert panel.root.locator(":focus").inner_text().endswith("n=459")
    assert panel.rows.count() < 50


def test_the_panel_keeps_its_layout_and_pause_and_heals_after_a_restart(browser, start_z1):
    z1 = start_z1()
    page = open_tab(browser, z1)
    panel = Panel(page).open("Activity")
    before = panel.window.bounding_box()
    page.mouse.move(before["x"] + 20, before["y"] + 18)
    page.mouse.down()
    page.mouse.move(before["x"] - 80, before["y"] - 32, steps=3)
    page.mouse.up()
    page.keyboard.press("Shift+ArrowLeft")
    arranged = before | {"x": before["x"] - 120, "y": before["y"] - 50, "width": 780}
    assert panel.window.bounding_box() == arranged
    panel.open("Activity").root.get_by_role("switch").click()
    panel.shows("cannot act")
    panel.open()
    page.evaluate("fetch('/before')")
    panel.shows("/before")

    z1.stop()
    panel.shows("disconnected")
    z1 = start_z1("--port", z1.port)
    page.evaluate("fetch('/after')")

    panel.shows("/after")
    panel.has_rows(1)
    assert z1.tabs()[0]["paused"]
    page.reload()
    assert panel.window.bounding_box() == arranged
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_any_tab(z1, page, panel, scheme):
    page.emulate_media(color_scheme=scheme)
    z1.eval("console.warn('careful'), console.error('wrong'), fetch('/missing').then(() => 1)")
    add_rule(panel, "hold")
    panel.shows("Added rule")
    page.evaluate(f"void {FETCH}")
    panel.rows.first.click()
    panel.shows("Response headers")

    tabs = {
        "Network": "Release",
        "Console": "wrong",
        "Components": "No components",
        "Sweep": "Find the states",
        "Activity": "z1_eval",
        "Rules": "1 waiting",
    }
    for tab, text in tabs.items():
        panel.open(tab).shows(text)
        assert serious_problems(page) == [], tab
    panel.button("New rule").click()
    assert serious_problems(page) == []
    panel.button("Collapse").click()
    assert serious_problems(page) == []
