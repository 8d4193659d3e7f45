import pytest
from playwright.sync_api import expect

from tests.harness.waiting import until
from tests.harness.workbench import SHOP, bench_on


@pytest.fixture(scope="module")
def bench(chromium, tmp_path_factory):
    with bench_on(chromium, SHOP, tmp_path_factory.mktemp("shop")) as bench:
        yield bench


def empty_form(bench, tool):
    bench.choose(tool)
    bench.press("Reset")


def type_json(bench, text):
    bench.press("JSON")
    bench.page.get_by_label("Arguments as JSON").fill(text)


def test_nested_objects_lists_and_unions_are_sent_with_their_defaults(bench):
    empty_form(bench, "order")
    for _ in range(3):
        bench.press("Add item")
    bench.branch("payment", "Voucher")
    bench.fill({"address.street": "Main St", "payment.code": "12"})
    for place, sku in enumerate("ABC"):
        bench.fill({f"lines.{place}.sku": sku, f"lines.{place}.count": "2"})
    bench.press("Remove item 0")
    bench.press("Move up item 1")

    assert bench.arguments() == {
        "address": {"street": "Main St", "country": "DE"},
        "lines": [{"sku": "C", "count": 2}, {"sku": "B", "count": 2}],
        "payment": {"kind": "voucher", "code": 12},
        "gift": True,
    }
    bench.submit()
    expect(bench.response).to_contain_text("paid by voucher")


def test_what_is_optional_is_sent_only_while_it_is_filled_in(bench):
    empty_form(bench, "order")
    bench.press("Add billing")
    bench.fill({"gift": "false"})
    assert bench.arguments().items() >= {"gift": False}.items()
    assert bench.arguments()["billing"] == {"country": "DE"}
    bench.press("Leave out billing")
    bench.fill({"gift": "Default: true"})
    assert bench.arguments().keys() == {"address", "lines", "payment"}


def test_tuples_maps_sets_recursion_and_free_values_have_forms(bench):
    empty_form(bench, "shapes")
    bench.branch("limit", "integer")
    bench.branch("size", "string")
    for button in ("Add point", "Add prices", "Add entry", "Add folder", "Add item"):
        bench.press(button)
    bench.request.get_by_label("Key", exact=True).fill("tea")
    bench.request.get_by_label("blue").click()
    bench.fill({"limit": "0", "size": "7", "point.0": "1", "point.1": "north", "prices.tea": "2.5"})
    bench.fill({"folder.name": "top", "folder.children.0.name": "in", "anything": "[1, null]"})

    assert bench.arguments() == {
        "limit": 0,
        "size": "7",
        "point": [1, "north"],
        "prices": {"tea": 2.5},
        "colours": ["blue"],
        "folder": {"name": "top", "children": [{"name": "in", "children": []}]},
        "anything": [1, None],
    }
    bench.branch("limit", "null")
    assert bench.arguments()["limit"] is None
    bench.submit()


@pytest.mark.parametrize("typed", ["-10.05", "-0.5", "-.5", "0.00000012", "1.10", "1e3", "007"])
def test_a_number_can_be_typed_a_key_at_a_time(bench, typed):
    empty_form(bench, "shapes")
    bench.press("Add prices")
    bench.press("Add entry")
    price = bench.field("prices.newKey").locator("textarea")
    price.clear()
    price.press_sequentially(typed)
    expect(price).to_have_value(typed)
    assert bench.arguments()["prices"] == {"newKey": float(typed)}


def test_a_number_is_edited_in_its_middle_and_stays_one_beside_a_string(bench):
    empty_form(bench, "shapes")
    bench.branch("size", "integer")
    size = bench.field("size").locator("textarea")
    size.select_text()
    size.press_sequentially("-105")
    for key in ("ArrowLeft", "ArrowLeft", "Backspace", "2"):
        size.press(key)
    expect(size).to_have_value("-205")
    assert bench.arguments()["size"] == -205


def test_a_long_id_keeps_its_digits_there_and_back(bench):
    long = "1234567890123456789"
    bench.call("echo_number", {"n": long})
    expect(bench.response.locator(".json")).to_contain_text(f"n: {long}")
    bench.tab("Raw", bench.response)
    expect(bench.response).to_contain_text(f'"n": {long}')
    bench.page.reload()
    assert bench.arguments() == {"n": int(long)}


def test_invalid_fields_are_named_and_can_be_sent_anyway(bench):
    empty_form(bench, "order")
    bench.press("Add item")
    bench.fill({"address.street": "x", "lines.0.sku": "lower", "lines.0.count": "1,5"})
    bench.press("Call")
    expect(bench.request.get_by_label("Invalid arguments").locator("li")).to_have_text(
        [
            "address.street String is too short (1 < 3).",
            "lines.0.sku String does not match pattern.",
            'lines.0.count Expected "integer".',
            "payment.number Required.",
        ]
    )
    bench.fill({"address.street": "Main St"})
    expect(bench.request.locator(".fault")).to_have_count(3)
    bench.press("Send anyway")
    expect(bench.outcome).to_have_text("Error")
    expect(bench.response).to_contain_text("3 validation errors")


def test_raw_json_and_the_form_show_the_same_arguments(bench):
    empty_form(bench, "double")
    type_json(bench, '\ufeff{"n": 21}\r\n')
    bench.press("Form")
    expect(bench.request.get_by_label("n", exact=True)).to_have_value("21")
    bench.request.get_by_label("n", exact=True).press("Control+Enter")
    expect(bench.response).to_contain_text("n: 42")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"n": 21,}', "This JSON cannot be sent"),
        ("[21]", "must be a JSON object"),
        ('{"n": 1e999}', "1e999 is too large or has too many digits to send exactly"),
    ],
)
def test_json_that_cannot_be_sent_says_why_and_is_kept(bench, text, said):
    empty_form(bench, "double")
    type_json(bench, text)
    bench.press("Call")
    expect(bench.request.get_by_role("alert")).to_contain_text(said)
    bench.press("Form")
    expect(bench.page.get_by_label("Arguments as JSON")).to_have_value(text)


def test_a_tools_own_error_is_shown_as_one(bench):
    bench.call("refuse", outcome="Error")
    expect(bench.response).to_contain_text("out of stock")


def test_a_tool_appears_when_a_current_server_announces_it(bench):
    bench.call("add_tool", {"name": "brand_new"})
    expect(bench.row("brand_new")).to_be_visible()


def test_input_survives_a_reload_of_the_page(bench):
    empty_form(bench, "order")
    bench.fill({"address.street": "Kept St"})
    bench.page.reload()
    expect(bench.field("address.street").locator("textarea")).to_have_value("Kept St")


def test_a_server_that_asks_questions_is_offered_the_revision_that_lets_it(bench):
    bench.call("greet", outcome="Error")
    expect(bench.response.get_by_role("alert")).to_contain_text("no back-channel")
    bench.press("Use 2025-11-25")
    bench.press("Replay")
    bench.page.get_by_role("region", name="The server asks").get_by_label("name", exact=True).fill(
        "Ada"
    )
    bench.press("Answer")
    expect(bench.response).to_contain_text("Hello, Ada")

    bench.press("Client")
    bench.page.get_by_label("MCP revision").select_option("2026-07-28")
    bench.page.keyboard.press("Escape")
    bench.submit("Error")


def test_a_page_that_an_error_names_opens_only_on_a_click(bench, site):
    bench.call("need_page", {"url": site.url}, outcome="Error")
    expect(bench.response).to_contain_text(f"Link your account {site.url}")
    assert not site.seen
    with bench.page.context.expect_page() as opening:
        bench.press("Open")
    until(lambda: site.seen)
    opening.value.close()
