"""Running a sweep from the panel."""

import threading

import pytest
from playwright.sync_api import expect

from tests.harness.chromium import open_tab
from tests.harness.panel import PATIENCE_MS, Panel, serious_problems
from tests.harness.site import as_json, html
from tests.harness.waiting import until

# It has a loading state and an empty one, and no answer to a failure.
USERS = """<h1>Users</h1><p id=out>Loading</p><script>
fetch("/api/users").then((r) => r.json()).then((users) => users.join() || "Nobody")
  .then((text) => { out.textContent = text; }, () => {});
</script>"""


@pytest.fixture
def panel(browser, z1, site):
    site.routes["/"] = html(USERS)
    site.routes["/api/users"] = as_json(["Ada"])
    return Panel(open_tab(browser, z1)).open("Sweep")


def test_the_grid_gives_each_verdict_with_its_reason_and_picture(z1, panel):
    panel.button("Sweep this page").click()

    panel.shows("1 problem on /")
    expect(panel.rows.locator("td")).to_have_text(["ok", "ok", *["stuck"] * 6])
    panel.button("GET /api/users, empty: ok").click()
    panel.shows("Nobody")
    picture = panel.root.get_by_role("img", name="The page in this state")
    expect(picture).to_have_js_property("width", 1280, timeout=PATIENCE_MS)
    for scheme in ("light", "dark"):
        panel.page.emulate_media(color_scheme=scheme)
        assert serious_problems(panel.page) == []
    assert panel.page.inner_text("#out") == "Ada"

    picture.click()
    assert picture.bounding_box()["width"] > 1000
    panel.page.keyboard.press("Escape")
    panel.shows("Nobody")
    assert picture.bounding_box()["width"] < 400
    assert "sweep-" not in z1.text("screenshots")
    [entry] = [each for each in z1.value("audit")["entries"] if each["tool"] == "z1_sweep"][-1:]
    assert (entry["client"], entry["outcome"]) == ("panel", "ok")


def test_an_endpoint_that_the_page_never_calls_is_explained(panel):
    panel.field("Endpoint").fill("GET /api/user")
    panel.button("Sweep this page").click()

    panel.shows("the page sent no matching request as it loaded; it sent GET /api/users")


def test_cancelling_leaves_the_page_as_it_was(z1, site, panel):
    may_answer = threading.Event()
    site.routes["/api/users"] = lambda _: may_answer.wait(60) and as_json(["Grace"])
    panel.button("Sweep this page").click()
    until(lambda: len(site.requests_to("/api/users")) > 1)

    panel.button("Cancel").click()

    panel.shows("Sweep this page")
    may_answer.set()
    expect(panel.page.locator("#out")).to_have_text("Ada")
    sweeps = [each for each in z1.value("audit")["entries"] if each["tool"] == "z1_sweep"]
    assert sweeps[-1]["outcome"] == "cancelled"


def test_cancelling_keeps_the_findings_so_far_and_the_last_results(site, panel):
    may_answer = threading.Event()
    site.routes["/"] = html(f'{USERS}<a href="/slow">Next</a>')
    site.routes["/slow"] = lambda _: may_answer.wait(60) and html("<h1>Slow</h1>")
    panel.field("Endpoint").fill("GET /api/users")
    panel.button("Sweep this page").click()
    panel.shows("1 problem on /")
    panel.field("Endpoint").fill("")
    panel.field("Scope").select_option("Every page")
    captions = panel.root.locator(".caption")
    earlier = "1 problem on / · Its load · GET /api/users"
    expect(captions).to_have_text([earlier])

    panel.button("Sweep this page").click()
    panel.shows("found on /")
    panel.button("Cancel").click()

    stopped = "1 problem on / · Every page · Every API call · Stopped early"
    expect(captions).to_have_text([stopped, earlier], timeout=PATIENCE_MS)
    may_answer.set()
    panel.page.set_viewport_size({"width": 380, "height": 700})
    for table in panel.root.get_by_role("table").all():
        table.get_by_role("button", name="error: stuck").click()
        expect(panel.root.get_by_role("img")).to_have_js_property("width", 1280)
        panel.page.keyboard.press("Escape")
    is_cut = """(all) => all.some((each) => each.scrollWidth > each.clientWidth
      || each.getBoundingClientRect().right > each.closest("td").getBoundingClientRect().right)"""
    assert not panel.rows.get_by_role("button").evaluate_all(is_cut)
    assert serious_problems(panel.page) == []
