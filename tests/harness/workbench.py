"""The real `z1 workbench`, the servers that it is tried on, and its page."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import ViewportSize, expect

from tests.harness.apps import APPS, npm_install
from tests.harness.chromium import LOOPBACK_ONLY, chromium_path
from tests.harness.waiting import is_listening, until
from tests.harness.z1_process import Z1

SUBJECTS = APPS / "workbench"
SHOP = [sys.executable, str(SUBJECTS / "shop.py")]
FAULTY = ["node", str(SUBJECTS / "faulty.mjs")]
MIRROR = ["node", str(SUBJECTS / "mirror.mjs")]
PATIENCE_MS = 30_000
SHOWN_FRAME = ".result:not([hidden]) iframe"
VIEWPORT: ViewportSize = {"width": 1440, "height": 900}


def install_subjects() -> None:
    npm_install(SUBJECTS)


def published(name: str, *arguments: str) -> list[str]:
    """The stdio command of a server from npm."""
    install_subjects()
    package = SUBJECTS / "node_modules" / "@modelcontextprotocol" / name
    return ["node", str(package / "dist" / "index.js"), *arguments]


def with_views(folder):
    for view in SUBJECTS.glob("*.html"):
        shutil.copy(view, folder)
    return folder


@contextmanager
def http_server(command, port, cwd, env=None):
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | (env or {}))
    try:
        until(lambda: is_listening(port))
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def running_workbench(*arguments, cwd, env=None):
    """Yields the printed link. The command must end cleanly, and print nothing else."""
    with tempfile.NamedTemporaryFile("w") as log:
        output = Path(log.name).read_text
        process = subprocess.Popen(
            [Z1, "workbench", "--port", "0", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            yield until(lambda: re.search(r"http://\S+#pair=\S+", output()), what=output)[0]
        finally:
            process.terminate()
            code = process.wait(30)
        assert (code, output().count("\n")) == (0, 1), output()


@contextmanager
def _new_profile(chromium, with_view_storage):
    """Playwright turns off storage partitioning, so a view's storage needs third-party cookies."""
    # An emulated colour scheme would hide the one that a frame takes from the page.
    options = {"viewport": VIEWPORT, "color_scheme": "null"}
    if not with_view_storage:
        with chromium.new_context(**options) as context:
            yield context
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        preferences = Path(folder, "Default", "Preferences")
        preferences.parent.mkdir()
        preferences.write_text(json.dumps({"profile": {"cookie_controls_mode": 0}}))
        with chromium.browser_type.launch_persistent_context(
            folder, executable_path=chromium_path(), args=[LOOPBACK_ONLY], **options
        ) as context:
            yield context


@contextmanager
def opened(chromium, link, with_view_storage=False):
    """The page at `link`, in a profile of its own. The page itself must never throw."""
    with _new_profile(chromium, with_view_storage) as context:
        context.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page = context.pages[0] if context.pages else context.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(link)
        try:
            yield Bench(page)
        finally:
            expect.set_options(timeout=None)
        assert not [stack for stack in errors if "assets/page.js" in stack]


@contextmanager
def bench_on(chromium, command, cwd, env=None, with_view_storage=False):
    with (
        running_workbench("--", *command, cwd=cwd, env=env) as link,
        opened(chromium, link, with_view_storage) as bench,
    ):
        yield bench


class Bench:
    def __init__(self, page):
        self.page = page
        self.list = page.get_by_role("navigation")
        self.request = page.get_by_role("region", name="Request")
        self.response = page.get_by_role("region", name="Response")
        self.inspector = page.get_by_role("region", name="Inspector")
        self.status = page.get_by_role("banner").get_by_role("status")
        self.trouble = page.locator(".app > .alert")
        self.output = page.locator(".output")
        self.outcome = self.response.locator(".outcome .tag")
        self.view = page.frame_locator(SHOWN_FRAME)

    @property
    def frame(self):
        """The view, to run code in."""
        return self.page.locator(SHOWN_FRAME).element_handle().content_frame()

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def tab(self, name, within):
        within.locator(".tabs").get_by_role("button", name=name).first.click()

    def row(self, name):
        return self.list.locator(".row", has=self.page.locator(f"b:text-is({json.dumps(name)})"))

    def choose(self, name, section="Tools"):
        self.tab(section, self.list)
        self.row(name).first.click()

    def field(self, path):
        return self.request.locator(f'[data-path="{path}"]')

    def fill(self, values):
        for path, value in values.items():
            control = self.field(path).locator("textarea, select").last
            if control.evaluate("control => control.localName") == "select":
                control.select_option(label=value)
            else:
                control.fill(value)

    def branch(self, path, title):
        self.field(path).get_by_label("Kind of value").select_option(label=title)

    def submit(self, outcome="OK"):
        self.request.locator("[type=submit]").click()
        expect(self.outcome).to_have_text(outcome)

    def call(self, tool, values=None, outcome="OK"):
        self.choose(tool)
        self.fill(values or {})
        self.submit(outcome)

    def arguments(self):
        """What the form holds, as its JSON mode shows it."""
        self.press("JSON")
        typed = self.page.get_by_label("Arguments as JSON").input_value()
        self.press("Form")
        return json.loads(typed)

    def inspect(self, tab):
        self.tab(tab, self.inspector)
        return self.inspector

    def message(self, name):
        """The latest logged message of this name, opened."""
        named = self.page.locator(f"b:text-is({json.dumps(name)})")
        row = self.inspect("Messages").locator(".message", has=named).last
        row.evaluate("row => { row.open = true }")
        return row
