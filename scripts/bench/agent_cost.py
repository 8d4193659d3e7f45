"""Renders 2,000 rows and sends 500 requests, with the page agent and without. Exits 1 past 10%.

Both go through the proxy, so that the difference is the agent and the hub's work for it.

Usage: .venv/bin/python scripts/bench/agent_cost.py [ROUNDS]
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from z1py.clients.link import HubLink
from z1py.workspace.session import find_session

ROOT = Path(__file__).parents[2]
APP = ROOT / "tests" / "apps" / "vite-react19"
BUDGET = 0.10
REQUESTS = 500
PATIENCE_MS = 120_000
# The agent takes this for a sign that it has run already.
WITHOUT_AGENT = "window[Symbol.for('z1.tab')] = 'off'"
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"


@contextmanager
def running_app() -> Iterator[Path]:
    subprocess.run([ROOT / "scripts" / "npm-install", APP], check=True)
    (APP / ".runs").mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(dir=APP / ".runs", ignore_cleanup_errors=True) as folder:
        shutil.copytree(APP.with_name("attribution-cost"), folder, dirs_exist_ok=True)
        for name in ("package.json", "vite.config.js"):
            shutil.copy(APP / name, folder)
        command = [sys.executable, "-m", "z1py", "proxy", str(port), "--port", "0"]
        command += ["--no-mcp-json", "--spawn", f"npm run dev -- --port {port}"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as proxy:
            try:
                next(line for line in proxy.stdout or () if "Z1 is at" in line)
                yield Path(folder)
            finally:
                proxy.terminate()


def open_page(browser: Browser, url: str, *, with_agent: bool) -> Page:
    page = browser.new_context().new_page()
    if not with_agent:
        page.add_init_script(WITHOUT_AGENT)
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not page.evaluate("'measure' in window") and time.monotonic() < deadline:
        page.goto(url, timeout=PATIENCE_MS)
        page.wait_for_timeout(500)
    return page


def measure(page: Page) -> float:
    elapsed = float(page.evaluate("measure()"))
    page.wait_for_timeout(300)  # What one round leaves to do must not slow the other page.
    return elapsed


def main(rounds: int) -> int:
    with running_app() as project, sync_playwright() as playwright:
        session = find_session(project, os.environ)
        chromium = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY])
        pages = [open_page(browser, session.url, with_agent=each) for each in (False, True)]
        # The first round warms both up. They take turns, so that a busy machine slows both alike.
        _, *times = [[measure(page) for page in pages] for _ in range(rounds + 1)]
        with closing(HubLink(lambda: session, "bench")) as link:
            last = link.call("observe", {"path": "/order.json", "n": REQUESTS}).value["requests"]
    named = sum(request["component"] == "Table" for request in last)
    without, with_agent = (statistics.median(column) for column in zip(*times, strict=True))
    cost = with_agent / without - 1
    print(f"without the agent {without:.0f} ms, with it {with_agent:.0f} ms (medians of {rounds})")
    print(f"{cost:+.1%}, against a budget of {BUDGET:.0%}; {named} of {REQUESTS} attributed")
    return int(cost > BUDGET or named < REQUESTS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 61))
