"""Taking, listing and comparing screenshots."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from z1py.browser.pictures import for_agent
from z1py.browser.png import size_of
from z1py.browser.store import ScreenshotStore, sweep_picture_name
from z1py.contract.errors import Code, Z1Error
from z1py.contract.operation import Image, Result
from z1py.contract.screenshots import (
    MAX_PIXELS,
    MAX_SIDE,
    Area,
    Rerender,
    ScreenshotRecord,
    Screenshots,
    Shot,
    Stage,
    TakeScreenshot,
    Unstage,
)
from z1py.contract.sweep import Swept
from z1py.contract.text import shortened
from z1py.contract.timing import LOAD_SECONDS
from z1py.hub.context import Context
from z1py.hub.invocation import Invocation
from z1py.page.document import Document
from z1py.page.tabs import Tab, document_of
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.kept_findings import findings_named
from z1py.workspace.state import PRIVATE_FILE, explaining_state_errors, state_folder

_MAX_RECORDED_LENGTH = 500


async def take_screenshot(call: Invocation, wanted: TakeScreenshot) -> Shot:
    shot, png = await _take_and_save(call.context, await call.tab(), wanted)
    return shot.showing(*await asyncio.to_thread(for_agent, png))


async def save_sweep_picture(
    context: Context, result_id: str, url: str, encoded: str
) -> str | None:
    """Gives its name. A verdict is worth having without its picture."""
    with suppress(Z1Error):
        png, (width, height) = _checked(encoded)
        record = ScreenshotRecord(
            name=sweep_picture_name(result_id, png),
            kind="real",
            of="viewport",
            url=shortened(url, _MAX_RECORDED_LENGTH),
            taken_at=_now(),
            width=width,
            height=height,
        )
        await asyncio.to_thread(lambda: _store(context).save_for_sweep(record, png))
        return record.name
    return None


async def save_sweep_report(context: Context, swept: Swept) -> str:
    """Gives its path. The project has one for each scope."""
    from z1py.core.findings.baseline import Standing
    from z1py.sweep.report.exhibits import Exhibits
    from z1py.sweep.report.page import render_report

    path = state_folder(context.settings.project) / f"sweep-{swept.scope}.html"

    def load(name: str) -> Image:
        return for_agent(_store(context).load(name)[1])[0]

    def write() -> None:
        page = render_report(swept, Standing.of(swept), Exhibits(load, context.settings.project))
        with explaining_state_errors(path):
            write_atomically(path, page.encode(), PRIVATE_FILE)

    await asyncio.to_thread(write)
    return str(path)


async def read_screenshots(call: Invocation, wanted: Screenshots) -> Result:
    def read() -> Result:
        store = _store(call.context)
        if wanted.name is None:
            return store.gallery()
        if wanted.against is None:
            found = findings_named(call.context.settings.project, wanted.name)
            is_a_problem = found and found[0].result.problem == wanted.name
            record, png = store.load(found[0].result.id if is_a_problem else wanted.name)
            return Shot(**record.model_dump()).showing(*for_agent(png))
        from z1py.browser.difference import compare

        return compare(store, wanted.name, wanted.against, wanted.threshold)

    return await asyncio.to_thread(read)


async def _take_and_save(context: Context, tab: Tab, wanted: TakeScreenshot) -> tuple[Shot, bytes]:
    async with _staged(document_of(tab), wanted) as whole:
        area = whole and _within_limits(whole)
        encoded = await _encoded(context, tab, area)
    png, (width, height) = _checked(encoded)
    subject = wanted.selector or ("full page" if wanted.full_page else "viewport")
    record = ScreenshotRecord(
        name=wanted.name,
        kind="real" if context.browser.find(tab) else "re-rendered",
        of=shortened(subject, _MAX_RECORDED_LENGTH),
        url=shortened(tab.url.removeprefix(str(context.own)), _MAX_RECORDED_LENGTH),
        taken_at=_now(),
        width=width,
        height=height,
    )
    shot = Shot(**record.model_dump())
    replaced = await asyncio.to_thread(lambda: _store(context).save(record, png))
    if replaced and "name" in wanted.model_fields_set:
        shot.notes.append("it replaced the earlier one of that name")
    if whole and area != whole:
        shot.notes.append(f"cut from {whole.width}x{whole.height}, which is over the size limit")
    return shot, png


async def _encoded(context: Context, tab: Tab, area: Area | None) -> str:
    if launched := context.browser.find(tab):  # Such a tab has no panel.
        return await launched.page.capture(area)
    return (await document_of(tab).ask(Rerender(area=area), LOAD_SECONDS)).base64


@asynccontextmanager
async def _staged(document: Document, wanted: TakeScreenshot) -> AsyncIterator[Area | None]:
    if wanted.selector is None and not wanted.full_page:
        yield None
        return
    try:
        yield await document.ask(Stage(selector=wanted.selector, nth=wanted.nth))
    finally:
        with suppress(Z1Error):
            await document.ask(Unstage())


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _store(context: Context) -> ScreenshotStore:
    return ScreenshotStore(state_folder(context.settings.project))


def _within_limits(area: Area) -> Area:
    width = min(max(area.width, 1), MAX_SIDE)
    height = min(area.height, MAX_SIDE, MAX_PIXELS // width)
    return area.model_copy(update={"width": width, "height": height})


def _checked(encoded: str) -> tuple[bytes, tuple[int, int]]:
    """A page's answer may be anything."""
    with suppress(ValueError):
        png = b64decode(encoded)
        width, height = size_of(png)
        if max(width, height) <= MAX_SIDE and 0 < width * height <= MAX_PIXELS:
            return png, (width, height)
    cause = "the page could not be drawn as an image"
    raise Z1Error(Code.UNSUPPORTED, cause, "Picture a smaller part, or use z1_browser open.")
