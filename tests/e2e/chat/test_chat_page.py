"""The built-in page's conversation, with the real CLI against the mock model."""

import threading
from contextlib import ExitStack, closing

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness.chat import ChatProcess
from tests.harness.chat_page import ChatPage, counts, faultless_page, shows
from tests.harness.chromium import open_tab
from tests.harness.mock_model import Cut, MockModel, Refusal, attempts, say, think, use
from tests.harness.site import as_json
from tests.harness.waiting import until
from tests.harness.z1_process import Z1Process


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    root = tmp_path_factory.mktemp("chat")
    with closing(MockModel()) as model, ChatProcess(root, model, "--allow-tool", "Grep") as chat:
        yield chat


def touch(chat, name):
    return chat.model.on(f"touch {name}", [use("Bash", command=f"touch {name}")])


def test_a_reply_is_markdown_and_its_html_stays_text(ui, chat):
    markup = "<img src=x onerror=alert(1)> [link](javascript:alert(1)) ![pic](http://localhost/p)"
    ui.converse(chat.model.on("<b>hi</b>", [think("Hmm."), say("**Bold** ", markup)]), "Bold")
    shows(ui.log.locator("strong"), "Bold")
    shows(ui.log, "<b>hi</b>")
    shows(ui.log, "<img src=x onerror=alert(1)>")
    shows(ui.log.locator(".reasoning"), "Hmm.")
    counts(ui.log.locator("img, b, [href^=javascript]"), 0)
    shows(ui.page.locator(".cost"), f"${chat.state()['cost_usd']:.3f}")


def test_a_call_is_approved_changed_or_denied(ui, chat):
    ui.send(touch(chat, "yes"))
    shows(ui.dialog, "touch yes")
    ui.click("Approve")
    ui.await_reply("Result:")
    shows(ui.page.get_by_role("navigation"), "yes")

    ui.send(touch(chat, "first"))
    ui.click("Change")
    ui.page.get_by_label("Input as JSON").fill("{")
    shows(ui.dialog, "must be a JSON object")
    ui.page.get_by_label("Input as JSON").fill('{"command": "touch other"}')
    ui.click("Approve")
    ui.await_reply("Result:")
    shows(ui.log.locator(".card").last, "touch other")

    ui.send(touch(chat, "no"))
    ui.page.get_by_label("Reason to deny").fill("not today")
    ui.click("Deny")
    ui.await_reply("The user denied this: not today")
    made = {path.name for path in chat.shop.iterdir()}
    assert made & {"yes", "first", "other", "no"} == {"yes", "other"}


def test_a_reload_keeps_the_conversation_and_the_approval(ui, chat):
    ui.converse("before", "You said: before")
    ui.send(touch(chat, "later"))
    shows(ui.dialog, "touch later")
    ui.page.reload()
    shows(ui.log, "You said: before")
    ui.click("Approve")
    ui.await_reply("Result:")
    assert (chat.shop / "later").exists()


def test_a_stop_or_an_error_is_shown_and_the_next_message_works(ui, chat):
    gate = threading.Event()
    ui.send(chat.model.on("ramble", [say("Once ", gate, "upon")]))
    shows(ui.log, "Once")
    ui.canvas.click()
    ui.page.keyboard.press("Escape")
    shows(ui.log, "Stopped.")
    gate.set()
    ui.send(chat.model.on("break", Refusal(400, "the moon is full")))
    shows(ui.page.get_by_role("alert"), "the moon is full")
    ui.converse("again", "You said: again")
    counts(ui.page.get_by_role("alert"), 0)
    assert "upon" not in ui.log.inner_text()
    ui.page.reload()
    shows(ui.log, "Stopped.")


def test_two_sessions_keep_their_own_conversation_and_approval(ui, chat):
    ui.send(touch(chat, "parked"))
    shows(ui.dialog, "touch parked")
    ui.click("New session")
    ui.click(f"blog {chat.blog}")
    shows(ui.log, str(chat.blog))
    ui.converse("second", "You said: second")
    counts(ui.dialog, 0)
    ui.page.get_by_label("Session").select_option(label="(needs you) shop: touch parked")
    ui.click("Approve")
    ui.await_reply("Result:")
    assert (chat.shop / "parked").exists() and "second" not in ui.log.inner_text()
    ui.page.once("dialog", lambda question: question.accept())
    ui.click("End session")
    ui.await_reply("You said: second")


def test_the_pickers_apply_and_each_tool_gets_its_card(ui, chat):
    ui.page.get_by_label("Model").select_option("haiku")
    ui.page.get_by_label("Permission mode").select_option(label="Accept edits")
    until(lambda: chat.state()["permission_mode"] == "acceptEdits" and chat.state()["model"])
    note, picture = chat.shop / "note.txt", chat.shop / "shot.png"
    note.write_text("same\nold\n")
    Image.new("RGB", (40, 30), "red").save(picture)
    calls = [
        use("Read", file_path=str(note)),
        use("Edit", file_path=str(note), old_string="same\nold", new_string="same\nnew"),
        use("Grep", pattern="new"),
        use("TaskCreate", subject="Tidy up", description="Soon"),
        use("TaskCreate", subject="Ship", description="Later"),
        use("TaskUpdate", taskId="1", status="completed"),
        use("Read", file_path=str(picture)),
    ]
    ui.converse(chat.model.on("work", *([call] for call in calls)))
    assert "haiku" in chat.model.requests[-1]["model"]
    shows(ui.log.locator(".card summary b"), ["Read", "Edit", "Search", "Todos", "Read"])
    counts(ui.log.get_by_label("done", exact=True), 5)
    assert ui.log.locator(".diff > *").all_inner_texts() == ["  same", "- old", "+ new"]
    shows(ui.log.locator(".checklist li"), ["✓Tidy up", "Ship"])
    assert ui.log.locator(".card img").evaluate("image => image.naturalWidth") == 40
    ui.click("Rewind")
    ui.click("Undo edits since here?")
    shows(ui.log, "rewound")
    assert note.read_text() == "same\nold\n"


def test_claudes_own_question_is_answered_in_the_dialog(ui, chat):
    options = [{"label": name, "description": "A drink"} for name in ("Tea", "Coffee")]
    question = {"question": "Which?", "header": "Drink", "options": options, "multiSelect": False}
    questions = [question, question | {"question": "Then?"}]
    ui.send(chat.model.on("offer", [use("AskUserQuestion", questions=questions)]))
    first, second = (ui.dialog.get_by_role("group", name=name) for name in ("Which?", "Then?"))
    first.get_by_role("textbox").fill("Milk")
    first.get_by_label("Coffee").check()
    second.get_by_label("Tea").check()
    second.get_by_role("textbox").fill("Juice")
    ui.click("Answer")
    ui.await_reply('"Which?"="Coffee", "Then?"="Juice"')


def test_the_file_tree_opens_and_mentions_and_the_panes_resize(ui, chat):
    (chat.shop / "src").mkdir()
    (chat.shop / "src" / "a b.js").touch()
    for name in ("Refresh", "src", "a b.js"):
        ui.click(name)
    assert ui.composer.input_value() == '@"src/a b.js" '
    ui.page.get_by_label("Width of chat").hover()
    ui.page.mouse.down()
    ui.page.mouse.move(640, 300)
    ui.page.mouse.up()
    ui.page.reload()
    assert ui.page.get_by_role("region", name="Chat").bounding_box()["width"] == 640


def test_a_second_tab_follows_along_and_another_browser_stays_out(ui, paired, browser, chat):
    with faultless_page(paired, chat.url) as second:
        ui.converse("shared", "You said: shared")
        ChatPage(second).await_reply("You said: shared")
    with faultless_page(browser, chat.link) as stranger:
        shows(stranger.get_by_role("alert"), "link is old or has been used")
        counts(stranger.get_by_role("log"), 0)


def test_escape_stops_a_reply_that_more_tabs_follow_than_a_browser_has_connections(
    ui, paired, chat
):
    gate = threading.Event()
    ui.send(chat.model.on("go on", [say("Once ", gate, "upon")]))
    with ExitStack() as tabs:
        tabs.callback(gate.set)
        for _ in range(6):
            shows(ChatPage(tabs.enter_context(faultless_page(paired, chat.url))).log, "Once")
        ui.composer.press("Escape")
        shows(ui.log, "Stopped.")


def test_what_claude_code_discards_of_a_broken_stream_leaves_the_reply(ui, chat):
    for prompt, block in {"think": think, "add": say}.items():
        broken = [block("The total is 41, so delete", Cut())]
        ui.converse(chat.model.on(prompt, attempts(broken, [say("The total is 42.")])), "42")
        assert "so delete" not in ui.log.text_content()
    counts(ui.log.get_by_text("discarded the unfinished part"), 2)


def test_two_tabs_show_two_sessions_and_each_keeps_what_was_typed(ui, paired, chat):
    fields = [{"name": "town", "label": "Town"}]
    ui.send(chat.model.on("ask me", [use("mcp__z1ui__ask_form", title="You", fields=fields)]))
    ui.log.get_by_label("Town").fill("Ber")
    ui.composer.fill("half a thought")
    with faultless_page(paired, chat.url) as page:
        second = ChatPage(page)
        second.click("New session")
        second.click(f"blog {chat.blog}")
        second.converse("elsewhere", "You said: elsewhere")
        assert ui.composer.input_value() == "half a thought"

    picker = ui.page.get_by_label("Session")
    picker.select_option(label="blog: elsewhere")
    shows(ui.log, "You said: elsewhere")
    picker.select_option(label="(needs you) shop: ask me")
    assert ui.log.get_by_label("Town").input_value() == "Ber"
    assert ui.composer.input_value() == "half a thought"


def test_ending_a_new_session_by_a_double_click_leaves_the_other_alone(ui, chat):
    ui.converse("stay", "You said: stay")
    questions = []
    ui.page.on("dialog", lambda asked: (questions.append(asked.message), asked.dismiss()))
    ui.click("New session")
    ui.click(f"blog {chat.blog}")
    shows(ui.page.get_by_label("Session").locator(":checked"), "blog")
    ui.page.get_by_role("button", name="End session").click(click_count=2, delay=200)
    ui.await_reply("You said: stay")
    ui.converse("still here", "You said: still here")
    counts(ui.page.get_by_role("alert"), 0)
    assert questions == []

    ui.click("End session")
    assert questions == ['End the session "shop: stay" and its conversation?']


def test_the_model_picker_follows_the_command(ui, chat):
    ui.converse("/model haiku", "aiku")
    expect(ui.page.get_by_label("Model")).to_have_value("haiku")


def test_a_link_pasted_into_an_unpaired_tab_works_without_a_reload(browser, tmp_path):
    with (
        closing(MockModel()) as model,
        ChatProcess(tmp_path, model) as other,
        faultless_page(browser, other.url) as page,
    ):
        counts(page.get_by_role("alert"), 1)
        page.evaluate("link => { window.isTheFirstLoad = true; location = link }", other.link)
        counts(page.get_by_role("log"), 1)
        assert page.evaluate("isTheFirstLoad")


def test_the_agent_observes_the_app_through_the_file_that_the_proxy_wrote(ui, chat, site, browser):
    site.routes["/api/orders"] = as_json({}, 503)
    with Z1Process(chat.blog, site.port) as z1:
        open_tab(browser, z1).evaluate("fetch('/api/orders').then(reply => reply.text())")
        chat.api("POST", "sessions", {"folder": "blog"})
        shows(ui.log, str(chat.blog))
        ui.click("MCP")
        shows(ui.page.locator(".menu .badge"), "connected")
        ui.send(chat.model.on("observe", [use("mcp__z1__z1_observe")]))
        ui.click("Approve")
        ui.await_reply("/api/orders")
        shows(ui.log.locator(".card"), "503")
    (chat.blog / ".mcp.json").unlink()
