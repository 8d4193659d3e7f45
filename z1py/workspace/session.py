"""How commands find a project's running proxy. Imports nothing heavy.

A proxy holds two locks, and the system drops both however it dies. `proxy.lock` keeps a second
proxy out. The lock on `session.json` tells readers that the file is live; it is a separate one
so that a reader's probe can never turn a starting proxy away. A proxy that still waits for its
dev server's address has no session yet, and holds `starting.json` in the same way.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.system import is_locked, lock, try_lock
from z1py.workspace.atomic_file import write_atomically
from z1py.workspace.state import PRIVATE_FILE, explaining_state_errors, state_folder, state_path

SESSION_VERSION = 1
SESSION_FILE = "session.json"
STARTING_FILE = "starting.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    version: int = SESSION_VERSION
    project: Path
    url: str
    token: str = field(repr=False)
    pid: int | None  # None for a proxy named by Z1_URL.
    allow_clients: tuple[str, ...] = ()


class StillStarting(Z1Error):
    def __init__(self, session: Session) -> None:
        super().__init__(
            Code.PROXY_DOWN,
            f"the proxy for {session.project} is waiting for its dev server to print an address",
            "Try again in a few seconds. If it lasts, run `z1 stop` and give z1 proxy a TARGET.",
        )
        self.pid = session.pid


class Claim:
    """The right to be a project's one proxy."""

    def __init__(self, project: Path, folder: Path, held: ExitStack) -> None:
        self._project = project
        self._folder = folder
        self._held = held

    def publish(self, session: Session) -> None:
        self._hold(SESSION_FILE, session)

    def publish_starting(self, url: str) -> None:
        self._hold(
            STARTING_FILE, Session(project=self._project, url=url, token="", pid=os.getpid())
        )

    def _hold(self, name: str, session: Session) -> None:
        path = self._folder / name
        content = json.dumps(asdict(session), default=str).encode()
        self._held.callback(_remove, path)
        with explaining_state_errors(path):
            write_atomically(path, content, PRIVATE_FILE)
            lock(self._held.enter_context(path.open("r+b")))


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while a reader has it open. Unlocked, it is void.
        path.unlink()


@contextmanager
def claim_project(project: Path) -> Iterator[Claim]:
    folder = state_folder(project)
    with ExitStack() as held:
        with explaining_state_errors(folder):
            if not try_lock(held.enter_context((folder / "proxy.lock").open("ab"))):
                raise _already_running(project, _live_session(folder / SESSION_FILE))
        yield Claim(project, folder, held)


def find_session(project: Path | None, environ: Mapping[str, str]) -> Session:
    """The proxy of `project`, else of Z1_URL, else of the working folder or its nearest parent."""
    if project is None and (environ.get("Z1_URL") or environ.get("Z1_TOKEN")):
        return _named_session(environ.get("Z1_URL", ""), environ.get("Z1_TOKEN", ""))
    start = Path.cwd() if project is None else project.resolve()
    for folder in [start, *start.parents] if project is None else [start]:
        state = state_path(folder, environ)
        if session := _live_session(state / SESSION_FILE):
            return session
        if starting := _live_session(state / STARTING_FILE):
            raise StillStarting(starting)
    raise Z1Error(
        Code.PROXY_DOWN,
        f"no Z1 proxy is running for {start}",
        "Start one in that folder: `z1 proxy` runs its dev script, and `z1 proxy PORT` uses a "
        "server that is running.",
    )


def _live_session(path: Path) -> Session | None:
    with explaining_state_errors(path):
        try:
            with path.open("rb") as file:
                return _decode(path, file.read()) if is_locked(file) else None
        except FileNotFoundError:
            return None


def _decode(path: Path, content: bytes) -> Session:
    try:
        stored = json.loads(content)
        if stored["version"] == SESSION_VERSION:
            return Session(
                project=Path(stored["project"]),
                url=stored["url"],
                token=stored["token"],
                pid=stored["pid"],
                allow_clients=tuple(stored["allow_clients"]),
            )
    except (ValueError, KeyError, TypeError):
        pass
    raise Z1Error(
        Code.INVALID_FILE,
        f"{path} is damaged, or comes from another version of Z1",
        "End the running proxy and start it again.",
    )


def _named_session(url: str, token: str) -> Session:
    url, token = url.strip(), token.strip()
    if not (url and token):
        present, missing = ("Z1_URL", "Z1_TOKEN") if url else ("Z1_TOKEN", "Z1_URL")
        raise Z1Error(
            Code.INVALID_ARGUMENT, f"{present} is set without {missing}", "Set both, or neither."
        )
    origin = Origin.of(url)
    if origin is None or origin.scheme != "http" or not origin.is_loopback:
        raise Z1Error(
            Code.INVALID_ARGUMENT,
            "Z1_URL is not an http address on this machine",
            "Give the address that the proxy printed, such as http://localhost:4000.",
        )
    return Session(project=Path.cwd(), url=str(origin), token=token, pid=None)


def _already_running(project: Path, session: Session | None) -> Z1Error:
    state = f"running at {session.url} (pid {session.pid})" if session else "starting"
    return Z1Error(
        Code.PROXY_RUNNING,
        f"a proxy for {project.resolve()} is already {state}",
        "Use that one, or end it with `z1 stop`.",
    )
