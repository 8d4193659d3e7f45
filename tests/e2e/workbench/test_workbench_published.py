"""The workbench on servers that were not written for it."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.apps import ROOT
from tests.harness.waiting import until
from tests.harness.workbench import bench_on, published
from tests.harness.z1_process import Z1
from z1py.clients.tool_list import tool_list

# What to type into each tool's form, and something that its reply then says.
EVERYTHING = {
    "echo": ({"message": "two\nlines ü"}, "Echo: two\nlines ü"),
    "get-annotated-message": ({"messageType": "error", "includeImage": "true"}, "image/png"),
    "get-env": ({}, '"SHOP_KEY": "from the shell"'),
    "get-resource-links": ({"count": "2"}, "Here are 2 resource links"),
    "get-resource-reference": ({"resourceType": "Blob", "resourceId": "4"}, "dynamic/blob/4"),
    "get-structured-content": ({"location": "Chicago"}, 'conditions: "Light rain'),
    "get-sum": ({"a": "1.50", "b": "-4"}, "The sum of 1.5 and -4 is -2.5"),
    "get-tiny-image": ({}, "image/png"),
    # Its default would fetch from the internet.
    "gzip-file-as-resource": ({"data": "data:,hello", "outputType": "resource"}, "Save 25 bytes"),
    "toggle-simulated-logging": ({}, "Started simulated"),
    "toggle-subscriber-updates": ({}, "Started simulated"),
    "trigger-long-running-operation": ({"duration": "0.1", "steps": "1"}, "completed"),
    "simulate-research-query": ({"topic": "tea"}, "Research Report: tea"),
}
ASKING = (
    *("get-roots-list", "trigger-elicitation-request", "trigger-url-elicitation"),
    "trigger-sampling-request",
)


@pytest.fixture(scope="module")
def everything(chromium, tmp_path_factory):
    command = published("server-everything", "stdio")
    folder = tmp_path_factory.mktemp("everything")
    with bench_on(chromium, command, folder, {"SHOP_KEY": "from the shell"}) as bench:
        yield bench


def test_every_tool_of_server_everything_is_covered_here(everything):
    everything.tab("Tools", everything.list)
    names = everything.list.locator(".row b")
    until(
        lambda: sorted(names.all_inner_texts()) == sorted([*EVERYTHING, *ASKING]),
        what=names.all_inner_texts,
    )


@pytest.mark.parametrize("tool", EVERYTHING)
def test_a_tool_of_server_everything_runs_from_its_form(everything, tool):
    values, said = EVERYTHING[tool]
    everything.call(tool, values)
    expect(everything.response).to_contain_text(said)
    expect(everything.response.locator(".outcome time")).to_have_text(re.compile(r"[\d.]+ m?s"))


def question(bench):
    return bench.page.get_by_role("region", name="The server asks")


def test_a_form_that_the_server_asks_for_is_filled_in_or_declined(everything):
    everything.call("trigger-elicitation-request", outcome="Running")
    question(everything).get_by_label("name", exact=True).fill("Ada")
    everything.press("Answer")
    expect(everything.response).to_contain_text("Name: Ada")
    everything.submit("Running")
    everything.press("Decline")
    expect(everything.response).to_contain_text("declined")
    expect(question(everything)).to_have_count(0)


def test_a_page_that_the_server_names_opens_only_on_a_click(everything, site):
    everything.call("trigger-url-elicitation", {"url": site.url}, outcome="Running")
    expect(question(everything)).to_contain_text(site.url)
    assert not site.seen
    with everything.page.context.expect_page() as opening:
        everything.press("Open")
    until(lambda: site.seen)
    opening.value.close()
    expect(everything.response).to_contain_text("accept")


def test_the_user_answers_in_the_models_place(everything):
    everything.call("trigger-sampling-request", {"prompt": "Name a tree"}, outcome="Running")
    expect(question(everything)).to_contain_text("Name a tree")
    question(everything).get_by_label("text", exact=True).fill("Rowan")
    everything.press("Answer")
    expect(everything.response).to_contain_text("Rowan")


def test_a_cancelled_call_takes_its_own_question_with_it(everything):
    everything.call("trigger-sampling-request", {"prompt": "Cancelled"}, outcome="Running")
    expect(question(everything)).to_contain_text("Cancelled")
    everything.call("trigger-elicitation-request", outcome="Running")
    everything.choose("trigger-sampling-request")
    everything.press("Cancel")
    question(everything).get_by_label("name", exact=True).fill("Grace")
    everything.press("Answer")
    everything.choose("trigger-elicitation-request")
    expect(everything.response).to_contain_text("Name: Grace")
    expect(question(everything)).to_have_count(0)


def test_roots_and_the_log_level_reach_the_server(everything, tmp_path):
    def set_roots(folder):
        everything.page.get_by_label("Roots").fill(f" {folder}\n\n")
        everything.press("Set roots")
        expect(everything.page.get_by_label("Roots")).to_have_value(folder.as_uri())

    everything.press("Client")
    set_roots(tmp_path)
    expect(everything.output).to_contain_text("info: Roots updated: 1 root")
    everything.page.get_by_label("Log level").select_option("error")
    expect(everything.page.get_by_label("Log level")).to_have_value("error")
    set_roots(tmp_path / "a b")
    everything.page.keyboard.press("Escape")
    everything.call("get-roots-list")
    expect(everything.response).to_contain_text("a%20b")
    assert everything.output.text_content().count("info: Roots updated: 1 root") == 1


def test_a_template_with_an_empty_variable_is_not_sent(everything):
    everything.choose("Dynamic Blob Resource", "Resources")
    everything.submit("Error")
    expect(everything.response).to_contain_text("resourceId is empty, so nothing was sent")


def test_an_image_is_drawn(everything):
    everything.call("get-tiny-image")
    expect(everything.response.get_by_role("img")).to_have_js_property("naturalWidth", 20)


def test_progress_shows_until_the_call_is_cancelled(everything):
    slow = {"duration": "1000", "steps": "5000"}
    everything.call("trigger-long-running-operation", slow, outcome="Running")
    expect(everything.response).to_contain_text(re.compile(r"\d+ of 5000"))
    everything.press("Cancel")
    expect(everything.outcome).to_have_text("Cancelled")


def test_resources_templates_links_and_prompts_are_read(everything):
    everything.choose("features.md", "Resources")
    expect(everything.response).to_contain_text("# Everything Server - Features")
    everything.choose("Dynamic Text Resource", "Resources")
    everything.fill({"resourceId": "7"})
    everything.submit()
    expect(everything.response).to_contain_text("Resource 7: This is a plaintext resource")
    everything.call("get-resource-links", {"count": "2"})
    everything.response.get_by_role("button", name="Read").last.click()
    expect(everything.response).to_contain_text("Resource 2: This is a plaintext resource")
    everything.choose("args-prompt", "Prompts")
    everything.fill({"city": "Oslo"})
    everything.submit()
    expect(everything.response).to_contain_text("weather in Oslo")


def test_history_brings_back_a_call_and_replays_it(everything):
    everything.call("echo", {"message": "first call"})
    everything.call("echo", {"message": "second call"})
    everything.tab("History", everything.list)
    firsts = everything.list.locator(".row", has_text="first call")
    firsts.click()
    expect(everything.response).to_contain_text("Echo: first call")
    expect(everything.request.get_by_label("message")).to_have_value("first call")
    everything.press("Replay")
    expect(firsts.locator(".tag")).to_have_text(["OK", "OK"])


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_axe_finds_nothing_serious(everything, theme):
    everything.press(theme)
    everything.call("get-structured-content", {"location": "Chicago"})
    everything.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    found = everything.page.evaluate("axe.run().then((result) => result.violations)")
    assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []


def test_the_vanilla_view_calls_a_tool_and_its_messages_are_only_logged(chromium, tmp_path):
    with bench_on(chromium, published("server-basic-vanillajs", "--stdio"), tmp_path) as bench:
        bench.call("get-time")
        time = bench.view.locator("#server-time")
        expect(time).to_contain_text(re.compile(r"\d{4}-"))
        first = time.inner_text()
        bench.view.get_by_role("button", name="Get Server Time").click()
        expect(time).not_to_have_text(first)
        expect(bench.message("tools/call")).to_contain_text(time.inner_text())

        bench.view.locator("#link-url").fill("http://localhost:1/terms")
        for button in ("Send Message", "Open Link", "Send Log"):
            bench.view.get_by_role("button", name=button).click()
        expect(bench.message("ui/message")).to_contain_text(re.compile("message text.*not sent"))
        expect(bench.message("ui/open-link")).to_contain_text(re.compile("/terms.*not sent"))
        expect(bench.inspect("Console")).to_contain_text("This is log text.")
        assert len(bench.page.context.pages) == 1

        bench.press("Dark")
        expect(bench.view.locator("html")).to_have_attribute("data-theme", "dark")
        bench.page.get_by_label("Safe area top").fill("44")
        expect(bench.view.locator(".main")).to_have_css("padding-top", "44px")


def test_the_budget_view_draws_its_data_and_keeps_it_through_every_mode(chromium, tmp_path):
    with bench_on(chromium, published("server-budget-allocator", "--stdio"), tmp_path) as bench:
        bench.call("get-budget-data")
        total = bench.view.locator("#status-bar")
        expect(total).to_contain_text("$100,000 / $100,000")
        bench.view.locator(".slider").first.fill("35")
        frame = bench.page.locator("iframe")
        for mode, width in {"Fullscreen": 1440, "PiP": 390, "Inline": 739}.items():
            bench.press(mode)
            assert frame.bounding_box()["width"] == pytest.approx(width, abs=20)
            expect(total).to_contain_text("$110,000 / $100,000")
        expect(bench.inspect("State")).to_contain_text("toolResult")
        # This view goes by `prefers-color-scheme`, not by what the host tells it.
        for theme, colour in {"Dark": "rgb(17, 24, 39)", "Light": "rgb(255, 255, 255)"}.items():
            bench.press(theme)
            expect(bench.view.locator("body")).to_have_css("background-color", colour)


def test_z1s_own_server_gets_a_form_for_every_tool(chromium, z1):
    with bench_on(chromium, [Z1, "mcp"], z1.project) as bench:
        for tool in tool_list():
            bench.row(tool["name"]).click()
            names = list(tool["inputSchema"].get("properties", {}))
            expect(bench.request.locator(".fields:not(.nested) > .field")).to_have_count(len(names))
            expect(bench.request.get_by_role("alert")).to_have_count(0)
        bench.call("z1_inject", {"match": "GET /api/users", "action": "drop"})
        assert "GET /api/users" in z1.text("rules")
