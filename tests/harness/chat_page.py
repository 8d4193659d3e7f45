"""The built-in chat page in Chromium, as a user handles it."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.harness.mock_model import use
from tests.harness.waiting import until

PATIENCE_MS = 60_000


class ChatPage:
    def __init__(self, page):
        self.page = page
        self.log = page.get_by_role("log")
        self.canvas = page.get_by_role("region", name="Canvas")
        self.dialog = page.get_by_role("dialog")
        self.composer = page.get_by_label("Message", exact=True)

    def click(self, name, inside=None):
        (inside or self.page).get_by_role("button", name=name, exact=True).click()

    def send(self, text):
        self.composer.fill(text)
        counts(self.page.get_by_role("button", name="Send", exact=True), 1)
        self.composer.press("Enter")

    def double_click(self, name, between):
        """Its second half comes once `between` has returned, however long that takes."""
        button = self.page.get_by_role("button", name=name, exact=True)
        button.click()
        between()
        self.page.mouse.down(click_count=2)
        self.page.mouse.up(click_count=2)

    def confirm(self, name, *, accept):
        """Clicks, answers the browser's question, and returns that question."""
        asked = []

        def answer(question):
            asked.append(question.message)
            (question.accept if accept else question.dismiss)()

        self.page.once("dialog", answer)
        self.click(name)
        return until(lambda: self.page.title() and asked, PATIENCE_MS / 1000)[0]

    def converse(self, text, reply="Result:"):
        self.send(text)
        self.await_reply(reply)

    def await_reply(self, text):
        shows(self.log.locator(".prompt:not(:has(~ .prompt)) ~ .reply").last, text)
        shows(self.page.get_by_role("status"), "Ready")

    def download(self, format):
        with self.page.expect_download() as download:
            self.click(f"Export as {format}")
        return download.value.path()


def page_tool(name, /, **arguments):
    return use(f"mcp__z1ui__{name}", **arguments)


def holds(field, value):
    expect(field).to_have_value(value, timeout=PATIENCE_MS)


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE_MS)


def counts(locator, number):
    expect(locator).to_have_count(number, timeout=PATIENCE_MS)


@contextmanager
def faultless_page(context, url):
    """Fails on an uncaught error."""
    page, errors = context.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.goto(url)
    yield page
    page.close()
    assert not errors


@contextmanager
def chat_page(context, chat):
    """On a new session. The context keeps its pairing, so the link opens again."""
    chat.start_afresh()
    with faultless_page(context, chat.link) as page:
        shows(page.get_by_role("log"), "Claude Code works in")
        yield ChatPage(page)
