"""Starts an app, and runs the gate on it as a team's CI would."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import psutil

from scripts.bench.real_apps.manifest import App
from tests.harness.waiting import is_listening, until
from z1py.contract.model import Model
from z1py.contract.timing import START_SECONDS
from z1py.workspace.process_group import end_tree

ROOT = Path(__file__).parents[3]
MAX_SECONDS = 600  # No team waits longer for a gate.
_QUIET = {
    **dict.fromkeys(("NEXT_TELEMETRY_DISABLED", "NUXT_TELEMETRY_DISABLED", "DO_NOT_TRACK"), "1"),
    **dict.fromkeys(("NG_CLI_ANALYTICS", "NPM_CONFIG_UPDATE_NOTIFIER"), "false"),
}


class Run(Model):
    """One `z1 sweep`, with the start of its dev server and its sign-in."""

    z1: str  # The commit that was measured.
    exit_code: int
    swept: dict[str, object] | None  # As `--json` prints it.
    messages: str
    seconds: float
    processor_seconds: float  # Of the whole machine.
    has_changed_data: bool | None  # None if the app has no data to dump.


def gate(
    app: App, baseline: Path | None, *flags: str, checkout: Path = ROOT, state: Path | None = None
) -> Run:
    """From the seed data, with nothing of the app running before or after. The folders are Z1's."""
    manifest, env = (
        app.manifest,
        _environment(app) | ({"Z1_STATE_DIR": str(state)} if state else {}),
    )
    command = [
        *(
            str(checkout / ".venv" / "bin" / "python"),
            "-m",
            "z1py",
            "sweep",
            "--scope=app",
            "--json",
            *flags,
        ),
        *(f"--url={manifest.url}", f"--max-seconds={MAX_SECONDS}"),
        *([f"--baseline={baseline}"] if baseline else []),
        *(f"--target={manifest.port}", f"--spawn={manifest.start}"),
        *([f"--setup={app.folder / manifest.setup}"] if manifest.setup else []),
    ]
    with _services(app):
        before = _shell(app, manifest.dump)
        began, busy = time.monotonic(), _busy_seconds()
        run = subprocess.run(command, cwd=app.project, env=env, capture_output=True, text=True)
        seconds, processor_seconds = time.monotonic() - began, _busy_seconds() - busy
        after = _shell(app, manifest.dump)
    if before != after:
        (app.runs / "data-before.txt").write_text(before, encoding="utf-8")
        (app.runs / "data-after.txt").write_text(after, encoding="utf-8")
    return Run(
        z1=_git(checkout, "rev-parse", "--short", "HEAD").strip(),
        exit_code=run.returncode,
        swept=json.loads(run.stdout) if run.stdout else None,
        messages=run.stderr,
        seconds=seconds,
        processor_seconds=processor_seconds,
        has_changed_data=before != after if manifest.dump else None,
    )


@contextmanager
def patched(app: App, patch: str) -> Iterator[None]:
    checkout = Path(_git(app.project, "rev-parse", "--show-toplevel").strip())
    _git(checkout, "apply", str(app.folder / patch))
    try:
        yield
    finally:
        _git(checkout, "apply", "--reverse", str(app.folder / patch))


@contextmanager
def overloaded(processes: int) -> Iterator[None]:
    with ExitStack() as running:
        for _ in range(processes):
            spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            running.enter_context(spinner)
            running.callback(spinner.kill)
        yield


@contextmanager
def _services(app: App) -> Iterator[None]:
    manifest = app.manifest
    if busy := [port for port in (manifest.port, *manifest.ready) if is_listening(port)]:
        raise click.ClickException(f"{app.name}: something listens on port {busy[0]} already")
    _shell(app, manifest.reset)
    with ExitStack() as running, (app.runs / "services.log").open("w") as log:
        for command in manifest.services:
            service = subprocess.Popen(
                ["sh", "-c", command],
                cwd=app.project,
                env=_environment(app),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            running.enter_context(service)
            running.callback(end_tree, service.pid)
        until(
            lambda: all(map(is_listening, manifest.ready)),
            START_SECONDS,
            lambda: f"the services of {app.name}; see {log.name}",
        )
        yield


def _shell(app: App, command: str | None) -> str:
    return _output(["sh", "-c", command], app.project, _environment(app)) if command else ""


def _git(folder: Path, *arguments: str) -> str:
    return _output(["git", *arguments], folder, dict(os.environ))


def _output(command: list[str], folder: Path, env: dict[str, str]) -> str:
    run = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if run.returncode:
        raise click.ClickException(f"{command[-1]} failed in {folder}: {run.stderr.strip()}")
    return run.stdout


def _environment(app: App) -> dict[str, str]:
    return {**os.environ, **_QUIET, "BENCH": str(app.folder), **app.manifest.env}


def _busy_seconds() -> float:
    times = psutil.cpu_times()
    return times.user + times.system
