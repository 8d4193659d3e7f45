"""Angular on `ng serve`, with zone.js and XHR (`?classic`) and with neither."""

import pytest

from tests.harness.apps import APPS, running_app
from tests.harness.frameworks import (
    assert_elements,
    break_the_order,
    check_edits,
    check_error_with_no_tab,
    open_page,
    replace,
    stores,
    verdict,
)
from tests.harness.markers import assert_markers_hold, mapped, marked
from tests.harness.waiting import until

pytestmark = pytest.mark.timeout(300)
in_both_styles = pytest.mark.parametrize("style", ["", "?classic"])


@pytest.fixture(scope="module")
def app():
    with running_app(APPS / "angular", script="start", env={"NG_CLI_ANALYTICS": "false"}) as z1:
        yield z1


@in_both_styles
def test_each_request_has_its_component_and_line(browser, app, style):
    page = open_page(browser, app, f"/requests{style}", "text=Nuts")
    mapped(app, "/api/stock")
    for label, path in {"Search": "found", "Save": "saved", "Leave": "permission"}.items():
        page.click(f"text={label}")
        mapped(app, f"/api/{path}")

    assert_markers_hold(app, 9)


def test_elements_and_the_tree_are_shown_also_after_an_edit(browser, app):
    page = open_page(browser, app, "/", "text=Grace")
    expected = {
        "h1": ("Home", "<h1>Shop"),
        "main > p": ("Home", "Items:"),
        "app-row:first-of-type span": ("Row", "<span>"),
        "text=Requests": ("App", "<a routerLink"),
    }

    assert_elements(app, expected)
    assert app.text("components").splitlines() == ["App", "  Home", "    Row x2"]
    assert app.text("components", name="Row", nth=1).splitlines() == [
        f"Row ({marked(app, 'class Row')}, used at {marked(app, '<app-row ')})",
        "one of 2; nth picks another",
        "owners Home < App",
        'props {"label":"jam"}',
    ]
    replace(app, "src/home.html", "<main>", "<main>\n  <hr />")
    assert "src/home.html" in app.text("wait", hot_update=True, timeout_ms=60_000)
    assert page.evaluate("document.querySelectorAll('hr').length") == 1
    assert_elements(app, expected)


@in_both_styles
def test_state_is_listed_and_a_write_is_rendered(browser, app, style):
    page = open_page(browser, app, f"/{style}", "text=Grace")
    assert stores(app) == {
        'query:["user"]': ("query", {"name": "Grace"}),
        "Shelves.owner": ("signal", "Ada"),
        "Shelves.season": ("subject", "spring"),
        "Home.count": ("signal", 1),
        "Home.double": ("signal", 2),
        "Home.address": ("field", {"city": "Oslo"}),
        "Home.word": ("field", "one"),
    }

    for name, value, shown in [
        ("Home.count", 21, "42"),
        ("Home.address.city", "Rome", "Rome"),
        ("Shelves.season", "autumn", "autumn"),
        ("Shelves.owner", "Alan", "Alan"),
        ('query:["user"].name', "Edsger", "Edsger"),
    ]:
        assert shown in app.text("set_state", name=name, value=value)
        assert shown in page.inner_text("main")
    assert app.error("set_state", name="Home.double", value=1).code == "unsupported"


@in_both_styles
def test_what_the_error_handler_gets_is_uncaught(browser, app, style):
    page = open_page(browser, app, f"/fragile{style}", "text=Lines")

    crashed = verdict(app, f"/fragile{style}", "error")
    error, *_ = break_the_order(app, page)

    assert (crashed["verdict"], crashed["component"]) == ("crashed", "Fragile")
    assert crashed["reason"].startswith("Uncaught HttpErrorResponse: Http failure response")
    assert crashed["source"] == marked(app, "asks for the order")
    assert (error["component"], error["source"]) == ("Fragile", marked(app, "<p>Lines"))
    app.call("inject", match="/api", action="drop")
    app.call("clear", what="console")
    app.call("reload")
    assert len(until(lambda: app.value("console")["entries"])) == 1


def test_promises_still_settle_after_zone_js_has_reported_a_rejection(browser, app):
    page = open_page(browser, app, "/fragile?classic", "text=Lines")
    # As a logger might, it settles a promise while the rejection is reported.
    page.evaluate("() => { console.error = () => Promise.resolve().then(() => { ran = true }) }")

    page.evaluate("document.querySelector('button').click()")
    until(lambda: page.evaluate("window.ran"))


def test_edits_and_build_errors_are_told(browser, app):
    check_edits(app, open_page(browser, app, "/", "text=Grace"), "src/home.ts", "h2")


def test_a_build_error_is_read_from_the_output(app):
    check_error_with_no_tab(app, "src/home.ts", "/")
