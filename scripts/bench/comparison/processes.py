"""The servers under test: started, checked to be on loopback only, measured and ended."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from os import environ
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

import psutil

from z1py.contract.origin import is_loopback
from z1py.workspace.process_group import end_tree
from z1py.workspace.watchdog import WatchedProcess

ROOT = Path(__file__).parents[3]
PEERS = ROOT / "scripts" / "bench" / "peers"
MB = 1024**2
PATIENCE_SECONDS = 120

T = TypeVar("T")


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system


def resident_mb(process: psutil.Process) -> float:
    return float(process.memory_info().rss) / MB


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def until(look: Callable[[], T | None], what: str, every: float = 0.05) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(every)
    return found


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


@contextmanager
def running(
    command: Sequence[object], folder: Path, env: Mapping[str, str] | None = None
) -> Iterator[psutil.Process]:
    """The process and all that it starts end with the block, or with the benchmark."""
    with TemporaryFile("w+") as log:
        watched = WatchedProcess(
            [str(part) for part in command],
            cwd=folder,
            env={**environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            yield psutil.Process(watched.process.pid)
        except Exception as error:
            log.seek(0)
            if output := log.read()[-1000:]:
                error.add_note(f"{command[0]} printed:\n{output}")
            raise
        finally:
            end_tree(watched.process.pid)


@contextmanager
def serving(
    command: Sequence[object], port: int, folder: Path, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    with running(command, folder, env) as process:
        await_answer(port, process)
        refuse_public_ports(process)
        yield Server(port, process)


def await_answer(port: int, process: psutil.Process) -> None:
    def is_answered() -> bool:
        if not process.is_running():
            raise ChildProcessError("the server ended before it answered")
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        with suppress(ConnectionError):
            connection.request("GET", "/", headers={"Connection": "close"})
            reply = connection.getresponse()
            return reply.status == 200 and bool(reply.read())
        return False

    until(is_answered, f"an answer on port {port}", every=0.005)


def refuse_public_ports(leader: psutil.Process) -> None:
    for process in [leader, *leader.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            for each in process.net_connections("tcp"):
                if each.status == psutil.CONN_LISTEN and not is_loopback(each.laddr.ip):
                    raise RuntimeError(f"{process.name()} listens beyond loopback: {each.laddr}")
