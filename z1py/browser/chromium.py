"""Chrome, Chromium and Edge, over CDP on a pipe: no port is open for a stranger to drive it by."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator
from contextlib import suppress

from z1py.browser.chromium_input import ChromiumInput
from z1py.browser.connection import Connection, Json
from z1py.browser.driver import Browser, Detour, Page, PageListener
from z1py.browser.process import BrowserProcess
from z1py.browser.quiet import CHROMIUM_FLAGS, CHROMIUM_PREFERENCES
from z1py.contract.browser import Emulation
from z1py.contract.errors import Z1Error
from z1py.contract.screenshots import Area
from z1py.contract.timing import START_SECONDS, WRAP_UP_SECONDS
from z1py.system import is_root

_MAX_MESSAGE_BYTES = 512 * 1024 * 1024
_CLOSE_ATTEMPTS = 5
_COUNTS_FOR_A_STOP = 12
_FLAGS = (
    *("--remote-debugging-pipe", "--no-startup-window", "--force-color-profile=srgb"),
    *("--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows"),
    *("--disable-renderer-backgrounding", "--disable-hang-monitor", "--disable-popup-blocking"),
    *("--password-store=basic", "--use-mock-keychain", "--disable-dev-shm-usage"),
    "--enable-features=CDPScreenshotNewSurface",  # Takes about a tenth off a screenshot.
)
_HEADLESS_FLAGS = (
    *("--headless", "--mute-audio", "--hide-scrollbars"),
    # Without a screen it reports no mouse, and apps turn their hover styles off.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
)
# A lane loads the same code over and over, and leaves each page too soon for optimising to pay.
_V8_FLAGS_FOR_LANES = (
    *("--invocation-count-for-maglev=4000", "--invocation-count-for-turbofan=60000"),
    "--no-flush-bytecode",
)
_NO_WEBRTC_PAST_THE_PROXY = (
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # The headless shell's spelling.
)


class ChromiumPage(Page):
    can_clear_cache = can_count_calls = True

    def __init__(self, connection: Connection, target: str, session: str) -> None:
        super().__init__()
        self.input = ChromiumInput(self.call)
        self.target = target
        self.gone = asyncio.Event()
        self._connection = connection
        self._session = session
        self._counts = 0

    async def call(self, method: str, params: Json) -> Json:
        return await self._connection.call(method, params, self._session)

    async def prepare(self) -> None:
        """Sent together, because a page that waits for its debugger answers only once it runs."""
        await asyncio.gather(
            self.call("Page.enable", {}),
            self.call("Inspector.enable", {}),
            self.call("Emulation.setFocusEmulationEnabled", {"enabled": True}),
            self.call("Runtime.runIfWaitingForDebugger", {}),
        )

    async def watch_for(self, detour: Detour) -> None:
        pattern = {"urlPattern": f"*:{detour.port}/*", "resourceType": "Document"}
        await self.call("Fetch.enable", {"patterns": [pattern]})

    async def take(self, detour: Detour, paused: Json) -> None:
        request = {"requestId": paused["requestId"]}
        if paused["frameId"] == self.target and (url := detour.instead(paused["request"]["url"])):
            reply = {"responseCode": 307, "responseHeaders": [{"name": "Location", "value": url}]}
            await self.call("Fetch.fulfillRequest", request | reply)
        else:
            await self.call("Fetch.continueRequest", request)

    async def run_in_each_document(self, script: str) -> None:
        await self.call("Page.addScriptToEvaluateOnNewDocument", {"source": script})

    async def clear_cache(self) -> None:
        await self.call("Network.clearBrowserCache", {})

    async def remove_service_workers(self, origin: str) -> None:
        asked = {"origin": origin, "storageTypes": "service_workers"}
        await self.call("Storage.clearDataForOrigin", asked)

    async def hold_animations(self, *, is_held: bool) -> None:
        await self.call("Animation.setPlaybackRate", {"playbackRate": int(not is_held)})

    async def count_calls(self) -> None:
        """Only up to one: exact counts make a large app load three times as slowly.

        Stopping frees the earlier documents, which the counts keep alive, but costs half a load.
        """
        self._counts += 1
        stopping = ["Profiler.stopPreciseCoverage"] * (self._counts % _COUNTS_FOR_A_STOP == 0)
        await asyncio.gather(
            *(self.call(each, {}) for each in ("Profiler.enable", *stopping)),
            self.call("Profiler.startPreciseCoverage", {"callCount": False, "detailed": False}),
        )

    async def functions_called(self) -> dict[str, list[tuple[str, int]]]:
        called: dict[str, list[tuple[str, int]]] = {}
        for script in (await self.call("Profiler.takePreciseCoverage", {}))["result"]:
            ranges = ((each["functionName"], each["ranges"][0]) for each in script["functions"])
            own = [(name, whole["startOffset"]) for name, whole in ranges if whole["count"]]
            called.setdefault(script["url"], []).extend(own)
        return called

    async def evaluate(self, expression: str) -> object:
        answer = await self.call("Runtime.evaluate", {"expression": expression})
        return answer["result"].get("value")

    def start_navigation(self, url: str) -> None:
        self._connection.meanwhile(self.call("Page.navigate", {"url": url}))

    def start_going_back(self) -> None:
        self._connection.meanwhile(self.evaluate("history.back()"))

    async def emulate(self, emulation: Emulation) -> None:
        if emulation.viewport:
            width, height = emulation.viewport
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            screen = {"screenWidth": width, "screenHeight": height}
            await self.call("Emulation.setDeviceMetricsOverride", metrics | screen)
        if emulation.color_scheme:
            feature = {"name": "prefers-color-scheme", "value": emulation.color_scheme}
            await self.call("Emulation.setEmulatedMedia", {"features": [feature]})
        if emulation.locale:
            await self.call("Emulation.setLocaleOverride", {"locale": emulation.locale})
            languages = {"userAgent": "", "acceptLanguage": emulation.locale}
            await self.call("Emulation.setUserAgentOverride", languages)

    async def capture(self, area: Area | None) -> str:
        params: Json = {"format": "png", "optimizeForSpeed": True}
        if area:
            clip = area.model_dump(exclude={"in_view"}) | {"scale": 1}
            params |= {"clip": clip, "captureBeyondViewport": not area.in_view}
        return str((await self.call("Page.captureScreenshot", params))["data"])

    async def close(self) -> None:
        """Chromium confirms, and then drops, a close that comes as the tab changes documents."""
        for _ in range(_CLOSE_ATTEMPTS):
            with suppress(Z1Error):  # It has just gone.
                await self._connection.call("Target.closeTarget", {"targetId": self.target})
            with suppress(TimeoutError):
                await asyncio.wait_for(self.gone.wait(), WRAP_UP_SECONDS)
                break
        if self.own_context:
            await self._connection.call("Target.disposeBrowserContext", self.own_context)


class Chromium(Browser):
    _TRIVIAL_COMMAND = "Browser.getVersion"

    def __init__(self, process: BrowserProcess, listener: PageListener) -> None:
        super().__init__(process, listener)
        self._pages: dict[str, ChromiumPage] = {}  # By session.
        self._channel, self._far_end = socket.socketpair()
        self._writer: asyncio.StreamWriter | None = None

    async def _new_context(self, socks_port: int | None) -> Json:
        socks = {
            "proxyServer": f"socks5://127.0.0.1:{socks_port}",
            "proxyBypassList": "<-loopback>",
        }
        options = socks if socks_port else {}
        return await self._connection.call("Target.createBrowserContext", options)

    async def _new_page(self, context: Json) -> Page:
        call = self._connection.call
        await call("Browser.setDownloadBehavior", context | {"behavior": "deny"})
        made = await call(
            "Target.createTarget", context | {"url": "about:blank", "newWindow": True}
        )
        # It is attached before the answer comes.
        return next(each for each in self._pages.values() if each.target == made["targetId"])

    async def stop(self) -> None:
        await super().stop()
        (self._writer or self._channel).close()
        self._far_end.close()

    def _spawn(self, program: str, *, headed: bool) -> None:
        preferences = self.process.profile / "Default" / "Preferences"
        preferences.parent.mkdir()
        preferences.write_text(json.dumps(CHROMIUM_PREFERENCES))
        argv = [program, f"--user-data-dir={self.process.profile}", *_FLAGS, *CHROMIUM_FLAGS]
        if not headed:
            argv += _HEADLESS_FLAGS
        if self.trusted_key:
            argv.append(f"--js-flags={' '.join(_V8_FLAGS_FOR_LANES)}")
            argv.append(f"--ignore-certificate-errors-spki-list={self.trusted_key}")
            argv += _NO_WEBRTC_PAST_THE_PROXY
        if is_root():
            argv.append("--no-sandbox")  # It refuses to start as root otherwise.
        self.process.start(argv, channel=self._far_end)
        self._far_end.close()

    async def _connect(self) -> None:
        reader, writer = await asyncio.open_connection(sock=self._channel, limit=_MAX_MESSAGE_BYTES)
        self._writer = writer

        async def send(text: str) -> None:
            if writer.is_closing():
                raise ConnectionResetError
            writer.write(text.encode() + b"\0")

        self._connection = Connection(send, _messages(reader), self._on_event)
        version = await self._connection.call("Browser.getVersion", {}, seconds=START_SECONDS)
        self.name = version["product"].replace("/", " ").partition(".")[0]
        attach = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
        await self._connection.call("Target.setAutoAttach", attach | {"filter": [{"type": "page"}]})

    def _on_event(self, event: Json) -> None:
        params, meanwhile = event["params"], self._connection.meanwhile
        session = event.get("sessionId") or params.get("sessionId", "")
        page = self._pages.get(session)
        match event["method"]:
            case "Target.attachedToTarget":
                page = ChromiumPage(self._connection, params["targetInfo"]["targetId"], session)
                self._pages[session] = page
                if self.detour:
                    meanwhile(page.watch_for(self.detour))
                meanwhile(page.prepare())
            case "Fetch.requestPaused" if page and self.detour:
                meanwhile(page.take(self.detour, params))
            case "Page.javascriptDialogOpening" if page:
                page.note_dialog(params["type"], params["message"])
                answer = {"accept": params["type"] == "beforeunload"}
                meanwhile(page.call("Page.handleJavaScriptDialog", answer))
            case "Page.domContentEventFired" if page and page.is_popup:
                meanwhile(self._listener.popup_loaded(self, page))
            case "Inspector.targetCrashed" if page:
                self._connection.abandon(session)
                self._listener.page_crashed(page)
            case "Target.detachedFromTarget" if page:
                del self._pages[session]
                page.gone.set()
                self._connection.abandon(session)
                self._listener.page_closed(page)


async def _messages(reader: asyncio.StreamReader) -> AsyncIterator[bytes]:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            yield (await reader.readuntil(b"\0"))[:-1]
