"""A `z1 proxy` process that belongs to its caller: for CI runs and test workers."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from z1py.clients.link import HubLink
from z1py.contract.errors import Code, Z1Error
from z1py.contract.text import one_line
from z1py.contract.timing import LOAD_SECONDS, POLL_SECONDS, START_SECONDS
from z1py.core.secrets.redaction import redact_text
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.kept_findings import keep_findings, kept_findings
from z1py.workspace.process_group import end_tree
from z1py.workspace.session import Session, StillStarting, find_session
from z1py.workspace.state import (
    PRIVATE_FILE,
    PRIVATE_FOLDER,
    SAVED_SWEEP,
    STATE_VARIABLE,
    state_path,
)
from z1py.workspace.watchdog import WatchedProcess

LAST_LINES = 25

# `${port}` is the shell's own.
_FREE_PORT = re.compile(r"(?<!\$)\{port\d?\}")
_FAILURE_LINE = re.compile(rf"({'|'.join(Code)}): (.*)")
_NOT_NEWS = ("Z1 is at ", "z1: the command's last output")


@contextmanager
def session_for(
    project: Path | None,
    target: str | None,
    spawn: str | None,
    flags: Sequence[str] = (),
    *,
    may_start: bool = False,
) -> Iterator[Session]:
    """A proxy of the caller's own if `target` or `spawn` is given; else the running one. Where
    none runs, it `may_start` one for the project's dev script."""
    if target or spawn or (may_start and _has_only_a_script(project)):
        with own_proxy(project or Path.cwd(), target, spawn, flags=flags) as session:
            yield session
    else:
        yield find_session(project, os.environ)


def _has_only_a_script(project: Path | None) -> bool:
    try:
        find_session(project, os.environ)
    except StillStarting:
        return False
    except Z1Error as error:
        return (
            error.code == Code.PROXY_DOWN and ((project or Path.cwd()) / "package.json").is_file()
        )
    return False


@contextmanager
def own_proxy(
    project: Path,
    target: str | None,
    spawn: str | None = None,
    *,
    flags: Sequence[str] = (),
    start_seconds: float = START_SECONDS,
) -> Iterator[Session]:
    """Gives the session once the dev server listens. Nothing outlives the block or this process.

    In `target` and `spawn`, `{port}` and `{port2}` to `{port9}` each stand for a free port, and
    `{port}` is the default target. Without one, the address comes from the command's output.
    The state folder, screenshots included, goes with the block. What a sweep saves stays.
    """
    if not target and "{port}" in _FREE_PORT.findall(spawn or ""):
        target = "{port}"
    target, spawn = _with_free_ports(target, spawn)
    arguments = ["--port=0", "--no-mcp-json", "--no-panel", *flags]
    arguments += [f"--spawn={spawn}"] if spawn else []
    arguments += ["--", target] if target else []
    with (
        tempfile.TemporaryDirectory(prefix="z1-", ignore_cleanup_errors=True) as state,
        closing(_Child(project.resolve(), Path(state), arguments)) as child,
    ):
        own_state = {STATE_VARIABLE: state}
        keep_findings(project, kept_findings(project).values(), own_state)
        _copy_saved_sweeps(state_path(project), state_path(project, own_state))
        try:
            yield child.await_dev_server(start_seconds)
        finally:
            keep_findings(project, kept_findings(project, own_state).values())
            _copy_saved_sweeps(state_path(project, own_state), state_path(project))


def _copy_saved_sweeps(source: Path, target: Path) -> None:
    with suppress(OSError):  # Then the next sweep is a whole one.
        for file in source.glob(SAVED_SWEEP.format("*")):
            target.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
            write_atomically(target / file.name, file.read_bytes(), PRIVATE_FILE)


def _with_free_ports(*texts: str | None) -> list[str | None]:
    names = {name for text in texts for name in _FREE_PORT.findall(text or "")}
    with ExitStack() as held:  # All at once, so that they differ.
        probes = {
            name: held.enter_context(socket.create_server(("127.0.0.1", 0))) for name in names
        }
        ports = {name: str(probe.getsockname()[1]) for name, probe in probes.items()}
    return [text and _FREE_PORT.sub(lambda found: ports[found[0]], text) for text in texts]


class _Child:
    def __init__(self, project: Path, state: Path, arguments: list[str]) -> None:
        self._project = project
        self._log = state / "proxy.log"
        self._environ = os.environ | {STATE_VARIABLE: str(state), "Z1_OPEN": "false"}
        with self._log.open("wb") as log:
            self._watched = WatchedProcess(
                [sys.executable, "-P", "-m", "z1py", "proxy", *arguments],
                scratch=state,
                cwd=project,
                env=self._environ,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def await_dev_server(self, seconds: float) -> Session:
        deadline = time.monotonic() + seconds
        state = "the proxy has not started"
        with closing(HubLink(self._session, "own proxy")) as link:
            while self._watched.exit_code is None:
                try:
                    server = link.call("z1_status").value["dev_server"]
                except StillStarting:
                    state = "the command has printed no address that it serves"
                except Z1Error:
                    pass  # The proxy is not up yet, or is about to say why not.
                else:
                    if server["up"]:
                        return self._session()
                    if server["remedy"]:
                        raise Z1Error(Code.DEV_SERVER_DOWN, server["state"], server["remedy"])
                    state = f"{server['url']} is {server['state'].partition(', so ')[0]}"
                if time.monotonic() > deadline:
                    cause = f"after {seconds:g} s, {state}"
                    remedy = "Give the dev server's port as the target."
                    raise _with_output(Z1Error(Code.DEV_SERVER_DOWN, cause, remedy), self._output())
                time.sleep(POLL_SECONDS)
        raise self._explain_exit()

    def close(self) -> None:
        """The proxy gets time to end its dev server and browser in good order."""
        process = self._watched.process
        if self._watched.exit_code is None:
            process.terminate()
            try:
                process.wait(LOAD_SECONDS)
            except subprocess.TimeoutExpired:
                end_tree(process.pid)

    def _session(self) -> Session:
        return find_session(self._project, self._environ)

    def _explain_exit(self) -> Z1Error:
        output = self._output()
        if failure := _FAILURE_LINE.fullmatch(output[-1] if output else ""):
            return _with_output(Z1Error(Code(failure[1]), failure[2]), output[:-1])
        cause = f"z1 proxy exited with code {self._watched.exit_code}"
        return _with_output(Z1Error(Code.PROXY_DOWN, cause, "Run it by itself to see why."), output)

    def _output(self) -> list[str]:
        """Without the proxy's own indented repeat of the dev server's last lines."""
        lines = self._log.read_text("utf-8", "replace").splitlines()
        lines = [line for line in lines if line.strip() and not line.startswith(_NOT_NEWS)]
        return list(dict.fromkeys(line.strip() for line in lines))[-LAST_LINES:]


def _with_output(error: Z1Error, lines: list[str]) -> Z1Error:
    """As notices for the command line, and as notes for a traceback."""
    error.notices = [redact_text(one_line(line, 500)) for line in lines]
    for line in error.notices:
        error.add_note(line)
    return error
