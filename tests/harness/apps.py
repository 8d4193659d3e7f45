"""Real apps with real dev servers, run from a copy that a test may edit."""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.harness.waiting import free_port
from tests.harness.z1_process import Z1Process
from z1py.system import lock

ROOT = Path(__file__).parents[2]
APPS = ROOT / "tests" / "apps"
ESBUILD = shutil.which("esbuild", path=ROOT / "node_modules" / ".bin")
TEAM = ROOT / "examples" / "team"
_NOT_SOURCE = shutil.ignore_patterns(
    "node_modules", ".runs", ".next", ".mcp.json", "package-lock.json"
)
_WATCHER_DEAF_SECONDS = 0.2  # Vite's watcher drops a change within 50 ms of the last one.


def npm_install(app):
    script = (ROOT / "scripts" / "npm-install").as_posix()
    (app / ".runs").mkdir(exist_ok=True)
    with (app / ".runs" / "install.lock").open("wb") as turn:
        lock(turn)  # Two workers that install at once leave half of the packages.
        subprocess.run([shutil.which("bash"), script, app.as_posix()], check=True)


@contextmanager
def app_copy(app, *overlays):
    """A copy of `app` with each overlay folder laid over it.

    It lies inside the app's folder, so Node finds the installed packages by walking up.
    """
    npm_install(app)
    with tempfile.TemporaryDirectory(dir=app / ".runs", ignore_cleanup_errors=True) as folder:
        for source in (app, *overlays):
            shutil.copytree(source, folder, ignore=_NOT_SOURCE, dirs_exist_ok=True)
        yield Path(folder)


@contextmanager
def running_app(app, *overlays, script="dev", flags=(), env=None):
    """`z1 proxy --spawn "npm run dev"` on a copy of the app, with its dev server listening."""
    port = free_port()
    spawn = f"npm run {script} -- --port {port}"
    env = {"API_PORT": str(free_port()), "APP_PORT": str(port)} | (env or {})
    with (
        app_copy(app, *overlays) as project,
        Z1Process(project, port, "--spawn", spawn, *flags, env=env) as z1,
    ):
        yield z1.await_dev_server()


def save(file, text):
    """An edit that a dev server cannot miss.

    `write_text` empties the file first. Vite may serve it then, and drop the change that fills it.
    """
    time.sleep(_WATCHER_DEAF_SECONDS)
    draft = file.with_name(f"{file.name}~")
    draft.write_text(text)
    draft.replace(file)
