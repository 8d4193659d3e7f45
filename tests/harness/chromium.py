"""The developer's own browser: one that Z1 did not launch."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.harness.waiting import until

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# No name but localhost resolves, so no test can reach another machine by one.
LOOPBACK_ONLY = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, "
    "EXCLUDE 127.0.0.1, EXCLUDE ::1"
)


def chromium_path():
    found = next(filter(None, map(shutil.which, _NAMES)), None)
    return found or pytest.fail("Chromium is not installed; run scripts/install-browsers")


@contextmanager
def running_chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[LOOPBACK_ONLY])


def open_tab(context, z1, path="/"):
    """A Playwright page on the app, once its agent has connected."""
    before = {tab["id"] for tab in z1.tabs()}
    page = context.new_page()
    page.goto(z1.url + path, timeout=120_000)
    until(lambda: {tab["id"] for tab in z1.tabs()} - before, what=lambda: "the tab to connect")
    return page
