"""The demo app's Vite, on the demo itself or on other sources."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.bench.comparison.processes import ROOT, Server, free_port, serving

DEMO = ROOT / "examples" / "team"


def copy_of_demo(folder: Path) -> Path:
    """Vite's cache is the copy's own, because its node_modules only links to each package."""
    app = folder / "app"
    shutil.copytree(DEMO, app, ignore=shutil.ignore_patterns("node_modules", ".*"))
    (app / "node_modules").mkdir()
    for package in (DEMO / "node_modules").glob("[!.]*"):
        (app / "node_modules" / package.name).symlink_to(package)
    return app


@contextmanager
def dev_server(app: Path) -> Iterator[Server]:
    port = free_port()
    ports = {"APP_PORT": str(port), "API_PORT": str(free_port())}
    command = [DEMO / "node_modules" / ".bin" / "vite", "--host", "127.0.0.1"]
    with serving(command, port, app, ports) as server:
        yield server
