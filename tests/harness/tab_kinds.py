"""The three kinds of tab that Z1 drives: the developer's, one that it launched, a hidden one."""

import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

from tests.harness.chromium import LOOPBACK_ONLY, chromium_path, new_profile, open_tab
from tests.harness.site import html
from tests.harness.waiting import until
from z1py.browser.quiet import CHROMIUM_FLAGS

TAB_KINDS = ("developer's", "launched", "hidden")


class PlainChromium:
    """Without Playwright, which keeps every page visible and its timers at full speed."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/json"

    def open(self, url):
        return json.loads(self._send("PUT", f"new?{url}"))["id"]

    def bring_to_front(self, target):
        self._send("GET", f"activate/{target}")

    def close(self, target):
        self._send("GET", f"close/{target}")

    def _send(self, method, path):
        with urlopen(Request(f"{self._url}/{path}", method=method), timeout=60) as reply:
            return reply.read()


@contextmanager
def plain_chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--no-sandbox", *CHROMIUM_FLAGS]
        flags += [LOOPBACK_ONLY, "--remote-debugging-port=0", f"--user-data-dir={profile}"]
        command = [chromium_path(), *flags, "--window-size=1280,860", "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                port_file = Path(profile, "DevToolsActivePort")
                lines = until(lambda: port_file.exists() and port_file.read_text().splitlines())
                yield PlainChromium(lines[0])
            finally:
                process.terminate()


@contextmanager
def hidden_tab(chromium, z1, path="/"):
    """Gives the tab's id, once another tab is in front of it. Nothing has driven it yet."""
    before = {tab["id"] for tab in z1.tabs()}

    def new_tabs():
        return [tab for tab in z1.tabs() if tab["id"] not in before]

    target = chromium.open(z1.url + path)
    until(new_tabs)
    cover = chromium.open("about:blank")
    chromium.bring_to_front(cover)
    until(lambda: new_tabs()[0]["hidden"], what=lambda: "the tab to be hidden")
    try:
        yield new_tabs()[0]["id"]
    finally:
        chromium.close(target)
        chromium.close(cover)


@contextmanager
def tab_of_kind(kind, z1, chromium):
    """Gives the tab's id. `chromium` is Playwright's."""
    if kind == "launched":
        tab = z1.value("browser", action="open")["tab"]
        yield tab
        z1.call("browser", action="close", tab=tab)
    elif kind == "hidden":
        with plain_chromium() as plain, hidden_tab(plain, z1) as tab:
            yield tab
    else:
        before = {tab["id"] for tab in z1.tabs()}
        with new_profile(chromium) as context:
            open_tab(context, z1)
            yield next(tab["id"] for tab in z1.tabs() if tab["id"] not in before)


def page_shower(z1, site, tab):
    """A function that serves some HTML as the app's page, and loads it in the tab."""

    def show(body):
        site.routes["/"] = html(body, "<title>Test</title>")
        z1.call("browser", action="select", tab=tab)
        z1.call("navigate", url="/")

    return show
