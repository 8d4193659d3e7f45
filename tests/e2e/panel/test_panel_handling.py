"""Keys, focus, size and place of the panel, and rules that are edited."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.harness.chromium import open_tab
from tests.harness.panel import Panel
from tests.harness.site import Site
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process
from z1py.workspace.state import state_path


@pytest.fixture
def page(browser, z1, site):
    return open_tab(browser, z1)


def saved_layout(z1):
    return json.loads((state_path(z1.project) / "panel.json").read_text())["layout"]


def add_mock(panel, body):
    panel.button("New rule").click()
    panel.field("Match").fill("GET /api/users")
    panel.button("respond").click()
    panel.field("Body").fill(body)
    panel.field("Lasts").fill("60")
    panel.button("Add rule").click()


def test_a_mock_is_seen_edited_and_removed(z1, page):
    panel = Panel(page).open("Rules")
    add_mock(panel, "[1]")
    panel.shows("Added rule")
    first = z1.value("rules")["rules"][0]["id"]
    add_mock(panel, '{"id": 1.10}')
    panel.shows(f"which replaces {first}")
    second = z1.value("rules")["rules"][0]["id"]

    panel.button(f"Edit rule {second}").click()
    expect(panel.field("Body")).to_have_value('{"id": 1.10}')
    panel.field("Body").fill("[3]")
    panel.field("Match").fill("GET /api/teams")
    panel.button("Save rule").click()
    panel.shows(f"which replaces {second}")
    assert page.evaluate("fetch('/api/teams').then((reply) => reply.text())") == "[3]"
    [rule] = z1.value("rules")["rules"]
    assert rule["ttl_left_ms"] > 50 * 60_000

    panel.button(f"Remove rule {rule['id']}").click()
    panel.shows("No rules")
    assert page.evaluate("document.activeElement.localName") == "z1-panel"


def test_escape_closes_a_pane_first_and_a_shortcut_opens_the_panel(page):
    panel = Panel(page).open("Rules")
    panel.button("New rule").click()
    panel.root.get_by_role("tab", name="Rules").focus()

    page.keyboard.press("Escape")
    expect(panel.field("Match")).to_have_count(0)
    expect(panel.window).to_be_visible()
    page.keyboard.press("Escape")
    expect(panel.launcher).to_be_visible()
    page.keyboard.press("Alt+Shift+Z")
    expect(panel.window).to_be_visible()


def test_the_focus_enters_a_pane_that_covers_its_list_and_returns(page):
    page.set_viewport_size({"width": 380, "height": 700})
    panel = Panel(page).open()
    page.evaluate("fetch('/').then((reply) => reply.text())")
    row = panel.button("GET /")

    row.press("Enter")
    expect(panel.root.locator(".side:focus-within")).to_be_visible()
    panel.button("Close").press("Shift+Tab")
    expect(panel.root.locator(".toolbar:focus-within")).to_be_visible()
    panel.button("New rule").press("Enter")
    expect(panel.field("Match")).to_be_focused()
    page.keyboard.press("Escape")
    expect(panel.root.locator(".side:focus-within")).to_contain_text("Copy as curl")
    page.keyboard.press("Escape")
    expect(row).to_be_focused()


@pytest.mark.parametrize("key", ["Alt+Shift+Z", "Escape"])
def test_a_pick_can_be_left_wherever_the_focus_is(page, key):
    panel = Panel(page).open("Components")
    panel.button("Pick an element").click()
    panel.shows("Escape cancels")
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")

    page.keyboard.press(key)

    expect(panel.root.locator(".sheet")).to_have_count(0)
    expect(panel.window if key == "Escape" else panel.launcher).to_be_visible()


def test_a_log_opens_at_its_newest_row_and_stays_there(z1, page):
    def log(start):
        z1.eval(
            f"for (let n = {start}; n < {start} + 150; n++) console.log('line\\n'.repeat(3), n)"
        )

    panel = Panel(page).open("Rules")
    newest = panel.root.locator(".entry").last
    log(0)
    panel.open("Console")
    expect(newest).to_contain_text("149")
    expect(newest).to_be_in_viewport()
    log(150)
    expect(newest).to_contain_text("299")
    expect(newest).to_be_in_viewport()


def test_a_call_with_a_bad_argument_shows_it_and_the_reason(z1, page):
    panel = Panel(page).open("Activity")

    error = z1.error("click", selecter="#save")

    panel.shows('selecter: "#save"')
    panel.shows(error.cause[:40])


def test_every_tab_is_in_reach_on_a_phone(page):
    page.set_viewport_size({"width": 380, "height": 700})
    tabs = Panel(page).open().root.get_by_role("tab").all()

    assert len(tabs) == 6
    for tab in tabs:
        expect(tab).to_be_in_viewport(ratio=0.99)


def test_a_button_at_the_left_edge_stays_whole_and_an_older_tab_leaves_it_there(z1, browser, page):
    older, newer = Panel(page).open(), Panel(open_tab(browser, z1)).open()
    newer.button("Collapse").click()
    newer.launcher.hover()
    newer.page.mouse.down()
    newer.page.mouse.move(0, 300)
    newer.page.mouse.up()
    z1.call("inject", match="/api", action="hold")
    newer.shows("1 rule")
    expect(newer.launcher).to_be_in_viewport(ratio=0.99)
    until(lambda: saved_layout(z1)["right"] > 1000)

    older.open("Console")

    until(lambda: saved_layout(z1)["tab"] == "console")
    assert saved_layout(z1)["right"] > 1000


def test_a_dev_server_that_stops_turns_the_button_red(browser, tmp_path):
    with closing(Site()) as site, Z1Process(tmp_path, site.port) as z1:
        panel = Panel(open_tab(browser, z1))
        expect(panel.launcher).to_contain_class("good")

        site.close()

        panel.shows("dev server down")
