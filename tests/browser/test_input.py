"""The drivers by themselves, with no proxy."""

import asyncio
from contextlib import suppress

import pytest

from tests.harness.site import html
from z1py.browser.chromium import Chromium
from z1py.browser.driver import PageListener
from z1py.browser.firefox import Firefox
from z1py.browser.process import BrowserProcess
from z1py.browser.programs import find_program
from z1py.contract.errors import Z1Error
from z1py.workspace.watchdog import WatchedProcess

PAGE = """
<style>textarea { width: 200px; height: 100px } textarea:hover { order: 7 }</style>
<textarea></textarea>
<script>
  const field = document.querySelector("textarea"), seen = [];
  for (const type of ["click", "dblclick", "contextmenu", "pointerup"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      if (event.isTrusted) seen.push(`${type}@${event.clientX}`);
    });
  }
  for (const type of ["focus", "blur", "focusin", "focusout"]) {
    addEventListener(type, () => window.switches++, true);
  }
</script>"""


class Unconcerned(PageListener):
    pass


async def has_loaded(page):
    with suppress(Z1Error):  # Between two documents.
        return await page.evaluate("document.readyState + typeof seen") == "completeobject"


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "engine"), [(Chromium, "chromium"), (Firefox, "firefox")])
async def test_mouse_and_keyboard_are_trusted(site, tmp_path, kind, engine):
    site.routes["/"] = html(PAGE)
    program = find_program(engine, None).path
    browser = kind(BrowserProcess(WatchedProcess, tmp_path, program), Unconcerned())
    await browser.start(program, headed=False)
    try:
        page = await browser.open_page(isolated=False)
        page.start_navigation(site.url)
        while not await has_loaded(page):
            await asyncio.sleep(0.03)

        async def events():
            return str(await page.evaluate("seen.splice(0).join(' ')")).split()

        await page.input.move(20, 20)
        assert await page.evaluate("getComputedStyle(field).order") == "7"
        await page.input.click(30, 20, "left", 2)
        assert await events() == [*["pointerup@30", "click@30"] * 2, "dblclick@30"]
        await page.evaluate("switches = 0")
        await page.input.type("gone")
        other = await browser.open_page(isolated=False)
        await other.input.click(5, 5)
        await page.input.press("Control+A")
        await page.input.type("Añ 日本🙂!\nxy")
        await page.input.press("Backspace")
        assert await page.evaluate("field.value") == "Añ 日本🙂!\nx"
        assert await page.evaluate("switches") == 0, "another tab should not take the focus"
        await page.input.down("left", 1)
        await page.input.move(400, 300)
        await page.input.up("left", 1)
        assert "pointerup@400" in await events()
        await page.input.click(600, 400)
        assert await page.evaluate("switches") == 2
        await page.input.click(50, 20, "right", 1)
        assert "contextmenu@50" in await events()
    finally:
        await browser.stop()
