"""Load on a server, and what it cost."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from threading import Event, Thread

from scripts.bench.comparison.nginx import LARGE_BYTES, LARGE_PATH, SMALL_PATH
from scripts.bench.comparison.processes import MB, PATIENCE_SECONDS, Server, resident_mb

# What Chromium adds to a same-origin fetch. wrk alone sends only Host.
BROWSER_HEADERS = (
    "Connection: keep-alive",
    'sec-ch-ua-platform: "Linux"',
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/156.0.0.0 Safari/537.36",
    'sec-ch-ua: "Chromium";v="156", "Not_A Brand";v="24"',
    "sec-ch-ua-mobile: ?0",
    "Accept: */*",
    "Sec-Fetch-Site: same-origin",
    "Sec-Fetch-Mode: cors",
    "Sec-Fetch-Dest: empty",
    "Referer: http://localhost:4000/users",
    "Accept-Encoding: gzip, deflate, br, zstd",
    "Accept-Language: en-US,en;q=0.9",
    "Cookie: theme=dark; session=0123456789abcdef0123456789abcdef",
)
_MS_PER_UNIT = {"us": 0.001, "ms": 1, "s": 1000}


@dataclass(frozen=True)
class Burst:
    rate: float  # Requests a second.
    latency_ms: float  # The median.
    cpu_us: float  # The server's, for each request.


def burst(server: Server, connections: int, seconds: int, headers: Sequence[str] = ()) -> Burst:
    """Asks for the small reply, as fast as it is answered."""
    command = ["wrk", "--latency", "-t1", f"-c{connections}", f"-d{seconds}s"]
    command += [f"--header={header}" for header in headers]
    cpu_before = server.cpu_seconds()
    report = subprocess.check_output([*command, server.url + SMALL_PATH], text=True)
    cpu = server.cpu_seconds() - cpu_before
    found = re.search(r"50%\s+([\d.]+)(\w+).*?(\d+) requests.*Requests/sec:(.+?)\n", report, re.S)
    if found is None or "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(f"not every request was answered:\n{report}")
    latency, unit, count, rate = found.groups()
    return Burst(float(rate), float(latency) * _MS_PER_UNIT[unit], cpu / int(count) * 1e6)


def download_rate(server: Server) -> float:
    """Of the large reply, in MB a second."""
    buffer, received = bytearray(MB), 0
    began = time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request("GET", LARGE_PATH)
        reply = connection.getresponse()
        while count := reply.readinto(buffer):
            received += count
    if received != LARGE_BYTES:
        raise RuntimeError(f"{received:,} of {LARGE_BYTES:,} bytes arrived")
    return received / MB / (time.perf_counter() - began)


@contextmanager
def watching_memory(servers: dict[str, Server]) -> Iterator[dict[str, float]]:
    """The highest resident memory of each server so far, in MB."""
    peaks, done = dict.fromkeys(servers, 0.0), Event()

    def watch() -> None:
        while not done.wait(0.1):
            for name, server in servers.items():
                peaks[name] = max(peaks[name], resident_mb(server.process))

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()
