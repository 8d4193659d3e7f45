"""The built-in page's frontend tools: what the agent shows on the canvas, and asks inline."""

import shutil
from io import BytesIO

from PIL import Image

from tests.harness.chat_page import counts, faultless_page, page_tool, shows

TABLE = {"columns": ["Item", "Price"], "rows": [["<b>Tea</b>", 3], ["Milk", 1]]}
CHART = {"labels": ["a", "b"], "series": [{"name": "Sales", "values": [1, 2]}]}
CHART_BLUE = (0x5B, 0x7C, 0xFA)
IS_DRAWN = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.join().includes("91,124,250,255")"""


def test_every_widget_is_drawn_and_survives_a_reload(ui, chat):
    tabs = [
        {"label": "One", "kind": "text", "props": {"markdown": "first"}},
        {"label": "Two", "kind": "table", "props": TABLE},
    ]
    calls = [
        page_tool("show_table", **TABLE),
        *(page_tool("show_chart", type=kind, **CHART) for kind in ("line", "bar", "pie")),
        page_tool("show_json", value={"a": {"b": {"deep": None}}}),
        page_tool("show_key_values", items=[{"key": "Orders", "value": 12}]),
        page_tool("show_board", items=[{"label": "Build", "status": "in_progress", "percent": 40}]),
        page_tool("show_tabs", tabs=tabs),
    ]
    ui.converse(chat.model.on("show", calls))
    ui.page.reload()
    counts(ui.canvas.get_by_role("article"), len(calls))
    shows(ui.canvas.get_by_role("article", name="table"), "<b>Tea</b>")
    assert [chart.evaluate(IS_DRAWN) for chart in ui.canvas.locator("canvas").all()] == [True] * 3
    ui.canvas.get_by_text("b: {1}").click()
    for text in ("deep: null", "Orders12", "40%"):
        shows(ui.canvas, text)
    ui.canvas.get_by_role("tab", name="Two").click()
    shows(ui.canvas.get_by_role("tabpanel"), "Milk")


def test_the_agent_reads_the_users_edits_and_hears_of_its_own_mistakes(ui, chat):
    ui.converse(chat.model.on("edit", [page_tool("show_table", editable=True, id="t", **TABLE)]))
    ui.canvas.get_by_label("Price, row 2").fill("2.5")
    ui.click("Remove row 1")
    wipe = chat.model.on("wipe", [page_tool("clear_canvas", id="t")])
    ui.converse(wipe, "Call read_canvas first")
    ui.converse(chat.model.on("read", [page_tool("read_canvas")]), '"rows":[["Milk",2.5]]')
    ragged = page_tool("show_table", columns=["a"], rows=[[1, 2]])
    ui.converse(chat.model.on("slip", [ragged]), "Each row needs one cell for each column")
    ui.converse(wipe, "Widgets removed: 1")
    counts(ui.canvas.get_by_role("article"), 0)


def test_custom_html_runs_but_reaches_neither_the_page_nor_a_server(ui, chat, site):
    html = f"""<p></p><script>
      const outcome = async (deed) => deed().then(() => "allowed", () => "refused");
      Promise.all([
        async () => parent.document.title, async () => localStorage.length,
        () => fetch("{site.url}", {{mode: "no-cors"}}),
      ].map(outcome)).then((all) => document.querySelector("p").textContent = all);
    </script><img src="{site.url}/picture">"""
    ui.converse(chat.model.on("page", [page_tool("show_html", html=html)]))
    shows(ui.canvas.frame_locator("iframe").locator("p"), "refused,refused,refused")
    assert not site.seen


def test_a_canvas_is_exported_saved_loaded_and_deleted(ui, chat, browser, tmp_path):
    calls = [
        page_tool("show_chart", type="bar", **CHART),
        page_tool("show_html", html="<div style='background:#f0f;height:80px'>Mine</div>"),
    ]
    ui.converse(chat.model.on("report", calls))
    shows(ui.canvas.frame_locator("iframe").locator("div"), "Mine")
    picture = Image.open(ui.download("PNG")).convert("RGB")
    assert {CHART_BLUE, (255, 0, 255)} <= {colour for _, colour in picture.getcolors(1 << 24)}
    shutil.copy(ui.download("HTML"), exported := tmp_path / "canvas.html")
    with faultless_page(browser, exported.as_uri()) as page:
        assert page.get_by_alt_text("bar chart of Sales").evaluate("image => image.naturalWidth")
        shows(page.frame_locator("iframe").locator("div"), "Mine")

    ui.click("Saved")
    ui.page.get_by_label("Canvas name").fill("Q1 / sales")
    ui.click("Save")
    shows(ui.canvas.locator(".menu"), "Q1 / sales")
    ui.click("Clear")
    counts(ui.canvas.get_by_role("article"), 0)
    ui.click("Saved")
    ui.click("Load Q1 / sales")
    counts(ui.canvas.get_by_role("article"), 2)
    assert "Q1 / sales" in ui.confirm("Delete Q1 / sales", accept=True)
    counts(ui.canvas.get_by_text("Q1 / sales"), 0)


def test_inline_questions_wait_through_a_reload_and_return_their_answers(ui, chat):
    fields = [
        {"name": "age", "label": "Age", "type": "number"},
        {"name": "news", "label": "News", "type": "checkbox"},
        {"name": "dose", "label": "Dose", "type": "number"},
        {"name": "size", "label": "Size", "type": "select", "options": [*"SM"], "required": True},
        {"name": "hue", "label": "Hue", "type": "select", "options": ["Red"]},
    ]
    calls = [
        page_tool("ask_confirmation", question="Go on?"),
        page_tool("ask_choice", question="Which?", options=["Tea", "Coffee"]),
        page_tool("ask_form", title="You", fields=fields),
        page_tool("ask_review", title="Letter", draft="Dear Sir"),
    ]
    ui.send(chat.model.on("ask", calls))
    shows(ui.page.get_by_role("status"), "Needs you")
    ui.page.reload()
    ui.click("No")
    ui.log.get_by_label("Age").fill("42")  # Out of turn.
    ui.log.get_by_label("Dose").press_sequentially("-.50")
    ui.click("Submit")  # Refused, as no size is chosen.
    ui.log.get_by_label("Size").select_option("M")
    ui.click("Submit")
    ui.log.get_by_label("Coffee").check()
    ui.click("Choose")
    ui.log.get_by_label("Letter").fill("Hello")
    ui.click("Accept")
    ui.await_reply(
        '{"confirmed":false} | {"chosen":["Coffee"]} | '
        '{"age":42,"news":false,"dose":-0.50,"size":"M","hue":null} | '
        '{"accepted":true,"text":"Hello"}'
    )


def test_steps_are_updated_in_place(ui, chat):
    steps = [
        [page_tool("show_steps", title="Release", steps=[{"label": "Build", "status": status}])]
        for status in ("in_progress", "completed")
    ]
    ui.converse(chat.model.on("release", *steps))
    assert ui.log.locator(".checklist .mark").get_attribute("aria-label") == "completed"


def test_numbers_keep_their_digits_and_show_whole(ui, chat):
    long = 1234567890123456789
    rows = [[long, 123456.75, *"abcd"], [2, 3, *"efgh"]]
    table = page_tool("show_table", editable=True, columns=[*"ABCDEF"], rows=rows)
    ui.converse(chat.model.on("figures", [table, page_tool("show_json", value={"id": long})]))
    for label, typed in {"A, row 2": "007", "B, row 2": "1.10"}.items():
        ui.canvas.get_by_label(label).fill(typed)
    ui.converse(
        chat.model.on("read back", [page_tool("read_canvas")]),
        f'[["{long}",123456.75,"a","b","c","d"],["007","1.10",',
    )
    ui.page.reload()

    shows(ui.canvas, f"id: {long}")
    clipped = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert ui.canvas.locator("td input").evaluate_all(clipped) == 0


def test_the_picture_of_a_wide_table_has_all_of_it(ui, chat):
    rows = [[f"cell_{x}_is_rather_long" for x in range(6)]] * 3
    ui.converse(chat.model.on("wide", [page_tool("show_table", columns=[*"ABCDEF"], rows=rows)]))
    table = ui.canvas.get_by_role("table").bounding_box()["width"]
    assert table > ui.canvas.bounding_box()["width"]

    assert Image.open(ui.download("PNG")).width > table


def test_exports_have_all_of_wide_markdown_and_of_html_that_scrolls(ui, chat, browser, tmp_path):
    html = "<div style='margin:300px 0 0 900px;width:40px;height:40px;background:#f0f'>End</div>"
    calls = [
        page_tool("show_text", markdown=f"```\n{'wide ' * 30}\n```"),
        page_tool("show_html", html=html, height=100),
    ]
    ui.converse(chat.model.on("wider", calls))
    shows(ui.canvas.frame_locator("iframe").locator("div"), "End")

    picture = Image.open(ui.download("PNG")).convert("RGB")
    assert picture.width > ui.canvas.locator("code").bounding_box()["width"] > 900
    assert (255, 0, 255) in {colour for _, colour in picture.getcolors(1 << 24)}
    shutil.copy(ui.download("HTML"), exported := tmp_path / "canvas.html")
    with faultless_page(browser, exported.as_uri()) as page:
        assert page.locator("pre").evaluate("pre => pre.scrollWidth == pre.clientWidth")


def test_every_slice_of_a_pie_has_its_own_colour(ui, chat):
    pie = {"labels": [*"abcdefghij"], "series": [{"name": "Sales", "values": [1] * 10}]}
    ui.converse(chat.model.on("pie", [page_tool("show_chart", type="pie", **pie)]))

    picture = Image.open(BytesIO(ui.canvas.locator("canvas").screenshot())).convert("RGB")

    assert sum(pixels > 1000 for pixels, _ in picture.getcolors(1 << 24)) == 10 + 1
