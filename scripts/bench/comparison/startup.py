"""How long the commands take to start."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from scripts.bench.comparison import nginx
from scripts.bench.comparison.processes import (
    Server,
    await_answer,
    free_port,
    milliseconds,
    running,
)
from scripts.bench.comparison.table import Z1, Row, at_most, interleaved
from scripts.bench.comparison.z1_proxy import COMMAND, z1_proxy

ROUNDS = 11
HELP = "`z1 --help`, ms"
PROXY = "`z1 proxy`, to its first answer, ms"
CALL = "`z1 call z1_rules`, ms"
BUDGETS_MS = {HELP: 150, PROXY: 700, CALL: 400}


def measure(folder: Path) -> Iterator[Row]:
    with nginx.file_server(folder) as site, z1_proxy(folder, site) as z1:
        timers = {
            HELP: lambda: _command_ms(z1.project, "--help"),
            PROXY: lambda: _first_answer_ms(Path(mkdtemp(dir=folder)), site),
            CALL: lambda: _command_ms(z1.project, "call", "z1_rules"),
        }
        for name, times in interleaved(ROUNDS, timers, lambda name: timers[name]()).items():
            yield Row(name, {Z1: times}, [at_most(BUDGETS_MS[name])])


def _command_ms(project: Path, *arguments: str) -> float:
    return milliseconds(lambda: subprocess.check_output([COMMAND, *arguments], cwd=project))


def _first_answer_ms(project: Path, site: Server) -> float:
    port = free_port()
    began = time.perf_counter()
    with running([COMMAND, "proxy", site.url, "--port", port], project) as process:
        await_answer(port, process)
        return (time.perf_counter() - began) * 1000
