"""The parts of the load benchmark: nginx as the dev server, and `z1 proxy` in front of it."""

import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from z1py.clients.link import HubLink
from z1py.workspace.session import Session, find_session

GB = 1024**3
MB = 1024**2

_NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr crit;
events { worker_connections 4096; }
http {
  access_log off; client_max_body_size 0; keepalive_requests 1000000; root .;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:PORT;
    location = / { default_type text/html; return 200 "<!doctype html><title>Load</title>"; }
    location /api { default_type application/json; return 200 '{"name":"Ada","token":"abc"}'; }
    location = /upload { dav_methods PUT; }
    location = /big { }
    location = /stream { default_type text/event-stream; limit_rate 1k; try_files /big =404; }
  }
}"""


@dataclass
class Rig:
    folder: Path
    port: int
    session: Session
    link: HubLink

    def url(self, path: str) -> str:
        return f"http://127.0.0.1:{self.port}{path}"

    def begin_get(self, path: str) -> socket.socket:
        """A request whose reply the caller may leave unread."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return connection

    def growth_during(self, work: Callable[[], object]) -> float:
        """How far the proxy's resident memory rose above its start, at its peak, in MB."""
        proxy, done = psutil.Process(self.session.pid), threading.Event()
        samples = [proxy.memory_info().rss]

        def sample() -> None:
            while not done.wait(0.02):
                samples.append(proxy.memory_info().rss)

        threading.Thread(target=sample).start()
        try:
            work()
        finally:
            done.set()
        return (max(*samples, proxy.memory_info().rss) - samples[0]) / MB


@contextmanager
def running_rig(folder: Path, nginx: str) -> Iterator[Rig]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        target = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(_NGINX.replace("PORT", str(target)))
    with (folder / "big").open("wb") as big:
        big.truncate(GB)
    environ = {name: value for name, value in os.environ.items() if not name.startswith("Z1_")}
    environ["Z1_STATE_DIR"] = str(folder / "state")
    server = [nginx, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    z1 = [sys.executable, "-m", "z1py", "proxy", f"127.0.0.1:{target}", "--port", "0"]
    with _running(server, folder, environ):
        _await_listening(target)
        with _running([*z1, "--console", "--bodies"], folder, environ) as proxy:
            assert proxy.stdout
            address = re.search(r"localhost:(\d+)", proxy.stdout.readline())
            if address is None:
                sys.exit("z1 proxy did not start.")
            session = find_session(folder, environ)
            with closing(HubLink(lambda: session, "load")) as link:
                yield Rig(folder, int(address[1]), session, link)


@contextmanager
def _running(
    command: list[str], folder: Path, environ: dict[str, str]
) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(
        command, cwd=folder, env=environ, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def _await_listening(port: int) -> None:
    for _ in range(200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    sys.exit("nginx did not start.")
