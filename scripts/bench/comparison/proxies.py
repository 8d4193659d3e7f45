"""Z1 beside other proxies: request rate, latency, download rate and memory."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from scripts.bench.comparison import nginx
from scripts.bench.comparison.chromium import running_chromium
from scripts.bench.comparison.processes import PEERS, ROOT, Server, free_port, resident_mb, serving
from scripts.bench.comparison.table import (
    DIRECT,
    Z1,
    Row,
    at_least_times,
    at_most,
    at_most_times,
    interleaved,
)
from scripts.bench.comparison.traffic import BROWSER_HEADERS, burst, download_rate, watching_memory
from scripts.bench.comparison.z1_proxy import z1_proxy

RIVAL = "http-proxy-3"
ROUNDS = 11
DOWNLOADS = 5
CONNECTIONS = 6  # What a browser opens to one host.
MEMORY_BUDGET_MB = 59


def measure(folder: Path) -> Iterator[Row]:
    with ExitStack() as stack:
        site = stack.enter_context(nginx.file_server(folder))
        z1 = stack.enter_context(z1_proxy(folder, site))
        z1.open_tab(stack.enter_context(running_chromium(folder)))
        proxies = {
            Z1: z1,
            RIVAL: stack.enter_context(_node_proxy("http-proxy.mjs", site)),
            "nginx": stack.enter_context(nginx.reverse_proxy(folder, site)),
            "aiohttp alone": stack.enter_context(bare_proxy(site)),
            "BrowserSync": stack.enter_context(_node_proxy("browser-sync.mjs", site)),
            "mitmproxy": stack.enter_context(_mitmproxy(folder, site)),
        }
        idle = {name: [resident_mb(server.process)] for name, server in proxies.items()}
        servers = proxies | {DIRECT: site}
        with watching_memory(proxies) as peaks:
            yield from _rates(servers)
            yield _latency(servers)
            yield _download(servers)
        budget = [at_most(MEMORY_BUDGET_MB)]
        yield Row("Memory, idle, MB", idle, budget)
        yield Row("Memory, peak under load, MB", {name: [peaks[name]] for name in peaks}, budget)


def _rates(servers: dict[str, Server]) -> Iterator[Row]:
    for server in servers.values():
        burst(server, CONNECTIONS, 2)  # Lets Node's compiler warm up, and fills Z1's buffer.
    bursts = interleaved(ROUNDS, servers, lambda name: burst(servers[name], CONNECTIONS, 1))
    yield Row(
        "Requests a second, 2 KB, 6 connections",
        {name: [each.rate for each in taken] for name, taken in bursts.items()},
        [at_least_times(1.75, RIVAL)],
    )
    del bursts[DIRECT]
    yield Row(
        "CPU a request, µs",
        {name: [each.cpu_us for each in taken] for name, taken in bursts.items()},
    )
    rates = interleaved(
        ROUNDS, (Z1, RIVAL), lambda name: burst(servers[name], CONNECTIONS, 1, BROWSER_HEADERS).rate
    )
    yield Row("Requests a second, with a browser's headers", rates)


def _latency(servers: dict[str, Server]) -> Row:
    names = (Z1, RIVAL, "nginx", DIRECT)
    latencies = interleaved(ROUNDS, names, lambda name: burst(servers[name], 1, 1).latency_ms)
    direct = latencies.pop(DIRECT)
    added = {
        name: [through - without for through, without in zip(taken, direct, strict=True)]
        for name, taken in latencies.items()
    }
    return Row("Added latency, 1 connection, ms", added, [at_most(0.3), at_most_times(1, RIVAL)])


def _download(servers: dict[str, Server]) -> Row:
    names = (Z1, RIVAL, "nginx", DIRECT)
    rates = interleaved(DOWNLOADS, names, lambda name: download_rate(servers[name]))
    return Row("A 1 GB download, MB a second", rates, [at_least_times(1, RIVAL)])


def _node_proxy(script: str, target: Server) -> AbstractContextManager[Server]:
    port = free_port()
    return serving(["node", script, port, target.url], port, PEERS)


def bare_proxy(target: Server) -> AbstractContextManager[Server]:
    port = free_port()
    command = [sys.executable, "-m", "scripts.bench.comparison.bare_proxy", port, target.url]
    return serving(command, port, ROOT)


def _mitmproxy(folder: Path, target: Server) -> AbstractContextManager[Server]:
    port = free_port()
    command = [PEERS / ".venv" / "bin" / "mitmdump", "--quiet", "--set", f"confdir={folder}"]
    return serving([*command, "--mode", f"reverse:{target.url}@127.0.0.1:{port}"], port, folder)
