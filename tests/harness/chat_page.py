"""The built-in chat page in Chromium, as a user handles it."""

from contextlib import contextmanager

from playwright.sync_api import expect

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
        self.click("Send")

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
