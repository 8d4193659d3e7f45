"""The built-in page loses nothing that the user made, and acts on nothing that they did not see."""

import threading

from tests.harness.chat_page import ChatPage, counts, faultless_page, holds, page_tool, shows
from tests.harness.mock_model import say, use
from tests.harness.waiting import until

PRICES = {"columns": ["Item", "Price"], "rows": [["Tea", 100], ["Milk", 200], ["Rum", 300]]}
CLICK_APPROVE_AS_IT_APPEARS = """new MutationObserver((_, observer) => {
  const approve = document.querySelector("dialog .primary");
  approve?.click();
  if (approve) observer.disconnect();
}).observe(document.body, { childList: true, subtree: true })"""


def show_prices(ui, chat):
    ui.converse(chat.model.on("prices", [page_tool("show_table", editable=True, **PRICES)]))


def price(ui, row):
    return ui.canvas.get_by_label(f"Price, row {row}")


def stored_rows(chat):
    return chat.api("GET", "sessions/active/canvas")["widgets"][0]["props"]["rows"]


def save(ui, name):
    ui.page.get_by_label("Canvas name").fill(name)
    ui.click("Save")


def test_no_click_reaches_a_button_that_has_only_just_come(ui, chat):
    (precious := chat.shop / "precious").touch()
    gate = threading.Event()
    calls = [use("Bash", command="touch harmless")], [use("Bash", command="rm precious")]
    ui.page.evaluate(f"void {CLICK_APPROVE_AS_IT_APPEARS}")
    ui.composer.fill(chat.model.on("tidy", [say("First", gate), *calls[0]], calls[1]))
    ui.double_click("Send", lambda: shows(ui.log, "First"))
    gate.set()
    ui.double_click("Approve", lambda: shows(ui.dialog, "rm precious"))
    ui.click("Deny")
    ui.await_reply("The user denied this")
    assert precious.exists() and (chat.shop / "harmless").exists()


def test_a_double_click_removes_one_row_and_one_saved_canvas(ui, chat):
    show_prices(ui, chat)
    ui.double_click("Remove row 1", lambda: holds(price(ui, 1), "200"))
    ui.click("Saved")
    for name in ("first", "second"):
        save(ui, name)
        shows(ui.canvas.locator(".menu"), name)
    ui.page.on("dialog", lambda question: question.accept())
    ui.double_click("Delete first", lambda: counts(ui.canvas.get_by_text("first"), 0))
    ui.click("Load second")
    assert "second" in chat.api("GET", "sessions/active/canvases")["names"]
    assert stored_rows(chat) == PRICES["rows"][1:]


def test_two_tabs_edit_one_table_and_a_failed_update_is_never_saved_as_the_old_value(
    ui, paired, chat
):
    show_prices(ui, chat)
    with faultless_page(paired, chat.url) as page:
        second = ChatPage(page)
        price(ui, 2).fill("555")
        holds(price(second, 2), "555")

        ui.page.route("**/canvas", lambda route: route.abort())
        price(ui, 3).fill("7")
        shows(ui.canvas.get_by_role("alert"), "not stored")
        ui.click("Saved")
        save(ui, "too early")
        shows(ui.page.locator("body > [role=alert]"), "not saved")
        price(second, 2).fill("999")
        second.click("Remove row 1")
        holds(price(ui, 2), "7")
        ui.page.unroute("**/canvas")

        holds(price(second, 2), "7")
        counts(ui.canvas.get_by_role("alert"), 0)
        read = chat.model.on("read", [page_tool("read_canvas")])
        second.converse(read, '"rows":[["Milk",999],["Rum",7]]')
    assert "too early" not in chat.api("GET", "sessions/active/canvases")["names"]


def test_load_clear_and_remove_ask_before_they_drop_edits(ui, chat):
    show_prices(ui, chat)
    ui.click("Saved")
    save(ui, "before")
    shows(ui.canvas.locator(".menu"), "before")
    price(ui, 1).clear()
    price(ui, 1).press_sequentially(".5\n")
    until(lambda: ui.page.title() and stored_rows(chat)[0][1] == 0.5)
    ui.page.reload()
    for name in ("Clear", "Remove Table"):
        assert "not saved" in ui.confirm(name, accept=False)
    ui.click("Saved")
    ui.confirm("Load before", accept=False)
    holds(price(ui, 1), "0.5")
    ui.confirm("Load before", accept=True)
    holds(price(ui, 1), "100")


def test_what_was_typed_outlasts_a_reload_and_the_end_of_its_question(ui, chat):
    form = page_tool("ask_form", title="You", fields=[{"name": "town", "label": "Town"}])
    ui.send(chat.model.on("ask", [form]))
    shows(ui.log, "Expires at")
    ui.log.get_by_label("Town").fill("Ber")
    ui.composer.fill("half a thought")
    ui.page.reload()
    holds(ui.composer, "half a thought")
    holds(ui.log.get_by_label("Town"), "Ber")
    ui.click("Stop")
    shows(ui.log, "was not sent")
    holds(ui.log.get_by_label("Town"), "Ber")

    ui.send(chat.model.on("touch", [use("Bash", command="touch it")]))
    ui.page.get_by_label("Reason to deny").fill("a long reason")
    chat.api("POST", "sessions/active/interrupt")
    shows(ui.log, "a long reason")


def test_a_write_and_a_rewind_show_what_they_would_erase(ui, chat):
    (note := chat.shop / "note.txt").write_text("old\n")
    ui.send(chat.model.on("write", [use("Write", file_path=str(note), content="new\n")]))
    shows(ui.dialog.locator("del"), "old")
    note.write_text("newer\n")
    ui.click("Approve")
    shows(ui.dialog.locator("del"), "newer")
    ui.click("Approve")
    ui.await_reply("Result:")

    note.write_text("mine\n")
    for accept in (False, True):
        assert note.read_text() == "mine\n"
        ui.click("Rewind")
        assert "note.txt" in ui.confirm("Undo edits since here?", accept=accept)
    shows(ui.log, "rewound")
    assert note.read_text() == "newer\n"
